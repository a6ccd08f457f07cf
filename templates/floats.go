package templates

import (
	"math"

	"github.com/lanewise-go/lanewise/templates/lane"
)

// roundAway rounds to the nearest whole number, with ties away from zero. It adds the
// float just under 1/2, since adding 1/2 to that same float would round up to 1.
func roundAway(x lane.Value) lane.Value {
	underHalf := x.Const(0.5 - math.Ldexp(1, -x.Type().Mantissa()-2))
	return x.Add(underHalf.Or(x.SignBit())).Round(lane.TowardZero)
}

func copySign(a, b Value) Value { return Value{Type: a.Type, Re: signless(a).Or(b.Re.SignBit())} }

// isFinite returns the mask of floats that are neither infinite nor NaN.
func isFinite(x Value) lane.Value {
	end := x.Type.Highest()
	if x.Type.Finite {
		end++
	}
	return signless(x).Signed().Lt(x.Re.Bits(end))
}

func fusedMulAdd(t *Type, in []Value) lane.Program {
	a, b, c := in[0].number(), in[1].number(), in[2].number()
	if t.Small() {
		return stores(rounded(t, oddFMA(a, b, c)))
	}
	return stores(rounded(t, a.FMA(b, c)))
}

// oddFMA returns a*b + c for small floats, as a float32 that rounds to the same small
// float as the exact value does. Only a sum that has landed on a midpoint would not. So
// an inexact sum whose last bit is clear, as a midpoint's is, moves a step towards the truth.
func oddFMA(a, b, c lane.Value) lane.Value {
	sum := a.FMA(b, c)
	// The larger term is near enough to the sum that their difference is exact.
	lost := c.Abs().Gt(a.Mul(b).Abs()).Select(a.FMA(b, c.Sub(sum)), a.FMA(b, sum.Neg()).Add(c))
	bits := sum.Unsigned()
	towardsZero := bits.Sub(lost.Xor(sum).Unsigned().ShrBy(31))
	inexact := lost.Abs().Gt(lost.Bits(0)).And(sum.Abs().Lt(sum.Const(math.Inf(1))))
	return inexact.Select(towardsZero.Or(bits.Bits(1)), bits).Float()
}
