package store

import (
	"errors"

	"github.com/lanewise-go/lanewise/generated"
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
	room    int // in a filter's output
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
	call := backend.Call{Kernel: c.Kernel, N: c.N, Scalars: c.Scalars}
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

// Locate runs a minimum or maximum, and returns where it first occurs, or -1. It makes
// two whole passes; for host memory, host.Locate is quicker.
func (c *Call) Locate() (int, error) {
	extreme, err := c.Reduce()
	if err != nil || c.N == 0 {
		return -1, err
	}
	c.Kernel, c.Scalars = &generated.Find[c.Kernel.Result], extreme
	at, err := c.Reduce()
	if err != nil {
		return -1, err
	}
	return int(at.Lo), nil
}

// Filter runs a filter, and returns how many elements it kept.
func (c *Call) Filter() (int, error) {
	if c.Regions[0].OnHost() {
		h := c.onHost()
		return h.Filter(c.room)
	}
	count := Call{Kernel: &generated.Sum[kernel.Int64][kernel.Bool], N: c.N}
	count.Regions[0] = c.Regions[1]
	total, err := count.Reduce()
	kept := int(total.Lo)
	if err == nil {
		err = kernel.CheckRoom(c.room, kept)
	}
	if err != nil || kept == 0 {
		return 0, err
	}
	var overwritten [kernel.MaxOperands]bool
	for i := 1; i < c.Kernel.Op.Vectors; i++ {
		overwritten[i] = kernel.Collide(c.Regions[0].Addr(), kept*c.Kernel.Types[0].Size(), c.Regions[i].Addr(), c.N*c.Kernel.Types[i].Size())
	}
	c.Scalars = total
	if _, err = c.staged(overwritten); err != nil {
		return 0, err
	}
	return kept, nil
}
