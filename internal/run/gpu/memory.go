package gpu

import (
	"errors"
	"fmt"
	"runtime"
	"weak"

	"github.com/lanewise-go/lanewise/internal/fault"
	"github.com/lanewise-go/lanewise/internal/run/backend"
)

// buffer is what a vector holds. Its allocation outlives it, to be freed.
type buffer struct {
	*allocation
	device  *Device
	cleanup runtime.Cleanup
}

type allocation struct {
	Memory
	freed     bool
	transfers int // in progress; the last of them releases memory that has been freed
}

// pace tells when to look for forgotten buffers. The collector sees only a few bytes of
// each, and might not run before the device is full. So it is run as it would be for
// Go's own memory: whenever what is held has doubled.
type pace struct {
	held  int // bytes in buffers that are not yet freed
	alive int // bytes that were held after the last collection
}

func (p pace) due() bool {
	const least = 128 << 20
	return p.held > max(2*p.alive, least)
}

func (b *buffer) Addr() uint64 { return b.Memory.Addr }

func (b *buffer) Free() error {
	d := b.device
	d.mutex.Lock()
	defer d.mutex.Unlock()
	b.cleanup.Stop()
	return errors.Join(d.flush(), d.release(b.allocation))
}

func (d *Device) release(a *allocation) error {
	if a.freed {
		return nil
	}
	a.freed = true
	delete(d.live, a)
	d.pace.held -= a.Bytes
	if a.transfers > 0 {
		return nil
	}
	return a.Release()
}

// releaseForgotten keeps its first error for Synchronize, having no caller to tell. A
// batch holds its buffers, so none of them comes here.
func (d *Device) releaseForgotten(a *allocation) {
	if err := d.release(a); err != nil && d.late == nil {
		d.late = fmt.Errorf("freeing a vector that was never closed: %w", err)
	}
}

func pointerTo(s backend.Span) (Pointer, error) {
	b := s.Buffer.(*buffer)
	if b.freed {
		return Pointer{}, fault.ErrClosed
	}
	return Pointer{b.Handle, uint64(s.Offset)}, nil
}

// Alloc is as in backend.Device.
func (d *Device) Alloc(bytes int) (backend.Buffer, error) {
	return d.Own(func() (Memory, error) {
		memory, err := d.driver.Alloc(bytes)
		memory.Bytes = bytes
		return memory, err
	})
}

// Own returns a buffer for the memory that acquire gets from the driver.
func (d *Device) Own(acquire func() (Memory, error)) (backend.Buffer, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.pace.due() {
		d.collect()
	}
	memory, err := acquire()
	if errors.Is(err, fault.ErrOutOfMemory) {
		if err := d.flush(); err != nil { // so that the batch lets go of its buffers
			return nil, err
		}
		memory, err = d.collectAndRetry(acquire)
	}
	if err != nil {
		return nil, err
	}
	b := &buffer{allocation: &allocation{Memory: memory}, device: d}
	d.live[b.allocation] = weak.Make(b)
	d.pace.held += memory.Bytes
	b.cleanup = runtime.AddCleanup(b, func(a *allocation) {
		d.mutex.Lock()
		defer d.mutex.Unlock()
		d.releaseForgotten(a)
	}, b.allocation)
	return b, nil
}

func (d *Device) collectAndRetry(acquire func() (Memory, error)) (Memory, error) {
	if err := d.Reclaim(); err != nil {
		return Memory{}, err
	}
	return acquire()
}

// Reclaim frees forgotten buffers now, where their cleanups would come at some later
// time, and trims the driver's pool. It is for use inside [Device.Do].
func (d *Device) Reclaim() error {
	d.collect()
	return d.driver.Trim()
}

func (d *Device) collect() {
	runtime.GC()
	for a, owner := range d.live {
		if owner.Value() == nil {
			d.releaseForgotten(a)
		}
	}
	d.pace.alive = d.pace.held
}
