package expr

import (
	"errors"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/generated"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/store"
)

// Eval sets dst to e. The destination may be, or overlap, a vector in the formula.
func Eval[T num.Element](dst *device.Vector[T], e Expr[T]) error {
	_, err := evaluate(ending{args: [2]*node{nodeOf(e)}}, viewOf(dst), request{})
	return store.Failed("expr.", "Eval", err)
}

// Sum is [device.Sum] of a formula, with the same bits.
func Sum[A num.Number, T num.Element](e Expr[T]) (A, error) {
	return total[A](&generated.Sum, num.TypeOf[T](), nodeOf(e), nil)
}

// Dot is [device.Dot] of two formulas, with the same bits.
func Dot[A num.Number, T num.Element](a, b Expr[T]) (A, error) {
	return total[A](&generated.Dot, num.TypeOf[T](), nodeOf(a), nodeOf(b))
}

func total[A num.Number](table *[kernel.NumTypes][kernel.NumTypes]kernel.Kernel, from kernel.Type, a, b *node) (A, error) {
	to := num.TypeOf[A]()
	k := kernel.Summing(table, to, from)
	o, err := evaluate(ending{k, [2]*node{a, b}}, nil, request{})
	return kernel.Unpack[A](generated.Cast[to][k.Result](o.Total)), store.Failed("expr.", k.Op.Name, err)
}

// MinOf is [device.MinOf] of a formula.
func MinOf[T num.Real](e Expr[T]) (x T, ok bool, err error) { return extreme(&generated.MinOf, e) }

// MaxOf is [device.MaxOf] of a formula.
func MaxOf[T num.Real](e Expr[T]) (x T, ok bool, err error) { return extreme(&generated.MaxOf, e) }

func extreme[T num.Real](table *[kernel.NumTypes]kernel.Kernel, e Expr[T]) (x T, ok bool, err error) {
	k := &table[num.TypeOf[T]()]
	o, err := evaluate(ending{k, [2]*node{nodeOf(e)}}, nil, request{})
	return kernel.Unpack[T](o.Total), o.computed, store.Failed("expr.", k.Op.Name, err)
}

// ArgMin is [device.ArgMin] of a formula.
func ArgMin[T num.Real](e Expr[T]) (int, error) {
	at, err := locate(&generated.MinOf[num.TypeOf[T]()], nodeOf(e))
	return at, store.Failed("expr.", "ArgMin", err)
}

// ArgMax is [device.ArgMax] of a formula.
func ArgMax[T num.Real](e Expr[T]) (int, error) {
	at, err := locate(&generated.MaxOf[num.TypeOf[T]()], nodeOf(e))
	return at, store.Failed("expr.", "ArgMax", err)
}

func locate(k *kernel.Kernel, n *node) (int, error) {
	best, err := evaluate(ending{k, [2]*node{n}}, nil, request{})
	if !best.computed {
		return -1, err
	}
	found, findErr := evaluate(ending{&generated.Find[k.Result], [2]*node{n}}, nil, request{best.Total, best.At})
	if !found.computed {
		return -1, findErr
	}
	return int(found.Total.Lo), err
}

// finished reports whether work that ended with err has a result.
func finished(err error) bool { return err == nil || errors.Is(err, device.ErrDivideByZero) }

// inlined lets callers inline what an evaluation uses; see the same in package cpu.
func inlined(v *device.Vector[int]) { _ = Eval(v, Of(v)) }

var _ = inlined
