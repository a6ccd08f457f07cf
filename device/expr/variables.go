package expr

import (
	"unsafe"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/internal/compile/graph"
	"github.com/lanewise-go/lanewise/internal/kernel"
)

// Parameter is a scalar that can change between runs, at no cost. It is an [Expr].
// The zero Parameter holds nothing and cannot be set: a formula that has it fails with [ErrNil].
type Parameter[T num.Element] struct{ *formula[T] }

// Param returns a parameter that starts as x.
func Param[T num.Element](x T) Parameter[T] {
	return Parameter[T]{leaf[T](&graph.Param, nil, kernel.Pack(x))}
}

// Set changes the value, for every formula that holds p. Like a write to a vector,
// it must not happen while another goroutine runs one of them.
func (p Parameter[T]) Set(x T) {
	if n := p.node(); n != nil {
		n.Words = kernel.Pack(x)
	}
}

// Get returns the value.
func (p Parameter[T]) Get() (x T) {
	if n := p.node(); n != nil {
		x = kernel.Unpack[T](n.Words)
	}
	return x
}

// Variable is a slice or a vector that can change between runs, in its length too. It is
// an [Expr], and may be a destination. The zero Variable is as the zero [Parameter].
type Variable[T num.Element] struct{ *formula[T] }

// Var returns a variable. Until that is set, a formula that has it fails with [ErrNil].
func Var[T num.Element]() Variable[T] {
	return Variable[T]{leaf[T](&graph.Var, nil, graph.Bound(graph.Unset, 0))}
}

// Set makes v the elements of s, as [From] is, for every formula that holds v. It must not
// happen while another goroutine runs one of them.
func (v Variable[T]) Set(s []T) {
	if n := v.node(); n != nil {
		n.Memory, n.Words = unsafe.Pointer(unsafe.SliceData(s)), graph.Bound(graph.ToSlice, len(s))
	}
}

// SetVector is [Variable.Set] for a vector.
func (v Variable[T]) SetVector(vector *device.Vector[T]) {
	if n := v.node(); n != nil {
		n.Memory, n.Words = unsafe.Pointer(viewOf(vector)), graph.Bound(graph.ToVector, 0)
	}
}
