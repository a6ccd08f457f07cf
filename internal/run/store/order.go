package store

import (
	"errors"

	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/backend"
	"github.com/lanewise-go/lanewise/internal/run/order"
)

// Operand is a view, and its name in a function's signature.
type Operand struct {
	Name string
	View *View
}

// ordering is a call of package order, with the memory of its operands: Dst, A and perhaps Index.
type ordering struct {
	op      *order.Op
	arrays  [3]order.Array
	regions [3]Region
}

// Order runs an operation on its Dst, its A and, if it has one, its Index.
func Order(op *order.Op, operands ...Operand) (err error) {
	o := ordering{op: op}
	for i, operand := range operands {
		if o.regions[i], o.arrays[i].N, err = operand.View.Open(); err != nil {
			return Named(operand.Name, err)
		}
		if err = o.regions[0].Mixes(&o.regions[i].Site); err != nil {
			return err
		}
		o.arrays[i].Type, o.arrays[i].Start = operand.View.Type, o.regions[i].Pointer()
	}
	site := &o.regions[0].Site
	c := order.Call{Dst: o.arrays[0], A: o.arrays[1], Index: o.arrays[2], Threads: site.Threads}
	if site.OnHost() {
		return op.Run(c)
	}
	if err := op.Check(c); err != nil || site.Meta {
		return err
	}
	return o.onDevice()
}

func (o *ordering) onDevice() error {
	dst, a, index := o.arrays[0], o.arrays[1], o.arrays[2]
	switch name := o.op.Name; {
	case name == "Take" && a.N == 0 && index.N > 0:
		if err := o.regions[0].Fill(dst.Type, dst.N, kernel.Words{}); err != nil {
			return err
		}
		return order.ErrBadIndex
	case (name == "Put" || name == "Histogram") && dst.N == 0 && a.N > 0:
		return order.ErrBadIndex
	case dst.N == 0 || name == "Put" && a.N == 0:
		return nil
	}
	var arrays [3]backend.Array
	for i, array := range o.arrays {
		if arrays[i] = (backend.Array{Type: array.Type, N: array.N}); array.N == 0 {
			continue
		}
		if i > 0 && o.op.Overwrites(dst, o.regions[0].Addr(), array, o.regions[i].Addr()) {
			staged, err := o.regions[i].Stage(array.Bytes())
			if err != nil {
				return err
			}
			o.regions[i] = staged
			return errors.Join(o.onDevice(), staged.Release())
		}
		arrays[i].Span = o.regions[i].Span()
	}
	bad, err := o.regions[0].Device.Order(backend.Ordering{Op: o.op.Name, Dst: arrays[0], A: arrays[1], Index: arrays[2]})
	if err == nil && bad {
		return order.ErrBadIndex
	}
	return err
}
