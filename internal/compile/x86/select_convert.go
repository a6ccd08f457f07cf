package x86

import (
	"math"

	"github.com/lanewise-go/lanewise/templates"
	"github.com/lanewise-go/lanewise/templates/lane"
)

func (x isa) convert(d lane.Def, a lane.Value) lane.Value {
	from, to := a.Type(), d.Type
	convert := func(op *opcode) lane.Value { return op.in(converts).of(to, a) }
	toFloat, toInteger := &unsignedToFloat, &floatToUnsigned
	if d.Signed {
		toFloat, toInteger = &signedToFloat, &floatToSigned
	}
	switch d.Op {
	case lane.FromHalf:
		return convert(&vcvtph2ps)
	case lane.ToHalf:
		return vcvtps2ph.in(narrows).with(int(lane.NearestEven)).of(to, a)
	case lane.ToFloat:
		if x.avx512 || d.Signed && from.Bits == 32 {
			return convert(toFloat[widthIndex(from.Bits)].of(to.Bits))
		}
		return toFloatAVX2(a, to)
	case lane.ToInt:
		if x.avx512 || d.Signed && to.Bits == 32 {
			return convert(toInteger[widthIndex(to.Bits)].of(from.Bits))
		}
		return toIntAVX2(a, to, d.Signed)
	}
	switch {
	case to == lane.F32:
		return convert(&vcvtpd2ps)
	case to == lane.F64:
		return convert(&vcvtps2pd)
	case to.Kind == lane.Mask && x.avx512:
		return a
	case from.Bits < to.Bits && (d.Signed || to.Kind == lane.Mask):
		return convert(vpmovsx[widthIndex(from.Bits)].of(to.Bits))
	case from.Bits < to.Bits:
		return convert(vpmovzx[widthIndex(from.Bits)].of(to.Bits))
	case x.avx512:
		return vpmov[widthIndex(to.Bits)].of(from.Bits).in(narrows).of(to, a)
	}
	return instruction{form: truncates}.of(to, a)
}

// saturate saves steps by what the instructions make of a NaN or a value out of
// range: the top bit alone if signed, and all ones if not.
func (x isa) saturate(a lane.Value, bits int, signed bool) lane.Value {
	beyond := math.Ldexp(1, bits-1)
	whole := func(clamped lane.Value) lane.Value { return clamped.ToInt(bits, true) }
	if bits < 32 && a.Op() == lane.Round && a.Def().Rounding == lane.NearestEven && a.Type() == lane.F32 {
		// The limits are whole numbers, so the conversion can do the rounding after them.
		a, whole = a.Args()[0].Value(), func(clamped lane.Value) lane.Value {
			return vcvtps2dq.in(converts).of(lane.IntOf(32), clamped).Resize(bits)
		}
	}
	switch {
	case !signed && bits < 32:
		return whole(a.AtLeast(a.Bits(0)).AtMost(a.Const(2*beyond - 1)))
	case !signed && bits >= 32 && x.avx512:
		return a.AtLeast(a.Bits(0)).ToInt(bits, false)
	case bits == 64 && !x.avx512:
		return saturate64AVX2(a, signed)
	case !signed:
		return lane.Value{}
	case bits < 32:
		// In this order the limits let a NaN through, and its top bit is cut off.
		return whole(a.Const(-beyond).AtLeast(a.Const(beyond - 1).AtMost(a)))
	}
	a = a.Eq(a).Select(a, a.Bits(0))
	if bits <= a.Type().Mantissa() {
		return a.AtMost(a.Const(beyond-1)).ToInt(bits, true)
	}
	return a.Ge(a.Const(beyond)).Select(whole(a).Bits(1<<(bits-1)-1), whole(a))
}

// saturate64AVX2 finds a whole number in the low bits of its sum with 1.5*2^52,
// and leaves only those too large for that to the definition.
func saturate64AVX2(a lane.Value, signed bool) lane.Value {
	number := a.AtLeast(a.Bits(0))
	if signed {
		number = a.Eq(a).Select(a, a.Bits(0))
	}
	wide := number.Resize(64)
	offset := wide.Const(0x1.8p52)
	small := wide.Round(lane.TowardZero).Add(offset).Unsigned().Sub(offset.Unsigned())
	return a.Abs().Ge(a.Const(0x1p51)).Rare(templates.Compound(a.Saturate(64, signed).Node), small)
}

// toFloatAVX2 converts the integers that AVX2 has no instruction for. Each half
// converts exactly, so only their sum rounds.
func toFloatAVX2(a lane.Value, to lane.Type) lane.Value {
	like := lane.Bits(to, 0)
	switch {
	case a.Type().Bits == 64 && to == lane.F32:
		return a.ToFloatOdd().Resize(32)
	case to == lane.F32:
		return a.ShrBy(16).Signed().ToFloat(to).FMA(like.Const(0x1p16), a.And(a.Bits(0xffff)).Signed().ToFloat(to))
	case a.Type().Bits == 32:
		return a.Xor(a.TopBit()).Signed().ToFloat(to).Add(like.Const(0x1p31))
	}
	// Bits put in the fraction of 2^52 count in ones, and in that of 2^84 in 2^32s.
	high, offset := like.Const(0x1p84), 0x1p84+0x1p52
	if a.IsSigned() {
		high, offset = like.Const(0x1p84+0x1p63), offset+0x1p63
	}
	a = a.Unsigned()
	return a.ShrBy(32).Float().Xor(high).Sub(like.Const(offset)).Add(a.And(a.Bits(1<<32 - 1)).Float().Or(like.Const(0x1p52)))
}

// toIntAVX2 truncates by shifting the significand into place.
func toIntAVX2(a lane.Value, to lane.Type, signed bool) lane.Value {
	a = a.Resize(max(a.Type().Bits, to.Bits))
	width, mantissa := a.Type().Bits, a.Type().Mantissa()
	bits := a.Abs().Unsigned()
	significand := bits.ShlBy(width - 1 - mantissa).Or(bits.TopBit())
	top, _ := a.Const(float64(uint64(1) << (width - 1))).Constant()
	whole := significand.Shr(bits.Bits(top >> mantissa).Sub(bits.ShrBy(mantissa)))
	if signed {
		whole = a.IsNegative().Select(whole.Neg(), whole)
	}
	return whole.Resize(to.Bits)
}
