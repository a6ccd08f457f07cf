package cuda

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/fault"
	"github.com/lanewise-go/lanewise/internal/run/backend"
	"github.com/lanewise-go/lanewise/internal/run/dynlib"
	"github.com/lanewise-go/lanewise/internal/run/gpu"
)

// Freed memory is kept for reuse until Trim. The driver's stream-ordered pool does that
// where the card has one. Elsewhere, freeing would have to wait for the stream, so a
// freed block is kept here, for the next request of its size.

// createPool makes a pool of our own, so that what it keeps changes nothing for other libraries.
func (d *driver) createPool() error {
	properties := poolProperties{allocationType: allocationPinned, locationType: locationDevice, locationID: int32(d.ordinal)}
	if err := d.call(cuMemPoolCreate, uintptr(unsafe.Pointer(&d.pool)), uintptr(unsafe.Pointer(&properties))); err != nil {
		return err
	}
	keepAll := uint64(math.MaxUint64)
	return d.call(cuMemPoolSetAttribute, d.pool, poolReleaseThreshold, uintptr(unsafe.Pointer(&keepAll)))
}

func (d *driver) Alloc(bytes int) (gpu.Memory, error) {
	if d.pool == 0 {
		return d.allocWithoutPool(bytes)
	}
	var addr uint64
	err := d.call(cuMemAllocFromPoolAsync, uintptr(unsafe.Pointer(&addr)), uintptr(bytes), d.pool, d.stream)
	if err != nil {
		return gpu.Memory{}, allocationError(cuMemAllocFromPoolAsync, bytes, err)
	}
	return gpu.Memory{Handle: addr, Addr: addr, Release: func() error { return d.call(cuMemFreeAsync, uintptr(addr), d.stream) }}, nil
}

// allocWithoutPool may hand out a block that queued work still uses, since all later
// work on it comes after that on the one stream.
func (d *driver) allocWithoutPool(bytes int) (gpu.Memory, error) {
	size, addr := sizeClass(bytes), new(uint64)
	if blocks := d.spare[size]; len(blocks) > 0 {
		*addr, d.spare[size] = blocks[len(blocks)-1], blocks[:len(blocks)-1]
	} else if err := d.call(cuMemAlloc, uintptr(unsafe.Pointer(addr)), uintptr(size)); err != nil {
		return gpu.Memory{}, allocationError(cuMemAlloc, bytes, err)
	}
	return gpu.Memory{Handle: *addr, Addr: *addr, Release: func() error {
		d.spare[size] = append(d.spare[size], *addr)
		return nil
	}}, nil
}

// sizeClass rounds a size up by at most 1/64, so that near sizes can share blocks.
func sizeClass(bytes int) int {
	step := 512
	for step <= bytes/128 {
		step *= 2
	}
	return max((bytes+step-1)/step*step, bytes)
}

func allocationError(f *dynlib.Function, bytes int, err error) error {
	// The size is the only argument that can be invalid.
	if errors.Is(err, fault.ErrOutOfMemory) || errors.Is(err, driverError{f.Name, errorInvalidValue}) {
		return fmt.Errorf("%w: %d bytes: %w", fault.ErrOutOfMemory, bytes, err)
	}
	return err
}

func (d *driver) Trim() error {
	err := d.Synchronize()
	if err != nil {
		return err
	}
	if d.pool != 0 {
		return d.call(cuMemPoolTrimTo, d.pool, 0)
	}
	for _, blocks := range d.spare {
		for _, addr := range blocks {
			err = cmp.Or(err, d.call(cuMemFree, uintptr(addr)))
		}
	}
	clear(d.spare)
	return err
}

// Describe counts what is kept for reuse as free.
func (d *driver) Describe() (backend.Description, error) {
	facts := d.facts
	err := d.call(cuMemGetInfo, uintptr(unsafe.Pointer(&facts.Free)), uintptr(unsafe.Pointer(&facts.Total)))
	for size, blocks := range d.spare {
		facts.Free += uint64(size * len(blocks))
	}
	if d.pool != 0 {
		var reserved, used uint64
		err = cmp.Or(err,
			d.call(cuMemPoolGetAttribute, d.pool, poolReserved, uintptr(unsafe.Pointer(&reserved))),
			d.call(cuMemPoolGetAttribute, d.pool, poolUsed, uintptr(unsafe.Pointer(&used))))
		facts.Free += reserved - used
	}
	return facts, err
}
