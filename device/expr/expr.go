// Package expr evaluates a whole formula in one pass over memory: in tiles that stay
// in the first-level cache on the CPU, and in one launch on a device. The bits are
// exactly those of running its kernels one by one.
//
// Build a formula once and evaluate it often. It holds its vectors, not their
// contents, and is checked and planned when first evaluated. A subformula that
// occurs twice is computed once. Goroutines may evaluate one formula at the same time.
//
// Errors are those of package device. Mixed places, unequal lengths and closed
// vectors are found before any work. A zero divisor is reported after all of it.
package expr

import (
	"errors"
	"sync/atomic"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/generated"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/store"
)

// MaxNodes is the most vectors, scalars and operations that a formula may have. One
// that is used many times counts once.
const MaxNodes = 4096

var (
	// ErrTooLarge means that a formula has more than [MaxNodes] nodes.
	ErrTooLarge = errors.New("formula is too large")
	// ErrNil means that a formula, or an operand in it, is nil.
	ErrNil = errors.New("formula is nil")
)

// Expr is a formula whose elements are of type T. The functions of this package make them.
type Expr[T num.Element] interface {
	typed() *term[T]
}

// node is a vector, or one output of a kernel.
type node struct {
	vector *store.View

	kernel     *kernel.Kernel
	scalarForm *kernel.Kernel // for when the last argument is a scalar
	args       arguments
	scalars    kernel.Words
	output     int
	variable   bool // its scalars may change

	t     kernel.Type
	plans *planCache
}

type arguments [kernel.MaxOperands - 1]*node

// planCache holds the last few plans that end at a node.
type planCache [4]atomic.Pointer[plan]

type term[T num.Element] struct {
	node
	cache planCache
}

func (t *term[T]) typed() *term[T] { return t } //nolint:unused // called through Expr

func output[T num.Element](n node, i int) *term[T] {
	t := &term[T]{node: n}
	t.output, t.t, t.plans = i, num.TypeOf[T](), &t.cache
	return t
}

func nodeOf[T num.Element](e Expr[T]) *node {
	if e == nil || e.typed() == nil {
		return nil
	}
	return &e.typed().node
}

func viewOf[T num.Element](v *device.Vector[T]) *store.View {
	if v == nil {
		return nil
	}
	return store.Of(v)
}

// Of is the elements of v, as they are at each evaluation.
func Of[T num.Element](v *device.Vector[T]) Expr[T] { return output[T](node{vector: viewOf(v)}, 0) }

// Const is x for every element.
func Const[T num.Element](x T) Expr[T] { return Fill(x) }

// Cast is [Convert].
func Cast[D, S num.Element](a Expr[S]) Expr[D] { return Convert[D](a) }

// Parameter is a scalar that can change between evaluations, at no cost. It is an [Expr].
type Parameter[T num.Element] struct{ fill *term[T] }

// Param returns a parameter that starts as x.
func Param[T num.Element](x T) Parameter[T] {
	return Parameter[T]{output[T](node{kernel: &generated.Fill[num.TypeOf[T]()], scalars: kernel.Pack(x), variable: true}, 0)}
}

func (p Parameter[T]) typed() *term[T] { return p.fill } //nolint:unused // called through Expr

// Set changes the value, for every formula that holds p. Like a write to a vector,
// it must not happen while another goroutine evaluates one of them.
func (p Parameter[T]) Set(x T) { p.fill.scalars = kernel.Pack(x) }

// Get returns the value.
func (p Parameter[T]) Get() T { return kernel.Unpack[T](p.fill.scalars) }
