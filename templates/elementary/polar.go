package elementary

import (
	"math"

	"github.com/lanewise-go/lanewise/templates/lane"
)

// WideSincos returns the sine and cosine of a float32 or float64 angle as float64,
// good to a small part of an ulp of the angle's own type beyond their rounding.
func WideSincos(theta lane.Value) (sin, cos lane.Value) {
	single, largest := theta.Type() == lane.F32, bias(theta)
	theta = theta.Resize(64)
	x := theta.Abs()
	huge := x.Ge(x.Const(0x1p30)).And(x.Lt(x.Const(math.Inf(1))))

	// Adding 1.5*2^52 rounds to a whole number and leaves it in the low bits.
	shifted := x.FMA(x.Const(2/math.Pi), x.Const(0x1.8p52))
	turns := shifted.Sub(x.Const(0x1.8p52))
	quarter := halfPi.float64
	rest := turns.Neg().FMA(x.Const(quarter[0]), x) // exact

	slow := reduceHuge(x, largest)
	quadrant := huge.Rare(slow.quadrant, shifted.Unsigned())
	if single {
		sin, cos = sincosSingle(huge.Rare(slow.hi.Add(slow.lo), turns.Neg().FMA(x.Const(quarter[1]), rest)))
	} else {
		next := turns.Mul(x.Const(-quarter[1]))
		hi, lo := twoSum(rest, next)
		lo = turns.Neg().FMA(x.Const(quarter[2]), lo.Sub(turns.FMA(x.Const(quarter[1]), next)))
		sin, cos = sincosDouble(huge.Rare(slow.hi, hi), huge.Rare(slow.lo, lo))
	}

	odd, opposite := quadrant.ShlBy(63), quadrant.ShlBy(62)
	swap := odd.IsNegative()
	sin, cos = swap.Select(cos, sin), swap.Select(sin, cos)
	return sin.Xor(opposite.Xor(theta.Unsigned()).SignBit()), cos.Xor(opposite.Xor(odd).SignBit())
}

func sincosSingle(x lane.Value) (sin, cos lane.Value) {
	square := x.Mul(x)
	sin = x.Mul(square).FMA(horner(square, polarSinTerms.float32), x)
	cos = horner(square, append([]float64{1, -0.5}, polarCosTerms.float32...))
	return sin, cos
}

// sincosDouble works on the angle hi+lo, where lo enters only to first order.
func sincosDouble(hi, lo lane.Value) (sin, cos lane.Value) {
	one, square, minusHalf := hi.Const(1), hi.Mul(hi), hi.Mul(hi.Const(-0.5))
	head := minusHalf.FMA(hi, one)
	lost := minusHalf.FMA(hi, one.Sub(head))
	sinTail := hi.Mul(square).FMA(horner(square, polarSinTerms.float64), lo.Mul(head))
	cosTail := square.Mul(square).FMA(horner(square, polarCosTerms.float64), hi.Neg().FMA(lo, lost))
	return hi.Add(sinTail), head.Add(cosTail)
}
