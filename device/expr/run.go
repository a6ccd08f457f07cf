package expr

import (
	"unsafe"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/generated"
	"github.com/lanewise-go/lanewise/internal/compile/graph"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/evaluate"
	"github.com/lanewise-go/lanewise/internal/run/store"
)

// Assignment is a destination and its value, for [Run]. It can be kept and run again.
type Assignment struct{ dst, value *graph.Node }

func (f *formula[T]) Assign(value Expr[T]) Assignment { return Assignment{f.node(), nodeOf(value)} }

// Run does assignments in one pass. They may have different shapes and types.
//
// Everything is read before anything is written, so a destination may be, or overlap,
// memory that any of the values reads. Destinations may interleave, but two that share a
// byte (for [Bits], a bit) are [device.ErrOverlap]. The bytes between a destination's
// columns are not written, even with their old values.
func Run(all ...Assignment) error {
	pairs := unsafe.Slice((**graph.Node)(unsafe.Pointer(unsafe.SliceData(all))), 2*len(all))
	if err := evaluate.Assign(pairs); err != nil {
		return store.Failed("expr.", "Run", err)
	}
	return nil
}

// Eval sets dst to e. It is Run(Of(dst).Assign(e)).
func Eval[T num.Element](dst *device.Vector[T], e Expr[T]) error {
	if err := evaluate.Into(viewOf(dst), num.TypeOf[T](), nodeOf(e)); err != nil {
		return store.Failed("expr.", "Eval", err)
	}
	return nil
}

// Sum is [device.Sum] of a formula, with the same bits. Like the other reductions that
// return a value, it sees rows as one flat run of elements.
func Sum[A num.Number, T num.Element](e Expr[T]) (A, error) {
	return total[A](&graph.Sum, num.TypeOf[T](), nodeOf(e), nil)
}

// Dot is [device.Dot] of two formulas, with the same bits.
func Dot[A num.Number, T num.Element](a, b Expr[T]) (A, error) {
	return total[A](&graph.Dot, num.TypeOf[T](), nodeOf(a), nodeOf(b))
}

func total[A num.Number](op *graph.Op, from kernel.Type, a, b *graph.Node) (A, error) {
	to := num.TypeOf[A]()
	k := kernel.Summing(op.Pairs, to, from)
	o, err := evaluate.Reduce(graph.Ending{Op: op, Kernel: k}, a, b)
	return kernel.Unpack[A](generated.Cast[to][k.Result](o.Total)), store.Failed("expr.", op.Name, err)
}

// MinOf is [device.MinOf] of a formula.
func MinOf[T num.Real](e Expr[T]) (x T, ok bool, err error) { return extreme(&graph.MinOf, e) }

// MaxOf is [device.MaxOf] of a formula.
func MaxOf[T num.Real](e Expr[T]) (x T, ok bool, err error) { return extreme(&graph.MaxOf, e) }

func endingIn[T num.Real](op *graph.Op) graph.Ending {
	return graph.Ending{Op: op, Kernel: &op.Kernels[num.TypeOf[T]()]}
}

func extreme[T num.Real](op *graph.Op, e Expr[T]) (x T, ok bool, err error) {
	o, err := evaluate.Reduce(endingIn[T](op), nodeOf(e), nil)
	return kernel.Unpack[T](o.Total), o.Computed, store.Failed("expr.", op.Name, err)
}

// ArgMin is [device.ArgMin] of a formula.
func ArgMin[T num.Real](e Expr[T]) (int, error) {
	at, err := evaluate.Locate(endingIn[T](&graph.MinOf), nodeOf(e))
	return at, store.Failed("expr.", "ArgMin", err)
}

// ArgMax is [device.ArgMax] of a formula.
func ArgMax[T num.Real](e Expr[T]) (int, error) {
	at, err := evaluate.Locate(endingIn[T](&graph.MaxOf), nodeOf(e))
	return at, store.Failed("expr.", "ArgMax", err)
}

// inlined lets callers inline what an evaluation uses; see the same in package cpu.
func inlined(v *device.Vector[int]) { _ = Eval(v, Of(v)) }

var _ = inlined
