package cuda

import (
	"cmp"
	"errors"
	"fmt"
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/fault"
	"github.com/lanewise-go/lanewise/internal/run/backend"
	"github.com/lanewise-go/lanewise/internal/run/gpu"
)

// card is a device with what only CUDA can do.
type card struct {
	*gpu.Device
	driver *driver
}

// Pin is as in backend.Pinner. Releasing refers to the memory, which keeps the
// collector from reusing it while it is locked.
func (c *card) Pin(memory []byte) (backend.Buffer, error) {
	start := unsafe.Pointer(&memory[0])
	unlock := func() error { return c.driver.call(cuMemHostUnregister, uintptr(start)) }
	return c.Own(func() (gpu.Memory, error) {
		err := c.driver.call(cuMemHostRegister, uintptr(start), uintptr(len(memory)), registerPortable)
		return gpu.Memory{Addr: uint64(uintptr(start)), Bytes: len(memory), Release: unlock}, err
	})
}

// Adopt is as in backend.Adopter.
func (c *card) Adopt(addr uint64, bytes int) (backend.Buffer, error) {
	return c.Own(func() (gpu.Memory, error) {
		return gpu.Memory{Handle: addr, Addr: addr, Release: func() error { return nil }}, c.driver.checkRange(addr, uint64(bytes))
	})
}

func (d *driver) checkRange(addr, bytes uint64) error {
	var kind, ordinal int32
	var start, size uint64
	err := cmp.Or(
		d.call(cuPointerGetAttribute, uintptr(unsafe.Pointer(&kind)), pointerMemoryType, uintptr(addr)),
		d.call(cuPointerGetAttribute, uintptr(unsafe.Pointer(&ordinal)), pointerOrdinal, uintptr(addr)),
		d.call(cuPointerGetAttribute, uintptr(unsafe.Pointer(&start)), pointerRangeStart, uintptr(addr)),
		d.call(cuPointerGetAttribute, uintptr(unsafe.Pointer(&size)), pointerRangeSize, uintptr(addr)))
	switch {
	case errors.Is(err, driverError{cuPointerGetAttribute.Name, errorInvalidValue}), err == nil && kind != memoryDevice:
		return fmt.Errorf("%w: %#x is not an address in CUDA device memory", fault.ErrPlaceMismatch, addr)
	case err != nil:
		return err
	case int(ordinal) != d.ordinal:
		return fmt.Errorf("%w: %#x is on cuda:%d, not cuda:%d", fault.ErrPlaceMismatch, addr, ordinal, d.ordinal)
	case bytes > start+size-addr:
		return fmt.Errorf("%w: %d bytes at %#x, where the allocation has %d left", fault.ErrOutOfRange, bytes, addr, start+size-addr)
	}
	return nil
}
