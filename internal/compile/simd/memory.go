package simd

import (
	"slices"

	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// isPlain reports whether the machine itself loads and stores an operand.
func (b *builder) isPlain(o lane.Operand) bool {
	_, pairs := b.Machine.(PairMover)
	whole := !slices.Contains(o.Store, lane.Node{})
	return o.Access == lane.Dense && whole && (o.Parts == 1 || o.Parts == 2 && o.Bits > 8 && pairs)
}

// elements returns a span of a Dense operand.
func (b *builder) elements(operand int, at Span) Elements {
	p := b.program
	o := p.Operands[operand]
	unlike := func(other lane.Operand) bool {
		return other.Access != lane.PerRow && (other.Layout != o.Layout || !b.isPlain(other))
	}
	anyOrder := o.Parts == 2 && p.Shape == lane.Map && len(p.Folds) == 0 && p.Flags == [2]lane.Node{} && !slices.ContainsFunc(p.Operands, unlike)
	return Elements{o.Layout, at, code.At(b.pointers[operand]).Plus((b.passed + at.Offset) * o.Bytes()), anyOrder}
}

// loadSpan returns a register for each part that is needed.
func (b *builder) loadSpan(operand int, at Span, needed []bool) []code.Reg {
	switch o := b.program.Operands[operand]; {
	case b.isPlain(o):
		parts := b.Load(b.elements(operand, at), [2]bool(needed))
		return parts[:]
	case o.Access == lane.Counting:
		return []code.Reg{b.Broadcast(code.Word(b.firstOf(operand, at)), o.Bytes())}
	case o.Access == lane.Dense:
		return b.loadRecords(b.elements(operand, at), needed)
	default:
		parts := make([]code.Reg, o.Parts)
		for part := range parts {
			if needed[part] {
				parts[part] = b.gather(at.Lanes, o.Bits/8, b.addresses(operand, at, part))
			}
		}
		return parts
	}
}

// storeSpan writes the parts that have a register.
func (b *builder) storeSpan(operand int, at Span, parts []code.Reg) {
	switch o := b.program.Operands[operand]; {
	case b.isPlain(o):
		b.Store(b.elements(operand, at), parts...)
	case o.Access == lane.Dense && !slices.Contains(parts, 0):
		b.storeRecords(b.elements(operand, at), parts)
	default:
		for part, values := range parts {
			if values != 0 {
				b.scatter(values, at.Lanes, o.Bits/8, b.addresses(operand, at, part))
			}
		}
	}
}

// addresses returns a function that gives the address of a part of each element in turn.
func (b *builder) addresses(operand int, at Span, part int) func(i int) code.Operand {
	o := b.program.Operands[operand]
	offset := part * o.Bits / 8
	if o.Access == lane.Dense {
		first := b.elements(operand, at).Address
		return func(i int) code.Operand { return first.Plus(i*o.Bytes() + offset) }
	}
	next := b.firstOf(operand, at)
	return func(i int) code.Operand {
		if i > 0 {
			b.addSteps(next, operand, 1)
		}
		return code.At(next).Plus(offset)
	}
}

// gather loads lanes of a size one by one.
func (b *builder) gather(lanes, size int, address func(i int) code.Operand) code.Reg {
	perBlock := BlockBytes / size
	blocks := make([]code.Reg, max(lanes/perBlock, 1))
	for i := range lanes {
		blocks[i/perBlock] = b.LoadLane(blocks[i/perBlock], i%perBlock, address(i).Sized(size))
	}
	return b.JoinBlocks(blocks)
}

// scatter stores lanes of a size one by one.
func (b *builder) scatter(values code.Reg, lanes, size int, address func(i int) code.Operand) {
	perBlock := BlockBytes / size
	var block code.Reg
	for i := range lanes {
		if i%perBlock == 0 {
			block = b.Block(values, i/perBlock)
		}
		b.StoreLane(address(i).Sized(size), block, i%perBlock)
	}
}

// uniformLeaf fills a register with a value that is the same for a whole row.
func (b *builder) uniformLeaf(d lane.Def) code.Reg {
	size := d.Type.Bytes()
	offset := d.Part * size
	switch d.Op {
	case lane.Param:
		word := b.NewWord(code.Argument(b.Arguments.Scalars + 8*(d.Index+offset/8)))
		b.Update(ShiftRight, word, code.Number(offset%8*8))
		return b.Broadcast(code.Word(word), size)
	case lane.RowLoad:
		return b.Broadcast(code.At(b.pointers[d.Index]).Plus(offset).Sized(size), size)
	case countStep:
		return b.Broadcast(code.Word(b.steps[d.Index]), size)
	case tablePiece:
		return b.loadTablePiece(d)
	}
	panic("there is no instruction for " + string(d.Op) + " on " + d.Type.String())
}
