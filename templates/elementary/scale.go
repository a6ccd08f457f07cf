package elementary

import (
	"math"

	"github.com/lanewise-go/lanewise/templates/lane"
)

// rounder returns the float whose last place is worth 1. Adding it to a small number
// rounds that to a whole one, and leaves it in the low bits of the sum.
func rounder(x lane.Value) float64 { return math.Ldexp(1.5, mantissa(x)) }

// nearestWhole rounds x*factor. It also returns an integer whose low bits are that
// whole number plus offset.
func nearestWhole(x lane.Value, factor float64, offset int) (whole, lowBits lane.Value) {
	shift := x.Const(rounder(x) + float64(offset))
	sum := x.FMA(x.Const(factor), shift)
	if factor == 1 {
		sum = x.Add(shift)
	}
	return sum.Sub(shift), sum.Unsigned()
}

// lowBitsOf returns an integer whose low bits are the whole number k plus offset.
func lowBitsOf(k lane.Value, offset int) lane.Value {
	shift := k.Const(rounder(k) + float64(offset))
	if sum, by, _ := k.Operands(); k.Op() == lane.Sub && by.Node == shift.Node {
		return sum.Unsigned() // k came from nearestWhole
	}
	return k.Add(shift).Unsigned()
}

// powerOfTwo returns 2^k for a whole k that gives a normal number.
func powerOfTwo(k lane.Value) lane.Value { return lowBitsOf(k, bias(k)).ShlBy(mantissa(k)).Float() }

// Scale is the definition of lane.Scale. A normal result needs only a larger or
// smaller exponent. Any other is reached in two steps, of which the first is exact.
func Scale(x, k lane.Value, normal bool) lane.Value {
	if normal {
		return x.Unsigned().Add(lowBitsOf(k, 0).ShlBy(mantissa(x))).Float()
	}
	both := lowBitsOf(k, 2*bias(x))
	first := both.ShrBy(1).ShlBy(mantissa(x))
	second := both.ShlBy(mantissa(x)).Sub(first)
	return x.Mul(first.Float()).Mul(second.Float())
}

// splitExponent returns e and m, such that a positive normal x is m * 2^e and m is in
// [low, 2*low). It also returns e as a step in the bits of a float.
func splitExponent(x lane.Value, low float64) (e, m, step lane.Value) {
	fraction, start := x.Bits(1<<mantissa(x)-1).Unsigned(), x.Const(low).Unsigned()
	moved := x.Unsigned().Sub(start)
	step = moved.AndNot(fraction)
	m = x.Unsigned().Sub(step).Float()
	if x.Type() == lane.F32 {
		return moved.Signed().ShrBy(mantissa(x)).ToFloat(lane.F32), m, step
	}
	// AVX2 can neither shift the sign into a 64-bit integer nor convert one. Flipping
	// the top one of e's twelve bits adds 2048 to it, and makes it positive.
	const offset = 0x1p52 + 2048
	return moved.ShrBy(mantissa(x)).Float().Xor(x.Const(offset)).Sub(x.Const(offset)), m, step
}
