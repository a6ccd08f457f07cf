package store

import (
	"errors"

	"github.com/lanewise-go/lanewise/internal/fault"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/backend"
	"github.com/lanewise-go/lanewise/internal/run/host"
)

// Call is a kernel with operands that have been checked.
type Call struct {
	Kernel  *kernel.Kernel
	N       int
	Regions [kernel.MaxOperands]Region
	Scalars kernel.Words
	room    int  // in a filter's output
	locates bool // as in backend.Call
}

// Bind checks that the views are open, on one place and of one length.
func (c *Call) Bind(views ...*View) (err error) {
	var lengths [kernel.MaxOperands]int
	for i, v := range views {
		if c.Regions[i], c.N, err = v.Open(); err != nil {
			return Named(c.Kernel.Op.Operands[i].Name, err)
		}
		if err = c.Regions[0].Mixes(&c.Regions[i].Site); err != nil {
			return err
		}
		lengths[i] = c.N
	}
	c.room = lengths[0]
	return c.Kernel.Op.CheckLengths(&lengths)
}

func (c *Call) onHost() host.Call {
	h := host.Call{Kernel: c.Kernel, N: c.N, Scalars: c.Scalars, Threads: c.Regions[0].Threads}
	for i := range c.Kernel.Op.Vectors {
		h.Vectors[i] = c.Regions[i].Pointer()
	}
	return h
}

func (c *Call) onDevice() (kernel.Words, error) {
	call := backend.Call{Kernel: c.Kernel, N: c.N, Scalars: c.Scalars, Locates: c.locates}
	for i := range c.Kernel.Op.Vectors {
		call.Vectors[i] = c.Regions[i].Span()
	}
	return c.Regions[0].Device.Run(call)
}

// staged runs the call on a device, on copies of the chosen inputs.
func (c Call) staged(inputs [kernel.MaxOperands]bool) (result kernel.Words, err error) {
	for i, chosen := range inputs {
		if !chosen {
			continue
		}
		if c.Regions[i], err = c.Regions[i].Stage(c.N * c.Kernel.Types[i].Size()); err != nil {
			return result, err
		}
		inputs[i] = false
		result, err = c.staged(inputs)
		return result, errors.Join(err, c.Regions[i].Release())
	}
	return c.onDevice()
}

// Map runs an elementwise kernel.
func (c *Call) Map() error {
	site := &c.Regions[0].Site
	switch {
	case site.OnHost():
		h := c.onHost()
		return h.Map()
	// Meta addresses are offsets, which compare only within one storage.
	case c.N == 0 || site.Meta && c.Regions[1].Storage != c.Regions[0].Storage:
		return nil
	}
	var starts [kernel.MaxOperands]uint64
	for i := range c.Kernel.Op.Vectors {
		starts[i] = c.Regions[i].Addr()
	}
	overlap, err := c.Kernel.Overlap(c.N, &starts)
	if err != nil || site.Meta {
		return err
	}
	var result kernel.Words
	if overlap.Any() {
		result, err = c.staged(overlap.Inputs)
	} else {
		result, err = c.onDevice()
	}
	if err != nil {
		return err
	}
	return host.Fault(result)
}

// Reduce runs a reduction or a search. With no elements, the result is zero.
func (c *Call) Reduce() (kernel.Words, error) {
	switch site := &c.Regions[0].Site; {
	case site.Meta:
		return kernel.Words{}, fault.ErrNoData
	case c.N == 0:
		return kernel.Words{}, nil
	case site.Device != nil:
		return c.onDevice()
	}
	h := c.onHost()
	return h.Result(), nil
}

// Locate runs a minimum or maximum, and returns where it first occurs, or -1. For host
// memory that has elements, there is host.Locate.
func (c *Call) Locate() (int, error) {
	c.locates = true
	at, err := c.Reduce()
	if err != nil || c.N == 0 {
		return -1, err
	}
	return int(at.Lo), nil
}

// Filter runs a filter, and returns how many elements it kept.
func (c *Call) Filter() (int, error) {
	switch site := &c.Regions[0].Site; {
	case site.OnHost():
		h := c.onHost()
		return h.Filter(c.room)
	case site.Meta:
		return 0, fault.ErrNoData
	case c.N == 0:
		return 0, nil
	}
	var overwritten [kernel.MaxOperands]bool
	written := min(c.room, c.N) * c.Kernel.Types[0].Size()
	for i := 1; i < c.Kernel.Op.Vectors && written > 0; i++ {
		overwritten[i] = kernel.Collide(c.Regions[0].Addr(), written, c.Regions[i].Addr(), c.N*c.Kernel.Types[i].Size())
	}
	if c.Scalars.Lo = uint64(c.room); c.room == 0 {
		c.Regions[0] = c.Regions[2] // an empty vector has no memory, and nothing will be written
	}
	kept, err := c.staged(overwritten)
	if err == nil {
		err = kernel.CheckRoom(c.room, int(kept.Lo))
	}
	if err != nil {
		return 0, err
	}
	return int(kept.Lo), nil
}
