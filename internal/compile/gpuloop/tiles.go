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
	size, loaded := gpucode.Uint64(b.traits.Team*b.traits.Tile), b.loadedParts()
	whole := b.end.Sub(b.start).Div(size).Mul(size)
	for i, o := range b.operands {
		if chunk := b.chunkOf(&o); chunk > 1 && (loaded[i] != nil || b.storesWhole(&o)) {
			whole = o.array.Aligned(chunk*o.Bits/8).Select(whole, whole.Bits(0))
		}
	}
	whole = b.Let(whole)

	// These are the distances between threads, between a thread's places, and between its tiles.
	rank := b.rank.Resize(64)
	byThread, byPlace, byTile := gpucode.Uint64(b.across), gpucode.Uint64(b.traits.Team*b.across), size
	oneTile := len(b.folds) == 0 && b.traits.Team == gpucode.GroupSize
	if !oneTile && !b.traits.Ordered {
		byThread = gpucode.InTurn.Select(whole.Div(gpucode.Uint64(b.traits.Team)), byThread)
		byPlace = b.Let(gpucode.InTurn.Select(gpucode.Uint64(b.across), byPlace))
		byTile = gpucode.InTurn.Select(gpucode.Uint64(b.traits.Tile), byTile)
	}
	first := b.start.Add(rank.Mul(byThread))
	if oneTile {
		b.If(whole.Ne(whole.Bits(0)), func() { b.tile(b.Let(first), byPlace, loaded, carriesFor) })
	} else {
		first = b.Var(first)
		b.For(gpucode.Uint64(0), whole, b.traits.Team*b.traits.Tile, func(value) {
			b.tile(first, byPlace, loaded, carriesFor)
			b.Set(first, first.Add(byTile))
		})
	}
	return b.start.Add(whole)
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
func (b *builder) tile(first, byPlace value, loaded [][]int, carriesFor func(value) []value) {
	placeAt := func(d value) value { return first.Add(d.Resize(64).Mul(byPlace)) }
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
