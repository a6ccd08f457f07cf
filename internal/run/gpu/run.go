package gpu

import (
	"runtime"

	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/backend"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// Run is as in backend.Device.
func (d *Device) Run(c backend.Call) (result kernel.Words, err error) {
	defer runtime.KeepAlive(&c) // or making room for scratch memory could free an operand
	if c.Kernel.Op.Shape == kernel.Filter {
		return d.filter(&c)
	}
	e, err := d.entryOf(c.Kernel)
	if err != nil {
		return result, err
	}
	if c.N == 1 && e.Reference > 0 {
		err = d.addToBatch(&c, e)
	} else {
		result, err = d.runNow(&c, e)
	}
	if byScalarZero(c.Kernel, c.Scalars) {
		result.Lo = 1
	}
	return result, err
}

func hasScalars(k *kernel.Kernel) bool { return len(k.Op.Operands) > k.Op.Vectors }

func byScalarZero(k *kernel.Kernel, scalars kernel.Words) bool {
	return k.Divides && hasScalars(k) && scalars.Lo == 0
}

func (d *Device) runNow(c *backend.Call, e *entry) (result kernel.Words, err error) {
	l, err := d.loopOf(e, c.Locates)
	if err != nil {
		return result, err
	}
	a, err := d.submit(func(q *queue) { q.call(c, l) })
	if a.flags[lane.ZeroDivisor] {
		return kernel.Words{Lo: 1}, err
	}
	return resultOf(c, a.result), err
}

// resultOf returns what Run does, given what a call's loop replied.
func resultOf(c *backend.Call, replied kernel.Words) (result kernel.Words) {
	switch size := resultSize(c); {
	case c.Locates:
		result.Lo = replied.Hi
	case c.Kernel.Op.Shape == kernel.Search:
		result.Lo = min(replied.Lo, uint64(c.N))
	case size > 8:
		result = replied
	case size > 0: // the rest of the reply is left from earlier calls
		result.Lo = replied.Lo << (64 - 8*size) >> (64 - 8*size)
	}
	return result
}

// resultSize returns the bytes of the result that a call's loop stores, if it has one.
func resultSize(c *backend.Call) int {
	switch {
	case c.Locates:
		return 16
	case c.Kernel.Op.Shape == kernel.Search:
		return 8
	case c.Kernel.Op.Shape == kernel.Reduce:
		return c.Kernel.Result.Size()
	}
	return 0
}

// call queues the loop of a catalogue kernel.
func (q *queue) call(c *backend.Call, l *loop) {
	parts := 1
	if l.passes[0].Doubled {
		parts = 2
	}
	for i := range c.Kernel.Op.Vectors {
		q.addOperand(c.Vectors[i], lane.Dense, c.Kernel.Types[i].Size()/parts)
	}
	if size := resultSize(c); size > 0 {
		q.operands = append(q.operands, operand{Pointer: q.result(), access: lane.PerRow, size: size})
	}
	q.loop(l, extent{1, 1, c.N * parts}, []uint64{c.Scalars.Lo, c.Scalars.Hi})
}
