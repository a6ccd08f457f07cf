// Package expr runs a whole formula in one pass over memory: as one loop of machine code
// on the CPU, and as one launch on a device. The bits are exactly those of running its
// kernels one by one.
//
//	x := expr.From(logits).Rows(width)
//	e := x.Sub(x.RowMax()).Exp()
//	err := expr.Run(expr.From(dst).Assign(e.Div(e.RowSum())))
//
// Building a formula is cheap and does no work. Its code is found by its shape, so an
// ordinary function that builds one on every call reuses that code. A formula that is
// kept, with [Var] and [Param] for what changes, runs without allocating. A part that
// occurs twice is computed once. Goroutines may run one formula at the same time.
//
// A formula is flat, or has rows of some width. The operands of an operation fit if
//
//   - both are flat, and of one length;
//   - both have rows, and their counts are equal or one is 1, and likewise their widths;
//   - one is flat, and as long as the other's rows are wide; or
//   - one is a [Const], a [Param] or the reduction of a flat formula.
//
// Errors are those of package device. Shapes that do not fit, mixed places, closed vectors
// and missing operations are found before any work. A zero divisor and a bad index are
// reported after all of it.
package expr

import (
	"unsafe"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/internal/compile/graph"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/store"
)

// MaxNodes is the most vectors, scalars and operations that the formulas of one run may
// have. One that is used many times counts once. Destinations may have as many again.
const MaxNodes = graph.MaxNodes

var (
	// ErrTooLarge means that a formula has more than [MaxNodes] nodes, or that its Rows and
	// Columns cut it into thousands of irregular pieces.
	ErrTooLarge = graph.ErrTooLarge
	// ErrNil means that a formula, or an operand in it, is nil or has not been set.
	ErrNil = graph.ErrNil
)

// Expr is a formula whose elements are of type T. The functions of this package make them.
type Expr[T num.Element] interface {
	Operations[T]

	// Rows is the same elements, in order, in rows of a width. That must be above 0, divide
	// the number of elements, and divide or be a multiple of the present width.
	Rows(width int) Expr[T]
	// Columns is the elements of each row from lo up to, but not including, hi. Of a flat
	// formula it is that part, and flat. There must be at least one.
	Columns(lo, hi int) Expr[T]
	// Repeat is each row k times, for k above 0. A flat formula counts as one row.
	Repeat(k int) Expr[T]

	// RowSum is the sum of each row, as rows of width 1. Of a flat formula it is one value,
	// which fits any shape. It adds in T, in an order that depends only on the width.
	// On bool, and on types with parts of 8 or 16 bits, it is [errors.ErrUnsupported]: [Cast] first.
	RowSum() Expr[T]
	// RowMin is the lowest element of each row, by the rules of [MinOf], in the shape of RowSum.
	RowMin() Expr[T]
	// RowMax is RowMin for the highest element.
	RowMax() Expr[T]

	// Assign says that this is to be set to value; [Run] does it. The receiver is [From], [Of]
	// or [Var], perhaps through Rows, Columns or [Bits]. The value must fit it without
	// enlarging it or, if either is flat, have as many elements.
	Assign(value Expr[T]) Assignment

	// String returns the formula as it would be written, with a name for each part that is used twice.
	String() string

	node() *graph.Node
}

// formula gives a node its type.
type formula[T num.Element] graph.Node

func (f *formula[T]) node() *graph.Node { return (*graph.Node)(f) }

func nodeOf[T num.Element](e Expr[T]) *graph.Node {
	if e == nil {
		return nil
	}
	return e.node()
}

// step returns the formula of one output of an operation, which makes R of operands of type T.
func step[R, T num.Element](op *graph.Op, output uint16, words kernel.Words, a, b, c *graph.Node) Expr[R] {
	types := graph.Types{Result: num.TypeOf[R](), Operand: num.TypeOf[T](), Output: output}
	return (*formula[R])(graph.New(op, types, words, a, b, c))
}

func leaf[T num.Element](op *graph.Op, memory unsafe.Pointer, words kernel.Words) *formula[T] {
	n := new(graph.Node)
	n.SetLeaf(op, num.TypeOf[T](), memory, words)
	return (*formula[T])(n)
}

func viewOf[T num.Element](v *device.Vector[T]) *store.View {
	if v == nil {
		return nil
	}
	return store.Of(v)
}

// From is the elements of s, in place, as they are at each run. A slice is on the CPU.
func From[T num.Element](s []T) Expr[T] {
	return leaf[T](&graph.From, unsafe.Pointer(unsafe.SliceData(s)), graph.Bound(graph.ToSlice, len(s)))
}

// Of is the elements of v, as they are at each run.
func Of[T num.Element](v *device.Vector[T]) Expr[T] {
	return leaf[T](&graph.Of, unsafe.Pointer(viewOf(v)), graph.Bound(graph.ToVector, 0))
}

// Const is x for every element.
func Const[T num.Element](x T) Expr[T] { return Fill(x) }

// Cast converts each element to D, by the rules of [device.Convert]. It is another name for [Convert].
func Cast[D, S num.Element](a Expr[S]) Expr[D] { return Convert[D](a) }

// Bitcast is the bits of each element as another type of the same size, or else
// [errors.ErrUnsupported]. It shows the sign and payload of a computed NaN, which differ by machine.
func Bitcast[D, S num.Number](e Expr[S]) Expr[D] {
	return step[D, S](&graph.Bitcast, 0, kernel.Words{}, nodeOf(e), nil, nil)
}
