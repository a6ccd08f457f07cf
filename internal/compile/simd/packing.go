package simd

import (
	"slices"

	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// Packer is a Machine that narrows several registers at once for less than it narrows each.
type Packer interface {
	// Narrows reports whether a lowered node does nothing but cut its argument to fewer bits.
	Narrows(n lane.Node) bool
	// Pack returns the lanes of some registers, which hold the node wide, cut to a width and
	// joined in one. If there are several, they are full.
	Pack(regs []code.Reg, wide lane.Node, lanes, toBytes int) code.Reg
}

// storeBoolsWide makes a comparison's 0 or 1 in the comparison's own width, so that narrowing comes last.
func storeBoolsWide(p lane.Program) {
	for _, o := range p.Operands {
		if len(o.Store) != 1 || o.Store[0].Op() != lane.Select {
			continue
		}
		mask, set, unset := o.Store[0].Operands()
		a, isConstant := set.Constant()
		b, alsoConstant := unset.Constant()
		if wide, _, _ := mask.Operands(); isConstant && alsoConstant && mask.Op() == lane.Resize && wide.Type().Bits > o.Bits {
			t := lane.IntOf(wide.Type().Bits)
			o.Store[0] = wide.Select(lane.Bits(t, a), lane.Bits(t, b)).Resize(o.Bits).Node
		}
	}
}

// leaveNarrowingToStores removes the last narrowing from what a lowered program stores, where Pack can do it.
func (b *builder) leaveNarrowingToStores(p lane.Program) {
	packer, packs := b.Machine.(Packer)
	for i, o := range p.Operands {
		if packs && o.Access == lane.Dense && len(o.Store) == 1 && packer.Narrows(o.Store[0]) {
			o.Store[0] = o.Store[0].Args()[0]
			b.packed[i] = o.Store[0]
		}
	}
}

func (b *builder) storePacked(operand int, wide lane.Node, spans []Span, regs []code.Reg) {
	o, together := b.program.Operands[operand], 1
	if spans[0].Lanes*wide.Type().Bytes() == b.target.RegisterBytes {
		together = wide.Type().Bytes() / o.Bytes()
	}
	for group := range slices.Chunk(regs, together) {
		at := spans[0]
		packed := b.Machine.(Packer).Pack(group, wide, at.Lanes, o.Bytes())
		at.Lanes, at.Stream, spans = at.Lanes*len(group), at.Stream && o.Streams, spans[len(group):]
		b.Store(b.elements(operand, at), packed)
	}
}
