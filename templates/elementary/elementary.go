// Package elementary defines exponentials, logarithms, powers, trigonometry and the
// error function in the lane IR. Each function takes float32 or float64 lanes, and
// works in that precision alone, from operations that IEEE 754 defines exactly. So
// every target gives the same bits.
//
// The functions share a plan: reduce the argument to a short interval without
// losing digits, evaluate a polynomial there, and undo the reduction in such a way
// that only the last step rounds by much. There are no tables, since reading one is
// slow in a vector or on a GPU. Package gen/coefficients derives the polynomials.
package elementary

import (
	"math"

	"github.com/lanewise-go/lanewise/templates/lane"
)

// byPrecision is a constant in pieces, largest first, or a polynomial, lowest term first.
type byPrecision struct{ float32, float64 []float64 }

// like returns the numbers for x's precision.
func (c byPrecision) like(x lane.Value) []float64 { return either(x, c.float32, c.float64) }

// pair returns the first two pieces as constants of x's type.
func (c byPrecision) pair(x lane.Value) (hi, lo lane.Value) {
	return x.Const(c.like(x)[0]), x.Const(c.like(x)[1])
}

// either returns the first value if x is a float32, and the second if it is a float64.
func either[T any](x lane.Value, single, double T) T {
	if x.Type() == lane.F32 {
		return single
	}
	return double
}

// mantissa returns how many fraction bits the float x stores.
func mantissa(x lane.Value) int { return x.Type().Mantissa() }

// bias returns the stored exponent of 1 in x's type.
func bias(x lane.Value) int { return either(x, 127, 1023) }

func infinity(x lane.Value) lane.Value { return x.Const(math.Inf(1)) }

// nan returns a quiet NaN, spelled in bits so that every machine emits the same one.
func nan(x lane.Value) lane.Value { return x.Bits(either[uint64](x, 0x7fc<<20, 0x7ff8<<48)) }

// IsInf returns the mask of infinities.
func IsInf(x lane.Value) lane.Value { return x.Abs().Eq(infinity(x)) }

// IsFinite returns the mask of lanes that are neither infinite nor NaN.
func IsFinite(x lane.Value) lane.Value { return x.Abs().Lt(infinity(x)) }

// beyond returns the mask of lanes that are NaN, or larger in magnitude than limit.
func beyond(x lane.Value, limit float64) lane.Value {
	return x.Abs().Signed().Gt(x.Const(limit).Signed())
}

// outside returns the mask of lanes that are NaN or not in [low, high), where low is
// not negative. It moves low to the smallest integer, so that one comparison will do.
func outside(x lane.Value, low, high float64) lane.Value {
	top, _ := x.TopBit().Constant()
	first, _ := x.Const(low).Constant()
	end, _ := x.Const(high).Constant()
	bits := x.Signed()
	return bits.Add(bits.Bits(top - first)).Gt(bits.Bits(top - first + end - 1))
}

// capped returns the smaller of x and limit, and keeps a NaN.
func capped(x lane.Value, limit float64) lane.Value { return x.Const(limit).AtMost(x) }

// onlyIf returns x in the lanes of mask, and +0 in the others.
func onlyIf(mask, x lane.Value) lane.Value { return mask.Select(x, x.Bits(0)) }

// horner evaluates a polynomial one term after another, which rounds least.
func horner(x lane.Value, coefficients []float64) lane.Value {
	first := x.Const(coefficients[0])
	if len(coefficients) == 1 {
		return first
	}
	return horner(x, coefficients[1:]).FMA(x, first)
}

// polynomial is horner for the first few terms, whose rounding matters. It takes the
// rest in pairs, which a processor can work on side by side.
func polynomial(x lane.Value, coefficients []float64, careful int) lane.Value {
	if careful > 0 && len(coefficients) > 1 {
		return polynomial(x, coefficients[1:], careful-1).FMA(x, x.Const(coefficients[0]))
	}
	if len(coefficients) <= 2 {
		return horner(x, coefficients)
	}
	return polynomial(x, coefficients[2:], 0).FMA(x.Mul(x), horner(x, coefficients[:2]))
}

// twoSum returns a+b and its rounding error.
func twoSum(a, b lane.Value) (sum, lost lane.Value) {
	sum = a.Add(b)
	fromB := sum.Sub(a)
	return sum, a.Sub(sum.Sub(fromB)).Add(b.Sub(fromB))
}

// twoProduct returns a*b and its rounding error.
func twoProduct(a, b lane.Value) (product, lost lane.Value) {
	product = a.Mul(b)
	return product, a.FMA(b, product.Neg())
}

// twoFMA returns a*b + c and its rounding error. The difference between c and the
// result must be exact, as it is when the product is the smaller term.
func twoFMA(a, b, c lane.Value) (sum, lost lane.Value) {
	sum = a.FMA(b, c)
	return sum, a.FMA(b, c.Sub(sum))
}
