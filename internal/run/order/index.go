package order

import (
	"sync/atomic"

	"github.com/lanewise-go/lanewise/internal/run/host"
)

// Gather sets each of dst to the element of a table at an index, or to zero if there is none, and reports
// whether there always was. It is the loop of Take, here and in formulas.
func Gather(dst, table, index Array) (inRange bool) { return byIndex(&dst, &table, &index, true) }

func take(c Call) error {
	const cost = 100 // of an element, as in kernel.Kernel
	workers := host.Workers(c.Dst.N, c.Dst.Type.Size()+c.Index.Type.Size(), cost, c.Threads)
	if workers > 1 {
		return takeShared(c, workers)
	}
	return errorUnless(byIndex(&c.Dst, &c.A, &c.Index, true))
}

func takeShared(c Call, workers int) error {
	var outside atomic.Bool
	inPieces(c.Dst.N, c.Dst.Type.Size(), workers, func(start, n int) {
		if !Gather(Array{c.Dst.Type, c.Dst.at(start), n}, c.A, Array{c.Index.Type, c.Index.at(start), n}) {
			outside.Store(true)
		}
	})
	return errorUnless(!outside.Load())
}

// put goes in order on one goroutine, so that a repeated index keeps its last value.
func put(c Call) error { return errorUnless(byIndex(&c.A, &c.Dst, &c.Index, false)) }

func errorUnless(inRange bool) error {
	if !inRange {
		return ErrBadIndex
	}
	return nil
}

// byIndex moves elements between a run and their places in a table. It sees them as arrays of
// bytes, which need no alignment and keep every bit.
func byIndex(run, table, index *Array, fromTable bool) (inRange bool) {
	switch run.Type.Size() {
	case 1:
		return moveAs[[1]byte](run, table, index, fromTable)
	case 2:
		return moveAs[[2]byte](run, table, index, fromTable)
	case 4:
		return moveAs[[4]byte](run, table, index, fromTable)
	case 8:
		return moveAs[[8]byte](run, table, index, fromTable)
	}
	return moveAs[[16]byte](run, table, index, fromTable)
}

func moveAs[T any](run, table, index *Array, fromTable bool) bool {
	all, reached := elements[T](*run), elements[T](*table)[:min(table.N, Reach(index.Type))]
	switch index.Type.Size() {
	case 1:
		return move(all, reached, elements[uint8](*index), fromTable)
	case 2:
		return move(all, reached, elements[uint16](*index), fromTable)
	case 4:
		return move(all, reached, elements[uint32](*index), fromTable)
	}
	return move(all, reached, elements[uint64](*index), fromTable)
}

func move[T any, I unsigned](run, table []T, index []I, fromTable bool) (inRange bool) {
	for inRange = true; ; inRange = false {
		var done int
		if fromTable {
			done = gather(run, table, index)
		} else {
			done = scatter(run, table, index)
		}
		if done == len(index) {
			return inRange
		}
		if fromTable {
			clear(run[done : done+1])
		}
		run, index = run[done+1:], index[done+1:]
	}
}

// gather and scatter stop at the first index that is out of range, and return where that is. They take
// four elements at a turn, since counting and jumping would otherwise cost more than the move.
func gather[T any, I unsigned](run, table []T, index []I) (i int) {
	n := uint64(len(table))
	for run = run[:len(index)]; i < len(index)-3; i += 4 {
		a, b, c, d := uint64(index[i]), uint64(index[i+1]), uint64(index[i+2]), uint64(index[i+3])
		if a >= n || b >= n || c >= n || d >= n {
			break
		}
		run[i], run[i+1], run[i+2], run[i+3] = table[a], table[b], table[c], table[d]
	}
	for ; i < len(index) && uint64(index[i]) < n; i++ {
		run[i] = table[index[i]]
	}
	return i
}

func scatter[T any, I unsigned](run, table []T, index []I) (i int) {
	n := uint64(len(table))
	for run = run[:len(index)]; i < len(index)-3; i += 4 {
		a, b, c, d := uint64(index[i]), uint64(index[i+1]), uint64(index[i+2]), uint64(index[i+3])
		if a >= n || b >= n || c >= n || d >= n {
			break
		}
		table[a], table[b], table[c], table[d] = run[i], run[i+1], run[i+2], run[i+3]
	}
	for ; i < len(index) && uint64(index[i]) < n; i++ {
		table[index[i]] = run[i]
	}
	return i
}
