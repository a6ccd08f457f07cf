package gpuloop

import (
	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// Combine returns the kernel that joins the results which several groups left for each
// row, as neighbours in pairs, level by level. One group takes a row.
//
// Its buffers are, for each fold, those results, which it overwrites, and then where the
// row's own goes. Its words are how many a row has and the rows in a layer, and then
// the pitch and stride of each fold's destination.
func Combine(name string, folds []lane.Fold, target gpucode.Target) *gpucode.Kernel {
	const (
		each  = 8 // results that a thread joins by itself
		round = each * gpucode.GroupSize
	)
	k, row := gpucode.New(name, target), gpucode.Group.Resize(64)
	parts, rowsPerLayer := k.Word(), k.Word()
	offset := rowOffsets(k, row, rowsPerLayer)
	var numbered []fold
	var sources, destinations []operand
	for _, f := range folds {
		layout := lane.Operand{Layout: LayoutOf(f.Combine)}
		from, to := k.Buffer(lane.IntOf(layout.Bits)), k.Buffer(lane.IntOf(layout.Bits))
		sources = append(sources, operand{Operand: layout, array: from.Plus(k.Let(row.Mul(parts).Mul(gpucode.Uint64(layout.Bytes()))))})
		destinations = append(destinations, operand{Operand: layout, array: to.Plus(offset(k.Word(), k.Word()))})
		numbered = append(numbered, fold{Fold: f})
	}
	join := k.Joining(record(numbered, func(f lane.Fold) lane.Pair { return f.Combine }))

	// Each round joins some results into one, which takes a place that has been read. A
	// level that took several rounds is followed by another.
	count, first := k.Var(parts), k.Var(gpucode.Uint64(0))
	k.While(count.Ne(count.Bits(0)), func() {
		own := k.Let(first.Add(gpucode.Member.Mul(gpucode.Uint32(each)).Resize(64)))
		totals := joinNeighbours(k, each, join, func(i int) (record []value, exists value) {
			at := own.Add(gpucode.Uint64(i))
			return recordAt(sources, at.Min(count.Sub(gpucode.Uint64(1)))), at.Lt(count)
		})
		threads := count.Sub(first).Min(gpucode.Uint64(round)).Resize(32).Add(gpucode.Uint32(each - 1)).Div(gpucode.Uint32(each))
		totals = k.Reduce(totals, gpucode.GroupSize, gpucode.Team{Rank: gpucode.Member, Count: k.Let(threads)}, join)

		last := k.Let(count.Le(gpucode.Uint64(round)))
		k.If(gpucode.Member.IsZero(), func() {
			k.IfElse(last,
				func() { k.SetAll(recordAt(destinations, gpucode.Uint64(0)), totals) },
				func() { k.SetAll(recordAt(sources, first.Div(gpucode.Uint64(round))), totals) })
		})
		k.Barrier()
		k.Set(first, first.Add(gpucode.Uint64(round)))
		k.If(first.Ge(count), func() {
			k.Set(count, last.Select(count.Bits(0), first.Div(gpucode.Uint64(round))))
			k.Set(first, first.Bits(0))
		})
	})
	return k
}

// joinNeighbours joins a power of two of records in pairs, level by level, leaving out
// those at the end that do not exist.
func joinNeighbours(k *gpucode.Kernel, count int, join gpucode.Join, get func(i int) (record []value, exists value)) []value {
	records, exists := make([][]value, count), make([]value, count)
	for i := range count {
		records[i], exists[i] = get(i)
		records[i] = k.Vars(records[i])
	}
	for distance := 1; distance < count; distance *= 2 {
		for i := 0; i < count; i += 2 * distance {
			k.If(exists[i+distance], func() { k.SetAll(records[i], join(records[i], records[i+distance])) })
		}
	}
	return records[0]
}

// recordAt returns the parts of element i of each operand.
func recordAt(operands []operand, i value) (record []value) {
	for _, o := range operands {
		for part := range o.Parts {
			record = append(record, o.at(i, part))
		}
	}
	return record
}
