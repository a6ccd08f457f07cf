package main

import (
	"math"
	"math/big"
)

// format is one of the two precisions.
type format struct {
	name string
	bits uint // significant
}

var formats = [2]format{{"float32", 24}, {"float64", 53}}

// either returns the first value for float32 and the second for float64.
func either[T any](f format, single, double T) T {
	if f == formats[0] {
		return single
	}
	return double
}

// A constant is a list of numbers for each precision. For a polynomial that is
// fitted, derive also returns the worst relative error that it adds to the result.
type constant struct {
	name, doc string
	derive    func(f format) (values []float64, worst number)
}

// These bound the reduced arguments, with a margin for the rounding that picks them.
const (
	halfLn2         = 0.3467
	quarterPiSquare = 0.632
)

var constants = []constant{
	{"ln2", "is log(2), in two pieces.", inPieces(2, ln2)},
	{"log2OfE", "is 1/log(2), in two pieces.", inPieces(2, func() number { return div(one, ln2()) })},
	{"log10OfE", "is 1/log(10), in two pieces.", inPieces(2, func() number { return div(one, log(whole(10))) })},
	{"log10Of2", "is log(2)/log(10), in two positive pieces, so that an infinite multiple of it is not NaN.", log10Of2},
	{"halfPi", "is pi/2, in three pieces.", inPieces(3, func() number { return div(pi(), two) })},
	{"twelfth", "is 1/12, in two pieces.", inPieces(2, func() number { return div(one, whole(12)) })},

	{"expTerms", "is (e^r - 1 - r)/r², for |r| up to log(2)/2.", fitted(expTarget, -halfLn2, halfLn2, 5, 10)},
	{"exp2Terms", "is (2^r - 1)/r, for |r| up to 1/2.", fitted(exp2Target, -0.5, 0.5, 6, 11)},
	{"expm1Terms", "is expTerms, fitted for e^r - 1.", fitted(expm1Target, -halfLn2, halfLn2, 6, 11)},
	{"roughExpm1Terms", "is expm1Terms with one term fewer.", fitted(expm1Target, -halfLn2, halfLn2, 5, 10)},

	{"logTerms", "is what logCubic needs for 1+f between the roots of 1/2 and 2.", logarithm(-0.2929, 0.4143, 0.02944, 8, 7)},
	{"log1pTerms", "is what logCubic needs for 1+f between 3/4 and 3/2.", logarithm(-0.2501, 0.5001, 0.04001, 8, 8)},
	{"powTerms", "is (2 atanh(s/2) - s - s³/12)/s⁵, as a function of s².", fitted(powTarget, 0, 0.1178, 3, 8)},

	{"sinTerms", "is (sin r - r)/r³, as a function of r², for |r| up to pi/4.", fitted(oddTarget(sin), 0, quarterPiSquare, 3, 6)},
	{"cosTerms", "is (cos r - 1)/r², likewise.", fitted(cosTarget, 0, quarterPiSquare, 4, 7)},
	{"tanTerms", "is (tan r - r)/r³, likewise.", fitted(oddTarget(tan), 0, quarterPiSquare, 6, 14)},
	{"asinTerms", "is (asin s - s)/s³, as a function of s², for s up to 1/2.", fitted(oddTarget(asin), 0, 0.25, 5, 12)},
	{"atanTerms", "is (atan t - t)/t³, as a function of t², for t up to 1.", fitted(oddTarget(atan), 0, 1, 8, 19)},

	{"erfTerms", "is -log(erfc x)/x - 1, as far as erf x rounds to 1.", erfFit},
	{"erfcTerms", "is ((1+2x) exp(x²) erfc x - 1)/v, as a function of v - 1/2, where v is x/(x+2) for float32 and x/(x+4) for float64, as far as erfc x rounds to 0.", erfcFit},

	{"atan2Terms", "is (atan t - t)/t³, as a function of t², for t up to 1/2.", economized(atanSeries, 0.25, 6, 13)},
	{"polarSinTerms", "is (sin r - r)/r³, as a function of r². Both lists are for float64 arithmetic.", economized(sinSeries, 0.625, 4, 7)},
	{"polarCosTerms", "is (cos r - 1 + r²/2)/r⁴, likewise.", economized(cosSeries, 0.625, 3, 6)},
}

type derivation = func(format) ([]float64, number)

func inPieces(count int, x func() number) derivation {
	return func(f format) ([]float64, number) { return split(x(), f.bits, count), nil }
}

func log10Of2(f format) ([]float64, number) {
	x := div(ln2(), log(whole(10)))
	below := new(big.Float).SetPrec(f.bits).SetMode(big.ToZero).Set(x)
	return []float64{roundTo(f.bits, below), roundTo(f.bits, sub(x, below))}, nil
}

// fitted takes the number of terms for float32 and for float64.
func fitted(t target, low, high float64, single, double int) derivation {
	return func(f format) ([]float64, number) { return fit(t, low, high, either(f, single, double), f.bits) }
}

func economized(series func(int) number, limit float64, single, double int) derivation {
	return func(f format) ([]float64, number) { return economize(series, limit, either(f, single, double)), nil }
}

func expTarget(r number) (value, weight number) {
	power, square := exp(r), mul(r, r)
	return div(sub(sub(power, one), r), square), div(square, power)
}

func expm1Target(r number) (value, weight number) {
	value, _ = expTarget(r)
	return value, div(r, add(one, mul(r, value)))
}

func exp2Target(r number) (value, weight number) {
	power := exp(mul(r, ln2()))
	return div(sub(power, one), r), div(r, power)
}

// logarithm fits (log(1+f) - f + f²/2)/f³ for float32. That would take some twenty
// terms in float64, which gets (2 atanh s - 2s)/s³ as a function of s², where s is f/(2+f).
func logarithm(low, high, largestSquare float64, single, double int) derivation {
	direct := func(f number) (value, weight number) {
		result := log(add(one, f))
		return div(add(sub(result, f), mul(half, mul(f, f))), cube(f)), div(cube(f), result)
	}
	byRatio := func(square number) (value, weight number) {
		value, weight = oddTarget(atanh)(square)
		return mul(two, value), mul(half, weight)
	}
	return func(f format) ([]float64, number) {
		return either(f, fitted(direct, low, high, single, 0), fitted(byRatio, 0, largestSquare, 0, double))(f)
	}
}

func powTarget(square number) (value, weight number) {
	s := sqrt(square)
	result, fifth := mul(two, atanh(mul(half, s))), mul(square, cube(s))
	return div(sub(sub(result, s), div(cube(s), whole(12))), fifth), div(fifth, result)
}

// oddTarget is (f(x) - x)/x³, as a function of x².
func oddTarget(f func(number) number) target {
	return func(square number) (value, weight number) {
		x := sqrt(square)
		result := f(x)
		return div(sub(result, x), cube(x)), div(cube(x), result)
	}
}

func tan(x number) number { return div(sin(x), cos(x)) }

func cosTarget(square number) (value, weight number) {
	result := cos(sqrt(square))
	return div(sub(result, one), square), div(square, result)
}

func erfFit(f format) ([]float64, number) {
	// Without a least weight, the fit could stray so far at the end that erf would not reach 1.
	least := exact(math.Ldexp(1, -int(f.bits)))
	return fitted(func(x number) (value, weight number) {
		exponent := sub(mul(x, x), log(scaledErfc(x)))
		erfc := div(one, exp(exponent))
		return sub(div(exponent, x), one), div(mul(x, add(erfc, least)), sub(one, erfc))
	}, 0, either(f, 4.0, 6.0), 9, 25)(f)
}

func erfcFit(f format) ([]float64, number) {
	largest, pivot := either(f, 10.25, 27.5), either(f, 2.0, 4.0)
	return fitted(func(centred number) (value, weight number) {
		v := add(centred, half)
		x := div(mul(exact(pivot), v), sub(one, v))
		result := mul(add(one, add(x, x)), scaledErfc(x))
		return div(sub(result, one), v), div(v, result)
	}, -0.5, largest/(largest+pivot)-0.5, 9, 21)(f)
}

// alternating returns ±1/divisor, positive for even k.
func alternating(k int, divisor *big.Int) number { return div(whole(1-k%2*2), fresh().SetInt(divisor)) }

func factorial(n int) *big.Int { return new(big.Int).MulRange(1, int64(n)) }

func atanSeries(k int) number { return alternating(k+1, big.NewInt(int64(2*k+3))) }
func sinSeries(k int) number  { return alternating(k+1, factorial(2*k+3)) }
func cosSeries(k int) number  { return alternating(k, factorial(2*k+4)) }
