package elementary

import (
	"math"

	"github.com/lanewise-go/lanewise/templates/lane"
)

const rootOfHalf = math.Sqrt2 / 2

func smallestNormal(x lane.Value) float64 { return math.Ldexp(1, 1-bias(x)) }

// abnormal returns the mask of lanes that are not positive normal numbers.
func abnormal(x lane.Value) lane.Value { return outside(x, smallestNormal(x), math.Inf(1)) }

// specialLog returns the logarithm of a zero, a negative number, an infinity or a NaN.
func specialLog(x lane.Value) lane.Value {
	return x.IsZero().Select(x.Const(math.Inf(-1)), x.Lt(x.Bits(0)).Select(nan(x), x))
}

// orSpecialLog returns log, which is the logarithm of x to some base, with a shortcut for specialLog.
func orSpecialLog(x, log lane.Value) lane.Value {
	return x.Gt(x.Bits(0)).And(x.Lt(infinity(x))).Not().Shortcut(specialLog(x), log)
}

// splitLog returns e and f such that x = (1+f) * 2^e, with 1+f between the roots of 1/2
// and 2. Where the logarithm is infinite or NaN, so is e, and f is still in its range.
func splitLog(x lane.Value) (e, f lane.Value) {
	e, m, _ := splitExponent(x, rootOfHalf)

	// The bits of a subnormal are a whole number of the smallest step. Making a float of
	// that count avoids arithmetic on subnormals, which is slow on many processors.
	counter := x.Const(math.Ldexp(1, mantissa(x)))
	countE, countM, _ := splitExponent(x.Or(counter).Sub(counter), rootOfHalf)
	subnormal := x.Gt(x.Bits(0)).And(x.Lt(x.Const(1)))
	oddE := subnormal.Select(countE.Add(x.Const(float64(1-bias(x)-mantissa(x)))), specialLog(x))

	odd := abnormal(x)
	return odd.Rare(oddE, e), odd.Rare(countM, m).Sub(x.Const(1))
}

// logCubic returns two factors whose product is log(1+f) - f + f²/2. Float64 gets them from
// log(1+f) = 2 atanh s, with s = f/(2+f), by way of 2s = f - f²/2 + s f²/2.
func logCubic(f lane.Value, terms byPrecision) (a, b lane.Value) {
	if f.Type() == lane.F32 {
		return f.Mul(f).Mul(f), polynomial(f, terms.float32, 0)
	}
	s := f.Div(f.Add(f.Const(2)))
	square := s.Mul(s)
	return s, square.FMA(polynomial(square, terms.float64, 1), f.Mul(f.Const(0.5)).Mul(f))
}

// joinLog returns e log(2) + log(1+f). Where the two terms cancel, their sum is exact.
func joinLog(e, f lane.Value, terms byPrecision) lane.Value {
	hi, lo := ln2.pair(f)
	a, b := logCubic(f, terms)
	if f.Type() == lane.F32 {
		// It happens that log(2) is within a twentieth of an ulp of a float32.
		return e.FMA(hi, f.Mul(f).FMA(b.FMA(f, f.Const(-0.5)), f))
	}
	return e.FMA(hi, f.Add(f.Mul(f.Const(0.5)).Neg().FMA(f, a.FMA(b, e.Mul(lo)))))
}

// Log returns the natural logarithm.
func Log(x lane.Value) lane.Value {
	e, f := splitLog(x)
	return orSpecialLog(x, joinLog(e, f, logTerms))
}

// Log1p returns log(1+x). It takes only the exponent from the rounded 1+x, and forms f
// from x itself, which is exact as long as 1+f is between 3/4 and 3/2.
func Log1p(x lane.Value) lane.Value {
	// An x just under 1/2 must not round up to a sum of 3/2, so a positive one is shrunk a little.
	one := x.Const(1)
	sum := x.FMA(x.Const(1-math.Ldexp(2, -mantissa(x))), one).AtMost(x.Add(one))
	e, _, step := splitExponent(sum, 0.75)
	// 2^-e can be subnormal, but four times it cannot.
	scaled, fourScales := x.Unsigned().Sub(step).Float(), x.Const(4).Unsigned().Sub(step).Float()
	f := scaled.Add(fourScales.FMA(x.Const(0.25), x.Const(-1)))
	odd := abnormal(sum)
	log := joinLog(odd.Rare(specialLog(sum), e), odd.Rare(x.Bits(0), f), log1pTerms)
	return orSpecialLog(sum, log.Or(x.SignBit()))
}

// preciseLog returns two pieces whose sum is log(1+f), to about a tenth of an ulp.
func preciseLog(f lane.Value) (head, tail lane.Value) {
	head, lost := twoFMA(f.Mul(f.Const(0.5)).Neg(), f, f)
	a, b := logCubic(f, logTerms)
	return head, a.FMA(b, lost)
}

// Log2 returns the logarithm to base 2.
func Log2(x lane.Value) lane.Value {
	e, f := splitLog(x)
	head, tail := preciseLog(f)
	hi, lo := log2OfE.pair(x)
	return orSpecialLog(x, e.Add(head.FMA(hi, tail.FMA(hi, head.Mul(lo)))))
}

// Log10 returns the logarithm to base 10.
func Log10(x lane.Value) lane.Value {
	e, f := splitLog(x)
	head, tail := preciseLog(f)
	hi, lo := log10OfE.pair(x)
	stepHi, stepLo := log10Of2.pair(x)
	return orSpecialLog(x, e.FMA(stepHi, head.FMA(hi, tail.FMA(hi, head.FMA(lo, e.Mul(stepLo))))))
}
