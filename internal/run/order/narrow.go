package order

import (
	"encoding/binary"
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/kernel"
)

// patterns returns how many values a type of 8 or 16 bits has.
func patterns[U unsigned]() int { return 1 << (8 * min(sizeOf[U](), 2)) }

// sortNarrow sorts elements of 8 or 16 bits. A table of counts pays once they are more than it has entries.
func sortNarrow[U unsigned](w *workspace, c Call) error {
	k, dst, a := keyingOf[U](kernel.SortKeys(c.A.Type)), elements[U](c.Dst), elements[U](c.A)
	const leastForBytes = 2048
	switch {
	case len(a) >= 2*patterns[U]():
		return sortByCounting(w, dst, a, k, c.Threads)
	case len(a) >= leastForBytes:
		return sortByBytes(w, dst, a, k)
	}
	keys, err := room[int32](w, len(a))
	if err != nil {
		return err
	}
	for i, x := range a {
		keys[i] = int32(k.key(x))
	}
	sortKeys(w, keys, 1)
	for i, key := range keys {
		dst[i] = k.value(U(key))
	}
	return nil
}

// sortByBytes is a radix sort of 16-bit elements.
func sortByBytes[U unsigned](w *workspace, dst, a []U, k keying[U]) error {
	both, err := room[uint16](w, 2*len(a))
	if err != nil {
		return err
	}
	keys, halfway := both[:len(a)], both[len(a):]
	var low, high [256]uint32 // counts, and then where the next key with each byte goes
	for i, x := range a {
		key := uint16(k.key(x))
		keys[i] = key
		low[uint8(key)]++
		high[key>>8]++
	}
	var lows, highs uint32
	for i := range low {
		low[i], lows = lows, lows+low[i]
		high[i], highs = highs, highs+high[i]
	}
	dealKeys(halfway, keys, &low)
	dealValues(dst, halfway, &high, k)
	return nil
}

func dealKeys(dst, keys []uint16, next *[256]uint32) {
	for _, key := range keys {
		place := next[uint8(key)]
		dst[place], next[uint8(key)] = key, place+1
	}
}

func dealValues[U unsigned](dst []U, keys []uint16, next *[256]uint32, k keying[U]) {
	for _, key := range keys {
		place := next[key>>8]
		dst[place], next[key>>8] = k.value(U(key)), place+1
	}
}

func sortByCounting[U unsigned](w *workspace, dst, a []U, k keying[U], threads int) error {
	counts, err := room[uint64](w, patterns[U]())
	if err != nil {
		return err
	}
	_ = count(counts, a, len(counts), threads) // every value has a bin
	writeRuns(dst, counts, k)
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
