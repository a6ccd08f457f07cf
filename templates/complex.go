package templates

import (
	"math"

	"github.com/lanewise-go/lanewise/templates/elementary"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// products returns a*b + c*d in float64 with each product rounded. Parts that
// were narrower than float64 have exact products, so fusing one is harmless.
func products(t *Type, a, b, c, d lane.Value) lane.Value {
	if t == Complex128 {
		return a.Mul(b).Add(c.Mul(d))
	}
	return c.ExactMulAdd(d, a.Mul(b))
}

func complexMul(x, y Value) Value {
	a, b := x.wideParts()
	c, d := y.wideParts()
	return roundedParts(x.Type, products(x.Type, a, c, b.Neg(), d), products(x.Type, a, d, b, c))
}

func norm(z Value) Value {
	re, im := z.wideParts()
	return rounded(z.Type.Part, products(z.Type, re, re, im, im))
}

func conj(z Value) Value { return Value{z.Type, z.Re, neg(z.imag()).Re} }

func arg(z Value) Value {
	return rounded(z.Type.Part, elementary.Atan2(z.imag().number(), z.real().number()))
}

func polar(to *Type, r, theta Value) Value {
	sin, cos := elementary.WideSincos(theta.number())
	radius := r.number().Resize(64)
	return join(to, rounded(r.Type, radius.Mul(cos)), rounded(r.Type, radius.Mul(sin)))
}

// complexDiv returns x*conj(y)/|y|². Only complex128 can leave the range of
// float64 on the way, so only it is scaled.
func complexDiv(x, y Value) Value {
	a, b := x.wideParts()
	c, d := y.wideParts()
	var re, im, special lane.Value
	if x.Type == Complex128 {
		re, im = scaledDiv(a, b, c, d)
		// In Go an infinity can meet a ratio of parts that has underflowed.
		special = re.IsNaN().Or(im.IsNaN()).Or(size(a, b).Eq(a.Const(math.Inf(1))))
	} else {
		c, d, sign := orient(c, d)
		inverse := c.Const(1).Div(products(x.Type, c, c, d, d)).Or(sign)
		re = products(x.Type, a, c, b, d).Mul(inverse)
		im = products(x.Type, b, c, a.Neg(), d).Mul(inverse)
		special = re.IsNaN().Or(im.IsNaN())
	}
	specialRe, specialIm := specialDiv(a, b, c, d)
	simple, simpleRe, simpleIm := divByEdge(a, b, c, d)
	re = simple.Shortcut(simpleRe, special.Rare(specialRe, re))
	im = simple.Shortcut(simpleIm, special.Rare(specialIm, im))
	return roundedParts(x.Type, re, im)
}

// divByEdge gives the results of specialDiv without dividing, in the lanes of a mask. Those
// have a divisor that is zero or NaN, or else one infinite part while all the rest are finite.
func divByEdge(a, b, c, d lane.Value) (applies, re, im lane.Value) {
	wide := elementary.IsInf(c)
	large, small := wide.Select(c, d), wide.Select(d, c)
	inverse := large.SignBit()
	ratio := small.Mul(inverse)
	re = wide.Select(a.Add(b.Mul(ratio)), a.Mul(ratio).Add(b)).Mul(inverse)
	im = wide.Select(b.Sub(a.Mul(ratio)), b.Mul(ratio).Sub(a)).Mul(inverse)

	infinite, total := elementary.IsInf(large), c.Abs().Add(d.Abs())
	pole := total.Or(c.Const(math.Inf(1))).Or(c.SignBit()) // which stays NaN if the total is
	applies = infinite.And(re.Add(im).IsZero()).Or(infinite.Or(total.Gt(total.Bits(0))).Not())
	return applies, infinite.Select(re, pole.Mul(a)), infinite.Select(im, pole.Mul(b))
}

// orient negates a divisor whose larger part is negative, and returns that
// part's sign. Zeros in the quotient then get the signs that Go gives them.
func orient(c, d lane.Value) (re, im, sign lane.Value) {
	sign = c.Abs().Ge(d.Abs()).Select(c, d).SignBit()
	return c.Xor(sign), d.Xor(sign), sign
}

func scaledDiv(a, b, c, d lane.Value) (re, im lane.Value) {
	a, b, dividendShift := intoRange(a, b)
	c, d, divisorShift := intoRange(c, d)
	wide := c.Abs().Ge(d.Abs())
	c, d, sign := orient(c, d)
	// Rounding only the smaller square keeps the whole error under 4 ulp. The real
	// part is formed the same way, and the imaginary part unfused, so that z/z is 1.
	large, small := wide.Select(c, d), wide.Select(d, c)
	square := large.FMA(large, small.Mul(small)).Or(sign)
	re = wide.Select(a, b).FMA(large, wide.Select(b, a).Mul(small)).Div(square)
	im = b.Mul(c).Sub(a.Mul(d)).Div(square)
	// The scale is undone in two halves, as the whole may not be a float64.
	half := divisorShift.Sub(dividendShift).Add(a.Const(1).Unsigned()).Float()
	return re.Mul(half).Mul(half), im.Mul(half).Mul(half)
}

// size returns the larger magnitude of two parts.
func size(re, im lane.Value) lane.Value { return re.Abs().AtLeast(im.Abs()) }

// intoRange scales a complex value by 2^±600 if its size is outside 2^±480.
// It returns half that power too, as a step in a float64's exponent field.
func intoRange(re, im lane.Value) (scaledRe, scaledIm, halfShift lane.Value) {
	const step = 300 << 52
	size := size(re, im)
	one := re.Const(1).Unsigned()
	halfShift = size.Lt(size.Const(0x1p-480)).Select(one.Bits(step), one.Bits(0))
	halfShift = size.Gt(size.Const(0x1p480)).Select(one.Const(-step), halfShift)
	scale := one.Add(halfShift).Add(halfShift).Float()
	return re.Mul(scale), im.Mul(scale), halfShift
}

// specialDiv divides where a part is infinite or NaN or the divisor is zero. Go
// uses Smith's method and, if that gives two NaNs, the rules of C99 annex G.
func specialDiv(a, b, c, d lane.Value) (re, im lane.Value) {
	wide := c.Abs().Ge(d.Abs())
	large, small := wide.Select(c, d), wide.Select(d, c)
	ratio := small.Div(large)
	divisor := large.Add(ratio.Mul(small))
	re = wide.Select(a.Add(b.Mul(ratio)), a.Mul(ratio).Add(b)).Div(divisor)
	im = wide.Select(b.Sub(a.Mul(ratio)), b.Mul(ratio).Sub(a)).Div(divisor)
	lost := re.IsNaN().And(im.IsNaN())

	// Every rule has the form factor * (a+bi) * (c-di), on tamed operands. Where
	// none applies, the factor or an operand is NaN.
	infinity, one, zero := a.Const(math.Inf(1)), a.Const(1), a.Bits(0)
	a1, b1, infiniteDividend := tame(a, b)
	c1, d1, infiniteDivisor := tame(c, d)
	factor := infiniteDividend.Select(infinity, one).Mul(infiniteDivisor.Select(zero, one))
	byZero, pole := c.IsZero().And(d.IsZero()), infinity.Or(c.SignBit())
	re = lost.Select(byZero.Select(pole.Mul(a), factor.Mul(a1.Mul(c1).Add(b1.Mul(d1)))), re)
	im = lost.Select(byZero.Select(pole.Mul(b), factor.Mul(b1.Mul(c1).Sub(a1.Mul(d1)))), im)
	return re, im
}

// tame replaces a complex infinity by its direction, with parts of ±1 or ±0.
func tame(re, im lane.Value) (tameRe, tameIm, infinite lane.Value) {
	infinite = elementary.IsInf(re).Or(elementary.IsInf(im))
	direction := func(x lane.Value) lane.Value {
		return infinite.Select(elementary.IsInf(x).Select(x.Const(1), x.Bits(0)).Or(x.SignBit()), x)
	}
	return direction(re), direction(im), infinite
}
