package cuda

import (
	"errors"
	"runtime"
	"sync"
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/run/dynlib"
	"github.com/lanewise-go/lanewise/internal/run/gpu"
)

// courier is some page-locked memory, which the driver copies to and from without making
// the caller wait, and an event that says when it has done so.
type courier struct {
	driver *driver
	memory []byte
	event  uintptr
	args   [4]uintptr // so that a call allocates nothing
}

const (
	// shortCopy is the most bytes that a waiting call copies through its courier.
	shortCopy = 4096
	// stagingCouriers is how many calls of Stage may be in the stream before one must wait.
	stagingCouriers = 16
)

// couriers are made when they are first needed, and last as long as the process.
type couriers struct {
	mutex sync.Mutex
	idle  []*courier // for calls that wait

	staging [stagingCouriers]*courier // used in turn
	turn    int
}

func (d *driver) newCourier(bytes int) (*courier, error) {
	c, start := &courier{driver: d}, new(*byte)
	if err := d.call(cuMemHostAlloc, uintptr(unsafe.Pointer(start)), uintptr(bytes), 0); err != nil {
		return nil, err
	}
	c.memory = unsafe.Slice(*start, bytes)
	if err := d.call(cuEventCreate, uintptr(unsafe.Pointer(&c.event)), eventUntimed); err != nil {
		return nil, err
	}
	return c, nil
}

// withCourier lends f a courier that no other call is using.
func (d *driver) withCourier(f func(*courier) error) (err error) {
	var c *courier
	all := &d.couriers
	all.mutex.Lock()
	if last := len(all.idle) - 1; last >= 0 {
		c, all.idle = all.idle[last], all.idle[:last]
	}
	all.mutex.Unlock()
	if c == nil {
		if c, err = d.newCourier(shortCopy); err != nil {
			return err
		}
	}
	err = f(c)
	all.mutex.Lock()
	all.idle = append(all.idle, c)
	all.mutex.Unlock()
	return err
}

// call is for arguments that point to no Go memory, or to some that the caller keeps alive.
func (c *courier) call(f *dynlib.Function, args ...uintptr) error {
	return c.driver.call(f, c.args[:copy(c.args[:], args)]...)
}

// mark puts the event behind all that is in the stream.
func (c *courier) mark() error { return c.call(cuEventRecord, c.event, c.driver.stream) }

// wait waits for what is in the stream now, and not for what others add meanwhile.
func (c *courier) wait() error {
	if err := c.mark(); err != nil {
		return err
	}
	return c.call(cuEventSynchronize, c.event)
}

func (c *courier) send(dst gpu.Pointer, src []byte) error {
	return c.call(cuMemcpyHtoDAsync, address(dst), hostAddress(src), uintptr(len(src)), c.driver.stream)
}

func (c *courier) fetch(dst []byte, src gpu.Pointer) error {
	return c.call(cuMemcpyDtoHAsync, hostAddress(dst), address(src), uintptr(len(dst)), c.driver.stream)
}

// hostAddress is for memory that cannot move. What reaches a gpu.Driver has escaped to the heap.
func hostAddress(memory []byte) uintptr { return uintptr(unsafe.Pointer(&memory[0])) }

// transfer queues a copy to or from some host memory, and waits for it. A copy of pageable
// memory may block inside the driver, where it could hold up other threads, so for the
// caller's own memory this waits for the earlier work first.
func (c *courier) transfer(memory []byte, queue func() error) error {
	defer runtime.KeepAlive(&memory[0])
	if len(memory) > shortCopy {
		if err := c.wait(); err != nil {
			return err
		}
	}
	if err := queue(); err != nil {
		return err
	}
	return c.wait()
}

func (d *driver) Synchronize() error { return d.withCourier((*courier).wait) }

func (d *driver) Upload(dst gpu.Pointer, src []byte) error {
	return d.withCourier(func(c *courier) error {
		if len(src) <= shortCopy {
			src = c.memory[:copy(c.memory, src)]
		}
		return c.transfer(src, func() error { return c.send(dst, src) })
	})
}

func (d *driver) Download(dst []byte, src gpu.Pointer) error {
	return d.withCourier(func(c *courier) error {
		if len(dst) > shortCopy {
			return c.transfer(dst, func() error { return c.fetch(dst, src) })
		}
		near := c.memory[:len(dst)]
		err := c.transfer(near, func() error { return c.fetch(near, src) })
		if err == nil {
			copy(dst, near)
		}
		return err
	})
}

// Stage copies the contents to a courier, since the driver may read an asynchronous
// copy's source at any time until the stream reaches it.
func (d *driver) Stage(contents []byte) (gpu.Memory, error) {
	c, err := d.nextStagingCourier()
	if err != nil {
		return gpu.Memory{}, err
	}
	memory, err := d.Alloc(len(contents))
	if err != nil {
		return gpu.Memory{}, err
	}
	if err = c.send(gpu.Pointer{Handle: memory.Handle}, c.memory[:copy(c.memory, contents)]); err == nil {
		err = c.mark()
	}
	if err != nil {
		return gpu.Memory{}, errors.Join(err, memory.Release())
	}
	return memory, nil
}

// nextStagingCourier returns the one that was used longest ago, once its copy is done.
func (d *driver) nextStagingCourier() (c *courier, err error) {
	all := &d.couriers
	all.turn = (all.turn + 1) % stagingCouriers
	if c = all.staging[all.turn]; c != nil {
		return c, c.call(cuEventSynchronize, c.event)
	}
	all.staging[all.turn], err = d.newCourier(gpu.StageBytes)
	return all.staging[all.turn], err
}
