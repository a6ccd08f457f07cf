package gpuloop

import (
	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// foldInOrder folds in the documented order of sums. A piece is one block of that order,
// and a stripe is as many of its elements as there are lanes. Each thread keeps some
// neighbouring lanes, so that it can use wide loads: in registers for the whole tiles,
// and then in shared memory, where its team can halve them.
func (b *builder) foldInOrder() {
	identities, lanes := b.identities(), b.traits.Team*b.across
	registers, shared := make([]gpucode.Array, len(identities)), make([]gpucode.Array, len(identities))
	for i, identity := range identities {
		registers[i], shared[i] = b.Private(identity.Type(), b.across, 1), b.Shared(identity.Type(), gpucode.GroupSize*b.across)
	}
	firstLane := b.Let(gpucode.Member.Sub(b.rank).Mul(gpucode.Uint32(b.across)))
	laneAt := func(number value) []value { return gpucode.ElementsAt(shared, firstLane.Add(number)) }
	own := b.Let(b.rank.Mul(gpucode.Uint32(b.across)))

	b.Unrolled(b.across, func(neighbour value) { b.SetAll(gpucode.ElementsAt(registers, neighbour), identities) })
	next := b.tiles(func(neighbour value) []value { return gpucode.ElementsAt(registers, neighbour) })
	b.Unrolled(b.across, func(neighbour value) {
		b.SetAll(laneAt(own.Add(neighbour)), gpucode.ElementsAt(registers, neighbour))
	})

	rest := b.Let(b.end.Sub(b.start).Resize(32).And(gpucode.Uint32(lanes - 1)))
	stripesEnd := b.Let(b.end.Sub(rest.Resize(64)))
	b.For(next, stripesEnd, lanes, func(stripe value) {
		b.For(own, own.Add(gpucode.Uint32(b.across)), 1, func(number value) { b.single(stripe.Add(number.Resize(64)), laneAt(number)) })
	})

	b.halveLanes(lanes, laneAt, stripesEnd, rest)
	// A thread reads its own first lane, since only the first thread has a result to give.
	b.combineBlocks(b.finish(laneAt(own)))
}

// halveLanes joins the upper half of the lanes to the lower until one is left. The rest
// of the elements, which follow the whole stripes, join in as they fit.
func (b *builder) halveLanes(lanes int, laneAt func(value) []value, stripesEnd, rest value) {
	join := b.joining(func(f lane.Fold) lane.Pair { return f.Join })
	half, next := b.Var(gpucode.Uint32(lanes/2)), b.Var(stripesEnd)
	b.While(half.Ne(half.Bits(0)), func() {
		b.Barrier()
		taken := b.Let(rest.And(half))
		b.For(b.rank, half, b.traits.Team, func(number value) {
			b.SetAll(laneAt(number), join(laneAt(number), laneAt(number.Add(half))))
			b.If(taken.Ne(taken.Bits(0)), func() { b.single(next.Add(number.Resize(64)), laneAt(number)) })
		})
		b.Set(next, next.Add(taken.Resize(64)))
		b.Set(half, half.ShrBy(1))
	})
}

// combineBlocks joins the results of the group's blocks of one row, which the first
// thread of each team has, and stores the outcome.
func (b *builder) combineBlocks(results []value) {
	if b.class.Narrow > 0 {
		b.storeResults(b.rank.IsZero(), results)
		return
	}
	size := b.Let(gpucode.Uint32(b.traits.Team).Shl(b.share.Resize(32)))
	blocks := b.width.Add(gpucode.Uint64(OrderedSpan - 1)).Div(gpucode.Uint64(OrderedSpan))
	ahead := blocks.Sub(b.part.Shl(b.share)).Mul(gpucode.Uint64(b.traits.Team))
	team := gpucode.Team{
		Rank:  b.Let(gpucode.Member.And(size.Sub(gpucode.Uint32(1)))),
		Count: b.Let(ahead.Min(size.Resize(64)).Resize(32)),
	}
	results = b.ReduceLeaders(results, b.traits.Team, size, team, b.joining(func(f lane.Fold) lane.Pair { return f.Combine }))
	b.storeResults(team.Rank.IsZero(), results)
}
