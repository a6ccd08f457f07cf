package simd

import (
	"math/bits"
	"slices"

	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// This file moves records, such as RGB pixels, between memory and a register for each part.
//
// Bytes can be shuffled only within a block. So the records are cut into runs that fill one
// block of a part, and the memory of a run into pieces of at most a block. Each register of
// pieces holds the same piece of every run, and one shuffle then serves all its blocks.

// run describes the records that one block of each part holds.
type run struct {
	laneBytes, parts, records int
	blocks                    int // how many runs a register has
}

func runOf(e Elements) run {
	records := min(e.Lanes, BlockBytes*8/e.Bits)
	return run{e.Bits / 8, e.Parts, records, e.Lanes / records}
}

func (r run) bytes() int         { return r.laneBytes * r.parts * r.records }
func (r run) registerBytes() int { return r.blocks * BlockBytes }

// piece is some of a run's memory. Its size is a power of two.
type piece struct{ offset, size int }

func (r run) pieces() (pieces []piece) {
	for offset := 0; offset < r.bytes(); {
		size := min(BlockBytes, 1<<(bits.Len(uint(r.bytes()-offset))-1))
		pieces, offset = append(pieces, piece{offset, size}), offset+size
	}
	return pieces
}

// halves returns the run that the even parts make, or the odd, if Unzip can separate those.
func (r run) halves() (half run, ok bool) {
	half = r
	half.parts /= 2
	return half, r.parts%2 == 0 && r.bytes()%(2*BlockBytes) == 0
}

// shuffles returns the positions in a piece of each byte of a part, and those in the part of each byte of the piece.
func (r run) shuffles(part int, p piece) (toPart, toPiece [BlockBytes]byte, shared bool) {
	for i := range BlockBytes {
		toPart[i], toPiece[i] = NoByte, NoByte
	}
	for i := range r.records * r.laneBytes {
		if at := (i/r.laneBytes*r.parts+part)*r.laneBytes + i%r.laneBytes - p.offset; at >= 0 && at < p.size {
			toPart[i], toPiece[at], shared = byte(at), byte(i), true
		}
	}
	return toPart, toPiece, shared
}

func (b *builder) loadRecords(from Elements, needed []bool) []code.Reg {
	r := runOf(from)
	var pieces []code.Reg
	for _, p := range r.pieces() {
		blocks := make([]code.Reg, r.blocks)
		for i := range blocks {
			blocks[i] = b.Load(Bytes(from.Address.Plus(i*r.bytes()+p.offset), p.size), [2]bool{true})[0]
		}
		pieces = append(pieces, b.JoinBlocks(blocks))
	}
	return b.separate(r, pieces, needed[:r.parts])
}

// separate turns pieces into the parts that are needed.
func (b *builder) separate(r run, pieces []code.Reg, needed []bool) []code.Reg {
	parts := make([]code.Reg, r.parts)
	half, unzips := r.halves()
	switch {
	case r.parts == 1:
		return pieces
	case !slices.Contains(needed, true):
	case unzips:
		var even, odd []code.Reg
		for pair := range slices.Chunk(pieces, 2) {
			e, o := b.Unzip(pair[0], pair[1], r.laneBytes, r.registerBytes())
			even, odd = append(even, e), append(odd, o)
		}
		parts = alternate(b.separate(half, even, everyOther(needed)), b.separate(half, odd, everyOther(needed[1:])))
	default:
		for part := range parts {
			for i, p := range r.pieces() {
				if positions, _, shared := r.shuffles(part, p); shared && needed[part] {
					parts[part] = b.include(parts[part], pieces[i], positions, r)
				}
			}
		}
	}
	return parts
}

// include adds some bytes of src to those that have been collected so far, if any have.
func (b *builder) include(collected, src code.Reg, positions [BlockBytes]byte, r run) code.Reg {
	moved := b.Shuffle(src, positions, r.registerBytes())
	if collected == 0 {
		return moved
	}
	return b.Merge(collected, moved, r.registerBytes())
}

func (b *builder) storeRecords(to Elements, parts []code.Reg) {
	r := runOf(to)
	pieces := b.combine(r, parts)
	for block := range r.blocks {
		for i, p := range r.pieces() {
			b.Store(Bytes(to.Address.Plus(block*r.bytes()+p.offset), p.size), b.Block(pieces[i], block))
		}
	}
}

// combine undoes separate.
func (b *builder) combine(r run, parts []code.Reg) (pieces []code.Reg) {
	if r.parts == 1 {
		return parts
	}
	if half, zips := r.halves(); zips {
		odd := b.combine(half, everyOther(parts[1:]))
		for i, even := range b.combine(half, everyOther(parts)) {
			first, second := b.Zip(even, odd[i], r.laneBytes, r.registerBytes())
			pieces = append(pieces, first, second)
		}
		return pieces
	}
	for _, p := range r.pieces() {
		var collected code.Reg
		for part, values := range parts {
			if _, positions, shared := r.shuffles(part, p); shared {
				collected = b.include(collected, values, positions, r)
			}
		}
		pieces = append(pieces, collected)
	}
	return pieces
}

func everyOther[T any](items []T) (even []T) {
	for pair := range slices.Chunk(items, 2) {
		even = append(even, pair[0])
	}
	return even
}

func alternate(even, odd []code.Reg) (all []code.Reg) {
	for i := range even {
		all = append(all, even[i], odd[i])
	}
	return all
}

// loadRecordsWhole treats a small record, such as a stereo pair, as one integer, if the program
// only ever widens its parts to that integer's size or more. Shifts then take the parts out,
// and need no shuffle before the widening.
func loadRecordsWhole(p lane.Program) lane.Program {
	whole := make([]bool, len(p.Operands))
	for i, o := range p.Operands {
		whole[i] = o.Access == lane.Dense && !o.Written() && o.Parts > 1 && (o.Bytes() == 2 || o.Bytes() == 4)
	}
	if !slices.Contains(whole, true) {
		return p
	}
	refuse := func(nodes []lane.Node, by lane.Node) {
		for _, n := range nodes {
			if d := n.Def(); d.Op == lane.Load {
				widens := by.Exists() && by.Op() == lane.Resize && by.Type().Bytes() >= p.Operands[d.Index].Bytes()
				whole[d.Index] = whole[d.Index] && widens
			}
		}
	}
	refuse(p.Body(), lane.Node{})
	lane.Walk(p.Body(), func(n lane.Node) bool {
		refuse(n.Args(), n)
		return true
	})
	before := p.Operands
	p = p.Rewrite(func(n lane.Node) lane.Value {
		part, _, _ := n.Operands()
		if n.Op() != lane.Resize || part.Op() != lane.Load {
			return lane.Value{}
		}
		d := part.Def()
		o := before[d.Index]
		if !whole[d.Index] || d.Type.Bits != o.Bits {
			return lane.Value{}
		}
		bits, low := 8*o.Bytes(), d.Part*o.Bits
		value := lane.Leaf(lane.Load, lane.IntOf(bits), d.Index, 0).WithSign(part.IsSigned())
		switch above := bits - low - o.Bits; {
		case above == 0:
			value = value.ShrBy(low)
		case low == 0 && !part.IsSigned():
			value = value.And(value.Bits(1<<o.Bits - 1))
		default:
			value = value.ShlBy(above).ShrBy(bits - o.Bits)
		}
		return value.Resize(n.Type().Bits)
	})
	for i, o := range before {
		if whole[i] {
			p.Operands[i].Layout = lane.Layout{Bits: 8 * o.Bytes(), Parts: 1}
		}
	}
	return p
}
