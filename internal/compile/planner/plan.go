// Package planner turns the form of a run into loops.
//
// It works in four steps. Shapes are checked. Each destination, reduction and temporary
// is lowered to a job: a value over a rectangular domain, with Rows, Columns and Repeat
// pushed down into the strides of its loads. Jobs of one domain are gathered into loops.
// Loops that can work through their rows together, a batch at a time, make a stage.
package planner

import (
	"github.com/lanewise-go/lanewise/internal/compile/graph"
	"github.com/lanewise-go/lanewise/internal/kernel"
)

// Target is what a plan must know of the machine that runs it.
type Target struct {
	// Room is the most words of arguments in a loop; see backend.Looper.
	Room int
	// Streams is the most runs of memory that one loop should read, or 0 for any number.
	Streams int
	// FixedWidth is the widest row for which a loop is specialised.
	FixedWidth int
}

// Plan is how to run a form. It never changes.
type Plan struct {
	Stages []Stage
	// Passes are those of all stages, in order.
	Passes []*Pass
	// Touches lists what the passes read from and write to the sources.
	Touches []Touch
	// Divisors has the position of each node whose scalar divides integers.
	Divisors []int
	// Scratch is the bytes of temporaries that outlive a stage.
	Scratch int
	// Empty is set if the run ends in a reduction or search of no elements.
	Empty bool
}

// Stage is passes that divide into the same number of groups, such as rows. A group of one
// pass needs only the same group of earlier ones, so any batch of groups can run by itself.
type Stage struct {
	Passes []*Pass
	// Total is the last pass if that is the run's ending. It is not among Passes.
	Total  *Pass
	Groups int

	// These are for one group. Scratch is the bytes of its temporaries, and Footprint those
	// that should stay in the cache between passes. Traffic is the bytes that it moves to
	// and from sources, and Cost its work as kernel.Kernel.Cost counts that.
	Scratch, Footprint, Traffic, Cost int
}

// MaxRank is the most dimensions that a pass has.
const MaxRank = 6

// Pass is a loop with its sizes, and the places of its operands.
type Pass struct {
	*Loop
	Index int // in Plan.Passes

	// Size has the length of each dimension, from the outermost. The first is that of one group.
	Rank int
	Size [MaxRank]int
	// Along is the dimension that the loop's rows follow, if there is more than one.
	Along int

	Places  []Place
	Scalars []Scalar
}

// Storage is a kind of memory.
type Storage uint8

// The kinds of memory.
const (
	InSource  Storage = iota
	InBatch           // a temporary that holds one batch of a stage's groups
	InScratch         // a temporary that outlives its stage
	InResult          // where the run's ending goes
	Nowhere           // a Counting operand
)

// Place says where an operand's elements are.
type Place struct {
	Storage Storage
	// Source is the index in Form.Sources. Offset is where a temporary starts in the
	// scratch; in a batch it is multiplied by the batch's number of groups.
	Source, Offset int
	// GroupBytes is what one group takes of a temporary that is InBatch.
	GroupBytes int

	// Start and Stride are in bytes, in bits if the operand is Packed, or in units if it counts.
	Start  int
	Stride [MaxRank]int
}

// Scalar is one word of a loop's scalars.
type Scalar struct {
	// Position is that of the node whose Words have it, or -1 if it is Literal.
	Position int
	High     bool
	Literal  uint64
}

// Word returns the scalar's present value, given the nodes of a run.
func (s Scalar) Word(nodes []*graph.Node) uint64 {
	switch {
	case s.Position < 0:
		return s.Literal
	case s.High:
		return nodes[s.Position].Words.Hi
	}
	return nodes[s.Position].Words.Lo
}

// Touch is the elements of a source that a pass reads or writes.
type Touch struct {
	Source, Stage int
	Pass          *Pass
	Writes        bool
	// These are in bits. A table is touched whole by every element.
	Start, Length int64
	Stride        [MaxRank]int64
}

// Sizes is the numbers that a form leaves open: the length of each of its Sources, then
// two for each of its Sized terms.
type Sizes []int

// New plans a run. Its errors are those of formulas whose shapes or types do not fit.
func New(form *graph.Form, sizes Sizes, target Target) (*Plan, error) {
	p := &planner{
		form: form, sizes: sizes, target: target,
		facts:   make([]facts, len(form.Terms)),
		values:  map[valueKey]*value{},
		lowered: map[use]*value{},
	}
	if err := p.findShapes(); err != nil {
		return nil, err
	}
	if form.Op == nil {
		p.assignAll()
	} else {
		p.total()
	}
	p.exposeFaults()
	if p.err != nil {
		return nil, p.err
	}
	plan := p.stage(p.gather())
	if p.err != nil {
		return nil, p.err
	}
	plan.Empty = form.Op != nil && len(p.roots) == 0
	return plan, nil
}

// NewFlat plans a flat form for sources that all have one length, whatever it is. That
// length takes the place of every stage's Groups.
func NewFlat(form *graph.Form, target Target) (*Plan, error) {
	sizes := make(Sizes, len(form.Sources))
	for i := range sizes {
		sizes[i] = kernel.SumBlock
	}
	return New(form, sizes, target)
}

type planner struct {
	form   *graph.Form
	sizes  Sizes
	target Target
	facts  []facts // by term

	values   map[valueKey]*value
	lowered  map[use]*value
	checked  map[use]bool
	counters [kernel.NumTypes]*memory
	roots    []*job // the destinations or the ending, then the searches for faults
	pieces   int    // how often a domain has been cut
	err      error  // the first
}

// facts is what the planner knows of a term.
type facts struct {
	shape
	kernel *kernel.Kernel
	// cost estimates the work for one element if nothing were shared.
	cost int
	// faults is set if the term, or one below it, can meet a zero divisor or a bad index.
	faults bool
	// uses counts the terms and roots that it is an argument of.
	uses int
	// windows counts the ways in which the term has been computed in line.
	windows int
	// memory is the term's own, or a temporary with its elements once it has one.
	// The results of a fold along rows are in folded.
	memory, folded *memory
}

func (p *planner) of(t *graph.Term) *facts { return &p.facts[t.ID] }

// numbers returns the two sizes of a view.
func (p *planner) numbers(t *graph.Term) (first, second int) {
	at := len(p.form.Sources) + 2*t.Slot
	return p.sizes[at], p.sizes[at+1]
}

func (p *planner) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}
