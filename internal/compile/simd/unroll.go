package simd

import (
	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// unrolling is how much work goes in one round of the main loop.
type unrolling struct {
	lanes  int // elements in a register
	size   int // instructions for one register's worth
	copies int // registers' worth whose instructions alternate, so that none waits for the one before
	round  int // elements
}

// A body of up to shortBody instructions gets four copies, and one of up to mediumBody two.
// Longer ones keep a processor busy alone. Code that is not Compact allows longer bodies.
const (
	shortBody  = 16
	mediumBody = 96
	roomy      = 4
)

// briefSpills is how many values too many a long body may have at its busiest. It waits
// more on its own results than on the few that go through memory.
const briefSpills = 7

func (b *builder) chooseUnrolling() {
	roots := b.usual
	if roots == nil {
		roots = b.program.Body()
	}
	need := measure(roots)
	size := need.instructions
	b.lanes, b.size, b.copies = b.target.RegisterBytes/widestLane(b.program), size, 1
	if !b.Compact {
		size /= roomy
	}
	switch {
	case b.program.Shape == lane.Filter:
	case size <= shortBody:
		b.copies = 4
	case size <= mediumBody:
		b.copies = 2
	}
	for masks := len(b.Usable(code.Mask)); masks > 0 && b.copies > 1 && b.copies*need.masks > masks; {
		b.copies /= 2
	}
	// One register is left for constants, which can be loaded again where they are used.
	registers := len(b.Usable(code.Vector))
	room, live := registers-1-min(need.hoisted, registers/2), need.values
	if len(b.folds) > 0 {
		b.chooseTotals(room, live)
		return
	}
	for b.copies > 1 && b.copies*live > room {
		// A lone scalar can be read from memory as cheaply as a constant.
		if b.copies == 2 && b.size > 3*shortBody/2 && 2*live <= room+min(need.hoisted, 1)+briefSpills {
			break
		}
		b.copies /= 2
	}
	b.round = b.copies * b.lanes
}

// chooseTotals decides how many registers of partial results each fold keeps.
func (b *builder) chooseTotals(room, live int) {
	free, parts := b.copies, 0
	for _, f := range b.program.Folds {
		// A join of several instructions takes longer to hand its result to the next.
		if b.size <= shortBody && (measure(f.Join.Parts()).instructions > len(f.Join.Parts()) || b.target.LoadsOutrunJoins) {
			free = 8
		}
		parts += len(f.Step.Parts())
	}
	for free > 1 && (free*parts+live > room || b.isStraight() && 4*free*b.lanes > b.program.Width) {
		free /= 2
	}
	for i, f := range b.program.Folds {
		count := free
		if f.Lanes > 0 { // the order of additions decides
			if count = f.Lanes / b.lanes; count == 0 {
				panic("a fold has fewer lanes than a register")
			}
		}
		b.folds[i].count, b.round, b.copies = count, max(b.round, count*b.lanes), min(b.copies, count)
		room -= count * len(f.Step.Parts())
	}
	// The totals already keep a short body's rounds apart.
	for b.copies > 1 && (b.size <= shortBody || b.copies*live > max(room, len(b.Usable(code.Vector))/2)) {
		b.copies /= 2
	}
}

// isStraight reports whether a row is short enough to be written out with no loop.
func (b *builder) isStraight() bool {
	const mostInstructions = 768
	p := b.program
	return p.Width > 0 && (p.Shape == lane.Map || p.Shape == lane.Reduce) && p.Width/b.lanes*b.size <= mostInstructions
}

// widestLane returns the bytes in the widest value, which decides how many fit in a register.
func widestLane(p lane.Program) int {
	if p.Shape == lane.Filter {
		// Machines pack whole elements, in lanes of at least 32 bits.
		return max(4, p.Operands[lane.FilterOutput].Bytes())
	}
	widest := 1
	for _, o := range p.Operands {
		if o.Written() {
			widest = max(widest, o.Bits/8)
		}
	}
	lane.Walk(p.Body(), func(n lane.Node) bool {
		if !isConstant(n) {
			widest = max(widest, n.Type().Bytes())
		}
		return n.Op() != lane.Splat
	})
	return widest
}

// demand is what the usual path of some nodes asks of a processor.
type demand struct {
	instructions int
	// values and masks are the most varying ones that are alive at once. Masks count as both.
	values, masks int
	hoisted       int // uniform values, besides constants
}

func measure(roots []lane.Node) (d demand) {
	r := newRecipe(lane.Order(roots, lane.Node.Uniform))
	var values, masks, depth int
	dying := make([]struct{ values, masks int }, len(r.Steps)+1)
	born := func(step int) {
		d.instructions++
		values, dying[r.last[step]].values = values+1, dying[r.last[step]].values+1
		if r.Steps[step].Node.Type().Kind == lane.Mask {
			masks, dying[r.last[step]].masks = masks+1, dying[r.last[step]].masks+1
		}
	}
	for i, step := range r.Steps {
		values, masks = values-dying[i].values, masks-dying[i].masks
		switch op := step.Node.Op(); {
		case step.Action == lane.If:
			depth++
		case step.Action == lane.End:
			depth--
		case depth > 0:
		case step.Action == lane.Given && !isConstant(step.Node):
			d.hoisted++
		case op == lane.Load:
			for _, part := range r.parts[i] { // they are loaded together
				born(part)
			}
		case step.Action == lane.Copy, step.Action == lane.Compute && op != lane.Carry:
			born(i)
		}
		d.values, d.masks = max(d.values, values), max(d.masks, masks)
	}
	return d
}
