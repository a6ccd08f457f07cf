package order

import (
	"encoding/binary"
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/kernel"
)

// patterns returns how many values a type of 8 or 16 bits has.
func patterns[U unsigned]() int { return 1 << (8 * min(sizeOf[U](), 2)) }

// sortNarrow counts elements of 8 or 16 bits if they are at least as many as their values, and else sorts them as wider keys.
func sortNarrow[U unsigned](w *workspace, c Call) error {
	k, dst, a := keyingOf[U](kernel.SortKeys(c.A.Type)), elements[U](c.Dst), elements[U](c.A)
	if len(a) >= patterns[U]() {
		counts, err := room[uint64](w, patterns[U]())
		if err == nil {
			_ = count(counts, a, len(counts), c.Threads) // every value has a bin
			writeRuns(dst, counts, k)
		}
		return err
	}
	keys, err := room[int32](w, len(a))
	if err == nil {
		toKeys(keys, a, k)
		sortKeys(w, keys, c.Threads)
		fromKeys(dst, keys, k)
	}
	return err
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
