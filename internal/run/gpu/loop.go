package gpu

import (
	"fmt"
	"runtime"

	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/internal/compile/gpuloop"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/backend"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// loop is the kernels of a formula's loop, or of a kernel of the catalogue.
type loop struct {
	class  gpuloop.Class
	passes []pass

	resultBytes int  // of the first fold, if there is one
	locates     bool // that fold is as gpuloop.Locate makes it
}

type pass struct {
	gpuloop.Traits
	function, combine Function
	results           []int // the operand that gets each fold's result
}

// operand is an argument of a loop.
type operand struct {
	Pointer
	gpuloop.Strides
	access lane.Access
	size   int    // of an element
	addr   uint64 // as in backend.Buffer
}

// extent is as in backend.Launch.
type extent struct{ layers, rows, width int }

// Room is as in backend.Looper. Its bound of 32 operands is what registers can hold: a
// kernel that spills has stack set aside for every thread of the card, for good.
func (d *Device) Room() int {
	return min(d.library.limits.Parameters-gpuloop.MostFixedParameters, 32*backend.OperandWords)
}

// Launch is as in backend.Looper.
func (d *Device) Launch(l *backend.Launch) (flags [2]bool, err error) {
	class, locates := gpuloop.ClassOf(l.Layers, l.Rows, l.Width), l.Returns == backend.ReturnsPosition
	c, err := d.library.get(codeKey{kind: "formula", name: l.Key, class: class, locates: locates}, func(c *code) error {
		return d.library.compileLoop(c, "Formula", *l.Program, class, locates)
	})
	if err != nil {
		return flags, err
	}
	defer d.library.release(c)
	a, err := d.submit(func(q *queue) {
		for i, o := range l.Operands {
			if l.Returns != backend.ReturnsNothing && i == l.Program.Folds[0].Into {
				q.addResult(&c.loop)
				continue
			}
			source := &l.Program.Operands[i]
			q.addOperand(o.Span, source.Access, source.Bytes()).Strides = gpuloop.Strides{First: o.First, Step: o.Step, Pitch: o.Pitch, Stride: o.Stride}
		}
		q.loop(&c.loop, extent{l.Layers, l.Rows, l.Width}, l.Scalars)
	})
	if l.Returns != backend.ReturnsNothing {
		l.Result = c.loop.resultOf(a)
	}
	runtime.KeepAlive(l) // or making room for scratch memory could free an operand
	return a.flags, err
}

func (l *library) compileLoop(c *code, name string, p lane.Program, class gpuloop.Class, locates bool) error {
	if locates {
		p = gpuloop.Locate(p)
	}
	passes := gpuloop.Build(name, p, class, l.limits.Target)
	var kernels []*gpucode.Kernel
	for i, built := range passes {
		if kernels = append(kernels, built.Kernel); built.Folds != nil && class.Narrow == 0 {
			kernels = append(kernels, gpuloop.Combine(fmt.Sprint(name, "Combine", i), built.Folds, l.limits.Target))
		}
	}
	if err := l.compile(c, kernels); err != nil {
		return err
	}
	c.loop = loop{class: class, locates: locates, resultBytes: resultBytes(p)}
	functions := c.functions
	for _, built := range passes {
		p := pass{Traits: built.Traits, function: functions[0]}
		if functions = functions[1:]; built.Folds != nil && class.Narrow == 0 {
			p.combine, functions = functions[0], functions[1:]
		}
		for _, f := range built.Folds {
			p.results = append(p.results, f.Into)
		}
		c.loop.passes = append(c.loop.passes, p)
	}
	return nil
}

func (q *queue) addOperand(s backend.Span, access lane.Access, size int) *operand {
	o := operand{access: access, size: size}
	if access != lane.Counting {
		o.Pointer, o.addr = q.pointer(s), s.Buffer.Addr()+uint64(s.Offset)
	}
	q.operands = append(q.operands, o)
	return &q.operands[len(q.operands)-1]
}

func resultBytes(p lane.Program) int {
	if len(p.Folds) == 0 {
		return 0
	}
	return p.Operands[p.Folds[0].Into].Bytes()
}

// addResult adds the operand for the result of a loop's only fold, which the call then waits for.
func (q *queue) addResult(l *loop) {
	q.operands = append(q.operands, operand{Pointer: q.result(), access: lane.PerRow, size: l.resultBytes})
}

// resultOf returns what a loop left in that operand, or the position that it found.
func (l *loop) resultOf(a answer) kernel.Words {
	switch {
	case l.locates:
		return kernel.Words{Lo: a.result.Hi}
	case l.resultBytes > 8:
		return a.result
	}
	spare := 64 - 8*l.resultBytes // these bits are left from earlier calls
	return kernel.Words{Lo: a.result.Lo << spare >> spare}
}

// loop queues a loop on q.operands.
func (q *queue) loop(l *loop, e extent, scalars []uint64) {
	if head := q.unalignedHead(l, e); head > 0 {
		q.pass(l.class, &l.passes[0], extent{1, 1, head}, scalars)
		e.width -= head
		for i := range q.operands {
			if o := &q.operands[i]; o.access == lane.Dense {
				o.Pointer = o.Plus(head * o.size)
			} else if o.access == lane.Strided {
				o.Pointer = o.Plus(head * o.Step)
			} else {
				o.First += head * o.Step
			}
		}
	}
	for i := range l.passes {
		q.pass(l.class, &l.passes[i], e, scalars)
	}
}

// unalignedHead returns how many elements of a long map to leave to a launch of their
// own, so that the rest, as in views that start at one index, can use wide accesses.
func (q *queue) unalignedHead(l *loop, e extent) int {
	const worthALaunch = 1 << 16
	if e.width < worthALaunch || l.class.Rows || l.passes[0].HasFolds {
		return 0
	}
	across := l.passes[0].Across
	for head := range across {
		aligned := true
		for _, o := range q.operands {
			aligned = aligned && (o.access != lane.Dense || (o.addr+uint64(head*o.size))%uint64(gpuloop.AccessFor(across*o.size)) == 0)
		}
		if aligned {
			return head
		}
	}
	return 0
}

// pass queues one pass. If several groups share a row, their results go to scratch
// memory, and a second launch joins them.
func (q *queue) pass(class gpuloop.Class, p *pass, e extent, scalars []uint64) {
	rows := e.layers * e.rows
	header := gpuloop.Header{Rows: rows, Width: e.width, Cut: p.Cut(rows, e.width, q.device.library.limits.Target), Stamp: q.stamp, RowsPerLayer: e.rows}
	if header.Parts == 1 || !p.HasFolds {
		q.launchPass(class, p, &header, scalars)
		return
	}
	var destinations [gpuloop.MostFolds]operand
	for i, into := range p.results {
		o := &q.operands[into]
		destinations[i] = *o
		o.Pitch, o.Stride = header.Parts*o.size, e.rows*header.Parts*o.size
		o.Pointer = q.scratch(rows * o.Pitch)
	}
	q.launchPass(class, p, &header, scalars)

	q.buffers, q.words = q.buffers[:0], append(q.words[:0], uint64(header.Parts), uint64(e.rows))
	for i, into := range p.results {
		to := destinations[i]
		q.buffers, q.words = append(q.buffers, q.operands[into].Pointer, to.Pointer), append(q.words, uint64(to.Pitch), uint64(to.Stride))
		q.operands[into] = to
	}
	q.launchPrepared(p.combine, rows)
}

func (q *queue) launchPass(class gpuloop.Class, p *pass, header *gpuloop.Header, scalars []uint64) {
	q.buffers, q.words = q.buffers[:0], header.Append(q.words[:0], class)
	for i := range q.operands {
		o := &q.operands[i]
		if q.words = o.Append(q.words, class, o.access); o.access != lane.Counting {
			q.buffers = append(q.buffers, o.Pointer)
		}
	}
	if p.HasFlags {
		q.buffers = append(q.buffers, q.flags())
	}
	q.words = append(q.words, scalars[:p.Scalars]...)
	q.launchPrepared(p.function, header.Groups)
}
