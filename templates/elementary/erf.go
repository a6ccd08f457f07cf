package elementary

import "github.com/lanewise-go/lanewise/templates/lane"

// Erf returns the error function, as 1 - e^-y. The exponent y is so smooth a function
// of |x| that one polynomial serves the whole range.
func Erf(x lane.Value) lane.Value {
	a := capped(x.Abs(), either(x, 4.0, 6))
	minusA := a.Neg()
	return roughExpm1(twoFMA(minusA, polynomial(a, erfTerms.like(a), 2), minusA)).Abs().Or(x.SignBit())
}

// Erfc returns 1 - erf x. For a = |x| that is e^-a² / (1+2a), times a factor between 1
// and 1.3, which is a polynomial in a variable that brings infinity down to 1.
func Erfc(x lane.Value) lane.Value {
	one, two := x.Const(1), x.Const(2)
	// Below this limit the result is 1, so there is no need for slow arithmetic on subnormals.
	a := x.Const(0x1p-60).AtLeast(x.Abs())
	v := a.Div(a.Add(x.Const(either(x, 2.0, 4))))
	excess := v.Mul(polynomial(v.Sub(x.Const(0.5)), erfcTerms.like(v), 2))

	minusSquare, lost := twoProduct(a, a.Neg())
	k, r := reduceByLn2(minusSquare, 0)
	p := expNearZero(r.Add(k.FMA(minusLn2Low(x), lost)))
	p = p.FMA(excess, p).Div(a.FMA(two, one))
	far := a.Gt(x.Const(either(x, 10.25, 27.5))).Select(x.Bits(0), p.Scale(k))
	right := beyond(x, either(x, 9.0, 26.5)).Rare(far, p.ScaleNormal(k))
	return orLimits(x, 2, 0, x.IsNegative().Select(two.Sub(right), right))
}
