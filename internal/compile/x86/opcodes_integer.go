package x86

// Integer arithmetic.
var (
	vpadd = byWidth{
		w8:  {"VPADDB", p66 | m0F, 0xfc, rvm},
		w16: {"VPADDW", p66 | m0F, 0xfd, rvm},
		w32: {"VPADDD", p66 | m0F, 0xfe, rvm},
		w64: {"VPADDQ", p66 | m0F | evexW1, 0xd4, rvm},
	}
	vpsub = byWidth{
		w8:  {"VPSUBB", p66 | m0F, 0xf8, rvm},
		w16: {"VPSUBW", p66 | m0F, 0xf9, rvm},
		w32: {"VPSUBD", p66 | m0F, 0xfa, rvm},
		w64: {"VPSUBQ", p66 | m0F | evexW1, 0xfb, rvm},
	}
	vpadds = byWidth{
		w8:  {"VPADDSB", p66 | m0F, 0xec, rvm},
		w16: {"VPADDSW", p66 | m0F, 0xed, rvm},
	}
	vpaddus = byWidth{
		w8:  {"VPADDUSB", p66 | m0F, 0xdc, rvm},
		w16: {"VPADDUSW", p66 | m0F, 0xdd, rvm},
	}
	vpsubs = byWidth{
		w8:  {"VPSUBSB", p66 | m0F, 0xe8, rvm},
		w16: {"VPSUBSW", p66 | m0F, 0xe9, rvm},
	}
	vpsubus = byWidth{
		w8:  {"VPSUBUSB", p66 | m0F, 0xd8, rvm},
		w16: {"VPSUBUSW", p66 | m0F, 0xd9, rvm},
	}
	vplzcnt = byWidth{
		w32: {"VPLZCNTD", p66 | m0F38 | onlyEVEX, 0x44, rm},
		w64: {"VPLZCNTQ", p66 | m0F38 | onlyEVEX | w1, 0x44, rm},
	}
	vpabs = byWidth{
		w8:  {"VPABSB", p66 | m0F38, 0x1c, rm},
		w16: {"VPABSW", p66 | m0F38, 0x1d, rm},
		w32: {"VPABSD", p66 | m0F38, 0x1e, rm},
		w64: {"VPABSQ", p66 | m0F38 | w1 | onlyEVEX, 0x1f, rm},
	}
	vpmins = byWidth{
		w8:  {"VPMINSB", p66 | m0F38, 0x38, rvm},
		w16: {"VPMINSW", p66 | m0F, 0xea, rvm},
		w32: {"VPMINSD", p66 | m0F38, 0x39, rvm},
		w64: {"VPMINSQ", p66 | m0F38 | w1 | onlyEVEX, 0x39, rvm},
	}
	vpminu = byWidth{
		w8:  {"VPMINUB", p66 | m0F, 0xda, rvm},
		w16: {"VPMINUW", p66 | m0F38, 0x3a, rvm},
		w32: {"VPMINUD", p66 | m0F38, 0x3b, rvm},
		w64: {"VPMINUQ", p66 | m0F38 | w1 | onlyEVEX, 0x3b, rvm},
	}
	vpmaxs = byWidth{
		w8:  {"VPMAXSB", p66 | m0F38, 0x3c, rvm},
		w16: {"VPMAXSW", p66 | m0F, 0xee, rvm},
		w32: {"VPMAXSD", p66 | m0F38, 0x3d, rvm},
		w64: {"VPMAXSQ", p66 | m0F38 | w1 | onlyEVEX, 0x3d, rvm},
	}
	vpmaxu = byWidth{
		w8:  {"VPMAXUB", p66 | m0F, 0xde, rvm},
		w16: {"VPMAXUW", p66 | m0F38, 0x3e, rvm},
		w32: {"VPMAXUD", p66 | m0F38, 0x3f, rvm},
		w64: {"VPMAXUQ", p66 | m0F38 | w1 | onlyEVEX, 0x3f, rvm},
	}
	vpmull = byWidth{
		w16: {"VPMULLW", p66 | m0F, 0xd5, rvm},
		w32: {"VPMULLD", p66 | m0F38, 0x40, rvm},
		w64: {"VPMULLQ", p66 | m0F38 | w1 | onlyEVEX, 0x40, rvm},
	}
	vpavgb     = opcode{"VPAVGB", p66 | m0F, 0xe0, rvm}
	vpmulhuw   = opcode{"VPMULHUW", p66 | m0F, 0xe4, rvm}
	vpmuludq   = opcode{"VPMULUDQ", p66 | m0F | evexW1, 0xf4, rvm}
	vpmuldq    = opcode{"VPMULDQ", p66 | m0F38 | evexW1, 0x28, rvm}
	vpsadbw    = opcode{"VPSADBW", p66 | m0F, 0xf6, rvm}
	vpmaddubsw = opcode{"VPMADDUBSW", p66 | m0F38, 0x04, rvm}
	vpmaddwd   = opcode{"VPMADDWD", p66 | m0F, 0xf5, rvm}
)

// Shifts.
var (
	vpsll = shifts{
		byNumber: byWidth{
			w16: {"VPSLLW", p66 | m0F | digit6, 0x71, vm},
			w32: {"VPSLLD", p66 | m0F | digit6, 0x72, vm},
			w64: {"VPSLLQ", p66 | m0F | evexW1 | digit6, 0x73, vm},
		},
		all16: opcode{"VPSLLW", p66 | m0F, 0xf1, rvm},
		each: byWidth{
			w16: {"VPSLLVW", p66 | m0F38 | w1 | onlyEVEX, 0x12, rvm},
			w32: {"VPSLLVD", p66 | m0F38, 0x47, rvm},
			w64: {"VPSLLVQ", p66 | m0F38 | w1, 0x47, rvm},
		},
	}
	vpsrl = shifts{
		byNumber: byWidth{
			w16: {"VPSRLW", p66 | m0F | digit2, 0x71, vm},
			w32: {"VPSRLD", p66 | m0F | digit2, 0x72, vm},
			w64: {"VPSRLQ", p66 | m0F | evexW1 | digit2, 0x73, vm},
		},
		all16: opcode{"VPSRLW", p66 | m0F, 0xd1, rvm},
		each: byWidth{
			w16: {"VPSRLVW", p66 | m0F38 | w1 | onlyEVEX, 0x10, rvm},
			w32: {"VPSRLVD", p66 | m0F38, 0x45, rvm},
			w64: {"VPSRLVQ", p66 | m0F38 | w1, 0x45, rvm},
		},
	}
	vpsra = shifts{
		byNumber: byWidth{
			w16: {"VPSRAW", p66 | m0F | digit4, 0x71, vm},
			w32: {"VPSRAD", p66 | m0F | digit4, 0x72, vm},
			w64: {"VPSRAQ", p66 | m0F | w1 | onlyEVEX | digit4, 0x72, vm},
		},
		all16: opcode{"VPSRAW", p66 | m0F, 0xe1, rvm},
		each: byWidth{
			w16: {"VPSRAVW", p66 | m0F38 | w1 | onlyEVEX, 0x11, rvm},
			w32: {"VPSRAVD", p66 | m0F38, 0x46, rvm},
			w64: {"VPSRAVQ", p66 | m0F38 | w1 | onlyEVEX, 0x46, rvm},
		},
	}
)

// Logic, comparisons and blends.
var (
	vpand = byISA{
		avx2:   opcode{"VPAND", p66 | m0F | onlyVEX, 0xdb, rvm},
		avx512: opcode{"VPANDQ", p66 | m0F | w1 | onlyEVEX, 0xdb, rvm},
	}
	vpandn = byISA{
		avx2:   opcode{"VPANDN", p66 | m0F | onlyVEX, 0xdf, rvm},
		avx512: opcode{"VPANDNQ", p66 | m0F | w1 | onlyEVEX, 0xdf, rvm},
	}
	vpor = byISA{
		avx2:   opcode{"VPOR", p66 | m0F | onlyVEX, 0xeb, rvm},
		avx512: opcode{"VPORQ", p66 | m0F | w1 | onlyEVEX, 0xeb, rvm},
	}
	vpxor = byISA{
		avx2:   opcode{"VPXOR", p66 | m0F | onlyVEX, 0xef, rvm},
		avx512: opcode{"VPXORQ", p66 | m0F | w1 | onlyEVEX, 0xef, rvm},
	}
	vpternlog = opcode{"VPTERNLOGQ", p66 | m0F3A | w1 | onlyEVEX, 0x25, rvm}
	vpcmpeq   = byWidth{
		w8:  {"VPCMPEQB", p66 | m0F | onlyVEX, 0x74, rvm},
		w16: {"VPCMPEQW", p66 | m0F | onlyVEX, 0x75, rvm},
		w32: {"VPCMPEQD", p66 | m0F | onlyVEX, 0x76, rvm},
		w64: {"VPCMPEQQ", p66 | m0F38 | onlyVEX, 0x29, rvm},
	}
	vpcmpgt = byWidth{
		w8:  {"VPCMPGTB", p66 | m0F | onlyVEX, 0x64, rvm},
		w16: {"VPCMPGTW", p66 | m0F | onlyVEX, 0x65, rvm},
		w32: {"VPCMPGTD", p66 | m0F | onlyVEX, 0x66, rvm},
		w64: {"VPCMPGTQ", p66 | m0F38 | onlyVEX, 0x37, rvm},
	}
	vpcmp = byWidth{
		w8:  {"VPCMPB", p66 | m0F3A | onlyEVEX, 0x3f, rvm},
		w16: {"VPCMPW", p66 | m0F3A | w1 | onlyEVEX, 0x3f, rvm},
		w32: {"VPCMPD", p66 | m0F3A | onlyEVEX, 0x1f, rvm},
		w64: {"VPCMPQ", p66 | m0F3A | w1 | onlyEVEX, 0x1f, rvm},
	}
	vpcmpu = byWidth{
		w8:  {"VPCMPUB", p66 | m0F3A | onlyEVEX, 0x3e, rvm},
		w16: {"VPCMPUW", p66 | m0F3A | w1 | onlyEVEX, 0x3e, rvm},
		w32: {"VPCMPUD", p66 | m0F3A | onlyEVEX, 0x1e, rvm},
		w64: {"VPCMPUQ", p66 | m0F3A | w1 | onlyEVEX, 0x1e, rvm},
	}
	vpblendm = byWidth{
		w8:  {"VPBLENDMB", p66 | m0F38 | onlyEVEX, 0x66, rvm},
		w16: {"VPBLENDMW", p66 | m0F38 | w1 | onlyEVEX, 0x66, rvm},
		w32: {"VPBLENDMD", p66 | m0F38 | onlyEVEX, 0x64, rvm},
		w64: {"VPBLENDMQ", p66 | m0F38 | w1 | onlyEVEX, 0x64, rvm},
	}
	vpblendvb = opcode{"VPBLENDVB", p66 | m0F3A | onlyVEX, 0x4c, rvm}
	vptest    = opcode{"VPTEST", p66 | m0F38 | onlyVEX, 0x17, rm}
	vptestmb  = opcode{"VPTESTMB", p66 | m0F38 | onlyEVEX, 0x26, rvm}
	vpmovmskb = opcode{"VPMOVMSKB", p66 | m0F | onlyVEX, 0xd7, rm}
	vmovmskps = opcode{"VMOVMSKPS", m0F | onlyVEX, 0x50, rm}
)

// Changes of width, by the narrower width and then the wider.
var (
	vpmovsx = [4]byWidth{
		w8: {
			w16: {"VPMOVSXBW", p66 | m0F38, 0x20, rm},
			w32: {"VPMOVSXBD", p66 | m0F38, 0x21, rm},
			w64: {"VPMOVSXBQ", p66 | m0F38, 0x22, rm},
		},
		w16: {
			w32: {"VPMOVSXWD", p66 | m0F38, 0x23, rm},
			w64: {"VPMOVSXWQ", p66 | m0F38, 0x24, rm},
		},
		w32: {
			w64: {"VPMOVSXDQ", p66 | m0F38, 0x25, rm},
		},
	}
	vpmovzx = [4]byWidth{
		w8: {
			w16: {"VPMOVZXBW", p66 | m0F38, 0x30, rm},
			w32: {"VPMOVZXBD", p66 | m0F38, 0x31, rm},
			w64: {"VPMOVZXBQ", p66 | m0F38, 0x32, rm},
		},
		w16: {
			w32: {"VPMOVZXWD", p66 | m0F38, 0x33, rm},
			w64: {"VPMOVZXWQ", p66 | m0F38, 0x34, rm},
		},
		w32: {
			w64: {"VPMOVZXDQ", p66 | m0F38, 0x35, rm},
		},
	}
	vpmov = [4]byWidth{
		w8: {
			w16: {"VPMOVWB", pF3 | m0F38 | onlyEVEX, 0x30, mr},
			w32: {"VPMOVDB", pF3 | m0F38 | onlyEVEX, 0x31, mr},
			w64: {"VPMOVQB", pF3 | m0F38 | onlyEVEX, 0x32, mr},
		},
		w16: {
			w32: {"VPMOVDW", pF3 | m0F38 | onlyEVEX, 0x33, mr},
			w64: {"VPMOVQW", pF3 | m0F38 | onlyEVEX, 0x34, mr},
		},
		w32: {
			w64: {"VPMOVQD", pF3 | m0F38 | onlyEVEX, 0x35, mr},
		},
	}
)

// Mask registers.
var (
	kand      = opcode{"KANDQ", m0F | w1 | onlyVEX | long, 0x41, rvm}
	kandn     = opcode{"KANDNQ", m0F | w1 | onlyVEX | long, 0x42, rvm}
	kor       = opcode{"KORQ", m0F | w1 | onlyVEX | long, 0x45, rvm}
	kxor      = opcode{"KXORQ", m0F | w1 | onlyVEX | long, 0x47, rvm}
	knot      = opcode{"KNOTQ", m0F | w1 | onlyVEX, 0x44, rm}
	kshiftr   = opcode{"KSHIFTRQ", p66 | m0F3A | w1 | onlyVEX, 0x31, rm}
	kLoad     = opcode{"KMOVQ", m0F | w1 | onlyVEX, 0x90, rm}
	kStore    = opcode{"KMOVQ", m0F | w1 | onlyVEX, 0x91, mr}
	kFromWord = opcode{"KMOVQ", pF2 | m0F | w1 | onlyVEX, 0x92, rm}
	kToWord   = byWidth{
		w8:  {"KMOVB", p66 | m0F | onlyVEX, 0x93, rm},
		w16: {"KMOVW", m0F | onlyVEX, 0x93, rm},
		w32: {"KMOVD", pF2 | m0F | onlyVEX, 0x93, rm},
		w64: {"KMOVQ", pF2 | m0F | w1 | onlyVEX, 0x93, rm},
	}
	kortest = byWidth{
		w8:  {"KORTESTB", p66 | m0F | onlyVEX, 0x98, rm},
		w16: {"KORTESTW", m0F | onlyVEX, 0x98, rm},
		w32: {"KORTESTD", p66 | m0F | w1 | onlyVEX, 0x98, rm},
		w64: {"KORTESTQ", m0F | w1 | onlyVEX, 0x98, rm},
	}
)
