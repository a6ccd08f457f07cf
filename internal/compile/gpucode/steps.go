package gpucode

import "github.com/lanewise-go/lanewise/templates/lane"

// This file has the steps that the threads of a group take together. Every thread of
// the group must reach one, and each may stand in a loop.

// Join combines two records of values. The left one comes from earlier threads.
type Join func(left, right []Value) []Value

// Team describes some neighbouring threads, which start at a multiple of a power of two
// that is at least their number. Both values have 32 bits.
type Team struct {
	Rank  Value // this thread's place in its team
	Count Value // only the threads below this rank have something to join
}

// Vars calls Var for each value.
func (k *Kernel) Vars(values []Value) []Value {
	variables := make([]Value, len(values))
	for i, v := range values {
		variables[i] = k.Var(v)
	}
	return variables
}

// SetAll sets each target to its value, having worked all of them out first.
func (k *Kernel) SetAll(targets, values []Value) {
	settled := make([]Value, len(values))
	for i, v := range values {
		if settled[i] = v; len(values) > 1 {
			settled[i] = k.Let(v)
		}
	}
	for i, target := range targets {
		k.Set(target, settled[i])
	}
}

// Reduce joins the values of each team of size threads, and leaves the result with the
// first of them. It joins neighbours in pairs, level by level, and an odd one out moves
// up as it is.
func (k *Kernel) Reduce(values []Value, size int, team Team, join Join) []Value {
	if size == 1 {
		return values
	}
	totals, distance := k.Vars(values), k.Var(Uint32(1))
	k.While(distance.Lt(Uint32(min(size, WarpSize))), func() {
		others := make([]Value, len(totals))
		for i, total := range totals {
			others[i] = k.Shuffle(total, Member.Add(distance))
		}
		k.If(team.Rank.Add(distance).Lt(team.Count), func() { k.SetAll(totals, join(totals, others)) })
		k.Set(distance, distance.ShlBy(1))
	})
	if size <= WarpSize {
		return totals
	}
	return k.ReduceLeaders(totals, WarpSize, Uint32(size), team, join)
}

// ReduceLeaders is Reduce for values that only every stride-th thread has, and a size
// that is known at run time.
func (k *Kernel) ReduceLeaders(values []Value, stride int, size Value, team Team, join Join) []Value {
	slot := k.Let(Member.Div(Uint32(stride)))
	totals, boards := k.Vars(values), make([]Array, len(values))
	for i, v := range values {
		boards[i] = k.Shared(v.Type(), GroupSize/stride)
	}
	distance := k.Var(Uint32(stride))
	k.While(distance.Lt(size), func() {
		// A thread posts its total once, at the level that ends its work.
		place := k.Let(team.Rank.And(distance.ShlBy(1).Sub(Uint32(1))))
		k.If(place.Eq(distance), func() { k.SetAll(ElementsAt(boards, slot), totals) })
		k.Barrier()
		k.If(place.IsZero().And(team.Rank.Add(distance).Lt(team.Count)), func() {
			k.SetAll(totals, join(totals, ElementsAt(boards, slot.Add(distance.Div(Uint32(stride))))))
		})
		k.Set(distance, distance.ShlBy(1))
	})
	k.Barrier()
	return totals
}

// ElementsAt returns an element of each array.
func ElementsAt(arrays []Array, index Value) []Value {
	elements := make([]Value, len(arrays))
	for i, a := range arrays {
		elements[i] = a.At(index)
	}
	return elements
}

// Scan adds up an integer of 32 or 64 bits over the group. Each thread gets the sum of
// those before it, and the sum of all.
func (k *Kernel) Scan(v Value) (before, total Value) {
	const warps = GroupSize / WarpSize
	own, zero := k.Let(v), v.Bits(0)
	rank, warp := k.Let(Member.And(Uint32(WarpSize-1))), k.Let(Member.Div(Uint32(WarpSize)))
	sum, distance := k.Var(own), k.Var(Uint32(1))
	k.While(distance.Lt(Uint32(WarpSize)), func() {
		earlier := k.Shuffle(sum, Member.Sub(distance))
		k.Set(sum, sum.Add(rank.Ge(distance).Select(earlier, zero)))
		k.Set(distance, distance.ShlBy(1))
	})

	totals := k.Shared(v.Type(), warps)
	k.If(rank.Eq(Uint32(WarpSize-1)), func() { k.Set(totals.At(warp), sum) })
	k.Barrier()
	before, total = k.Var(sum.Sub(own)), k.Var(zero)
	k.Unrolled(warps, func(w Value) {
		part := k.Let(totals.At(w))
		k.Set(before, before.Add(w.Lt(warp).Select(part, zero)))
		k.Set(total, total.Add(part))
	})
	k.Barrier()
	return before, total
}

// Joining returns the Join that computes some expressions, in which the lane.Carry
// leaves with the Index 0 and 1 are the parts of the left and right records.
func (k *Kernel) Joining(results []Value) Join {
	f := k.Function(results)
	return func(left, right []Value) []Value {
		return k.Call(f, func(leaf lane.Def) Value { return [][]Value{left, right}[leaf.Index][leaf.Part] })
	}
}
