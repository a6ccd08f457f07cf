package sycl

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/fault"
	"github.com/lanewise-go/lanewise/internal/run/gpu"
)

// Alloc writes a byte of the buffer too. Runtimes may put off allocating until the first
// use, and a refusal there would come too late to free forgotten vectors and try again.
func (d *driver) Alloc(bytes int) (gpu.Memory, error) {
	memory, err := d.buffer(bytes, memoryReadWrite, nil)
	if err != nil {
		return gpu.Memory{}, err
	}
	if err := d.enqueue(clEnqueueFillBuffer, d.queue, uintptr(memory.Handle), uintptr(unsafe.Pointer(&d.value)), 1, 0, 1, 0, 0, 0); err != nil {
		return gpu.Memory{}, errors.Join(fmt.Errorf("%d bytes: %w", bytes, err), memory.Release())
	}
	return memory, nil
}

func (d *driver) Stage(contents []byte) (gpu.Memory, error) {
	return d.buffer(len(contents), memoryReadWrite|memoryCopyHost, &contents[0])
}

func (d *driver) Trim() error { return d.Synchronize() }

func (d *driver) buffer(bytes int, flags uintptr, contents *byte) (gpu.Memory, error) {
	size := uint64(bytes)
	if err := d.makeRoom(size); err != nil {
		return gpu.Memory{}, err
	}
	handle, err := create(clCreateBuffer, d.context, flags, uintptr(bytes), uintptr(unsafe.Pointer(contents)))
	if err != nil {
		return gpu.Memory{}, fmt.Errorf("%d bytes: %w", bytes, err)
	}
	const alignment = 128 // the least that OpenCL gives
	addr := d.lastAddr/alignment*alignment + alignment
	d.used, d.lastAddr = d.used+size, addr+size
	return gpu.Memory{Handle: uint64(handle), Addr: addr, Release: func() error {
		d.used -= size
		d.released.Add(size)
		return call(clReleaseMemObject, handle)
	}}, nil
}

// makeRoom refuses what cannot fit. It waits if much that is released may still be held by
// the queue, so that a loop which makes and frees vectors cannot run far ahead of the device.
func (d *driver) makeRoom(size uint64) error {
	const mostReleased = 128 << 20
	switch {
	case size > d.largest:
		return fmt.Errorf("%w: %d bytes, where one vector may have %d (CL_DEVICE_MAX_MEM_ALLOC_SIZE)", fault.ErrOutOfMemory, size, d.largest)
	case size > d.total-d.used:
		return fmt.Errorf("%w: %d bytes, with %d of %d in use", fault.ErrOutOfMemory, size, d.used, d.total)
	case d.released.Load() > mostReleased:
		return d.Synchronize()
	}
	return nil
}
