package oracle

import (
	"math"
	"math/cmplx"
)

// underOne is the bound for an error of under 1 ulp. The margin makes sure that the
// neighbours of an exact result fail, even where the reference is a little off.
const underOne = 0.999

// complexUlps is the bound for each part of a complex function, in ulps of its magnitude.
const complexUlps = 3

// function is a mathematical function of one or two arguments.
type function struct {
	ulps float64
	// plain comes from package math. It gives the special values, and is the whole
	// reference for float32, which has 29 bits fewer.
	plain func(a, b float64) float64
	// precise is the reference for float64, at finite arguments that are not zero.
	precise func(a, b float64) scaled

	plainComplex   func(complex128) complex128
	preciseComplex func(x, y float64) (re, im scaled)
}

func ofOne(ulps float64, plain func(float64) float64, precise func(float64) scaled) *function {
	return &function{
		ulps:    ulps,
		plain:   func(a, _ float64) float64 { return plain(a) },
		precise: func(a, _ float64) scaled { return precise(a) },
	}
}

// throughZero is ofOne for a function that is 0 at 0, and a straight line near there.
// Scaling a tiny argument up keeps the digits that a subnormal would lose.
func throughZero(ulps float64, plain func(float64) float64, precise func(float64) scaled) *function {
	return ofOne(ulps, plain, func(x float64) scaled {
		const linear = -100
		fraction, exponent := math.Frexp(x)
		if exponent >= linear {
			return precise(x)
		}
		y := precise(math.Ldexp(fraction, linear))
		return scaled{y.wide, y.exponent + exponent - linear}
	})
}

func (f *function) withComplex(plain func(complex128) complex128, precise func(x, y float64) (re, im scaled)) *function {
	f.plainComplex, f.preciseComplex = plain, precise
	return f
}

// functions has the operations that are approximate on real types too, and Sqrt.
var functions = map[string]*function{
	"Exp":     ofOne(underOne, math.Exp, func(x float64) scaled { return wideExp(widen(x)) }).withComplex(cmplx.Exp, complexExp),
	"Exp2":    ofOne(underOne, math.Exp2, func(x float64) scaled { return expOfProduct(known().ln2, x) }),
	"Expm1":   throughZero(underOne, math.Expm1, wideExpm1),
	"Tanh":    throughZero(2, math.Tanh, wideTanh),
	"Sigmoid": ofOne(3, func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }, wideSigmoid),
	"Erf":     throughZero(2, math.Erf, func(x float64) scaled { return unscaled(wideErf(x)) }),
	"Erfc":    ofOne(4, math.Erfc, wideErfc),

	"Log":   ofOne(underOne, math.Log, func(x float64) scaled { return unscaled(logOf(x)) }).withComplex(cmplx.Log, complexLog),
	"Log2":  ofOne(underOne, plainLog2, func(x float64) scaled { return unscaled(logOf(x).div(known().ln2)) }),
	"Log10": ofOne(underOne, plainLog10, func(x float64) scaled { return unscaled(logOf(x).div(known().ln10)) }),
	"Log1p": throughZero(underOne, math.Log1p, func(x float64) scaled { return unscaled(wideLog(unscaled(exactSum(1, x)))) }),
	"Pow":   {ulps: underOne, plain: plainPow, precise: widePow},

	"Sin":   throughZero(underOne, math.Sin, func(x float64) scaled { sin, _ := wideSincos(x); return unscaled(sin) }),
	"Cos":   ofOne(underOne, math.Cos, func(x float64) scaled { _, cos := wideSincos(x); return unscaled(cos) }),
	"Tan":   throughZero(2, math.Tan, func(x float64) scaled { return unscaled(wide.div(wideSincos(x))) }),
	"Asin":  throughZero(2, math.Asin, func(x float64) scaled { return unscaled(wideAngle(widen(x), otherSide(x))) }),
	"Acos":  ofOne(2, math.Acos, func(x float64) scaled { return unscaled(wideAngle(otherSide(x), widen(x))) }),
	"Atan":  throughZero(2, math.Atan, func(x float64) scaled { return wideAtan2(x, 1) }),
	"Atan2": {ulps: 2, plain: math.Atan2, precise: wideAtan2},
	"Hypot": {ulps: underOne, plain: math.Hypot, precise: wideHypot},

	"Sqrt": new(function).withComplex(cmplx.Sqrt, complexSqrt),
}

// Package math's own Log2 and Log10 lose digits near 1, and its Pow for large exponents.
func plainLog2(x float64) float64  { return math.Log(x) * math.Log2E }
func plainLog10(x float64) float64 { return math.Log(x) * math.Log10E }

func plainPow(x, y float64) float64 {
	if isEdge(x) || isEdge(y) || x < 0 && y != math.Trunc(y) {
		return math.Pow(x, y)
	}
	power := math.Exp(y * math.Log(math.Abs(x)))
	if x < 0 && isOdd(y) {
		return -power
	}
	return power
}

// isEdge reports whether x is zero, infinite or NaN.
func isEdge(x float64) bool { return x == 0 || !isFinite(x) }

func complexExp(x, y float64) (re, im scaled) {
	radius := wideExp(widen(x))
	sin, cos := wideSincos(y)
	return scaled{radius.mul(cos), radius.exponent}, scaled{radius.mul(sin), radius.exponent}
}

func complexLog(x, y float64) (re, im scaled) {
	return unscaled(wideLog(wideHypot(x, y))), wideAtan2(y, x)
}

func complexSqrt(x, y float64) (re, im scaled) {
	a, b, exponent := together(math.Abs(x), math.Abs(y))
	major := wideHypot(x, y).add(a).times(0.5).sqrt()
	minor := b.div(major.times(2))
	if x < 0 {
		major, minor = minor, major
	}
	return scaled{major, exponent / 2}, scaled{minor.times(math.Copysign(1, y)), exponent / 2}
}
