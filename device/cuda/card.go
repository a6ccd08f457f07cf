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

// checkRange goes by what is mapped, since a range of addresses that is only reserved may
// have gaps. Allocators that grow in place map several pieces one after another.
func (d *driver) checkRange(addr, bytes uint64) error {
	end, err := d.endOfMapping(addr)
	for err == nil && end-addr < bytes {
		mapped := end
		if end, err = d.endOfMapping(mapped); errors.Is(err, fault.ErrPlaceMismatch) || err == nil && !d.sameRange(addr, mapped) {
			return fmt.Errorf("%w: %d bytes at %#x, where the allocation has %d left", fault.ErrOutOfRange, bytes, addr, mapped-addr)
		}
	}
	return err
}

// sameRange reports whether two addresses are in one allocation or reservation.
func (d *driver) sameRange(a, b uint64) bool {
	var starts [2]uint64
	err := cmp.Or(
		d.call(cuPointerGetAttribute, uintptr(unsafe.Pointer(&starts[0])), pointerRangeStart, uintptr(a)),
		d.call(cuPointerGetAttribute, uintptr(unsafe.Pointer(&starts[1])), pointerRangeStart, uintptr(b)))
	return err == nil && starts[0] == starts[1]
}

// endOfMapping returns where the piece of this device's memory that holds addr ends.
func (d *driver) endOfMapping(addr uint64) (uint64, error) {
	var kind, ordinal int32
	var start, size uint64
	err := cmp.Or(
		d.call(cuPointerGetAttribute, uintptr(unsafe.Pointer(&kind)), pointerMemoryType, uintptr(addr)),
		d.call(cuPointerGetAttribute, uintptr(unsafe.Pointer(&ordinal)), pointerOrdinal, uintptr(addr)))
	if err == nil && kind == memoryDevice {
		if int(ordinal) != d.ordinal {
			return 0, fmt.Errorf("%w: %#x is on cuda:%d, not cuda:%d", fault.ErrPlaceMismatch, addr, ordinal, d.ordinal)
		}
		err = d.call(cuMemGetAddressRange, uintptr(unsafe.Pointer(&start)), uintptr(unsafe.Pointer(&size)), uintptr(addr))
	}
	refusal, _ := errors.AsType[driverError](err)
	if refusal.code == errorInvalidValue || refusal.code == errorNotFound || err == nil && start+size <= addr {
		return 0, fmt.Errorf("%w: %#x is not an address in CUDA device memory", fault.ErrPlaceMismatch, addr)
	}
	return start + size, err
}
