package x86

// Float arithmetic.
var (
	vadd = byWidth{
		w32: {"VADDPS", m0F, 0x58, rvm},
		w64: {"VADDPD", p66 | m0F | evexW1, 0x58, rvm},
	}
	vsub = byWidth{
		w32: {"VSUBPS", m0F, 0x5c, rvm},
		w64: {"VSUBPD", p66 | m0F | evexW1, 0x5c, rvm},
	}
	vmul = byWidth{
		w32: {"VMULPS", m0F, 0x59, rvm},
		w64: {"VMULPD", p66 | m0F | evexW1, 0x59, rvm},
	}
	vdiv = byWidth{
		w32: {"VDIVPS", m0F, 0x5e, rvm},
		w64: {"VDIVPD", p66 | m0F | evexW1, 0x5e, rvm},
	}
	vmin = byWidth{
		w32: {"VMINPS", m0F, 0x5d, rvm},
		w64: {"VMINPD", p66 | m0F | evexW1, 0x5d, rvm},
	}
	vmax = byWidth{
		w32: {"VMAXPS", m0F, 0x5f, rvm},
		w64: {"VMAXPD", p66 | m0F | evexW1, 0x5f, rvm},
	}
	vsqrt = byWidth{
		w32: {"VSQRTPS", m0F, 0x51, rm},
		w64: {"VSQRTPD", p66 | m0F | evexW1, 0x51, rm},
	}
	vcmp = byWidth{
		w32: {"VCMPPS", m0F, 0xc2, rvm},
		w64: {"VCMPPD", p66 | m0F | evexW1, 0xc2, rvm},
	}
	vround = byWidth{
		w32: {"VROUNDPS", p66 | m0F3A | onlyVEX, 0x08, rm},
		w64: {"VROUNDPD", p66 | m0F3A | onlyVEX, 0x09, rm},
	}
	vrndscale = byWidth{
		w32: {"VRNDSCALEPS", p66 | m0F3A | onlyEVEX, 0x08, rm},
		w64: {"VRNDSCALEPD", p66 | m0F3A | onlyEVEX | w1, 0x09, rm},
	}
	vscalef = byWidth{
		w32: {"VSCALEFPS", p66 | m0F38 | onlyEVEX, 0x2c, rvm},
		w64: {"VSCALEFPD", p66 | m0F38 | onlyEVEX | w1, 0x2c, rvm},
	}
	vblendv = byWidth{
		w32: {"VBLENDVPS", p66 | m0F3A | onlyVEX, 0x4a, rvm},
		w64: {"VBLENDVPD", p66 | m0F3A | onlyVEX, 0x4b, rvm},
	}
	vfmadd = byOrder{
		order132: {w32: {"VFMADD132PS", p66 | m0F38, 0x98, rvm}, w64: {"VFMADD132PD", p66 | m0F38 | w1, 0x98, rvm}},
		order213: {w32: {"VFMADD213PS", p66 | m0F38, 0xa8, rvm}, w64: {"VFMADD213PD", p66 | m0F38 | w1, 0xa8, rvm}},
		order231: {w32: {"VFMADD231PS", p66 | m0F38, 0xb8, rvm}, w64: {"VFMADD231PD", p66 | m0F38 | w1, 0xb8, rvm}},
	}
	vfmsub = byOrder{
		order132: {w32: {"VFMSUB132PS", p66 | m0F38, 0x9a, rvm}, w64: {"VFMSUB132PD", p66 | m0F38 | w1, 0x9a, rvm}},
		order213: {w32: {"VFMSUB213PS", p66 | m0F38, 0xaa, rvm}, w64: {"VFMSUB213PD", p66 | m0F38 | w1, 0xaa, rvm}},
		order231: {w32: {"VFMSUB231PS", p66 | m0F38, 0xba, rvm}, w64: {"VFMSUB231PD", p66 | m0F38 | w1, 0xba, rvm}},
	}
	vfnmadd = byOrder{
		order132: {w32: {"VFNMADD132PS", p66 | m0F38, 0x9c, rvm}, w64: {"VFNMADD132PD", p66 | m0F38 | w1, 0x9c, rvm}},
		order213: {w32: {"VFNMADD213PS", p66 | m0F38, 0xac, rvm}, w64: {"VFNMADD213PD", p66 | m0F38 | w1, 0xac, rvm}},
		order231: {w32: {"VFNMADD231PS", p66 | m0F38, 0xbc, rvm}, w64: {"VFNMADD231PD", p66 | m0F38 | w1, 0xbc, rvm}},
	}
	vfnmsub = byOrder{
		order132: {w32: {"VFNMSUB132PS", p66 | m0F38, 0x9e, rvm}, w64: {"VFNMSUB132PD", p66 | m0F38 | w1, 0x9e, rvm}},
		order213: {w32: {"VFNMSUB213PS", p66 | m0F38, 0xae, rvm}, w64: {"VFNMSUB213PD", p66 | m0F38 | w1, 0xae, rvm}},
		order231: {w32: {"VFNMSUB231PS", p66 | m0F38, 0xbe, rvm}, w64: {"VFNMSUB231PD", p66 | m0F38 | w1, 0xbe, rvm}},
	}
)

// Conversions between floats.
var (
	vcvtph2ps = opcode{"VCVTPH2PS", p66 | m0F38, 0x13, rm}
	vcvtps2ph = opcode{"VCVTPS2PH", p66 | m0F3A, 0x1d, mr}
	vcvtps2pd = opcode{"VCVTPS2PD", m0F, 0x5a, rm}
	vcvtpd2ps = opcode{"VCVTPD2PS", p66 | m0F | evexW1 | sizeInName, 0x5a, rm}
)

// Conversions between floats and integers, by the width of the integer and then of the float.
var (
	// This one rounds to the nearest; those to integers below round towards zero.
	vcvtps2dq = opcode{"VCVTPS2DQ", p66 | m0F, 0x5b, rm}

	signedToFloat = [4]byWidth{
		w32: {w32: {"VCVTDQ2PS", m0F, 0x5b, rm}, w64: {"VCVTDQ2PD", pF3 | m0F, 0xe6, rm}},
		w64: {w32: {"VCVTQQ2PS", m0F | w1 | onlyEVEX | sizeInName, 0x5b, rm}, w64: {"VCVTQQ2PD", pF3 | m0F | w1 | onlyEVEX, 0xe6, rm}},
	}
	unsignedToFloat = [4]byWidth{
		w32: {w32: {"VCVTUDQ2PS", pF2 | m0F | onlyEVEX, 0x7a, rm}, w64: {"VCVTUDQ2PD", pF3 | m0F | onlyEVEX, 0x7a, rm}},
		w64: {w32: {"VCVTUQQ2PS", pF2 | m0F | w1 | onlyEVEX | sizeInName, 0x7a, rm}, w64: {"VCVTUQQ2PD", pF3 | m0F | w1 | onlyEVEX, 0x7a, rm}},
	}
	floatToSigned = [4]byWidth{
		w32: {w32: {"VCVTTPS2DQ", pF3 | m0F, 0x5b, rm}, w64: {"VCVTTPD2DQ", p66 | m0F | evexW1 | sizeInName, 0xe6, rm}},
		w64: {w32: {"VCVTTPS2QQ", p66 | m0F | onlyEVEX, 0x7a, rm}, w64: {"VCVTTPD2QQ", p66 | m0F | w1 | onlyEVEX, 0x7a, rm}},
	}
	floatToUnsigned = [4]byWidth{
		w32: {w32: {"VCVTTPS2UDQ", m0F | onlyEVEX, 0x78, rm}, w64: {"VCVTTPD2UDQ", m0F | w1 | onlyEVEX | sizeInName, 0x78, rm}},
		w64: {w32: {"VCVTTPS2UQQ", p66 | m0F | onlyEVEX, 0x78, rm}, w64: {"VCVTTPD2UQQ", p66 | m0F | w1 | onlyEVEX, 0x78, rm}},
	}
)
