package evaluate

import (
	"github.com/lanewise-go/lanewise/internal/compile/planner"
	"github.com/lanewise-go/lanewise/internal/run/backend"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// untouched marks a bool that a loop has not written.
const untouched = 2

// marking sets every bool of its operand to untouched.
func marking() lane.Program {
	return lane.Program{Operands: []lane.Operand{storing(lane.Bits(lane.IntOf(64), untouched*lowBits))}}
}

// merging is packing that leaves a bit alone if its bool is untouched.
func merging() lane.Program {
	p := packing()
	old, bools := lane.Leaf(lane.Load, lane.IntOf(8), 0, 0), lane.Leaf(lane.Load, lane.IntOf(64), 1, 0)
	kept := gathered(bools.ShrBy(1).And(bools.Bits(lowBits)))
	p.Operands[0] = storing(old.And(kept).Or(gathered(bools.And(bools.Bits(lowBits)))))
	return p
}

// queueWithBitmaps queues l.launch with bools in place of each bitmap, from its first byte to its last.
func (l *launcher) queueWithBitmaps(loop *planner.Loop) {
	flat := func(key string, program lane.Program, n int, spans ...backend.Span) *backend.Launch {
		launch := &backend.Launch{Key: key, Program: &program, Layers: 1, Rows: 1, Width: n}
		for i, span := range spans {
			launch.Operands = append(launch.Operands, backend.Operand{Span: span, Step: program.Operands[i].Bytes()})
		}
		return launch
	}
	launch, kept := &l.launch, len(l.allocated)
	var afterwards []*backend.Launch
	for i := range launch.Operands {
		if !loop.Operands[i].Packed {
			continue
		}
		o := &launch.Operands[i]
		last := o.First + (launch.Layers-1)*o.Stride + (launch.Rows-1)*o.Pitch + (launch.Width-1)*o.Step
		n, bits := last/8+1-o.First/8, backend.Span{Buffer: o.Buffer, Offset: o.Offset + o.First/8}
		bools := backend.Span{Buffer: l.allocate(8 * n)}
		if loop.Operands[i].Written {
			l.queue(flat("mark bools", marking(), n, bools))
			afterwards = append(afterwards, flat("merge bits", merging(), n, bits, bools))
		} else {
			l.queue(flat("unpack bits", unpacking(), n, bools, bits))
		}
		o.Span, o.First = backend.Span{Buffer: bools.Buffer, Offset: o.First % 8}, 0
	}
	l.queue(launch)
	for _, merge := range afterwards {
		l.queue(merge)
	}
	l.free(kept)
}
