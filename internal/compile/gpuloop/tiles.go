package gpuloop

import (
	"slices"

	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// tiles does the whole tiles of the team's piece if its operands are aligned, and
// returns the position of what is left. A thread takes across neighbouring elements at
// each of depth places; carriesFor gives the partial results for each of the neighbours.
func (b *builder) tiles(carriesFor func(neighbour value) []value) (next value) {
	if b.traits.Tile == 1 {
		return b.start
	}
	next = b.Var(b.start)
	after, loaded := next.Add(gpucode.Uint64(b.traits.Team*b.traits.Tile)), b.loadedParts()
	fits := after.Le(b.end)
	for i, o := range b.operands {
		if chunk := b.chunkOf(&o); chunk > 1 && (loaded[i] != nil || b.storesWhole(&o)) {
			fits = fits.And(o.array.Aligned(chunk * o.Bits / 8))
		}
	}
	repeat := b.While
	if len(b.folds) == 0 && b.traits.Team == gpucode.GroupSize { // the piece is one tile
		repeat = b.If
	}
	repeat(fits, func() {
		b.tile(b.Let(next.Add(b.rank.Resize(64).Mul(gpucode.Uint64(b.across)))), loaded, carriesFor)
		b.Set(next, after)
	})
	return next
}

// chunkOf returns how many of an operand's parts one access moves.
func (b *builder) chunkOf(o *operand) int {
	if o.Access != lane.Dense {
		return 1
	}
	return AccessFor(b.across*o.Bytes()) / (o.Bits / 8)
}

// storesWhole reports whether the pass stores every part of a dense operand.
func (b *builder) storesWhole(o *operand) bool {
	return b.stores && o.Access == lane.Dense && len(o.Store) == o.Parts && !slices.Contains(o.Store, lane.Node{})
}

// tile does one thread's share of a tile. Every load comes first, so that all of them
// are in flight together.
func (b *builder) tile(first value, loaded [][]int, carriesFor func(value) []value) {
	placeAt := func(d value) value { return first.Add(d.Mul(gpucode.Uint32(b.traits.Team * b.across)).Resize(64)) }
	inputs, outputs := make([]gpucode.Array, len(b.operands)), make([]gpucode.Array, len(b.operands))
	input := func(operand int, d, neighbour value, part int) value {
		return inputs[operand].At(index(index(d, b.across, neighbour), b.operands[operand].Parts, gpucode.Uint32(part)))
	}
	for i, o := range b.operands {
		if loaded[i] == nil {
			continue
		}
		inputs[i] = b.Private(lane.IntOf(o.Bits), b.traits.Tile*o.Parts, b.chunkOf(&o))
		b.Unrolled(b.depth, func(d value) {
			if o.Access == lane.Dense {
				b.eachChunk(&o, placeAt(d), func(offset, inMemory value) {
					b.LoadChunk(inputs[i].At(index(d, b.across*o.Parts, offset)), inMemory)
				})
				return
			}
			b.Unrolled(b.across, func(neighbour value) {
				for _, part := range loaded[i] {
					b.Set(input(i, d, neighbour, part), o.at(placeAt(d).Add(neighbour.Resize(64)), part))
				}
			})
		})
	}

	b.Unrolled(b.depth, func(d value) {
		at := b.Let(placeAt(d))
		for i, o := range b.operands {
			if b.storesWhole(&o) {
				outputs[i] = b.Private(lane.IntOf(o.Bits), b.across*o.Parts, b.chunkOf(&o))
			}
		}
		b.Unrolled(b.across, func(neighbour value) {
			i := at.Add(neighbour.Resize(64))
			b.compute(i, func(operand, part int) value { return input(operand, d, neighbour, part) }, func(operand, part int) value {
				if o := &b.operands[operand]; !b.storesWhole(o) {
					return o.at(i, part)
				}
				return outputs[operand].At(index(neighbour, b.operands[operand].Parts, gpucode.Uint32(part)))
			}, carriesFor(neighbour))
		})
		for i, o := range b.operands {
			if b.storesWhole(&o) {
				b.eachChunk(&o, at, func(offset, inMemory value) { b.StoreChunk(inMemory, outputs[i].At(offset)) })
			}
		}
	})
}

// eachChunk visits the accesses that cover across elements of a dense operand, from
// position at. It gives the offset of each in parts, and its first part in memory.
func (b *builder) eachChunk(o *operand, at value, visit func(offset, inMemory value)) {
	chunk := b.chunkOf(o)
	b.Unrolled(b.across*o.Parts/chunk, func(c value) {
		offset := c.Mul(gpucode.Uint32(chunk))
		visit(offset, o.array.At(index(at, o.Parts, offset.Resize(64))))
	})
}

// index returns the place of an item in a table with rows of some width.
func index(row value, width int, column value) value {
	return row.Mul(row.Bits(uint64(width))).Add(column)
}
