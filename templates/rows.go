package templates

import (
	"slices"
	"strings"

	"github.com/lanewise-go/lanewise/templates/lane"
)

// This file has the shorthand in which the operation table is written.

func out(name string) Operand    { return Operand{Name: name, Role: Out} }
func in(name string) Operand     { return Operand{Name: name, Role: In} }
func inOut(name string) Operand  { return Operand{Name: name, Role: InOut} }
func scalar(name string) Operand { return Operand{Name: name, Role: Scalar} }

// flags makes an operand bool, whatever the type parameters are.
func (o Operand) flags() Operand {
	o.TypeParam = Flags
	return o
}

// over returns a signature with one type parameter.
//
//go:noinline
func over(set Set, operands ...Operand) Signature {
	return Signature{TypeParams: []TypeParam{{"T", set}}, Operands: operands}
}

// between returns a signature whose results have one type and whose inputs have another.
func between(to, from TypeParam, operands ...Operand) Signature {
	for i := range operands {
		if operands[i].Role != Out {
			operands[i].TypeParam = 1
		}
	}
	return Signature{TypeParams: []TypeParam{to, from}, Operands: operands}
}

// summing returns the signature of a sum. One that wraps in its elements' own
// type has no need to widen them, so it gets a kernel of its own.
func summing(operands ...Operand) Signature {
	s := between(TypeParam{"A", wide}, TypeParam{"T", Element}, operands...)
	for _, t := range Integer.Types {
		if t.Bits < 64 {
			s.Also = append(s.Also, []*Type{t, t})
		}
	}
	return s
}

//go:noinline
func stores(values ...Value) (p lane.Program) {
	for _, v := range values {
		p.Operands = append(p.Operands, lane.Operand{Store: v.Pair().Parts()})
	}
	return p
}

// unary is the meaning that applies f in the operand's type, and converts to the result's.
//
//go:noinline
func unary(f func(Value) Value) Meaning {
	return func(t *Type, in []Value) lane.Program { return stores(convert(t, f(in[0]))) }
}

//go:noinline
func binary(f func(a, b Value) Value) Meaning {
	return func(_ *Type, in []Value) lane.Program { return stores(f(in[0], in[1])) }
}

// building is binary for an f that is told the result's type.
func building(f func(to *Type, a, b Value) Value) Meaning {
	return func(t *Type, in []Value) lane.Program { return stores(f(t, in[0], in[1])) }
}

// dividing is binary, and flags each integer divisor that is zero.
func dividing(f func(a, b Value) Value) Meaning {
	return func(t *Type, in []Value) lane.Program {
		p := stores(f(in[0], in[1]))
		if t.integer() {
			p.Flags[lane.ZeroDivisor] = in[1].Re.IsZero().Node
		}
		return p
	}
}

func predicate(f func(a, b Value) lane.Value) Meaning {
	return binary(func(a, b Value) Value { return boolean(f(a, b)) })
}

func searching(f func(a, b Value) lane.Value) Meaning {
	return func(_ *Type, in []Value) lane.Program {
		return lane.Program{Shape: lane.Search, Flags: [2]lane.Node{f(in[0], in[1]).Node}}
	}
}

// function is the row of dst[i] = f(a[i]).
//
//go:noinline
func function(name string, set Set, f func(Value) Value, formula, note string) *Operation {
	return &Operation{name, over(set, out("dst"), in("a")), unary(f), "dst[i] = " + formula, note}
}

// operator is the row of dst[i] = a[i] op b[i].
//
//go:noinline
func operator(name string, set Set, meaning Meaning, formula, note string) *Operation {
	return &Operation{name, over(set, out("dst"), in("a"), in("b")), meaning, "dst[i] = " + formula, note}
}

// comparison is the row of an operator with a bool result.
func comparison(name string, set Set, meaning Meaning, symbol string) *Operation {
	op := operator(name, set, meaning, "a[i] "+symbol+" b[i]", "Floats compare as IEEE 754 says: -0 equals +0, and NaN is unequal to everything.")
	op.Operands[0] = op.Operands[0].flags()
	return op
}

// question is the row of a function with a bool result.
func question(name string, set Set, f func(Value) lane.Value, formula, note string) *Operation {
	meaning := func(_ *Type, in []Value) lane.Program { return stores(boolean(f(in[0]))) }
	return &Operation{name, over(set, out("dst").flags(), in("a")), meaning, "dst[i] = " + formula, note}
}

// withScalarForms follows each operator with its form whose right side is a scalar.
func withScalarForms(operators ...*Operation) []*Operation {
	var rows []*Operation
	for _, op := range operators {
		form := *op
		form.Name += "Scalar"
		form.Operands = append(slices.Clone(op.Operands[:2]), scalar("s"))
		form.Loop = strings.ReplaceAll(op.Loop, "b[i]", "s")
		rows = append(rows, op, &form)
	}
	return rows
}
