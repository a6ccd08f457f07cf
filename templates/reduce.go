package templates

import "github.com/lanewise-go/lanewise/templates/lane"

// sumParts is how many floats a sum keeps side by side. It is part of the
// documented order of additions: a warp, or eight AVX2 registers.
const sumParts = 32

// fold returns the program that joins each term onto identity, and gives what
// finish makes of the total.
func fold(result *Type, identity, term Value, join func(a, b Value) Value, finish func(*Type, Value) Value) lane.Program {
	carried := func(t *Type, i int) Value { return Leaf(lane.Carry, t, i) }
	t := term.Type
	return lane.Program{Shape: lane.Reduce, Folds: []lane.Fold{{
		Identity: identity.Pair(),
		Step:     join(carried(t, 0), term).Pair(),
		Join:     join(carried(t, 0), carried(t, 1)).Pair(),
		Finish:   finish(result, carried(t, 0)).Pair(),
		Combine:  join(carried(result, 0), carried(result, 1)).Pair(),
	}}}
}

func sumOf(result *Type, term Value) lane.Program {
	zero := constant(term.Type, 0)
	if result.Class == ComplexPair {
		zero.Im = zero.Re
	}
	p := fold(result, zero, term, add, convert)
	if !result.integer() {
		p.Folds[0].Lanes = sumParts / result.Layout().Parts
	}
	return p
}

// holding returns a type in which a sum can form terms from elements of type t
// with the same outcome as in result, given the bits that an integer term needs.
func holding(result, t *Type, bits int) *Type {
	switch {
	case !result.integer() || t.part().Class == Floating || bits > 32 || result == t:
		return result
	case t.Class == Signed:
		return Int32
	}
	return Uint32
}

// blockBits is the room that a total needs over a term: no call folds more than
// 2^16 elements.
const blockBits = 16

func sum(result *Type, in []Value) lane.Program {
	t := in[0].Type
	return sumOf(result, convert(holding(result, t, t.Bits+blockBits), in[0]))
}

func dot(result *Type, in []Value) lane.Program {
	t := in[0].Type
	factor := holding(result, t, 2*t.Bits)
	if result.Class == ComplexPair && t.integer() {
		factor = result.Part // finite reals leave the imaginary part at zero
	}
	product := mul(convert(factor, in[0]), convert(factor, in[1]))
	return sumOf(result, convert(holding(result, t, 2*t.Bits+blockBits), product))
}

func minOf(_ *Type, in []Value) lane.Program { return extreme(in[0], minimum, (*Type).Highest) }
func maxOf(_ *Type, in []Value) lane.Program { return extreme(in[0], maximum, (*Type).Lowest) }

// extreme folds small floats by their ranks, which one instruction compares. A NaN
// gets the rank furthest from the identity, and that turns back into a NaN.
func extreme(x Value, pick func(a, b Value) Value, identity func(*Type) uint64) lane.Program {
	t := x.Type
	if !t.Small() {
		return fold(t, constant(t, identity(t)), x, pick, convert)
	}
	ranks := map[int]*Type{8: Int8, 16: Int16}[t.Bits]
	term := choose(isNaN(x), constant(ranks, ^identity(ranks)), rounded(ranks, rank(x)))
	return fold(t, constant(ranks, identity(ranks)), term, pick, func(t *Type, total Value) Value {
		return Value{Type: t, Re: rank(total).Unsigned()}
	})
}
