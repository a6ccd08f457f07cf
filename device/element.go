package device

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/generated"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/host"
	"github.com/lanewise-go/lanewise/internal/run/store"
)

// element is a reference without its Go type.
type element struct {
	at      store.Position
	t       kernel.Type
	outside bool // of the view that it was taken from, though perhaps not of the storage
}

func elementOf(v *store.View, i int) element {
	if v.Ended() {
		return element{at: store.Nowhere}
	}
	return element{v.Start().Plus(i, v.Type), v.Type, !v.Resizable && uint(i) >= uint(v.Len())}
}

// onHost returns the element's address if it can be used directly, and else nil.
func (e element) onHost(size uintptr) unsafe.Pointer {
	if e.outside {
		return nil
	}
	return e.at.Storage.HostElement(e.at.Offset, int(size))
}

func (e element) open() (store.Region, error) {
	r, err := e.at.Open(e.t)
	if err == nil && e.outside {
		err = fmt.Errorf("%w: the index is outside the view", ErrOutOfRange)
	}
	return r, err
}

// update applies the kernel for e = e op x from a table.
func update[T num.Element](e element, function string, table *[kernel.NumTypes]kernel.Kernel, x T) error {
	// For one element, portable code is quicker than setting up vectors.
	if p, portable := e.onHost(unsafe.Sizeof(x)), table[e.t].Funcs[0]; p != nil && portable != nil {
		return host.Fault(portable(1, p, p, nil, nil, kernel.Pack(x), false))
	}
	return failed(function, e.apply(&table[e.t], kernel.Pack(x), e))
}

// one returns 1 in T, whose storage type is known.
func one[T num.Element](t kernel.Type) T {
	return kernel.Unpack[T](generated.Cast[t][kernel.Bool](kernel.Pack(true)))
}

// apply runs a kernel on e, and on another element of its place if it takes two.
func (e element) apply(k *kernel.Kernel, x kernel.Words, other element) (err error) {
	c := store.Call{Kernel: k, N: 1, Scalars: x}
	if c.Regions[0], err = e.open(); err != nil {
		return err
	}
	if c.Regions[1], err = other.open(); err != nil {
		return err
	}
	if k.Op == nil {
		return fmt.Errorf("%w: arithmetic on %v", errors.ErrUnsupported, e.t)
	}
	return c.Map()
}

// beside reports whether one kernel can reach both elements.
func (e element) beside(other element) bool {
	a, b := e.at.Storage, other.at.Storage
	return a == nil || b == nil || a.Device == b.Device && a.Meta == b.Meta // apply reports a nil one
}

// load returns the element's bits.
func (e element) load() (kernel.Words, error) {
	if p := e.onHost(1); p != nil && e.t == kernel.Bool {
		return kernel.Pack(*(*uint8)(p)), nil // without the allocation below
	}
	r, err := e.open()
	if err != nil {
		return kernel.Words{}, err
	}
	bits := make([]kernel.Words, 1) // every place is little-endian
	err = r.Read(bytesOf(bits)[:e.t.Size()])
	return bits[0], err
}

func (e element) write(x kernel.Words) error { return e.apply(&generated.Fill[e.t], x, e) }
