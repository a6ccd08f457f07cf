package templates

import "github.com/lanewise-go/lanewise/templates/lane"

// Value is one element, as the bits that memory holds. A real one has only Re.
type Value struct {
	Type   *Type
	Re, Im lane.Value
}

// Leaf returns the element of type t that op reads from operand or word index.
func Leaf(op lane.Op, t *Type, index int) Value {
	v := Value{Type: t, Re: lane.Leaf(op, lane.IntOf(t.Bits), index, 0)}
	if t.Class == ComplexPair {
		v.Im = lane.Leaf(op, lane.IntOf(t.Bits), index, 1)
	}
	return v
}

// Pair returns the nodes of v's parts.
func (v Value) Pair() lane.Pair { return lane.Pair{v.Re.Node, v.Im.Node} }

//go:noinline
func constant(t *Type, bits uint64) Value {
	return Value{Type: t, Re: lane.Bits(lane.IntOf(t.Bits), bits)}
}

//go:noinline
func (v Value) real() Value { return Value{Type: v.Type.part(), Re: v.Re} }

// imag is +0 for a real value.
func (v Value) imag() Value {
	if v.Type.Class != ComplexPair {
		return constant(v.Type, 0)
	}
	return Value{Type: v.Type.Part, Re: v.Im}
}

// number returns a real element as a lane that arithmetic applies to, exactly.
// A bool is 0 or 1 there, although in memory any byte but 0 is true.
func (v Value) number() lane.Value {
	switch {
	case v.Type == Bool:
		return v.Re.Unsigned().Min(v.Re.Bits(1))
	case v.Type.Small():
		return widenSmall(v.Type, v.Re)
	case v.Type.Class == Floating:
		return v.Re.Float()
	}
	return v.Re.WithSign(v.Type.Class == Signed)
}

// wideParts returns both parts as float64.
func (v Value) wideParts() (re, im lane.Value) {
	return v.real().number().Resize(64), v.imag().number().Resize(64)
}

// rounded returns x, a lane of the same kind as the real type t, as an element of t.
func rounded(t *Type, x lane.Value) Value {
	if t.Small() {
		return Value{Type: t, Re: narrowSmall(t, x)}
	}
	return Value{Type: t, Re: x.Resize(t.Bits).Unsigned()}
}

// roundedParts is rounded for a complex type.
func roundedParts(t *Type, re, im lane.Value) Value {
	return Value{t, rounded(t.Part, re).Re, rounded(t.Part, im).Re}
}

func boolean(mask lane.Value) Value {
	return choose(mask, constant(Bool, 1), constant(Bool, 0))
}

func choose(mask lane.Value, set, unset Value) Value {
	return partwise(func(a, b Value) Value {
		return Value{Type: a.Type, Re: mask.Select(a.Re, b.Re)}
	})(set, unset)
}

// partwise extends a real operation to complex values, a part at a time.
//
//go:noinline
func partwise(f func(a, b Value) Value) func(a, b Value) Value {
	return func(a, b Value) Value {
		if a.Type.Class != ComplexPair {
			return f(a, b)
		}
		return Value{a.Type, f(a.real(), b.real()).Re, f(a.imag(), b.imag()).Re}
	}
}

// numeric applies a primitive to real elements. A small float works in float32,
// which has over twice its digits, so that rounding again changes nothing.
//
//go:noinline
func numeric(f func(a, b lane.Value) lane.Value) func(a, b Value) Value {
	return func(a, b Value) Value { return rounded(a.Type, f(a.number(), b.number())) }
}

// onNumber is numeric for a function of one real element.
func onNumber(f func(lane.Value) lane.Value) func(Value) Value {
	return func(a Value) Value { return rounded(a.Type, f(a.number())) }
}
