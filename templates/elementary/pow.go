package elementary

import "github.com/lanewise-go/lanewise/templates/lane"

// Pow returns x^y, as e^(y log|x|). The exponent can be several hundred, and its
// absolute error is the result's relative one, so it is carried in two pieces.
func Pow(x, y lane.Value) lane.Value {
	logHi, logLo := wideLog(x.Abs())
	exponent, lost := twoProduct(y, logHi)
	k, p := splitWideExp(exponent, y.FMA(logLo, lost))

	// Setting the sign bit of x in the magnitude makes it compare as huge.
	size := exponent.Abs().Or(x.SignBit())
	unusual := outside(size, 0, normalExp(x))
	power := unusual.Rare(specialPow(x, y, scaleFar(p, k, exponent, saturatedExp(x))), p.ScaleNormal(k))

	// Only a zero, an infinity or a NaN is not below its double. With one of those, the sign
	// of the exponent is all that counts.
	grows := func(v lane.Value) lane.Value { return v.Abs().Lt(v.Abs().Add(v.Abs())) }
	direction := x.Abs().Sub(x.Const(1)).Mul(y)
	extreme := direction.Lt(x.Bits(0)).Select(x.Bits(0), direction.Mul(infinity(x)))
	return grows(x).And(grows(y)).Not().Shortcut(specialPow(x, y, extreme), power)
}

// wideLog returns two pieces whose sum is log x, with a dozen bits more than one float
// has. With s = 2f/(2+f), log(1+f) is s + s³ (1/12 + s² P(s²)), and all but P is
// followed by its rounding error.
func wideLog(x lane.Value) (hi, lo lane.Value) {
	one := x.Const(1)
	e, f := splitLog(x)
	half := f.Mul(x.Const(0.5))
	inverse := one.Div(half.Add(one))
	s := f.Mul(inverse)
	sLost := s.Neg().FMA(half, f.Sub(s)).Mul(inverse)

	square, squareLost := twoProduct(s, s)
	cube, cubeLost := twoProduct(square, s)
	cubeLost = squareLost.FMA(s, cubeLost)
	p := polynomial(square, powTerms.like(x), either(x, 3, 1))
	twelfthHi, twelfthLo := twelfth.pair(x)
	factor, factorLost := twoFMA(square, p, twelfthHi)
	factorLost = factorLost.Add(squareLost.FMA(p, twelfthLo))

	// The slope of the series is 1/(1 - s²/4).
	slope := horner(square, []float64{1, 1. / 4, 1. / 16})
	head, lost := twoFMA(cube, factor, s)
	lost = lost.Add(cube.FMA(factorLost, cubeLost.FMA(factor, sLost.Mul(slope))))

	ln2Hi, ln2Lo := ln2.pair(x)
	hi = e.FMA(ln2Hi, head)
	return hi, e.FMA(ln2Hi, hi.Neg()).Add(head).Add(e.FMA(ln2Lo, lost))
}

// splitWideExp is splitExp for an exponent in two pieces. Only its last addition rounds
// by much, which leaves room under 1 ulp for the error in the exponent.
func splitWideExp(hi, lo lane.Value) (k, p lane.Value) {
	one := hi.Const(1)
	k, high := reduceByLn2(hi, 0)
	low := k.FMA(minusLn2Low(hi), lo)
	r := high.Add(low)
	head := one.Add(r)
	lost := one.Sub(head).Add(high).Add(low)
	return k, head.Add(r.Mul(r).FMA(polynomial(r, expTerms.like(r), either(r, 5, 1)), lost))
}

// specialPow gives |x|^y its sign, and follows math.Pow where the exponent was 0 times
// infinity or held a NaN that does not count.
func specialPow(x, y, magnitude lane.Value) lane.Value {
	one, half := x.Const(1), y.Mul(x.Const(0.5))
	whole := y.Round(lane.TowardZero).Eq(y)
	odd := whole.And(half.Round(lane.TowardZero).Ne(half))
	signed := magnitude.Or(onlyIf(odd, x.SignBit()))
	imaginary := x.Lt(x.Bits(0)).AndNot(IsInf(x)).AndNot(whole)
	isOne := y.IsZero().Or(x.Eq(one)).Or(x.Eq(x.Const(-1)).And(IsInf(y)))
	return isOne.Select(one, imaginary.Select(nan(x), signed))
}
