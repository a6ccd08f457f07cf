package simd

import (
	"math/bits"

	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// lookUpInRegisters lowers a Lookup in a small table, unless loading each element by itself is quicker.
func (t *Target) lookUpInRegisters(d lane.Def, entries int) lane.Value {
	each := t.TableBytes(d.Type.Bits) / d.Type.Bytes()
	var pieces []lane.Value
	for first := 0; first < entries; first += each {
		pieces = append(pieces, lane.Leaf(tablePiece, d.Type, d.Index, first))
	}
	if len(pieces) == 0 || len(pieces) > t.RegisterBytes/d.Type.Bytes() {
		return lane.Value{}
	}
	return t.PickFrom(pieces, d.Args[0].Value().Unsigned().Resize(d.Type.Bits))
}

// PickFrom returns entries of a table, given its pieces of TableBytes each. The positions
// are in range, and as wide as the entries. Every piece is permuted by the low bits of the
// positions, and the other bits choose among the results.
func (t *Target) PickFrom(pieces []lane.Value, position lane.Value) lane.Value {
	if len(pieces) == 1 {
		return t.Permute(pieces[0], position)
	}
	each := t.TableBytes(position.Type().Bits) / position.Type().Bytes()
	within := position.And(position.Bits(uint64(each - 1)))
	var pick func(pieces []lane.Value) lane.Value
	pick = func(pieces []lane.Value) lane.Value {
		if len(pieces) == 1 {
			return t.Permute(pieces[0], within)
		}
		half := 1 << (bits.Len(uint(len(pieces)-1)) - 1)
		return position.And(position.Bits(uint64(half*each))).IsZero().Select(pick(pieces[:half]), pick(pieces[half:]))
	}
	return pick(pieces)
}

// UnitPositions turns the position of an entry into the positions of its units, such as
// its bytes, for an instruction that permutes only those.
func UnitPositions(position lane.Value, unitBits int) lane.Value {
	units := position.Type().Bits / unitBits
	if units == 1 {
		return position
	}
	first, offsets := position.Unsigned().ShlBy(Log2(units)), uint64(0)
	for filled := unitBits; filled < position.Type().Bits; filled *= 2 {
		first = first.Or(first.ShlBy(filled))
	}
	for unit := range units {
		offsets |= uint64(unit) << (unit * unitBits)
	}
	return first.Or(first.Bits(offsets))
}

// Log2 returns the exponent of a power of two.
func Log2(n int) int { return bits.TrailingZeros(uint(n)) }

// loadTablePiece reads a piece of a small table, and nothing past the table's end.
func (b *builder) loadTablePiece(d lane.Def) code.Reg {
	size, pieceBytes := d.Type.Bytes(), b.target.TableBytes(d.Type.Bits)
	entries := b.program.Operands[d.Index].Entries
	entry := func(i int) code.Operand { return code.At(b.pointers[d.Index]).Plus(min(d.Part+i, entries-1) * size) }
	var piece code.Reg
	if (entries-d.Part)*size >= pieceBytes {
		piece = b.Load(Bytes(entry(0), pieceBytes), [2]bool{true})[0]
	} else {
		piece = b.gather(pieceBytes/size, size, entry)
	}
	if pieceBytes == b.target.RegisterBytes {
		return piece
	}
	blocks := make([]code.Reg, b.target.RegisterBytes/BlockBytes)
	for i := range blocks {
		blocks[i] = piece
	}
	return b.JoinBlocks(blocks)
}

// lookUp loads the elements of a table one at a time. The gather instructions are no quicker on many processors.
func (b *builder) lookUp(d lane.Def, positions code.Reg, lanes int) code.Reg {
	size, positionBytes := b.program.Operands[d.Index].Bytes(), d.Args[0].Type().Bytes()
	perBlock := BlockBytes / positionBytes
	var block code.Reg
	return b.gather(lanes, d.Type.Bytes(), func(i int) code.Operand {
		if i%perBlock == 0 {
			block = b.Block(positions, i/perBlock)
		}
		position, scale := b.LaneWord(block, i%perBlock, positionBytes), size
		if size > 8 || size&(size-1) != 0 {
			b.Update(Multiply, position, code.Number(size))
			scale = 1
		}
		return code.At(b.pointers[d.Index]).Indexed(position, scale).Plus(d.Part * d.Type.Bytes())
	})
}
