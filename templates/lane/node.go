// Package lane is the small typed language in which each operation is written
// once. A program says what happens to one element; an emitter decides how many
// run side by side.
//
// Nodes are immutable and interned, so equal expressions are equal Go values:
// common subexpressions and identical kernels are found with ==.
package lane

import (
	"fmt"
	"unique"
)

// Kind is the class of a lane.
type Kind uint8

// Integers have no sign of their own, so that int8 and uint8 addition are one
// program. A mask has the width of the values that were compared.
const (
	Int Kind = iota
	Float
	Mask
)

// Type is the type of one lane.
type Type struct {
	Kind Kind
	Bits int
}

// The float types.
var (
	F32 = Type{Float, 32}
	F64 = Type{Float, 64}
)

// IntOf returns the integer type of a width.
func IntOf(bits int) Type { return Type{Int, bits} }

// Bytes returns the size of a lane.
func (t Type) Bytes() int { return t.Bits / 8 }

func (t Type) String() string { return fmt.Sprint([]string{"i", "f", "mask"}[t.Kind], t.Bits) }

// Op is a primitive.
type Op string

// Leaves.
const (
	Const   Op = "const"   // the given Bits
	Load    Op = "load"    // a Part of the current element of operand Index
	RowLoad Op = "rowload" // a Part of the current row's element of the PerRow operand Index
	Param   Op = "param"   // a Part of the scalar that starts at 64-bit word Index
	Carry   Op = "carry"   // a Part of partial result Index; see Fold
)

// Lookup is a Part of an element of the Table operand Index. Its argument is the
// element's position: an unsigned integer of any width, which must be in range.
const Lookup Op = "lookup"

// Arithmetic. Integers wrap. Floats follow IEEE 754 and are never fused.
const (
	Add     Op = "add"
	Sub     Op = "sub"
	Mul     Op = "mul"
	MulHigh Op = "mulhigh" // upper half of the unsigned product
	Div     Op = "div"     // an integer divisor is not 0; the smallest value over -1 wraps
	FMA     Op = "fma"     // if the product is Exact, fusing is optional
	Neg     Op = "neg"
	Abs     Op = "abs"
	Min     Op = "min" // as Go's built-in
	Max     Op = "max"
	Sqrt    Op = "sqrt"
	Round   Op = "round" // to a whole number, in the direction of Rounding
)

// Bits. The first five apply to masks too. A count is unsigned, and one of the
// width or more shifts everything out.
const (
	And    Op = "and"
	Or     Op = "or"
	Xor    Op = "xor"
	AndNot Op = "andnot"
	Not    Op = "not"
	Shl    Op = "shl"
	Shr    Op = "shr"
)

// Choices.
const (
	Eq     Op = "eq"
	Ne     Op = "ne"
	Lt     Op = "lt"
	Le     Op = "le"
	Select Op = "select" // mask, if set, if clear
	Rare   Op = "rare"   // as Select, but the second argument is computed only if some lane needs it
)

// Changes of type. Integers that meet floats have 32 or 64 bits.
const (
	Bitcast Op = "bitcast"
	Resize  Op = "resize"  // to another width of the same kind: extends, truncates or rounds
	ToFloat Op = "tofloat" // rounds to nearest even
	ToInt   Op = "toint"   // towards zero; gives any value if the result does not fit
)

// Compound operations are defined in package templates in terms of the rest. A
// target that has an instruction for one uses that instead.
const (
	ToHalf   Op = "tohalf"   // f32 to the 16 bits of a Float16
	FromHalf Op = "fromhalf" // and back
	ToBrain  Op = "tobrain"  // f32 to the 16 bits of a BFloat16
	ToE4M3   Op = "toe4m3"   // f32 to the 8 bits of a Float8E4M3
	FromE4M3 Op = "frome4m3" // and back
	ToE5M2   Op = "toe5m2"   // f32 to the 8 bits of a Float8E5M2
	Saturate Op = "saturate" // ToInt for any width, clamped to the range, with NaN as 0
)

// Ops that only lowering introduces.
const (
	Splat  Op = "splat"  // a uniform value, computed in a few lanes and copied to all
	Native Op = "native" // a target's instruction, described by Aux
)

// Rounding is a direction for Round.
type Rounding uint8

// The directions.
const (
	NearestEven Rounding = iota
	Down
	Up
	TowardZero
)

// Def is what a node computes.
type Def struct {
	Op     Op
	Type   Type
	Signed bool // set only where the op's result depends on it
	Args   [3]Node

	Bits        uint64   // of a Const
	Index, Part int      // say what a leaf or a Lookup reads
	Rounding    Rounding // of a Round
	Exact       bool     // marks an FMA whose product needs no rounding
	Blended     bool     // marks a Rare whose slow value is right in every lane
	Aux         any      // comparable

	varies Variation
	height int // of the longest chain of arguments
}

// Variation says how often a value changes, and so how far out of a loop it can move.
type Variation uint8

// The variations, from the slowest.
const (
	ByCall Variation = iota
	ByRow
	ByElement
)

// Node is an interned Def. The zero Node means none.
//
// Small functions that copy or build a Def are not inlined: they are called in thousands
// of places, and every program that uses formulas links them all.
type Node struct{ handle unique.Handle[Def] }

// Make returns the node for d.
func Make(d Def) Node {
	d.varies, d.height = ByCall, 0
	switch d.Op {
	case RowLoad:
		d.varies = ByRow
	case Load, Carry, Lookup:
		d.varies = ByElement
	}
	for _, arg := range d.Args {
		if arg.Exists() {
			from := arg.Def()
			d.varies, d.height = max(d.varies, from.varies), max(d.height, from.height+1)
		}
	}
	return Node{unique.Make(d)}
}

// Alike reports whether two nodes differ in nothing but their arguments' values and the part that they read.
func Alike(a, b Node) bool {
	outline := func(n Node) (d Def, args [3]Type) {
		d = n.Def()
		for i, arg := range n.Args() {
			args[i] = arg.Type()
		}
		d.Args, d.Part, d.varies, d.height = [3]Node{}, 0, 0, 0
		return d, args
	}
	first, firstArgs := outline(a)
	second, secondArgs := outline(b)
	return first == second && firstArgs == secondArgs
}

// Exists reports whether n is not the zero Node.
func (n Node) Exists() bool { return n != Node{} }

// Def returns what n computes.
func (n Node) Def() Def { return n.handle.Value() }

// Op returns n's primitive.
//
//go:noinline
func (n Node) Op() Op { return n.Def().Op }

// Type returns the type of n's lanes.
//
//go:noinline
func (n Node) Type() Type { return n.Def().Type }

// Varies returns how often n changes.
//
//go:noinline
func (n Node) Varies() Variation { return n.Def().varies }

// Height returns the length of the longest chain of arguments under n.
//
//go:noinline
func (n Node) Height() int { return n.Def().height }

// Uniform reports whether n is the same for every element of a row.
func (n Node) Uniform() bool { return n.Varies() != ByElement }

// Constant returns n's bits, if it is a constant.
//
//go:noinline
func (n Node) Constant() (bits uint64, ok bool) { return n.Def().Bits, n.Op() == Const }

// Args returns n's arguments.
//
//go:noinline
func (n Node) Args() []Node {
	args := n.Def().Args
	count := 0
	for count < len(args) && args[count].Exists() {
		count++
	}
	return args[:count]
}

// Value returns n for building on, with the sign that its op was given.
//
//go:noinline
func (n Node) Value() Value { return Value{n, n.Def().Signed} }

// Operands returns n's arguments for building on, with the sign that n reads them by.
func (n Node) Operands() (a, b, c Value) {
	d := n.Def()
	signed := d.Signed && d.Args[0].Type().Kind == Int
	return Value{d.Args[0], signed}, Value{d.Args[1], signed}, Value{d.Args[2], signed}
}
