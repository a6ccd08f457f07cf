package elementary

import (
	"math"

	"github.com/lanewise-go/lanewise/templates/lane"
)

// normalExp bounds the x for which e^x and e^-x are normal numbers.
func normalExp(x lane.Value) float64 { return either(x, 87.0, 707) }

// saturatedExp is an x at which e^x is far past infinite, and e^-x far past zero.
func saturatedExp(x lane.Value) float64 { return either(x, 120.0, 800) }

// reduceByLn2 returns k and r such that x = k log(2) + r, with |r| at most about
// log(2)/2. This r is exact, but for the low piece of log(2), which is left to the
// caller. The offset is that of nearestWhole.
func reduceByLn2(x lane.Value, offset int) (k, r lane.Value) {
	k, _ = nearestWhole(x, math.Log2E, offset)
	return k, k.FMA(x.Const(-ln2.like(x)[0]), x)
}

func minusLn2Low(x lane.Value) lane.Value { return x.Const(-ln2.like(x)[1]) }

// expNearZero returns e^r for a reduced r.
func expNearZero(r lane.Value) lane.Value {
	one := r.Const(1)
	return polynomial(r, expTerms.like(r), either(r, 5, 1)).FMA(r, one).FMA(r, one)
}

// splitExp returns k and p such that e^x = p * 2^k.
func splitExp(x lane.Value) (k, p lane.Value) {
	k, r := reduceByLn2(x, 0)
	return k, expNearZero(k.FMA(minusLn2Low(x), r))
}

// scaleFar returns p * 2^k, which may overflow or underflow. Where the exponent x that
// they came from is past ±limit, they mean nothing, and the result is infinite or 0.
func scaleFar(p, k, x lane.Value, limit float64) lane.Value {
	scaled := x.Gt(x.Const(limit)).Select(infinity(x), p.Scale(k))
	return x.Lt(x.Const(-limit)).Select(x.Bits(0), scaled)
}

// orLimits returns y, which is a function of x, with a shortcut for NaN and for its limits at the two infinities.
func orLimits(x lane.Value, left, right float64, y lane.Value) lane.Value {
	limit := x.IsNaN().Select(x, x.IsNegative().Select(x.Const(left), x.Const(right)))
	return IsFinite(x).Not().Shortcut(limit, y)
}

// Exp returns e^x.
func Exp(x lane.Value) lane.Value {
	k, p := splitExp(x)
	return beyond(x, normalExp(x)).Rare(scaleFar(p, k, x, saturatedExp(x)), p.ScaleNormal(k))
}

// Exp2 returns 2^x.
func Exp2(x lane.Value) lane.Value {
	k, _ := nearestWhole(x, 1, 0)
	r := x.Sub(k)
	p := polynomial(r, exp2Terms.like(r), either(r, 6, 2)).FMA(r, x.Const(1))
	return beyond(x, float64(bias(x)-2)).Rare(scaleFar(p, k, x, either(x, 175.0, 1150)), p.ScaleNormal(k))
}

// Sigmoid returns 1/(1 + e^-x).
func Sigmoid(x lane.Value) lane.Value {
	one := x.Const(1)
	k, _ := nearestWhole(x, -math.Log2E, 0)
	r := k.FMA(minusLn2Low(x), k.FMA(x.Const(-ln2.like(x)[0]), x.Neg()))
	p := expNearZero(r)
	// Far to the left, the 1 no longer counts.
	left := x.Lt(x.Const(-saturatedExp(x))).Select(x.Bits(0), one.Div(p).Scale(x.Bits(0).Sub(k)))
	sigmoid := beyond(x, normalExp(x)).Rare(x.Gt(one).Select(one, left), one.Div(p.ScaleNormal(k).Add(one)))
	return orLimits(x, 0, 1, sigmoid)
}

// Expm1 returns e^x - 1. With s = 2^k, that is (s - 1) + s r + s r² P(r). The first two
// terms can cancel, so they are added exactly, and the sum is rounded only at the end.
func Expm1(x lane.Value) lane.Value {
	one := x.Const(1)
	bounded := x.Const(-50).AtLeast(x) // the result is -1 from well above there
	k, high := reduceByLn2(bounded, bias(x))
	r := k.FMA(minusLn2Low(x), high)
	low := k.FMA(minusLn2Low(x), high.Sub(r))
	tail := r.Mul(r).FMA(polynomial(r, expm1Terms.like(r), either(r, 6, 1)), low.FMA(r, low))

	s := powerOfTwo(k)
	start := s.Sub(one)
	head, lost := twoFMA(s, r, start)
	lost = lost.Add(s.Sub(start).Sub(one))
	result := head.Add(s.FMA(tail, lost)).Or(x.SignBit())

	sum := one.Add(r)
	large := sum.Add(one.Sub(sum).Add(r).Add(tail))
	result = x.Gt(x.Const(normalExp(x))).Rare(scaleFar(large, k, x, saturatedExp(x)), result)
	return orLimits(x, -1, math.Inf(1), result)
}

// roughExpm1 returns e^x - 1 within about an ulp, for |x| up to 40. If low exists, it
// is a second piece of x. The low piece of log(2) is left out: it matters only where k
// is large, and there the callers' functions are flat.
func roughExpm1(x, low lane.Value) lane.Value {
	k, r := reduceByLn2(x, bias(x))
	s, square, p := powerOfTwo(k), r.Mul(r), polynomial(r, roughExpm1Terms.like(r), either(r, 5, 1))
	head := s.FMA(r, s.Sub(x.Const(1)))
	if low.Exists() {
		return s.FMA(square.FMA(p, low), head)
	}
	return s.Mul(square).FMA(p, head)
}

// Tanh returns t/(t+2), where t is e^2x - 1.
func Tanh(x lane.Value) lane.Value {
	a := capped(x.Abs(), either(x, 10.0, 20))
	t := roughExpm1(a.Add(a), lane.Value{})
	// The quotient's remainder makes up for the rounding of t+2.
	inverse := x.Const(1).Div(t.Add(x.Const(2)))
	q := t.Mul(inverse)
	remainder := q.Neg().FMA(t, q.FMA(x.Const(-2), t))
	return remainder.FMA(inverse, q).Or(x.SignBit())
}
