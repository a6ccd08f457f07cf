package gpuloop

import (
	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// A filter takes two launches, with one group for each span of the mask in both. The
// first counts what each span keeps. In the second, each group adds up the counts to
// learn where its elements go, and then moves them.

// FilterCut returns how both launches of a filter divide n elements.
func FilterCut(n int, target gpucode.Target) Cut {
	// Every group reads every count, which bounds how many there should be.
	const tile = 8192
	span := Pieces(Pieces(n, enoughGroups(target)), tile) * tile
	return Cut{Span: span, Parts: Pieces(n, span), Groups: Pieces(n, span)}
}

// FilterCount returns the first kernel of a filter: a loop over one row, whose buffers
// are the mask and the counts, which have 64 bits.
func FilterCount(target gpucode.Target) *gpucode.Kernel {
	carry := func(i int) value { return lane.Leaf(lane.Carry, gpucode.U32, i, 0) }
	return Build("FilterCount", AsMap(lane.Program{
		Shape:    lane.Reduce,
		Operands: []lane.Operand{{Layout: lane.Layout{Bits: 8, Parts: 1}}},
		Folds: []lane.Fold{{
			Identity: lane.Pair{gpucode.Uint32(0).Node},
			Step:     lane.Pair{carry(0).Add(oneIfSet(lane.Leaf(lane.Load, gpucode.U8, 0, 0))).Node},
			Join:     lane.Pair{carry(0).Add(carry(1)).Node},
			Finish:   lane.Pair{carry(0).Resize(64).Node},
		}},
	}), Class{}, target)[0].Kernel
}

// oneIfSet counts a byte of a mask, which is true unless it is 0.
func oneIfSet(flag value) value { return flag.IsZero().Select(gpucode.Uint32(0), gpucode.Uint32(1)) }

// mover writes the second kernel of a filter.
type mover struct {
	*gpucode.Kernel
	layout         lane.Layout
	each           int // neighbouring elements that a thread takes from a tile
	dst, mask, src gpucode.Array
}

// FilterMove returns the second kernel of a filter. Its buffers are the destination, the
// mask, the source, the counts and a word for their total. Its words are the length, the
// span, the number of spans and the room in the destination. It moves nothing unless all
// will fit.
func FilterMove(layout lane.Layout, target gpucode.Target) *gpucode.Kernel {
	const bytesEach = 64
	part := lane.IntOf(layout.Bits)
	m := mover{Kernel: gpucode.New("FilterMove", target), layout: layout, each: min(bytesEach/layout.Bytes(), gpucode.AccessBytes)}
	m.dst, m.mask, m.src = m.Buffer(part), m.Buffer(gpucode.U8), m.Buffer(part)
	counts, answer := m.Buffer(gpucode.U64), m.Buffer(gpucode.U64)
	n, span, spans, room := m.Word(), m.Word(), m.Word(), m.Word()

	group := gpucode.Group.Resize(64)
	before, total := m.addUp(counts, spans)
	m.If(gpucode.Group.Or(gpucode.Member).IsZero(), func() { m.Set(answer.At(gpucode.Uint32(0)), total) })
	start := m.Let(group.Mul(span))
	end := m.Let(total.Le(room).Select(start.Add(span).Min(n), start))
	// The limit keeps a mask that changed between the launches from overrunning dst.
	next, limit := m.Var(before), m.Let(before.Add(counts.At(group)))
	if target == gpucode.CPU {
		m.moveInTurn(start, end, span, next, limit)
	} else {
		m.For(start, end, m.each*gpucode.GroupSize, func(tile value) { m.moveTile(tile, end, next, limit) })
	}
	return m.Kernel
}

// addUp gives every thread the sum of the counts before its group's, and of all of them.
func (m *mover) addUp(counts gpucode.Array, spans value) (before, total value) {
	zero := gpucode.Uint64(0)
	sums := m.Vars([]value{zero, zero})
	m.For(gpucode.Member, spans.Resize(32), gpucode.GroupSize, func(i value) {
		count := m.Let(counts.At(i))
		m.Set(sums[0], sums[0].Add(i.Lt(gpucode.Group).Select(count, zero)))
		m.Set(sums[1], sums[1].Add(count))
	})
	team := gpucode.Team{Rank: gpucode.Member, Count: gpucode.Uint32(gpucode.GroupSize)}
	sums = m.Reduce(sums, gpucode.GroupSize, team, func(a, b []value) []value { return []value{a[0].Add(b[0]), a[1].Add(b[1])} })
	board := m.Shared(gpucode.U64, 2)
	before, total = board.At(gpucode.Uint32(0)), board.At(gpucode.Uint32(1))
	m.If(gpucode.Member.IsZero(), func() { m.SetAll([]value{before, total}, sums) })
	m.Barrier()
	return m.Let(before), m.Let(total)
}

// moveTile packs what one tile keeps in shared memory, so that neighbouring threads can
// then store neighbouring parts of it. It advances next, the position in dst.
func (m *mover) moveTile(tile, end, next, limit value) {
	parts, size := m.layout.Parts, m.each*gpucode.GroupSize
	flags, elements := m.loadTile(tile, end)
	count := m.Var(gpucode.Uint32(0))
	m.Unrolled(m.each, func(i value) { m.Set(count, count.Add(oneIfSet(flags.At(i)))) })
	// The barriers of the scan also part the last tile's loads of packed from these stores.
	before, kept := m.Scan(count)

	// Each thread has a spare slot for what it drops, which saves a branch.
	packed := m.Shared(lane.IntOf(m.layout.Bits), (size+gpucode.GroupSize)*parts)
	slot, spare := m.Var(before), m.Let(gpucode.Member.Add(gpucode.Uint32(size)))
	m.Unrolled(m.each, func(i value) {
		to := m.Let(flags.At(i).IsZero().Select(spare, slot))
		m.Unrolled(parts, func(part value) { m.Set(packed.At(index(to, parts, part)), elements.At(index(i, parts, part))) })
		m.Set(slot, slot.Add(oneIfSet(flags.At(i))))
	})
	m.Barrier()

	moved := m.Let(kept.Resize(64).Min(limit.Sub(next)))
	m.For(gpucode.Member, m.Let(moved.Resize(32).Mul(gpucode.Uint32(parts))), gpucode.GroupSize, func(i value) {
		m.Set(m.dst.At(index(next, parts, i.Resize(64))), packed.At(i))
	})
	m.Set(next, next.Add(moved))
}

// moveInTurn gives each thread one run of the span, which it moves by itself.
func (m *mover) moveInTurn(start, end, span, next, limit value) {
	const counted, moved = 32, 8 // elements in one turn of each loop
	length := m.Let(span.Div(gpucode.Uint64(gpucode.GroupSize)))
	first := m.Let(start.Add(gpucode.Member.Resize(64).Mul(length)).Min(end))
	last, at, count := m.Let(first.Add(length).Min(end)), m.Var(first), m.Var(gpucode.Uint32(0))
	m.While(at.Add(gpucode.Uint64(counted)).Le(last), func() {
		m.Unrolled(counted, func(i value) { m.Set(count, count.Add(oneIfSet(m.mask.At(at.Add(i.Resize(64)))))) })
		m.Set(at, at.Add(gpucode.Uint64(counted)))
	})
	m.For(at, last, 1, func(i value) { m.Set(count, count.Add(oneIfSet(m.mask.At(i)))) })
	before, _ := m.Scan(count)

	// Every element is stored, which saves a branch, and the next overwrites one that is not kept.
	to, from := m.Var(next.Add(before.Resize(64))), m.Var(first)
	full := m.Let(to.Add(count.Resize(64)).Min(limit))
	for _, run := range []int{moved, 1} {
		m.While(to.Add(gpucode.Uint64(run)).Le(full).And(from.Add(gpucode.Uint64(run)).Le(last)), func() { m.moveRun(run, to, from) })
	}
}

// moveRun moves some elements, and advances both positions. Its loads come first, so
// that none waits to learn where a store goes.
func (m *mover) moveRun(length int, to, from value) {
	parts := m.layout.Parts
	flags, elements := m.Private(gpucode.U8, length, 1), m.Private(lane.IntOf(m.layout.Bits), length*parts, 1)
	m.Unrolled(length, func(i value) { m.Set(flags.At(i), m.mask.At(from.Add(i.Resize(64)))) })
	m.Unrolled(length*parts, func(i value) { m.Set(elements.At(i), m.src.At(index(from, parts, i.Resize(64)))) })
	m.Unrolled(length, func(i value) {
		m.Unrolled(parts, func(part value) {
			m.Set(m.dst.At(index(to, parts, part.Resize(64))), elements.At(index(i, parts, part)))
		})
		m.Set(to, to.Add(oneIfSet(flags.At(i)).Resize(64)))
	})
	m.Set(from, from.Add(gpucode.Uint64(length)))
}

// loadTile returns a thread's share of a tile. Flags past the end are 0.
func (m *mover) loadTile(tile, end value) (flags, elements gpucode.Array) {
	parts, chunk := m.layout.Parts, gpucode.AccessBytes/(m.layout.Bits/8)
	flags, elements = m.Private(gpucode.U8, m.each, m.each), m.Private(lane.IntOf(m.layout.Bits), m.each*parts, chunk)
	first := m.Let(tile.Add(gpucode.Member.Mul(gpucode.Uint32(m.each)).Resize(64)))
	whole := first.Add(gpucode.Uint64(m.each)).Le(end)
	m.IfElse(whole.And(m.mask.Aligned(m.each)).And(m.src.Aligned(gpucode.AccessBytes)), func() {
		m.LoadChunk(flags.At(gpucode.Uint32(0)), m.mask.At(first))
		m.Unrolled(m.each*parts/chunk, func(c value) {
			offset := c.Mul(gpucode.Uint32(chunk))
			m.LoadChunk(elements.At(offset), m.src.At(index(first, parts, offset.Resize(64))))
		})
	}, func() {
		m.Unrolled(m.each, func(i value) {
			wanted := m.Let(first.Add(i.Resize(64)))
			at := m.Let(wanted.Min(end.Sub(gpucode.Uint64(1))))
			m.Set(flags.At(i), wanted.Lt(end).Select(m.mask.At(at), lane.Bits(gpucode.U8, 0)))
			m.Unrolled(parts, func(part value) {
				m.Set(elements.At(index(i, parts, part)), m.src.At(index(at, parts, part.Resize(64))))
			})
		})
	})
	return flags, elements
}
