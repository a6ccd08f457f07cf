package gpuloop

import (
	"slices"

	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// body is what a pass does for one element.
type body struct {
	// The results of function are what is stored, then the folds' steps, then the flags.
	function *gpucode.Function
	flagged  [2]value // the variable of each flag that the pass has
}

// eachStore visits the parts that the pass stores.
func (b *builder) eachStore(visit func(operand, part int, n lane.Node)) {
	for i, o := range b.operands {
		for part, n := range o.Store {
			if b.stores && n.Exists() {
				visit(i, part, n)
			}
		}
	}
}

func (b *builder) roots() (roots []lane.Node) {
	b.eachStore(func(_, _ int, n lane.Node) { roots = append(roots, n) })
	for _, f := range b.folds {
		roots = append(roots, f.Step.Parts()...)
	}
	if b.stores {
		roots = append(roots, lane.Pair(b.program.Flags).Parts()...)
	}
	return roots
}

// loadedParts returns, for each operand, the parts that the pass loads from memory.
func (b *builder) loadedParts() [][]int {
	parts := make([][]int, len(b.operands))
	lane.Walk(b.roots(), func(n lane.Node) bool {
		if d := n.Def(); d.Op == lane.Load && n != position.Node && b.operands[d.Index].Access != lane.Counting && !slices.Contains(parts[d.Index], d.Part) {
			parts[d.Index] = append(parts[d.Index], d.Part)
		}
		return true
	})
	return parts
}

// countSteps estimates the instructions for one element.
func (b *builder) countSteps() (steps int) {
	roots := b.roots()
	for i, n := range roots {
		roots[i] = b.Lower(n)
	}
	lane.Walk(roots, func(n lane.Node) bool {
		if !n.Uniform() && n.Op() != lane.Bitcast && n.Op() != lane.Resize {
			steps++
		}
		return true
	})
	return steps
}

// prepareBody computes what is the same for the whole row, and declares the function
// for the rest.
func (b *builder) prepareBody() {
	roots, bind := b.roots(), lane.Rule(b.bind).Rewriter()
	for i, n := range roots {
		roots[i] = b.Lower(bind(n))
	}
	// Past this many, holding the values would take more registers than it is worth.
	const mostHoisted = 32
	hoisted := map[lane.Node]value{}
	for _, n := range lane.Hoistable(roots) {
		if len(n.Args()) > 0 && len(hoisted) < mostHoisted {
			hoisted[n] = b.Let(n.Value())
		}
	}
	replace := lane.Rule(func(n lane.Node) value { return hoisted[n] }).Rewriter()
	results := make([]value, len(roots))
	for i, n := range roots {
		results[i] = replace(n).Value()
	}
	b.function = b.Function(results)
	for i, flag := range b.program.Flags {
		if b.stores && flag.Exists() {
			b.flagged[i] = b.Var(gpucode.Uint32(0))
		}
	}
}

// bind is the rule that spells each way of reading, other than a Load from memory.
func (b *builder) bind(n lane.Node) value {
	switch d := n.Def(); {
	case d.Op == lane.Param:
		word, bit := placeOfScalar(d)
		scalar := b.scalars[word]
		if bit > 0 {
			scalar = scalar.ShrBy(bit)
		}
		return scalar.Resize(d.Type.Bits).As(d.Type)
	case d.Op == lane.RowLoad:
		return b.operands[d.Index].at(gpucode.Uint64(0), d.Part).As(d.Type)
	case d.Op == lane.Lookup:
		return b.operands[d.Index].at(d.Args[0].Value().Unsigned().Resize(64), d.Part).As(d.Type)
	case d.Op == lane.Load && n != position.Node && b.operands[d.Index].Access == lane.Counting:
		o := b.operands[d.Index]
		return o.first.Add(position.Mul(o.step)).Resize(d.Type.Bits)
	}
	return value{}
}

// place returns where a part of the current element of an operand is.
type place func(operand, part int) value

// compute does the element at position i.
func (b *builder) compute(i value, from, to place, carries []value) {
	results := b.Call(b.function, func(leaf lane.Def) value {
		switch {
		case leaf == position.Def():
			return i
		case leaf.Op == lane.Load:
			return from(leaf.Index, leaf.Part).As(leaf.Type)
		case leaf.Op == lane.Carry:
			return carries[b.firstCarry(leaf.Index)+leaf.Part]
		}
		return value{}
	})
	take := func() (next value) {
		next, results = results[0], results[1:]
		return next
	}
	b.eachStore(func(operand, part int, _ lane.Node) { b.Set(to(operand, part), take().Unsigned()) })
	for _, carry := range carries {
		b.Set(carry, take())
	}
	for _, flagged := range b.flagged {
		if flagged.Exists() {
			b.Set(flagged, take().Select(flagged.Bits(1), flagged))
		}
	}
}

// single does the element at position i, with an access for each part.
func (b *builder) single(i value, carries []value) {
	inMemory := func(operand, part int) value { return b.operands[operand].at(i, part) }
	b.compute(i, inMemory, inMemory, carries)
}
