package order

import (
	"encoding/binary"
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

// patterns returns how many values a type of 8 or 16 bits has.
func patterns[U unsigned]() int { return 1 << (8 * min(sizeOf[U](), 2)) }

// sortNarrow counts the elements if they are at least as many as their values, and else sorts them as wider keys.
func sortNarrow[U unsigned](w *workspace, c Call) error {
	k, dst, a := keyingOf[U](kernel.SortKeys(c.A.Type)), elements[U](c.Dst), elements[U](c.A)
	if len(a) >= patterns[U]() {
		counts, err := room[uint64](w, patterns[U]())
		if err == nil {
			err = count(counts, a, len(counts), c.Threads)
		}
		if err == nil {
			writeRuns(dst, counts, k)
		}
		return err
	}
	keys, err := room[int32](w, len(a))
	if err != nil {
		return err
	}
	for i, x := range a {
		keys[i] = int32(k.key(x))
	}
	sortKeys(w, keys, c.Threads)
	for i, key := range keys {
		dst[i] = k.value(U(key))
	}
	return nil
}

// writeRuns fills dst with each value, in order, as many times as it was counted. It writes a word
// even for none, which the next value writes over, so that short runs take no guess at a branch.
func writeRuns[U unsigned](dst []U, counts []uint64, k keying[U]) {
	const wordBytes = 8
	size, ones := sizeOf[U](), ^uint64(0)/uint64(^U(0))
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&dst[0])), len(dst)*size)
	end := 0
	for key := range counts {
		x, at := k.value(U(key)), end
		end += int(counts[x]) * size
		for at+wordBytes <= len(bytes) {
			binary.NativeEndian.PutUint64(bytes[at:], uint64(x)*ones)
			if at += wordBytes; at >= end {
				break
			}
		}
		for ; at < end; at += size {
			dst[at/size] = x
		}
	}
}
