package store

import (
	"errors"
	"fmt"
	"sync/atomic"
	"unsafe"

	"github.com/lanewise-go/lanewise/generated"
	"github.com/lanewise-go/lanewise/internal/fault"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/backend"
)

// View is a run of elements in a storage. The zero View, like a nil one, is closed.
type View struct {
	Storage *Storage
	Type    kernel.Type
	Offset  int // in bytes
	length  int // unless it is Resizable
	owns    bool
	// Resizable is set if the view is all of a storage that it allocated.
	Resizable bool
	closed    atomic.Bool
}

// Handle carries a View inside a public type, to which it adds no public method.
type Handle struct{ inside View }

func (h *Handle) view() *View { return &h.inside }

// Inside returns the view in h.
func Inside(h *Handle) *View { return &h.inside }

// Of returns the view in a non-nil value that embeds a Handle.
func Of(v interface{ view() *View }) *View { return v.view() }

// Allocate makes v own n elements, which set fills. On the host they start as zeros.
func (v *View) Allocate(site Site, t kernel.Type, n int, set func(Region) error) error {
	bytes, err := Bytes(n, t.Size())
	if err != nil {
		return err
	}
	b, err := site.allocate(bytes)
	if err != nil {
		return err
	}
	v.Storage, v.Type, v.owns, v.Resizable = newStorage(site, b), t, true, true
	if err := set(Region{v.Storage, b, 0}); err != nil {
		return errors.Join(err, v.Close())
	}
	return nil
}

// Borrow makes v the n elements of host memory at p, or in a device's buffer.
func (v *View) Borrow(site Site, t kernel.Type, n int, p unsafe.Pointer, buffer backend.Buffer) {
	v.Storage, v.Type, v.length, v.owns = newStorage(site, &block{p, buffer, n * t.Size()}), t, n, true
}

// Share makes v a view of n elements of type t, some bytes into another view.
func (v *View) Share(of *View, t kernel.Type, offset, n int) {
	v.Storage, v.Type, v.Offset, v.length = of.Storage, t, of.Offset+offset, n
}

// Ended reports whether the view itself is closed, whatever its storage is.
func (v *View) Ended() bool { return v == nil || v.Storage == nil || v.closed.Load() }

// Closed reports whether v can no longer be used.
func (v *View) Closed() bool { return v.Ended() || v.Storage.block.Load() == nil }

// Len returns the number of elements.
func (v *View) Len() int {
	if v.Resizable {
		return kernel.Count(v.Type, v.Storage.Bytes)
	}
	return v.length
}

// Close ends the view, and frees the storage if the view owns it.
func (v *View) Close() error {
	if v == nil || v.closed.Swap(true) || !v.owns {
		return nil
	}
	return v.Storage.block.Swap(nil).free()
}

// Open returns the view's memory and length, if all of it can be used.
func (v *View) Open() (r Region, n int, err error) {
	if v == nil || v.Storage == nil {
		return r, 0, fmt.Errorf("%w: it is nil, or was not made by this package", fault.ErrClosed)
	}
	r, n = Region{v.Storage, v.Storage.block.Load(), v.Offset}, v.Len()
	switch {
	case r.memory == nil || v.closed.Load():
		return r, 0, fault.ErrClosed
	case v.Offset+n*v.Type.Size() > r.Bytes:
		return r, 0, fmt.Errorf("%w: the view reaches past the end of a vector that has shrunk", fault.ErrOutOfRange)
	}
	return r, n, nil
}

// Resize sets the length, keeping the prefix and zeroing what is added.
func (v *View) Resize(n int) error {
	added, count, zeroed, err := v.grow(n)
	if err != nil || count <= 0 || zeroed {
		return err
	}
	return added.Fill(v.Type, count, kernel.Words{})
}

// Append adds elements, which may be the view's own.
func (v *View) Append(elements []byte) error {
	_, n, err := v.Open()
	if err != nil {
		return err
	}
	added, _, _, err := v.grow(n + kernel.Count(v.Type, len(elements)))
	if err != nil {
		return err
	}
	return added.Write(elements)
}

// grow sets the length, and returns where the elements that it added are.
func (v *View) grow(n int) (added Region, count int, zeroed bool, err error) {
	_, old, err := v.Open()
	if err == nil && !v.Resizable {
		err = fmt.Errorf("%w: a view, or memory that the vector did not allocate, cannot change length", errors.ErrUnsupported)
	}
	if err != nil {
		return added, 0, false, err
	}
	bytes, err := Bytes(n, v.Type.Size())
	if err == nil {
		zeroed, err = v.Storage.resize(bytes)
	}
	if err == nil {
		added, _, err = v.Open()
	}
	return added.Plus(old * v.Type.Size()), n - old, zeroed, err
}

// Fill sets n elements to x.
func (r Region) Fill(t kernel.Type, n int, x kernel.Words) error {
	c := Call{Kernel: &generated.Fill[t], N: n, Scalars: x}
	c.Regions[0] = r
	return c.Map()
}
