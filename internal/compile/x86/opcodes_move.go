package x86

// Loads and stores.
var (
	vLoad    = opcode{"VMOVUPS", m0F, 0x10, rm}
	vStore   = opcode{"VMOVUPS", m0F, 0x11, mr}
	vStream  = opcode{"VMOVNTPS", m0F, 0x2b, mr}
	vLoadLow = byWidth{
		w32: {"VMOVSS", pF3 | m0F, 0x10, rm},
		w64: {"VMOVSD", pF2 | m0F | evexW1, 0x10, rm},
	}
	vStoreLow = byWidth{
		w32: {"VMOVSS", pF3 | m0F, 0x11, mr},
		w64: {"VMOVSD", pF2 | m0F | evexW1, 0x11, mr},
	}
	vLoadMasked = byWidth{
		w8:  {"VMOVDQU8", pF2 | m0F | onlyEVEX, 0x6f, rm},
		w16: {"VMOVDQU16", pF2 | w1 | m0F | onlyEVEX, 0x6f, rm},
		w32: {"VMOVDQU32", pF3 | m0F | onlyEVEX, 0x6f, rm},
		w64: {"VMOVDQU64", pF3 | w1 | m0F | onlyEVEX, 0x6f, rm},
	}
	vStoreMasked = byWidth{
		w8:  {"VMOVDQU8", pF2 | m0F | onlyEVEX, 0x7f, mr},
		w16: {"VMOVDQU16", pF2 | w1 | m0F | onlyEVEX, 0x7f, mr},
		w32: {"VMOVDQU32", pF3 | m0F | onlyEVEX, 0x7f, mr},
		w64: {"VMOVDQU64", pF3 | w1 | m0F | onlyEVEX, 0x7f, mr},
	}
	vpinsr = byWidth{
		w8:  {"VPINSRB", p66 | m0F3A, 0x20, rvm},
		w16: {"VPINSRW", p66 | m0F, 0xc4, rvm},
		w32: {"VPINSRD", p66 | m0F3A, 0x22, rvm},
		w64: {"VPINSRQ", p66 | m0F3A | w1, 0x22, rvm},
	}
	vpextr = byWidth{
		w8:  {"VPEXTRB", p66 | m0F3A, 0x14, mr},
		w16: {"VPEXTRW", p66 | m0F3A, 0x15, mr},
		w32: {"VPEXTRD", p66 | m0F3A, 0x16, mr},
		w64: {"VPEXTRQ", p66 | m0F3A | w1, 0x16, mr},
	}
	vFromWord = opcode{"VMOVQ", p66 | m0F | w1, 0x6e, rm}
	vToWord   = byWidth{
		w32: {"VMOVD", p66 | m0F, 0x7e, mr},
		w64: {"VMOVQ", p66 | m0F | w1, 0x7e, mr},
	}
	vpbroadcast = byWidth{
		w8:  {"VPBROADCASTB", p66 | m0F38, 0x78, rm},
		w16: {"VPBROADCASTW", p66 | m0F38, 0x79, rm},
		w32: {"VPBROADCASTD", p66 | m0F38, 0x58, rm},
		w64: {"VPBROADCASTQ", p66 | m0F38 | evexW1, 0x59, rm},
	}
	vpbroadcastWord = byWidth{
		w8:  {"VPBROADCASTB", p66 | m0F38 | onlyEVEX, 0x7a, rm},
		w16: {"VPBROADCASTW", p66 | m0F38 | onlyEVEX, 0x7b, rm},
		w32: {"VPBROADCASTD", p66 | m0F38 | onlyEVEX, 0x7c, rm},
		w64: {"VPBROADCASTQ", p66 | m0F38 | w1 | onlyEVEX, 0x7c, rm},
	}
)

// Shuffles.
var (
	vpshufb  = opcode{"VPSHUFB", p66 | m0F38, 0x00, rvm}
	vshufps  = opcode{"VSHUFPS", m0F, 0xc6, rvm}
	vpsrldq  = opcode{"VPSRLDQ", p66 | m0F | digit3, 0x73, vm}
	vpunpckl = byWidth{
		w8:  {"VPUNPCKLBW", p66 | m0F, 0x60, rvm},
		w16: {"VPUNPCKLWD", p66 | m0F, 0x61, rvm},
		w32: {"VPUNPCKLDQ", p66 | m0F, 0x62, rvm},
		w64: {"VPUNPCKLQDQ", p66 | m0F | evexW1, 0x6c, rvm},
	}
	vpunpckh = byWidth{
		w8:  {"VPUNPCKHBW", p66 | m0F, 0x68, rvm},
		w16: {"VPUNPCKHWD", p66 | m0F, 0x69, rvm},
		w32: {"VPUNPCKHDQ", p66 | m0F, 0x6a, rvm},
		w64: {"VPUNPCKHQDQ", p66 | m0F | evexW1, 0x6d, rvm},
	}
	vpackus = byWidth{ // by the width of the source
		w16: {"VPACKUSWB", p66 | m0F, 0x67, rvm},
		w32: {"VPACKUSDW", p66 | m0F38, 0x2b, rvm},
	}
	vperm = byWidth{
		w16: {"VPERMW", p66 | m0F38 | w1 | onlyEVEX, 0x8d, rvm},
		w32: {"VPERMD", p66 | m0F38, 0x36, rvm},
		w64: {"VPERMQ", p66 | m0F38 | w1 | onlyEVEX, 0x36, rvm},
	}
	vpermi2 = byWidth{
		w16: {"VPERMI2W", p66 | m0F38 | w1 | onlyEVEX, 0x75, rvm},
		w32: {"VPERMI2D", p66 | m0F38 | onlyEVEX, 0x76, rvm},
		w64: {"VPERMI2Q", p66 | m0F38 | w1 | onlyEVEX, 0x76, rvm},
	}
	vpermqByNumber = opcode{"VPERMQ", p66 | m0F3A | w1, 0x00, rm}
	vperm2i128     = opcode{"VPERM2I128", p66 | m0F3A | onlyVEX, 0x46, rvm}
	vpcompressd    = opcode{"VPCOMPRESSD", p66 | m0F38 | onlyEVEX, 0x8b, mr}
	vshufi64x2     = opcode{"VSHUFI64X2", p66 | m0F3A | w1 | onlyEVEX, 0x43, rvm}
	vextractBlock  = byISA{
		avx2:   opcode{"VEXTRACTI128", p66 | m0F3A | onlyVEX, 0x39, mr},
		avx512: opcode{"VEXTRACTI32X4", p66 | m0F3A | onlyEVEX, 0x39, mr},
	}
	vinsertBlock = byISA{
		avx2:   opcode{"VINSERTI128", p66 | m0F3A | onlyVEX, 0x38, rvm},
		avx512: opcode{"VINSERTI32X4", p66 | m0F3A | onlyEVEX, 0x38, rvm},
	}
	vextractHalf = opcode{"VEXTRACTI64X4", p66 | m0F3A | w1 | onlyEVEX, 0x3b, mr}
	vinsertHalf  = opcode{"VINSERTI64X4", p66 | m0F3A | w1 | onlyEVEX, 0x3a, rvm}
)

// General registers and jumps.
var (
	movLoad    = opcode{"MOVQ", legacy | w1, 0x8b, rm}
	movStore   = opcode{"MOVQ", legacy | w1, 0x89, mr}
	movNumber  = opcode{"MOVQ", legacy | w1 | digit0, 0xc7, mLong}
	movByte    = opcode{"MOVBQZX", legacy | m0F | w1, 0xb6, rm}
	lea        = opcode{"LEAQ", legacy | w1, 0x8d, rm}
	add        = opcode{"ADDQ", legacy | w1, 0x03, rm}
	addNumber  = opcode{"ADDQ", legacy | w1 | digit0, 0x81, mShortOrLong}
	or         = opcode{"ORQ", legacy | w1, 0x0b, rm}
	orNumber   = opcode{"ORQ", legacy | w1 | digit1, 0x81, mShortOrLong}
	and        = opcode{"ANDQ", legacy | w1, 0x23, rm}
	andNumber  = opcode{"ANDQ", legacy | w1 | digit4, 0x81, mShortOrLong}
	sub        = opcode{"SUBQ", legacy | w1, 0x2b, rm}
	subNumber  = opcode{"SUBQ", legacy | w1 | digit5, 0x81, mShortOrLong}
	cmp        = opcode{"CMPQ", legacy | w1 | intelOrder, 0x3b, rm}
	cmpNumber  = opcode{"CMPQ", legacy | w1 | intelOrder | digit7, 0x81, mShortOrLong}
	shl        = opcode{"SHLQ", legacy | w1 | digit4, 0xc1, mByte}
	shr        = opcode{"SHRQ", legacy | w1 | digit5, 0xc1, mByte}
	imul       = opcode{"IMULQ", legacy | m0F | w1, 0xaf, rm}
	test       = opcode{"TESTQ", legacy | w1, 0x85, mr}
	tzcnt      = opcode{"TZCNTQ", legacy | pF3 | m0F | w1, 0xbc, rm}
	popcnt     = opcode{"POPCNTQ", legacy | pF3 | m0F | w1, 0xb8, rm}
	bzhi       = opcode{"BZHIQ", m0F38 | w1 | onlyVEX, 0xf5, rmv}
	blsr       = opcode{"BLSRQ", m0F38 | w1 | onlyVEX | digit1, 0xf3, vm}
	jmp        = opcode{"JMP", legacy, 0xe9, relative}
	jeq        = opcode{"JEQ", legacy | m0F, 0x84, relative}
	jne        = opcode{"JNE", legacy | m0F, 0x85, relative}
	jlt        = opcode{"JLT", legacy | m0F, 0x8c, relative}
	jge        = opcode{"JGE", legacy | m0F, 0x8d, relative}
	jgt        = opcode{"JGT", legacy | m0F, 0x8f, relative}
	vzeroupper = opcode{"VZEROUPPER", m0F | onlyVEX, 0x77, bare}
	ret        = opcode{"RET", legacy, 0xc3, bare}
)
