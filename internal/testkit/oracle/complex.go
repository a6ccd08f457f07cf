package oracle

import (
	"math"
	"math/big"
	"math/cmplx"
)

func estimateAbs(t operandTypes, x Row) []estimate {
	z := Decode(t[1], x[1])
	switch {
	case cmplx.IsInf(z):
		return []estimate{special(math.Inf(1))}
	case cmplx.IsNaN(z):
		return []estimate{special(math.NaN())}
	case z == 0:
		return []estimate{special(0)}
	}
	return []estimate{near(hypot(bigParts(z)))}
}

func estimateArg(t operandTypes, x Row) []estimate {
	z := Decode(t[1], x[1])
	re, im := real(z), imag(z)
	switch {
	case math.IsNaN(re) || math.IsNaN(im):
		return []estimate{special(math.NaN())}
	case cmplx.IsInf(z):
		re, im = direction(re), direction(im)
	}
	if im == 0 && !math.Signbit(re) {
		return []estimate{special(im)}
	}
	return []estimate{near(atan2(big.NewFloat(im), big.NewFloat(re)))}
}

func estimatePolar(t operandTypes, x Row) []estimate {
	r, theta := FormatOf(t[1]).Decode(x[1].Lo), FormatOf(t[2]).Decode(x[2].Lo)
	if !isFinite(theta) {
		return []estimate{special(math.NaN()), special(math.NaN())}
	}
	timesRadius := func(factor *big.Float) estimate {
		if r == 0 || !isFinite(r) || factor.Sign() == 0 {
			rounded, _ := factor.Float64()
			return special(r * rounded)
		}
		return near(product(big.NewFloat(r), factor))
	}
	sin, cos := sincos(theta)
	return []estimate{timesRadius(cos), timesRadius(sin)}
}

func estimateQuotient(t operandTypes, x Row) []estimate {
	n, m := Decode(t[1], x[1]), Decode(t[2], x[2])
	if isSpecial(n) || isSpecial(m) {
		z := quotientAsInGo(n, m)
		return []estimate{special(real(z)), special(imag(z))}
	}
	a, b := bigParts(n)
	c, d := bigParts(m)
	denominator := sum(product(c, c), product(d, d))
	re := quotient(sum(product(a, c), product(b, d)), denominator)
	im := quotient(difference(product(b, c), product(a, d)), denominator)
	magnitude := hypot(re, im)
	return []estimate{{re, magnitude}, {im, magnitude}}
}

func isSpecial(z complex128) bool { return z == 0 || cmplx.IsInf(z) || cmplx.IsNaN(z) }

// quotientAsInGo gives what Go's division does where it does not fuse: Smith's
// method, then the repairs of C99 Annex G for results that came out all NaN.
func quotientAsInGo(n, m complex128) complex128 {
	a, b, c, d := real(n), imag(n), real(m), imag(m)
	var re, im float64
	if math.Abs(c) >= math.Abs(d) {
		ratio := d / c
		denominator := c + float64(ratio*d)
		re, im = (a+float64(b*ratio))/denominator, (b-float64(a*ratio))/denominator
	} else {
		ratio := c / d
		denominator := d + float64(ratio*c)
		re, im = (float64(a*ratio)+b)/denominator, (float64(b*ratio)-a)/denominator
	}

	times := func(factor float64, z complex128) complex128 { return complex(factor*real(z), factor*imag(z)) }
	switch {
	case !math.IsNaN(re) || !math.IsNaN(im):
	case m == 0:
		return times(math.Copysign(math.Inf(1), c), n)
	case cmplx.IsInf(n) && isFinite(c) && isFinite(d):
		return times(math.Inf(1), unfusedProduct(complex(direction(a), direction(b)), cmplx.Conj(m)))
	case cmplx.IsInf(m) && isFinite(a) && isFinite(b):
		return times(0, unfusedProduct(n, complex(direction(c), -direction(d))))
	}
	return complex(re, im)
}

// direction scales a part of an infinite number down to 1 or 0, with its sign.
func direction(x float64) float64 {
	if math.IsInf(x, 0) {
		return math.Copysign(1, x)
	}
	return math.Copysign(0, x)
}

func bigParts(z complex128) (re, im *big.Float) { return big.NewFloat(real(z)), big.NewFloat(imag(z)) }
