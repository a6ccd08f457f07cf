package order

import (
	"sync/atomic"
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/kernel"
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

// integer is the types of an index. As a uint64, a negative one is beyond any table.
type integer interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~int | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uint
}

// TakeShort does a Take and reports true, if that is brief and nothing is amiss. Otherwise
// it may have done a part, which does no harm if Take.Run follows.
func TakeShort[T any, I integer](dst, table []T, index []I) bool {
	return len(dst) == len(index) && len(dst) < short && apart(dst, table) && apart(dst, index) && gather(dst, table, index) == len(index)
}

// PutShort is TakeShort for Put.
func PutShort[T any, I integer](dst []T, index []I, a []T) bool {
	return len(a) == len(index) && len(a) < short && apart(dst, a) && apart(dst, index) && scatter(a, dst, index) == len(index)
}

// short is a length at which the checks of Run no longer show, and goroutines do not yet pay.
const short = 1 << 13

func apart[A, B any](a []A, b []B) bool {
	p, q := uintptr(unsafe.Pointer(unsafe.SliceData(a))), uintptr(unsafe.Pointer(unsafe.SliceData(b)))
	return !kernel.Collide(uint64(p), len(a)*sizeOf[A](), uint64(q), len(b)*sizeOf[B]())
}

// gather and scatter stop at the first index that is out of range, and return where that is. They take
// four elements at a turn, since counting and jumping would otherwise cost more than the move.
func gather[T any, I integer](run, table []T, index []I) (i int) {
	for n := uint64(len(table)); i < len(index)-3; i += 4 {
		at, to := fourAt(index, i), fourAt(run, i)
		a, b, c, d := uint64(at[0]), uint64(at[1]), uint64(at[2]), uint64(at[3])
		if a >= n || b >= n || c >= n || d >= n {
			break
		}
		to[0] = table[a]
		to[1] = table[b]
		to[2] = table[c]
		to[3] = table[d]
	}
	for ; i < len(index) && uint64(index[i]) < uint64(len(table)); i++ {
		run[i] = table[index[i]]
	}
	return i
}

func scatter[T any, I integer](run, table []T, index []I) (i int) {
	for n := uint64(len(table)); i < len(index)-3; i += 4 {
		at, from := fourAt(index, i), fourAt(run, i)
		a, b, c, d := uint64(at[0]), uint64(at[1]), uint64(at[2]), uint64(at[3])
		if a >= n || b >= n || c >= n || d >= n {
			break
		}
		table[a] = from[0]
		table[b] = from[1]
		table[c] = from[2]
		table[d] = from[3]
	}
	for ; i < len(index) && uint64(index[i]) < uint64(len(table)); i++ {
		table[index[i]] = run[i]
	}
	return i
}

// fourAt returns s[i:i+4], which must exist. The compiler cannot tell that it does, and its checks would double the work.
func fourAt[T any](s []T, i int) *[4]T {
	return (*[4]T)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(s)), i*int(unsafe.Sizeof(s[0]))))
}
