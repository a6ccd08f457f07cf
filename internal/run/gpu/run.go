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
	switch result = l.resultOf(a); {
	case a.flags[lane.ZeroDivisor]:
		result.Lo = 1
	case c.Kernel.Op.Shape == kernel.Search:
		result.Lo = min(result.Lo, uint64(c.N))
	}
	return result, err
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
	if l.resultBytes > 0 {
		q.addResult(l)
	}
	q.loop(l, extent{1, 1, c.N * parts}, []uint64{c.Scalars.Lo, c.Scalars.Hi})
}
