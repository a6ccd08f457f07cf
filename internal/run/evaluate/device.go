package evaluate

import (
	"encoding/binary"
	"errors"
	"sync"

	"github.com/lanewise-go/lanewise/internal/compile/planner"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/backend"
	"github.com/lanewise-go/lanewise/internal/run/host"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// deviceBatchBytes is about the most that the temporaries of a batch take on a device.
const deviceBatchBytes = 64 << 20

// launcher queues a run's loops on a device. After its first error it does nothing.
type launcher struct {
	*run
	device               backend.Device
	scratch, temporaries backend.Buffer
	result               backend.Span
	allocated            []backend.Buffer

	launch backend.Launch
	raised flags
	err    error
}

var launchers = sync.Pool{New: func() any { return new(launcher) }}

func (r *run) runOnDevice() (total host.Partial, raised flags, err error) {
	l := launchers.Get().(*launcher)
	l.run, l.device = r, r.site.Device
	largest := 0
	for i := range r.plan.Stages {
		s := &r.plan.Stages[i]
		largest = max(largest, l.capacity(s)*s.Scratch)
	}
	l.scratch, l.temporaries = l.allocate(r.plan.Scratch), l.allocate(largest)
	for i := range r.plan.Stages {
		s := &r.plan.Stages[i]
		if s.Total != nil {
			total = l.total(s)
			continue
		}
		for first, groups, length := 0, r.groups(s), l.capacity(s); first < groups; first += length {
			l.batch(s, batch{first, min(length, groups-first), length})
		}
	}
	l.free(0)
	raised, err = l.raised, l.err
	clear(l.launch.Operands[:cap(l.launch.Operands)])
	*l = launcher{allocated: l.allocated, launch: backend.Launch{Operands: l.launch.Operands, Scalars: l.launch.Scalars}}
	launchers.Put(l)
	return total, raised, err
}

func (l *launcher) allocate(bytes int) (b backend.Buffer) {
	if bytes == 0 || l.err != nil {
		return nil
	}
	if b, l.err = l.device.Alloc(bytes + recordSlack); l.err == nil {
		l.allocated = append(l.allocated, b)
	}
	return b
}

// free frees all but the first few buffers.
func (l *launcher) free(kept int) {
	for _, b := range l.allocated[kept:] {
		if err := b.Free(); err != nil {
			l.err = errors.Join(l.err, err)
		}
	}
	clear(l.allocated[kept:])
	l.allocated = l.allocated[:kept]
}

// wanted returns how many groups of a stage go in a batch.
func (l *launcher) wanted(s *planner.Stage) int {
	bytes := s.Scratch
	for _, pass := range l.plan.Passes {
		if pass.Packs {
			bytes = s.Scratch + max(s.Traffic, 1) // stands for the bools
		}
	}
	if bytes == 0 {
		return l.groups(s)
	}
	return min(max(deviceBatchBytes/bytes, 1), l.groups(s))
}

// capacity returns how many groups a stage's temporaries have room for.
func (l *launcher) capacity(s *planner.Stage) int {
	if s.Total != nil {
		return piecesOf(s, l.groups(s), l.wanted(s)).capacity
	}
	return l.wanted(s)
}

func (l *launcher) batch(s *planner.Stage, b batch) {
	for _, pass := range s.Passes {
		l.cover(b.whole(pass))
	}
}

// total runs the stage that has the run's ending, and waits for its result.
func (l *launcher) total(s *planner.Stage) host.Partial {
	p := piecesOf(s, l.groups(s), l.wanted(s))
	if p.elements <= p.length {
		return l.totalAtOnce(s, p.batchFor(0, p.elements), p.elements)
	}
	results := make([]byte, ((p.elements-1)/p.length+1)*partialBytes)
	buffer := l.allocate(len(results))
	for start := 0; start < p.elements; start += p.length {
		n := min(p.length, p.elements-start)
		b := p.batchFor(start, n)
		l.batch(s, b)
		l.result = backend.Span{Buffer: buffer, Offset: start / p.length * partialBytes}
		l.cover(b.boxOf(s.Total, start, n))
	}
	if l.err == nil {
		l.err = l.device.Download(results, backend.Span{Buffer: buffer})
	}
	fold := &s.Total.Steps[s.Total.Folds[0]]
	total := host.Fold(fold.Combiner(), 0, len(results)/partialBytes, 1, func(i, _ int) host.Partial {
		var words [partialBytes]byte
		copy(words[:fold.Result.Size()], results[i*partialBytes:])
		return host.Partial{Total: kernel.Words{Lo: binary.LittleEndian.Uint64(words[:]), Hi: binary.LittleEndian.Uint64(words[8:])}}
	})
	return host.Partial{Total: total.Total}
}

// totalAtOnce is total for one piece, whose launch can give back the result itself.
func (l *launcher) totalAtOnce(s *planner.Stage, b batch, n int) host.Partial {
	l.batch(s, b)
	if l.launch.Returns = backend.ReturnsTotal; l.locates {
		l.launch.Returns = backend.ReturnsPosition
	}
	l.cover(b.boxOf(s.Total, 0, n))
	l.launch.Returns, l.located = backend.ReturnsNothing, l.locates
	return host.Partial{Total: l.launch.Result}
}

// cover launches a loop on a box. A launch has one dimension of layers, the innermost.
func (l *launcher) cover(x box) {
	inner, layers := x.Rank-2, 1
	if inner == x.Along {
		inner--
	}
	if inner >= 0 {
		layers = x.size[inner]
	}
	for layer := 0; layer < x.layers && l.err == nil; layer += layers {
		launch := &l.launch
		launch.Key, launch.Program = x.Key, l.plan.routines[x.Index].program()
		launch.Layers, launch.Rows, launch.Width = layers, x.rows, x.width
		launch.Operands, launch.Scalars = launch.Operands[:0], launch.Scalars[:0]
		for i := range x.Places {
			p := &x.Places[i]
			o := l.operand(p, x.Operands[i].Written, x.layerOffset(p, layer), x.Operands[i].Packed)
			if o.Pitch, o.Step = x.strides(p); inner >= 0 {
				o.Stride = p.Stride[inner]
			}
			launch.Operands = append(launch.Operands, o)
		}
		for _, scalar := range x.Scalars {
			launch.Scalars = append(launch.Scalars, scalar.Word(l.nodes))
		}
		if x.Packs {
			l.queueWithBitmaps(x.Loop)
		} else {
			l.queue(launch)
		}
	}
}

// operand returns a place's operand, less its strides. That of a bitmap has its first bit in First.
func (l *launcher) operand(p *planner.Place, written bool, offset int, packed bool) (o backend.Operand) {
	switch p.Storage {
	case planner.InSource:
		if s := &l.sources[p.Source]; s.copied && !written {
			o.Span = s.regionCopy.Span()
		} else {
			o.Span = s.region.Span()
		}
	case planner.InBatch:
		o.Buffer = l.temporaries
	case planner.InScratch:
		o.Buffer = l.scratch
	case planner.InResult:
		o.Span = l.result
	}
	if packed || p.Storage == planner.Nowhere {
		o.First = offset
	} else {
		o.Offset += offset
	}
	return o
}

func (l *launcher) queue(launch *backend.Launch) {
	if l.err == nil {
		var raised [2]bool
		raised, l.err = l.device.Launch(launch)
		l.raised |= flagsOf(raised[lane.ZeroDivisor], raised[lane.BadIndex])
	}
}
