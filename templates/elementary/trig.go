package elementary

import "github.com/lanewise-go/lanewise/templates/lane"

// Sin returns the sine.
func Sin(x lane.Value) lane.Value {
	a := reduceAngle(x, 0)
	return a.sine().Xor(a.quadrant.ShlBy(topBit(x) - 1).Float().Xor(x).SignBit())
}

// Cos returns the cosine, which is the sine a quarter turn further on.
func Cos(x lane.Value) lane.Value {
	a := reduceAngle(x, 1)
	return a.sine().Xor(a.quadrant.ShlBy(topBit(x) - 1).SignBit())
}

// Tan returns the tangent.
func Tan(x lane.Value) lane.Value {
	a := reduceAngle(x, 0)
	square := a.hi.Mul(a.hi)
	tail := a.hi.Mul(square).FMA(polynomial(square, tanTerms.like(x), 1), a.lo.FMA(square, a.lo))
	tan := a.hi.Add(tail)
	// In odd quadrants the result is -1/tan. A step of Newton's makes up for the rounding of tan.
	one := x.Const(1)
	inverse := x.Const(-1).Div(tan)
	inverse = inverse.FMA(inverse.FMA(tail, inverse.FMA(a.hi, one)), inverse)
	return a.odd().Select(inverse, tan).Xor(x.SignBit())
}

// sincos returns both the sine and the cosine.
func sincos(x lane.Value) (sin, cos lane.Value) {
	a := reduceAngle(x, 0)
	sin, cos = a.sincos()
	odd, opposite := a.quadrant.ShlBy(topBit(x)).Float(), a.quadrant.ShlBy(topBit(x)-1).Float()
	sin, cos = a.odd().Select(cos, sin), a.odd().Select(sin, cos)
	return sin.Xor(opposite.Xor(x).SignBit()), cos.Xor(opposite.Xor(odd).SignBit())
}

func topBit(x lane.Value) int { return x.Type().Bits - 1 }

// odd returns the mask of lanes in which the sine and cosine trade places.
func (a angle) odd() lane.Value { return a.quadrant.ShlBy(topBit(a.hi)).IsNegative() }

// sine returns the sine of the whole angle, but for the sign that half a turn gives.
func (a angle) sine() lane.Value {
	sin, cos := a.sincos()
	return a.odd().Select(cos, sin)
}

// sincos returns the sine and cosine of hi+lo. Counting lo in the square gives the
// cosine all that it needs, and the sine most of it.
func (a angle) sincos() (sin, cos lane.Value) {
	square := a.hi.FMA(a.hi, a.hi.Add(a.hi).Mul(a.lo))
	sin = a.hi.Add(a.hi.Mul(square).FMA(horner(square, sinTerms.like(square)), a.lo))
	return sin, horner(square, cosTerms.like(square)).FMA(square, square.Const(1))
}
