package elementary

import (
	"math"

	"github.com/lanewise-go/lanewise/templates/lane"
)

// ComplexExp returns e^x (cos y + i sin y).
func ComplexExp(x, y lane.Value) (re, im lane.Value) {
	k, p := splitExp(x)
	sin, cos := sincos(y)
	radius := p.ScaleNormal(k)

	// A radius far past the range can still leave a finite part, so it is applied in three steps.
	limit := x.Const(float64(3 * (bias(x) - 2)))
	p = k.Abs().Gt(limit).Select(x.Const(1), p)
	k = k.AtMost(limit).AtLeast(x.Const(float64(-3 * (bias(x) - 2))))
	third, _ := nearestWhole(k, 1./3, bias(x))
	step, rest := powerOfTwo(third), powerOfTwo(third.FMA(x.Const(-2), k))
	far := func(part lane.Value) lane.Value { return part.Mul(step).Mul(p).Mul(step).Mul(rest) }

	// As in package cmplx, a radius of 0 or infinity outweighs an angle that has no meaning.
	aimless, vanishes := IsFinite(y).Not(), x.Eq(x.Const(math.Inf(-1)))
	aimlessRe := IsInf(x).Select(x.AtLeast(x.Bits(0)), nan(x))
	aimlessIm := vanishes.Select(y.SignBit(), nan(x))

	unusual := beyond(x, normalExp(x)).Or(sin.IsNaN())
	re = unusual.Rare(aimless.Select(aimlessRe, far(cos)), radius.Mul(cos))
	im = unusual.Rare(aimless.Select(aimlessIm, y.IsZero().Select(y, far(sin))), radius.Mul(sin))
	return aimless.Shortcut(aimlessRe, re), aimless.Shortcut(aimlessIm, im)
}

// ComplexLog returns log|z| + i arg z. The real part is half of log(x² + y²), whose
// distance from 1 is formed without first rounding the sum.
func ComplexLog(x, y lane.Value) (re, im lane.Value) {
	zero, one := x.Bits(0), x.Const(1)
	m := measure(x, y)
	special := m.infinite.Or(m.large.IsZero()).Or(m.large.IsNaN())
	shift := x.Const(float64(2 * rescaling(x)))
	oddShift := special.Select(m.infinite.Select(infinity(x), specialLog(m.large)), m.tiny.Select(shift.Neg(), shift))
	unusual := m.huge.Or(m.tiny)
	large := unusual.Rare(special.Select(one, m.large.Mul(m.inward())), m.large)
	small := unusual.Rare(special.Select(zero, m.small.Mul(m.inward())), m.small)

	e, _, step := splitExponent(large.FMA(large, small.Mul(small)), rootOfHalf)
	scale := one.Unsigned().Sub(step).Float()
	f := small.Mul(scale).FMA(small, large.Mul(scale).FMA(large, x.Const(-1)))
	return joinLog(e.Add(unusual.Rare(oddShift, zero)), f, logTerms).Mul(x.Const(0.5)), Atan2(y, x)
}

// ComplexSqrt returns the root whose real part is not negative. Its larger part is
// the root of (|x| + |z|)/2, in which nothing cancels, and the other follows by division.
func ComplexSqrt(x, y lane.Value) (re, im lane.Value) {
	m := measure(x, y)
	usual := m.huge.Or(m.tiny).Not()
	inward := usual.Select(x.Const(1), m.inward())
	outward := usual.Select(x.Const(1), m.powers(-rescaling(x)/2))

	large, small := m.large.Mul(inward), m.small.Mul(inward)
	size := large.FMA(large, small.Mul(small)).Sqrt()
	major := x.Abs().FMA(inward, size).Mul(x.Const(0.5)).Sqrt().Mul(outward)
	major = m.infinite.Select(infinity(x), major)
	// A y of zero or infinity is the other part as it stands.
	b := y.Abs()
	minor := b.Add(b).Eq(b).Select(b, b.Div(major.Add(major)))

	left := x.Lt(x.Bits(0))
	return left.Select(minor, major), left.Select(major, minor).Or(onlyIf(y.Eq(y), y.SignBit()))
}
