package gpu

import (
	"cmp"
	"errors"
	"sync"
	"weak"

	"github.com/lanewise-go/lanewise/internal/run/backend"
)

// Device is a backend.Device.
type Device struct {
	driver  Driver
	library library
	kernels sync.Map // the *entry of each *kernel.Kernel that has been used

	// The lock covers all that follows, and the driver's methods that need it. It is not
	// held while compiling, or while a call waits for its result.
	mutex sync.Mutex

	live map[*allocation]weak.Pointer[buffer]
	pace pace
	late error // from freeing a forgotten buffer

	batch   batch
	queue   queue
	replies []*reply // that no call is using
}

// New returns the device that works through a driver.
func New(driver Driver, limits Limits) *Device {
	d := &Device{
		driver:  driver,
		library: library{driver: driver, limits: limits, codes: map[codeKey]*code{}},
		live:    map[*allocation]weak.Pointer[buffer]{},
	}
	d.queue.device = d
	return d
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

// transfer calls f, which waits, without the lock. The span's memory stays until it returns.
func (d *Device) transfer(s backend.Span, f func(Pointer) error) error {
	var p Pointer
	a := s.Buffer.(*buffer).allocation
	err := d.Do(func() (err error) {
		if p, err = pointerTo(s); err == nil {
			a.transfers++
		}
		return err
	})
	if err != nil {
		return err
	}
	err = f(p)
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if a.transfers--; a.transfers == 0 && a.freed {
		err = errors.Join(err, a.Release())
	}
	return err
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
	return d.Do(func() error {
		to, dstErr := pointerTo(dst)
		from, srcErr := pointerTo(src)
		if err := cmp.Or(dstErr, srcErr); err != nil {
			return err
		}
		return d.driver.Copy(to, from, bytes)
	})
}

// Synchronize is as in backend.Device.
func (d *Device) Synchronize() error {
	var late error
	err := d.Do(func() error {
		late, d.late = d.late, nil
		return nil
	})
	if err != nil {
		return err
	}
	return errors.Join(late, d.driver.Synchronize())
}

// Describe is as in backend.Device.
func (d *Device) Describe() (description backend.Description, err error) {
	err = d.Do(func() error {
		description, err = d.driver.Describe()
		return err
	})
	return description, err
}
