package templates

import (
	"github.com/lanewise-go/lanewise/templates/elementary"
	"github.com/lanewise-go/lanewise/templates/lane"
)

var (
	add = partwise(numeric(lane.Value.Add))
	sub = partwise(numeric(lane.Value.Sub))
)

func mul(a, b Value) Value {
	if a.Type.Class == ComplexPair {
		return complexMul(a, b)
	}
	return numeric(lane.Value.Mul)(a, b)
}

func div(a, b Value) Value {
	switch {
	case a.Type.Class == ComplexPair:
		return complexDiv(a, b)
	case a.Type.integer():
		return numeric(quotient)(a, b)
	}
	return numeric(lane.Value.Div)(a, b)
}

// quotient divides integers. A zero divisor leaves the dividend.
func quotient(a, b lane.Value) lane.Value { return a.Div(b.IsZero().Select(b.Bits(1), b)) }

func remainder(a, b lane.Value) lane.Value { return a.Sub(quotient(a, b).Mul(b)) }

// DivideByUniform is the rule that turns integer division by a scalar into a
// multiplication. With m = (2^w-1)/d, the upper half of a*m is the quotient or
// one less, and the remainder tells which.
func DivideByUniform(n lane.Node) lane.Value {
	a, b, _ := n.Operands()
	if n.Op() != lane.Div || n.Type().Kind != lane.Int || n.Uniform() || !b.Uniform() {
		return lane.Value{}
	}
	return DivideMagnitudes(a, b, func(a, d lane.Value) lane.Value {
		reciprocal := d.Const(-1).Div(d).Apply(lane.Splat, d.Type())
		return CorrectQuotient(a, d, a.MulHigh(reciprocal))
	})
}

// DivideMagnitudes returns a/b, signed or not, given unsigned division.
func DivideMagnitudes(a, b lane.Value, divide func(a, b lane.Value) lane.Value) lane.Value {
	q := divide(a.Abs().Unsigned(), b.Abs().Unsigned())
	if !a.IsSigned() {
		return q
	}
	return a.Xor(b).IsNegative().Select(q.Neg(), q)
}

// CorrectQuotient returns the unsigned a/b, given a q that is that or one less.
func CorrectQuotient(a, b, q lane.Value) lane.Value {
	return a.Sub(q.Mul(b)).Ge(b).Select(q.Add(q.Bits(1)), q)
}

func minimum(a, b Value) Value {
	if a.Type.Small() {
		return pickSmall(rank(a).Lt(rank(b)), a, b)
	}
	return numeric(lane.Value.Min)(a, b)
}

func maximum(a, b Value) Value {
	if a.Type.Small() {
		return pickSmall(rank(a).Gt(rank(b)), a, b)
	}
	return numeric(lane.Value.Max)(a, b)
}

// pickSmall chooses between small floats as they are stored, letting NaN win.
func pickSmall(first lane.Value, a, b Value) Value {
	return choose(first.AndNot(isNaN(b)).Or(isNaN(a)), a, b)
}

func clamp(a, lo, hi Value) Value { return minimum(maximum(a, lo), hi) }

func neg(a Value) Value {
	switch a.Type.Class {
	case ComplexPair:
		return Value{a.Type, neg(a.real()).Re, neg(a.imag()).Re}
	case Floating:
		return Value{Type: a.Type, Re: a.Re.Xor(a.Re.TopBit())}
	}
	return rounded(a.Type, a.number().Neg())
}

func not(a Value) Value {
	if a.Type == Bool {
		return rounded(Bool, a.number().Xor(a.Re.Bits(1)))
	}
	return rounded(a.Type, a.Re.Not())
}

func abs(a Value) Value {
	switch a.Type.Class {
	case ComplexPair:
		return rounded(a.Type.Part, elementary.Hypot(a.real().number(), a.imag().number()))
	case Floating:
		return Value{Type: a.Type, Re: signless(a)}
	}
	return rounded(a.Type, a.number().Abs())
}

func whole(direction lane.Rounding) func(Value) Value {
	return func(a Value) Value { return rounded(a.Type, a.number().Round(direction)) }
}

func ordering(compare func(a, b lane.Value) lane.Value) Meaning {
	return predicate(func(a, b Value) lane.Value { return compare(a.number(), b.number()) })
}

func equal(a, b Value) lane.Value {
	if a.Type.Class == ComplexPair {
		return equal(a.real(), b.real()).And(equal(a.imag(), b.imag()))
	}
	return a.number().Eq(b.number())
}

func unequal(a, b Value) lane.Value {
	if a.Type.Class == ComplexPair {
		return unequal(a.real(), b.real()).Or(unequal(a.imag(), b.imag()))
	}
	return a.number().Ne(b.number())
}

// identical is the mask of elements with x's bits, or of NaNs if x is one.
func identical(a, x Value) lane.Value {
	if a.Type.Class == Floating {
		return a.Re.Eq(x.Re).Or(isNaN(a).And(isNaN(x)))
	}
	return a.Re.Eq(x.Re)
}
