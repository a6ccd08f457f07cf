package order

import (
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/host"
)

func sortValues(c Call) error {
	if c.A.N == 0 {
		return nil
	}
	w := borrow()
	defer w.giveBack()
	switch c.A.Type.Size() {
	case 1:
		return sortNarrow[uint8](w, c)
	case 2:
		return sortNarrow[uint16](w, c)
	case 4:
		sortWide[int32, uint32](w, c)
	default:
		sortWide[int64, uint64](w, c)
	}
	return nil
}

// sortWide turns the elements into keys in dst, sorts those, and turns them back.
func sortWide[K sortable, U unsigned](w *workspace, c Call) {
	k := keyingOf[U](kernel.SortKeys(c.A.Type))
	k.bias ^= U(lowest[K]())
	dst, keys, a := elements[U](c.Dst), elements[K](c.Dst), elements[U](c.A)
	if host.Short(len(a), unsafe.Sizeof(a[0])) {
		toKeys(keys, a, k)
		sortKeys(w, keys, c.Threads)
		fromKeys(dst, keys, k)
		return
	}
	sortLong(w, dst, keys, a, k, c.Threads)
}

func sortLong[K sortable, U unsigned](w *workspace, dst []U, keys []K, a []U, k keying[U], threads int) {
	workers := host.Workers(len(a), 2*sizeOf[K](), 0, threads)
	areKeys := k == keying[U]{}
	if !areKeys || &dst[0] != &a[0] {
		inPieces(len(a), sizeOf[K](), workers, func(start, n int) { toKeys(keys[start:], a[start:start+n], k) })
	}
	sortKeys(w, keys, threads)
	if !areKeys {
		inPieces(len(a), sizeOf[K](), workers, func(start, n int) { fromKeys(dst[start:], keys[start:start+n], k) })
	}
}
