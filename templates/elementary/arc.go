package elementary

import "github.com/lanewise-go/lanewise/templates/lane"

// shortHalfPi is a little under pi/2, so that a sum that starts with it is no larger
// than the result, and does not round more coarsely.
const shortHalfPi = 1.5625

// restOfHalfPi returns pi/2 less shortHalfPi.
func restOfHalfPi(x lane.Value) lane.Value {
	return x.Const(halfPi.like(x)[0] - shortHalfPi + halfPi.like(x)[1])
}

// foldArcsine returns the mask of lanes where a is above 1/2. There, asin a is
// pi/2 - 2 asin s, with s² = (1-a)/2. Elsewhere s is a. It returns s² for all lanes,
// and 2s for those in the mask.
func foldArcsine(a lane.Value) (folded, square, twice lane.Value) {
	rest := a.FMA(a.Const(-0.5), a.Const(0.5))
	root := rest.Sqrt()
	return a.Gt(a.Const(0.5)), rest.AtMost(a.Mul(a)), root.Add(root)
}

// addArcsine returns hi + lo + w asin(s)/s, where w is a multiple of s.
func addArcsine(hi, lo, w, square lane.Value) lane.Value {
	return hi.Add(w).Add(w.Mul(square).FMA(polynomial(square, asinTerms.like(w), either(w, 5, 1)), lo))
}

// Asin returns the arcsine.
func Asin(x lane.Value) lane.Value {
	a := x.Abs()
	folded, square, twice := foldArcsine(a)
	hi, lo := onlyIf(folded, x.Const(shortHalfPi)), onlyIf(folded, restOfHalfPi(x))
	return addArcsine(hi, lo, folded.Select(twice.Neg(), a), square).Or(x.SignBit())
}

// Acos returns the arccosine: pi/2 - asin x in the middle, and 2 asin s or pi - 2 asin s
// towards the ends.
func Acos(x lane.Value) lane.Value {
	folded, square, twice := foldArcsine(x.Abs())
	one := x.Const(1)
	quarters := one.Sub(onlyIf(folded, one.Or(x.SignBit())))
	w := folded.Select(twice.Or(x.SignBit()), x.Neg())
	return addArcsine(quarters.Mul(x.Const(shortHalfPi)), quarters.Mul(restOfHalfPi(x)), w, square)
}

// Atan returns the arctangent. Above 1, that is pi/2 less the arctangent of 1/x.
func Atan(x lane.Value) lane.Value {
	a, one := x.Abs(), x.Const(1)
	steep := a.Gt(one)
	// Past this limit the result no longer changes, and 1/a would become subnormal.
	t := one.Div(capped(a, either(x, 0x1p30, 0x1p60))).AtMost(a)
	square := t.Mul(t)
	minusLo := onlyIf(steep, x.Const(-halfPi.like(x)[1]))
	angle := t.Add(t.Mul(square).FMA(polynomial(square, atanTerms.like(x), 1), minusLo))
	return onlyIf(steep, x.Const(halfPi.like(x)[0])).Sub(angle).Abs().Or(x.SignBit())
}
