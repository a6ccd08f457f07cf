package templates

import (
	"math"

	"github.com/lanewise-go/lanewise/templates/lane"
)

// widenSmall returns the float32 equal to the small float with the given bits.
func widenSmall(t *Type, bits lane.Value) lane.Value {
	switch t {
	case BFloat16:
		return bits.Unsigned().Resize(32).ShlBy(16).Float()
	case Float8E5M2:
		bits = bits.Unsigned().Resize(16).ShlBy(8)
	case Float8E4M3:
		return bits.Apply(lane.FromE4M3, lane.F32)
	}
	return bits.Apply(lane.FromHalf, lane.F32)
}

// narrowSmall rounds a float32 or float64, once, to the bits of a small float.
func narrowSmall(t *Type, x lane.Value) lane.Value {
	if x.Type() == lane.F64 {
		// Few enough digits remain that even the subnormals of float32 hold them.
		x = x.Jam(lane.F64.Mantissa() - t.Mantissa - 2).Resize(32)
	}
	switch t {
	case Float16:
		return x.Apply(lane.ToHalf, lane.IntOf(16))
	case BFloat16:
		return x.Apply(lane.ToBrain, lane.IntOf(16))
	case Float8E4M3:
		return x.Apply(lane.ToE4M3, lane.IntOf(8))
	}
	return x.Apply(lane.ToE5M2, lane.IntOf(8))
}

// encode rounds a float32 to a format with a narrower exponent. Adding a power
// of two whose last place is the result's lets the adder do the rounding, for
// subnormal results too, and leaves the significand in the low bits of the sum.
func encode(t *Type, x lane.Value) lane.Value {
	const mantissa = 23
	dropped := mantissa - t.Mantissa
	rebias := uint64(Float32.bias()-t.bias()) << mantissa
	smallestNormal := rebias + 1<<mantissa

	magnitude := x.Abs().Signed()
	clamped := magnitude.Min(magnitude.Bits(t.Highest()<<dropped + rebias))
	exponent := clamped.And(clamped.Bits(Float32.Highest())).Max(clamped.Bits(smallestNormal))
	power := exponent.Add(exponent.Bits(uint64(dropped) << mantissa))
	significand := clamped.Float().Add(power.Float()).Signed()
	code := significand.Add(exponent.Sub(exponent.Bits(smallestNormal)).ShrBy(dropped))

	signBit := uint64(1) << (t.Bits - 1)
	code = unlessNaN(x, code, signBit-1)
	sign := x.Unsigned().ShrBy(32 - t.Bits).And(code.Bits(signBit))
	return code.Or(sign).Resize(t.Bits).Unsigned()
}

// encodeBrain rounds a float32 to its upper half. A carry out of the fraction
// steps the exponent, as far as infinity.
func encodeBrain(x lane.Value) lane.Value {
	bits := x.Unsigned()
	odd := bits.ShrBy(16).And(bits.Bits(1))
	nearest := bits.Add(bits.Bits(0x7fff)).Add(odd)
	return unlessNaN(x, nearest, 0x7fc0<<16).ShrBy(16).Resize(16)
}

// unlessNaN returns code, or the bits nan where x is a NaN, which no integer becomes.
func unlessNaN(x, code lane.Value, nan uint64) lane.Value {
	if x.Op() == lane.ToFloat {
		return code
	}
	return x.IsNaN().Select(code.Bits(nan), code)
}

func decodeE4M3(bits lane.Value) lane.Value {
	// Sign extension fills the exponent bit that a Float16 has over; it must be set only for NaN.
	half := bits.Signed().Resize(16).ShlBy(7)
	spare := half.Bits(0x4000)
	magnitude := half.Bits(0x3f80)
	half = half.And(magnitude).Eq(magnitude).Select(half.Or(spare), half.AndNot(spare))
	scaled := half.Apply(lane.FromHalf, lane.F32)
	return scaled.Mul(scaled.Const(math.Ldexp(1, Float16.bias()-Float8E4M3.bias())))
}

func decodeHalf(half lane.Value) lane.Value {
	bits := half.Unsigned().Resize(32)
	magnitude := bits.And(bits.Bits(0x7fff))
	moved := magnitude.ShlBy(Float32.Mantissa - Float16.Mantissa).Float()
	finite := moved.Mul(moved.Const(math.Ldexp(1, Float32.bias()-Float16.bias())))
	special := moved.Or(moved.Const(math.Inf(1)))
	return magnitude.Lt(bits.Bits(Float16.Highest())).Select(finite, special).Or(bits.ShlBy(16).SignBit())
}

// signless returns the bits of a float without its sign.
func signless(x Value) lane.Value { return x.Re.AndNot(x.Re.TopBit()) }

// isNaN returns the mask of NaNs, without widening a small float.
func isNaN(x Value) lane.Value {
	return signless(x).Signed().Gt(x.Re.Bits(x.Type.Highest()))
}

// rank returns an integer that sorts as the float x does, with -0 below +0. It is its own inverse.
func rank(x Value) lane.Value {
	bits := x.Re.Signed()
	return bits.IsNegative().Select(bits.Xor(bits.Bits(1<<(x.Type.Bits-1)-1)), bits)
}
