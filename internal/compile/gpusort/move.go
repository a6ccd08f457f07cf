package gpusort

import (
	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/templates/lane"
)

const (
	// each is how many elements of a tile a thread takes. It is odd, so that neighbouring threads
	// use different banks of shared memory, and four bits can count them.
	each = 15
	tile = each * threads
	// A ticket has an element's place in its tile in its low half, and its digit above that.
	halfBits = 16
)

// The bits of Move's last word.
const (
	KeepsElements = 1 << iota // without it, only indexes are written
	ReadsIndexes              // without it, an element's index is its position
)

// mover writes the kernel that ends a pass.
type mover struct {
	digitKernel
	dst, fromIndexes, toIndexes gpucode.Array
	room, options               value
	next                        gpucode.Array // where the next element with each digit goes
}

// Move returns the kernel that puts each element in its place. Unless the groups are few, Offsets has summed the rows of counts.
// It has more buffers than Count: the total of each row, the destination, and the source and destination
// of the indexes. It has two more words: how many of the first places to write, and its options.
func (p Pass) Move(name string, target gpucode.Target) *gpucode.Kernel {
	m := mover{digitKernel: p.newKernel(name, target)}
	totals, index := m.Buffer(gpucode.U64), lane.IntOf(max(p.IndexBits, 8))
	m.dst, m.fromIndexes, m.toIndexes = m.Buffer(lane.IntOf(p.KeyBits)), m.Buffer(index), m.Buffer(index)
	m.room, m.options = m.Word(), m.Word()

	m.next = m.Shared(gpucode.U64, Digits)
	before, total := addUp(m.Kernel, m.counts, totals, m.groups)
	lower, _ := m.Scan(total)
	m.Set(m.next.At(member), lower.Add(before))
	m.Barrier()
	if target == gpucode.CPU {
		m.eachElement(func(i value) {
			next := m.next.At(m.Let(m.digit(m.key(m.src.At(i)))))
			m.move(next, i)
			m.Set(next, next.Add(u64(1)))
		})
	} else {
		m.For(m.start, m.end, tile, m.moveTile)
	}
	return m.Kernel
}

func (m *mover) move(to, from value) {
	has := func(option int) value { return m.options.And(u64(option)).Ne(u64(0)) }
	to = m.Let(to)
	m.If(to.Lt(m.room), func() {
		m.If(has(KeepsElements), func() { m.Set(m.dst.At(to), m.src.At(from)) })
		if m.IndexBits > 0 {
			m.IfElse(has(ReadsIndexes),
				func() { m.Set(m.toIndexes.At(to), m.fromIndexes.At(from)) },
				func() { m.Set(m.toIndexes.At(to), from.Resize(m.IndexBits)) })
		}
	})
}

// moveTile first sorts a ticket for each element of a tile in shared memory,
// so that neighbouring threads can then store to neighbouring places.
func (m *mover) moveTile(first value) {
	tickets, length := m.Shared(gpucode.U32, tile), m.Let(m.end.Sub(first).Min(u64(tile)).Resize(32))
	m.Unrolled(each, func(round value) {
		// Places past the end get the highest digit, and so stay last.
		i := m.Let(round.Mul(u32(threads)).Add(member))
		digit := m.digit(m.key(m.src.At(first.Add(i.Min(length.Sub(u32(1))).Resize(64)))))
		m.Set(tickets.At(i), i.Lt(length).Select(digit, u32(Digits-1)).ShlBy(halfBits).Or(i))
	})
	m.Barrier()
	bits := DigitBits
	if m.Rule == AboutBar {
		bits = 2
	}
	m.For(u32(halfBits), u32(halfBits+bits), 4, func(shift value) { m.sortByFourBits(tickets, shift) })

	// Each digit's tickets are now a run, which moves by one distance.
	distances := m.Shared(gpucode.U64, Digits)
	digitAt := func(i value) value { return tickets.At(i).ShrBy(halfBits) }
	m.For(member, length, threads, func(i value) {
		digit := m.Let(digitAt(i))
		m.If(i.IsZero().Or(digit.Ne(digitAt(i.Max(u32(1)).Sub(u32(1))))), func() {
			m.Set(distances.At(digit), m.next.At(digit).Sub(i.Resize(64)))
		})
	})
	m.Barrier()
	m.For(member, length, threads, func(i value) {
		digit, after := m.Let(digitAt(i)), m.Let(i.Add(u32(1)))
		to := m.Let(distances.At(digit).Add(i.Resize(64)))
		m.move(to, m.Let(first.Add(tickets.At(i).And(u32(1<<halfBits-1)).Resize(64))))
		m.If(after.Eq(length).Or(digit.Ne(digitAt(after.Min(u32(tile-1))))), func() { m.Set(m.next.At(digit), to.Add(u64(1))) })
	})
	m.Barrier()
}

// sortByFourBits orders the tickets by four of their bits, and keeps ties as they stand.
//
// Each thread counts the 16 values among its own run of tickets. Those counts form a table
// with a row for each value, and the sum of all before a count is where its tickets go.
// Rows r and r+8 are the halves of the same words, so one scan serves both.
func (m *mover) sortByFourBits(tickets gpucode.Array, shift value) {
	const rows = 8
	table := m.Shared(gpucode.U32, rows*threads+rows*threads/gpucode.WarpSize)
	// A gap after every warp's worth keeps the threads that read along the table in different banks.
	entry := func(i value) value { return table.At(i.Add(i.Div(u32(gpucode.WarpSize)))) }
	ownEntry := func(row value) value { return entry(m.Let(row.Mul(u32(threads)).Add(member))) }
	valueOf := func(ticket value) value { return m.Let(ticket.Shr(shift).And(u32(15))) }
	nibble := func(counts, i value) value { return counts.Shr(i.ShlBy(2).Resize(64)).Resize(32).And(u32(15)) }

	own, earlier, counts := m.Private(gpucode.U32, each, 1), m.Private(gpucode.U32, each, 1), m.Var(u64(0))
	m.Unrolled(each, func(i value) {
		m.Set(own.At(i), tickets.At(member.Mul(u32(each)).Add(i)))
		v := valueOf(own.At(i))
		m.Set(earlier.At(i), nibble(counts, v))
		m.Set(counts, counts.Add(u64(1).Shl(v.ShlBy(2).Resize(64))))
	})
	m.Unrolled(rows, func(row value) {
		m.Set(ownEntry(row), nibble(counts, row).Or(nibble(counts, row.Add(u32(rows))).ShlBy(halfBits)))
	})
	m.Barrier()

	along := func(i value) value { return entry(m.Let(member.Mul(u32(rows)).Add(i))) }
	sum, sums := m.Var(u32(0)), m.Private(gpucode.U32, rows, 1)
	m.Unrolled(rows, func(i value) {
		m.Set(sums.At(i), sum)
		m.Set(sum, sum.Add(along(i)))
	})
	before, total := m.Scan(sum)
	m.Unrolled(rows, func(i value) { m.Set(along(i), sums.At(i).Add(before).Add(total.ShlBy(halfBits))) })
	m.Barrier()

	m.Unrolled(each, func(i value) {
		v := valueOf(own.At(i))
		place := ownEntry(v.And(u32(rows - 1))).Shr(v.Div(u32(rows)).Mul(u32(halfBits))).And(u32(1<<halfBits - 1))
		m.Set(tickets.At(place.Add(earlier.At(i))), own.At(i))
	})
	m.Barrier()
}
