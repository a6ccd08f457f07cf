package gpu

import (
	"errors"
	"sync"
	"weak"

	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/backend"
)

// Device is a backend.Device.
type Device struct {
	driver Driver
	limits Limits

	// One lock covers the driver and all that follows. It is held while waiting too:
	// the queue is in order, so later work could not have started anyway.
	mutex sync.Mutex

	live map[*allocation]weak.Pointer[buffer]
	pace pace
	late error // from freeing a forgotten buffer

	modules   map[string]Module
	functions map[[2]string]Function // by module and name
	kernels   map[*kernel.Kernel]*entry
	formulas  map[string]*fused

	batch batch
	job   job // reused, so that a launch allocates nothing

	// A kernel that meets a zero divisor leaves its own stamp in the flag, which
	// therefore never needs clearing.
	flag  *Memory
	stamp uint64
}

// New returns the device that works through a driver.
func New(driver Driver, limits Limits) *Device {
	return &Device{
		driver: driver, limits: limits,
		live:      map[*allocation]weak.Pointer[buffer]{},
		modules:   map[string]Module{},
		functions: map[[2]string]Function{},
		kernels:   map[*kernel.Kernel]*entry{},
		formulas:  map[string]*fused{},
	}
}

// Do calls f with the driver to itself, once all earlier work is in the driver's queue.
func (d *Device) Do(f func() error) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if err := d.flush(); err != nil {
		return err
	}
	return f()
}

// transfer is Do for work on one span.
func (d *Device) transfer(s backend.Span, f func(Pointer) error) error {
	return d.Do(func() error {
		p, err := pointerTo(s)
		if err != nil {
			return err
		}
		return f(p)
	})
}

// Upload is as in backend.Device.
func (d *Device) Upload(dst backend.Span, src []byte) error {
	return d.transfer(dst, func(to Pointer) error { return d.driver.Upload(to, src) })
}

// Download is as in backend.Device.
func (d *Device) Download(dst []byte, src backend.Span) error {
	return d.transfer(src, func(from Pointer) error { return d.driver.Download(dst, from) })
}

// Copy is as in backend.Device.
func (d *Device) Copy(dst, src backend.Span, bytes int) error {
	return d.transfer(dst, func(to Pointer) error {
		from, err := pointerTo(src)
		if err != nil {
			return err
		}
		return d.driver.Copy(to, from, bytes)
	})
}

// Synchronize is as in backend.Device.
func (d *Device) Synchronize() error {
	return d.Do(func() error {
		err := errors.Join(d.late, d.driver.Synchronize())
		d.late = nil
		return err
	})
}

// Describe is as in backend.Device.
func (d *Device) Describe() (description backend.Description, err error) {
	err = d.Do(func() error {
		description, err = d.driver.Describe()
		return err
	})
	return description, err
}
