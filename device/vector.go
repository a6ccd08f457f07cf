package device

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/backend"
	"github.com/lanewise-go/lanewise/internal/run/host"
	"github.com/lanewise-go/lanewise/internal/run/store"
)

// Vector is a run of elements on a place. Its memory is freed by [Vector.Close], or
// else some time after nothing refers to it. A nil or zero Vector acts as closed.
type Vector[T num.Element] struct {
	_ [0]T // keeps vectors of different types from converting to each other
	handle
}

type handle = store.Handle

func (v *Vector[T]) view() *store.View {
	if v == nil {
		return nil
	}
	return store.Inside(&v.handle)
}

func bytesOf[T any](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), uintptr(len(s))*unsafe.Sizeof(s[0]))
}

// create allocates a vector and has set give it its contents.
func create[T num.Element](function string, on Target, n int, set func(store.Region) error) (*Vector[T], error) {
	v := new(Vector[T])
	site, err := siteOf(on)
	if err == nil {
		err = v.view().Allocate(site, num.TypeOf[T](), n, set)
	}
	if err != nil {
		return nil, failed(function, err)
	}
	return v, nil
}

// New returns a vector of n zeros.
func New[T num.Element](on Target, n int) (*Vector[T], error) {
	return create[T]("New", on, n, func(r store.Region) error {
		if r.OnHost() {
			return nil
		}
		return r.Fill(num.TypeOf[T](), n, kernel.Words{})
	})
}

// Full returns a vector of n copies of x.
func Full[T num.Element](on Target, n int, x T) (*Vector[T], error) {
	return create[T]("Full", on, n, func(r store.Region) error { return r.Fill(num.TypeOf[T](), n, kernel.Pack(x)) })
}

// FromSlice returns a vector with a copy of s.
func FromSlice[T num.Element](on Target, s []T) (*Vector[T], error) {
	return create[T]("FromSlice", on, len(s), func(r store.Region) error { return r.Write(bytesOf(s)) })
}

var cpuSite = store.Site{Place: CPU()}

// Wrap returns a vector on cpu whose memory is that of s. It cannot change length.
func Wrap[T num.Element](s []T) *Vector[T] {
	v := new(Vector[T])
	v.view().Borrow(cpuSite, num.TypeOf[T](), len(s), unsafe.Pointer(unsafe.SliceData(s)), nil)
	return v
}

// FromAddr returns a vector over n elements of CUDA memory that another library
// allocated. That library still owns it, and must keep it until the vector is
// closed and its work is done. For host memory, use [Wrap].
func FromAddr[T num.Element](p Place, addr uintptr, n int) (*Vector[T], error) {
	t := num.TypeOf[T]()
	site, err := siteOf(p)
	adopter, adopts := site.Device.(backend.Adopter)
	var bytes int
	var buffer backend.Buffer
	if err == nil && !adopts {
		err = fmt.Errorf("%w: %v takes no raw addresses", errors.ErrUnsupported, p)
	}
	if err == nil {
		bytes, err = store.Bytes(n, t.Size())
	}
	if err == nil {
		_, err = kernel.Reinterpret(t, bytes, uint64(addr), kernel.Align(t))
	}
	if err == nil && n > 0 {
		buffer, err = adopter.Adopt(uint64(addr), bytes)
	}
	if err != nil {
		return nil, failed("FromAddr", err)
	}
	v := new(Vector[T])
	v.view().Borrow(site, t, n, nil, buffer)
	return v, nil
}

// Len returns the number of elements, which is 0 once closed.
func (v *Vector[T]) Len() int {
	if v.view().Closed() {
		return 0
	}
	return v.view().Len()
}

// Place returns where the vector lives. A device always has its index, and cpu never.
func (v *Vector[T]) Place() (p Place) {
	if view := v.view(); view != nil && view.Storage != nil {
		p, _ = view.Storage.Place.(Place)
	}
	return p
}

// Close frees the vector's memory, once running work is done with it. Using the
// vector, or a view, pointer or reference into it, is then [ErrClosed]. Closing a
// view closes only the view. Closing twice is fine.
func (v *Vector[T]) Close() error { return failed("Vector.Close", v.view().Close()) }

// ToSlice returns a copy of the elements.
func (v *Vector[T]) ToSlice() ([]T, error) {
	r, n, err := v.view().Open()
	var memory []byte
	if err == nil && !r.Meta {
		memory, err = host.Memory(n * v.view().Type.Size())
	}
	if err == nil {
		err = r.Read(memory)
	}
	if err != nil {
		return nil, failed("Vector.ToSlice", err)
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(memory))), n), nil
}

// Host returns the memory itself of a vector on cpu or cuda_pinned. The slice is
// always safe to use, but stops sharing the vector's memory once the vector grows or is closed.
func (v *Vector[T]) Host() ([]T, error) {
	r, n, err := v.view().Open()
	switch {
	case err != nil:
	case r.Meta:
		err = ErrNoData
	case !r.OnHost():
		err = fmt.Errorf("%w: %v is not host memory; use ToSlice", ErrPlaceMismatch, r.Place)
	default:
		return unsafe.Slice((*T)(r.Pointer()), n), nil
	}
	return nil, failed("Vector.Host", err)
}

// To returns a copy of the vector on a target, which may be its own place.
func (v *Vector[T]) To(on Target) (*Vector[T], error) {
	src, n, err := v.view().Open()
	if err != nil {
		return nil, failed("Vector.To", err)
	}
	return create[T]("Vector.To", on, n, func(dst store.Region) error { return dst.CopyFrom(src, n*v.view().Type.Size()) })
}

// Copy copies src to dst, which has the same length. They may be on different
// places, or overlap.
func Copy[T num.Element](dst, src *Vector[T]) error {
	return failed("Copy", store.Copy(dst.view(), src.view()))
}

// Slice returns a view of elements lo up to hi. It shares v's memory, also after v
// has grown, and cannot itself change length.
func (v *Vector[T]) Slice(lo, hi int) (*Vector[T], error) {
	of := v.view()
	_, n, err := of.Open()
	if err == nil && (lo < 0 || hi < lo || hi > n) {
		err = fmt.Errorf("%w: [%d:%d] with length %d", ErrOutOfRange, lo, hi, n)
	}
	if err != nil {
		return nil, failed("Vector.Slice", err)
	}
	part := new(Vector[T])
	part.view().Share(of, of.Type, lo*of.Type.Size(), hi-lo)
	return part, nil
}

// Reinterpret returns a view of v's memory as elements of another type. It fails
// with [ErrLength] if that is not a whole number of them, and with [ErrAlignment]
// if v does not start at a multiple of the size of one part of a D.
func Reinterpret[D, S num.Number](v *Vector[S]) (*Vector[D], error) {
	of, t := v.view(), num.TypeOf[D]()
	r, n, err := of.Open()
	if err == nil {
		n, err = kernel.Reinterpret(t, n*of.Type.Size(), r.Addr(), kernel.Align(t))
	}
	if err != nil {
		return nil, failed("Reinterpret", err)
	}
	other := new(Vector[D])
	other.view().Share(of, t, 0, n)
	return other, nil
}

// Resize sets the length, keeping the prefix and adding zeros. Views, pointers and
// references follow. A view or a wrapped slice gives [errors.ErrUnsupported].
func (v *Vector[T]) Resize(n int) error { return failed("Vector.Resize", v.view().Resize(n)) }

// Append adds elements at the end, in amortised constant time each. It is
// otherwise like [Vector.Resize].
func (v *Vector[T]) Append(elements ...T) error {
	return failed("Vector.Append", v.view().Append(bytesOf(elements)))
}
