package planner

import (
	"github.com/lanewise-go/lanewise/internal/compile/graph"
	"github.com/lanewise-go/lanewise/internal/kernel"
)

// memory is a source, a temporary, or the integers that a Counting operand stands for.
type memory struct {
	storage  Storage // every temporary starts as InScratch
	source   int
	elements kernel.Type
	count    int

	// A temporary holds the value of a term, which its jobs compute. One that merely
	// carries a value from a loop to a later one has neither.
	term  *graph.Term
	jobs  []*job
	depth int

	writers, readers []*nest
	// A temporary has some bytes reserved at an offset. In a batch, these are for one group.
	offset, reserved, groupBytes int
}

func (m *memory) temporary() bool { return m.storage == InScratch || m.storage == InBatch }

// access is the elements of some memory that a value reads or a job writes.
type access struct {
	memory *memory
	region
	packed bool // the window counts the bits of the memory
}

// valueKey is what makes two values the same.
type valueKey struct {
	kind   StepKind
	result kernel.Type
	op     *graph.Op
	kernel *kernel.Kernel
	output int
	args   [3]*value
	// scalar is the position of the node that has the value's scalars, plus one. With
	// none, a Uniform is zero.
	scalar int
	// reduction tells folds apart, since each has a sink of its own.
	reduction *graph.Term
	// inRange is set for a Lookup whose index is known to be so.
	inRange bool
	// access is what a Load reads. For a Lookup it is the table, as one row.
	access
}

// value is computed for each point of a domain. Equal values are one.
type value struct {
	valueKey
	// depth is the length of the longest chain of temporaries below the value.
	depth int
	cost  int
	// scattered is set if some load cannot walk the last two dimensions as one.
	scattered bool
	// faults is as for a term. The value is loud once its faults are known to count.
	faults, loud bool

	collected bool   // its temporaries' jobs have been listed
	home      *nest  // the loop that last computed it
	kept      *value // the load of a temporary in which home leaves it
}

// mostCost keeps the costs of formulas that share much from overflowing.
const mostCost = 1 << 20

// lookupCost is what a Take costs, as kernel.Kernel.Cost counts.
const lookupCost = 16

func (p *planner) intern(key valueKey) *value {
	if v := p.values[key]; v != nil {
		return v
	}
	v := &value{valueKey: key}
	switch {
	case key.kind == Load:
		v.depth, v.scattered = key.memory.depth, key.scattered()
		v.faults = key.memory.term != nil && p.of(key.memory.term).faults
	case key.kind == Lookup:
		v.cost, v.faults = lookupCost, true
	case key.kernel != nil:
		v.cost, v.faults = int(key.kernel.Cost), key.kernel.Divides
	}
	for _, arg := range v.arguments() {
		v.depth, v.cost = max(v.depth, arg.depth), min(v.cost+arg.cost, mostCost)
		v.scattered, v.faults = v.scattered || arg.scattered, v.faults || arg.faults
	}
	p.values[key] = v
	return v
}

func (a access) scattered() bool { return a.rank > 1 && !a.adjoins(a.rank-2) }

func (v *value) arguments() []*value {
	count := 0
	for count < len(v.args) && v.args[count] != nil {
		count++
	}
	return v.args[:count]
}

// leaf reports whether v costs no more to get again than to keep.
func (v *value) leaf() bool { return v.kind == Load || v.kind == Uniform }

func (p *planner) load(a access) *value {
	result := a.memory.elements
	if a.packed {
		result = kernel.Bool
	}
	return p.intern(valueKey{kind: Load, result: result, access: a})
}

func (p *planner) zero(t kernel.Type) *value { return p.intern(valueKey{kind: Uniform, result: t}) }

// apply returns the value of an elementwise operation that has no scalars.
func (p *planner) apply(op *graph.Op, types graph.Types, a, b *value) *value {
	return p.intern(valueKey{kind: Apply, result: types.Result, op: op, kernel: op.Kernel(types), args: [3]*value{a, b}})
}

// job computes a value over a domain, and stores it. The value of a fold is stored once
// for each row, and one with no sink is computed only for its faults.
type job struct {
	domain
	value *value
	sink  access
}
