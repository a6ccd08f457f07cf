package planner

import (
	"slices"

	"github.com/lanewise-go/lanewise/internal/compile/graph"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// passBuilder turns a nest into a pass.
type passBuilder struct {
	*Pass
	nest  *nest
	plan  *Plan
	stage int

	records map[column]part
	steps   map[*value]int
	words   map[int]int // by the scalar of a value
}

// newPass adds a nest's pass to a plan.
func (p *planner) newPass(n *nest, plan *Plan, stage int) *Pass {
	d := n.walked()
	b := passBuilder{
		Pass: &Pass{Loop: &Loop{Rows: d.rank > 1, Widest: 1}, Index: len(plan.Passes), Rank: d.rank, Size: d.size, Along: along(d)},
		nest: n, plan: plan, stage: stage, steps: map[*value]int{}, words: map[int]int{},
	}
	b.Size[0] /= plan.Stages[stage].Groups
	if d.rank > 1 && d.width() <= p.target.FixedWidth {
		b.Width = d.width()
	}
	b.Steps, b.Operands = make([]Step, 0, len(n.values)+len(n.jobs)), make([]Operand, 0, len(n.accesses))
	b.Places, plan.Touches = make([]Place, 0, len(n.accesses)), slices.Grow(plan.Touches, len(n.accesses))
	b.findRecords()
	for _, v := range n.values {
		b.addValue(v)
	}
	for _, j := range n.jobs {
		b.addJob(j)
	}
	b.Key, b.Words = b.key(), len(b.Scalars)
	plan.Passes = append(plan.Passes, b.Pass)
	return b.Pass
}

// along chooses the dimension that a loop's rows follow: the second last, unless that
// would make calls so short that a longer one is worth its scattered rows.
func along(d domain) int {
	const enough = 256
	best := max(d.rank-2, 0)
	for i := best - 1; i >= 0 && d.size[best]*d.width() < enough; i-- {
		if d.size[i] > d.size[best] {
			best = i
		}
	}
	return best
}

func (b *passBuilder) addValue(v *value) {
	s := Step{Kind: v.kind, Result: v.result, Op: v.op, Kernel: v.kernel, Output: v.output}
	for _, arg := range v.arguments() {
		s.Args = append(s.Args, b.steps[b.nest.local[arg]])
	}
	switch {
	case v.kind == Load:
		s.Operand, s.Part = b.operand(v.access, v.result, false)
	case v.kind == Lookup:
		b.addTable(&s, v)
	case v.kind.Folds():
		b.Folds, b.Rows = append(b.Folds, len(b.Steps)), true
	case v.scalar > 0:
		s.Word, s.Words = b.scalar(v), v.scalarWords()
	}
	if v.kind == Apply && v.kernel.Divides && v.loud {
		// A scalar can be looked at without waiting for the loop.
		if s.Flags = v.scalar == 0; !s.Flags {
			b.plan.Divisors = append(b.plan.Divisors, v.scalar-1)
		}
	}
	b.steps[v], b.Steps, b.Cost = len(b.Steps), append(b.Steps, s), b.Cost+v.ownCost()
}

// scalar returns the first word of a value's scalars. The columns of a row share those.
func (b *passBuilder) scalar(v *value) int {
	word, known := b.words[v.scalar]
	if !known {
		word, b.words[v.scalar] = len(b.Scalars), len(b.Scalars)
		for i := range v.scalarWords() {
			b.Scalars = append(b.Scalars, Scalar{Position: v.scalar - 1, High: i > 0})
		}
	}
	return word
}

func (b *passBuilder) addJob(j *job) {
	value := b.steps[b.nest.local[j.value]]
	if !j.value.kind.Folds() {
		s := Step{Kind: Store, Result: j.value.result, Args: []int{value}}
		s.Operand, s.Part = b.operand(j.sink, s.Result, true)
		b.Steps = append(b.Steps, s)
		return
	}
	o := Operand{Layout: layoutOf(j.value.result), Access: lane.PerRow, Written: true}
	sink := b.nest.flattened(j.sink)
	b.addTouch(sink, true)
	b.Steps[value].Operand = b.addOperand(o, sink)
}

// addTable completes a Lookup. A table is as long as its index can reach.
func (b *passBuilder) addTable(s *Step, v *value) {
	_, highest := kernel.Range(v.args[0].result)
	length, size := v.size[0], v.result.Size()
	covers := uint64(length) > highest.Lo
	if covers {
		length = int(highest.Lo) + 1
	}
	s.Checked = !v.inRange && (!covers || kernel.ClassOf(v.args[0].result) == kernel.Signed)
	s.Flags = s.Checked && v.loud
	s.Word, s.Words = len(b.Scalars), 1
	b.Scalars = append(b.Scalars, Scalar{Position: -1, Literal: uint64(length)})
	if s.Operand = -1; length == 0 {
		return
	}
	o := Operand{Layout: layoutOf(v.result), Access: lane.Table}
	if length*size <= lane.MaxSmallTable {
		o.Entries = length
	}
	s.Operand = b.addOperand(o, v.access)
	b.plan.Touches = append(b.plan.Touches, Touch{
		Source: v.memory.source, Stage: b.stage, Pass: b.Pass,
		Start: int64(v.start) * int64(8*size), Length: int64(length) * int64(8*size),
	})
}

func layoutOf(t kernel.Type) lane.Layout { return graph.Template(t).Layout() }

// operand returns the operand through which the loop makes an access, and the first part of it.
func (b *passBuilder) operand(a access, t kernel.Type, written bool) (operand, firstPart int) {
	a = b.nest.flattened(a)
	b.addTouch(a, written)
	o := Operand{Layout: layoutOf(t), Written: written, Packed: a.packed}
	if in, found := b.records[column{a, written}]; found {
		return b.recordOperand(in.record, o), in.index * o.Parts
	}
	switch step := a.step[a.rank-1]; {
	case a.memory.storage == Nowhere:
		o.Access = lane.Counting
	case step == 1 || a.width() == 1:
		o.Access, o.Streams = lane.Dense, b.mayStream(a, written)
	case step == 0:
		o.Access, b.Rows = lane.PerRow, true
	default:
		o.Access = lane.Strided
	}
	return b.addOperand(o, a), 0
}

// ShortestStream is the fewest bytes in a row that is worth storing past the caches. The
// end of a row is stored as usual, and mixing the two ways costs as much as a few kilobytes.
const ShortestStream = 16 << 10

func (b *passBuilder) mayStream(a access, written bool) bool {
	long := a.rank == 1 || a.width() >= ShortestStream/a.memory.elements.Size()
	return written && long && a.memory.storage == InSource && !a.packed && !b.nest.folds
}

func (b *passBuilder) addOperand(o Operand, a access) int {
	m, unit := a.memory, a.memory.elements.Size()
	if a.packed || m.storage == Nowhere {
		unit = 1
	}
	scaled := a.times(unit)
	place := Place{Storage: m.storage, Source: m.source, Offset: m.offset, GroupBytes: m.groupBytes, Start: scaled.start, Stride: scaled.step}
	if a.packed {
		place.Start, place.Offset = place.Start+8*place.Offset, 0
	} else if o.Access == lane.Dense {
		place.Stride[b.Rank-1] = o.Bytes() // a row of one element has no step of its own
	}
	b.Operands, b.Places = append(b.Operands, o), append(b.Places, place)
	b.Widest, b.Packs = max(b.Widest, o.Bytes()), b.Packs || o.Packed
	return len(b.Operands) - 1
}

func (b *passBuilder) addTouch(a access, written bool) {
	if a.memory.storage != InSource {
		return
	}
	unit := int64(8 * a.memory.elements.Size())
	if a.packed {
		unit = 1
	}
	t := Touch{Source: a.memory.source, Stage: b.stage, Pass: b.Pass, Writes: written, Start: int64(a.start) * unit, Length: unit}
	for i, step := range a.step {
		t.Stride[i] = int64(step) * unit
	}
	b.plan.Touches = append(b.plan.Touches, t)
}
