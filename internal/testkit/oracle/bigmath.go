package oracle

import (
	"math/big"
	"sync"
)

const (
	// precision holds the product of two float64 exactly.
	precision = 128
	// reductionPrecision leaves over 200 good bits after 2^1024 is reduced by pi/2.
	reductionPrecision = 1344
	// seriesTerms brings each series below within 2^-90 of its sum.
	seriesTerms = 13
	// atanSteps is how many tabulated arctangents divide the range from 0 to 1.
	atanSteps = 16
)

func withPrecision(bits uint) *big.Float { return new(big.Float).SetPrec(bits) }
func whole(n int) *big.Float             { return big.NewFloat(float64(n)) }

func sum(a, b *big.Float) *big.Float        { return withPrecision(precision).Add(a, b) }
func difference(a, b *big.Float) *big.Float { return withPrecision(precision).Sub(a, b) }
func product(a, b *big.Float) *big.Float    { return withPrecision(precision).Mul(a, b) }
func quotient(a, b *big.Float) *big.Float   { return withPrecision(precision).Quo(a, b) }
func negative(x *big.Float) *big.Float      { return new(big.Float).Neg(x) }

func scale(x *big.Float, exponent int) *big.Float { return new(big.Float).SetMantExp(x, exponent) }

func hypot(a, b *big.Float) *big.Float {
	return withPrecision(precision).Sqrt(sum(product(a, a), product(b, b)))
}

// atanOfRatio sums Euler's series for atan(p/q), which gains at least a bit a term for p <= q.
func atanOfRatio(p, q int, bits uint) *big.Float {
	total := withPrecision(bits)
	term := withPrecision(bits).Quo(whole(p*q), whole(p*p+q*q))
	for n := 1; n <= int(bits); n++ {
		total.Add(total, term)
		term.Mul(term, whole(2*n*p*p)).Quo(term, whole((2*n+1)*(p*p+q*q)))
	}
	return total
}

// HalfPi returns pi/2 to over 1,300 bits. The caller must not change it.
var HalfPi = sync.OnceValue(func() *big.Float { return scale(atanOfRatio(1, 1, reductionPrecision), 1) })

// series holds the coefficients of a power series in -x*x, the constant first.
type series [seriesTerms]*big.Float

func (s *series) at(x *big.Float) *big.Float {
	square := product(x, x)
	total, term := withPrecision(precision), withPrecision(precision)
	for i := range s {
		total.Sub(s[len(s)-1-i], term.Mul(total, square))
	}
	return total
}

type constants struct {
	sin, cos, atan series // sin and atan are divided by x
	atanOfStep     [atanSteps + 1]*big.Float
}

var tables = sync.OnceValue(func() *constants {
	var c constants
	inverseFactorial := whole(1)
	for i := range seriesTerms {
		c.cos[i] = inverseFactorial
		c.sin[i] = quotient(c.cos[i], whole(2*i+1))
		c.atan[i] = quotient(whole(1), whole(2*i+1))
		inverseFactorial = quotient(c.sin[i], whole(2*i+2))
	}
	for i := range c.atanOfStep {
		c.atanOfStep[i] = atanOfRatio(i, atanSteps, precision)
	}
	return &c
})

// sincos takes any finite angle, and keeps the sign of a zero in the sine.
func sincos(theta float64) (sin, cos *big.Float) {
	reduced, quadrant := reduceAngle(big.NewFloat(theta))
	sin, cos = product(reduced, tables().sin.at(reduced)), tables().cos.at(reduced)
	for range quadrant {
		sin, cos = cos, negative(sin)
	}
	return sin, cos
}

// reduceAngle takes the nearest multiple of pi/2 from theta, and returns that multiple modulo 4.
func reduceAngle(theta *big.Float) (reduced *big.Float, quadrant uint) {
	exponent := theta.MantExp(nil)
	if exponent < 0 {
		return theta, 0
	}
	bits := uint(exponent) + reductionPrecision - 1024
	halfPi := withPrecision(bits).Set(HalfPi())
	turns := withPrecision(bits).Quo(theta, halfPi)
	multiple, _ := turns.Add(turns, scale(whole(theta.Sign()), -1)).Int(nil)
	taken := withPrecision(bits).Mul(new(big.Float).SetInt(multiple), halfPi)
	return difference(theta, taken), multiple.Bit(0) + 2*multiple.Bit(1)
}

// atan2 takes finite values, and treats the signs of zeros as math.Atan2 does.
func atan2(y, x *big.Float) *big.Float {
	rise, run := new(big.Float).Abs(y), new(big.Float).Abs(x)
	angle := new(big.Float)
	switch {
	case rise.Cmp(run) > 0:
		angle = difference(HalfPi(), atan(quotient(run, rise)))
	case rise.Sign() != 0:
		angle = atan(quotient(rise, run))
	}
	if x.Signbit() {
		angle = difference(scale(HalfPi(), 1), angle)
	}
	if y.Signbit() {
		return negative(angle)
	}
	return angle
}

// atan takes x from 0 to 1, and turns it by the tabulated angle just below.
func atan(x *big.Float) *big.Float {
	step, _ := product(x, whole(atanSteps)).Int64()
	tangent := big.NewFloat(float64(step) / atanSteps)
	rest := quotient(difference(x, tangent), sum(whole(1), product(x, tangent)))
	return sum(tables().atanOfStep[step], product(rest, tables().atan.at(rest)))
}
