package device

import (
	"fmt"

	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/internal/run/store"
)

// Ptr points at an element on any place. It holds a vector's storage and an offset,
// so it follows the vector as that grows, and it may be moved anywhere: only using
// an element outside the storage is an error. Ptrs are comparable, and the zero
// Ptr is nil.
type Ptr[T num.Element] struct {
	_  [0]T
	at store.Position
}

// Ptr returns a pointer to element i, which need not exist.
func (v *Vector[T]) Ptr(i int) Ptr[T] { return v.At(i).Ptr() }

// PtrAt returns the pointer to the element of v, or to its end, whose [Ptr.Addr] is addr.
func (v *Vector[T]) PtrAt(addr uintptr) (Ptr[T], error) {
	r, n, err := v.view().Open()
	if err != nil {
		return Ptr[T]{}, failed("Vector.PtrAt", err)
	}
	switch offset, size := uint64(addr)-r.Addr(), uint64(v.view().Type.Size()); {
	case r.Meta:
		err = ErrNoData
	case offset > uint64(n)*size:
		err = fmt.Errorf("%w: address %#x is not in the vector", ErrOutOfRange, addr)
	case offset%size != 0:
		err = fmt.Errorf("%w: address %#x is inside an element", ErrAlignment, addr)
	default:
		return v.Ptr(int(offset / size)), nil
	}
	return Ptr[T]{}, failed("Vector.PtrAt", err)
}

// IsNil reports whether p points into no vector.
func (p Ptr[T]) IsNil() bool { return p.at.Storage == nil }

// Add returns the pointer k elements on, or back if k is negative.
func (p Ptr[T]) Add(k int) Ptr[T] { return Ptr[T]{at: p.at.Plus(k, num.TypeOf[T]())} }

// Sub returns how many elements p is after q. They must share a storage.
func (p Ptr[T]) Sub(q Ptr[T]) (int, error) {
	distance, err := p.at.Distance(q.at, num.TypeOf[T]())
	return distance, failed("Ptr.Sub", err)
}

// Ref returns a reference to the element.
func (p Ptr[T]) Ref() Ref[T] { return Ref[T]{element: element{at: p.at, t: num.TypeOf[T]()}} }

// Addr returns the element's raw address, for other libraries: in host memory, or
// on a CUDA device. On sycl places it is only a number that identifies the element.
// It holds until the vector grows or is closed, and does not keep the vector alive.
// It is 0 if p is nil, closed or on meta.
func (p Ptr[T]) Addr() uintptr { return uintptr(p.at.Addr()) }
