package order

import (
	"math/bits"
	"unsafe"

	"github.com/lanewise-go/lanewise/generated"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/host"
)

func argSort(c Call) error { return rank(c, kernel.RankKeys(c.A.Type, false)) }

// rank sets Dst to the indexes of the first elements of A in the order of some keys, with ties as they stand.
func rank(c Call, keys kernel.Keys) error {
	if c.Dst.N == 0 {
		return nil
	}
	switch c.A.Type.Size() {
	case 1:
		return rankAs(c, keyingOf[uint8](keys))
	case 2:
		return rankAs(c, keyingOf[uint16](keys))
	case 4:
		return rankAs(c, keyingOf[uint32](keys))
	}
	return rankAs(c, keyingOf[uint64](keys))
}

func rankAs[U unsigned](c Call, k keying[U]) error {
	w := borrow()
	defer w.giveBack()
	r := ranker[U]{keying: k, w: w, a: elements[U](c.A), threads: c.Threads, keyBits: 8 * sizeOf[U](), indexBits: bits.Len(uint(c.A.N - 1))}
	if r.keyBits <= 16 && c.A.N >= patterns[U]() && c.Dst.N == c.A.N {
		return r.byCounting(c.Dst)
	}
	if r.keyBits >= 32 && kernel.ClassOf(c.A.Type) != kernel.Floating {
		r.narrow(c.A)
	}
	// Narrow entries sort over twice as fast. While the elements are few, ties in 21 bits of their keys are too.
	const fewBits = 11
	if r.keyBits+r.indexBits <= 32 || r.indexBits <= fewBits {
		return byEntries[int32](r, c.Dst)
	}
	return byEntries[int64](r, c.Dst)
}

// ranker sorts indexes by sorting entries, which have an index in their low bits and as much
// of its key above that as fits. No two are equal, and so ties stay in the order of their indexes.
type ranker[U unsigned] struct {
	keying[U]
	w                  *workspace
	a                  []U
	keyBits, indexBits int
	threads            int
}

// narrow makes the keys of integers start from zero, since they often use few of their bits.
func (r *ranker[U]) narrow(a Array) {
	extreme := func(table *[kernel.NumTypes]kernel.Kernel) U {
		c := host.Call{Kernel: &table[a.Type], N: a.N, Vectors: [kernel.MaxOperands]unsafe.Pointer{a.Start}, Threads: r.threads}
		return r.key(U(c.Result().Lo))
	}
	one, other := extreme(&generated.MinOf), extreme(&generated.MaxOf)
	r.bias -= min(one, other)
	r.keyBits = bits.Len64(uint64(max(one, other) - min(one, other)))
}

func byEntries[K sortable, U unsigned](r ranker[U], dst Array) (err error) {
	var entries []K
	if dst.N == len(r.a) && dst.Type.Size() == sizeOf[K]() {
		entries = elements[K](dst)
	} else if entries, err = room[K](r.w, len(r.a)); err != nil {
		return err
	}
	dropped := max(r.keyBits+r.indexBits-8*sizeOf[K](), 0)
	if workers := host.Workers(len(entries), sizeOf[U]()+sizeOf[K](), 0, r.threads); workers > 1 {
		shared := r
		inPieces(len(entries), sizeOf[K](), workers, func(start, n int) { enter(&shared, entries[start:start+n], start, dropped) })
	} else {
		enter(&r, entries, 0, dropped)
	}
	sortEntries(&r, entries, dropped, dst.N)
	storeIndexes(dst, entries, K(1)<<r.indexBits-1)
	return nil
}

// entry returns the entry for an index, with some of its key's low bits dropped. High bits that do not fit are lost.
func entry[K sortable](key uint64, dropped, indexBits, index int) K {
	return (K(key>>(dropped&63)<<(indexBits&63)) | K(index)) ^ lowest[K]()
}

// enter makes the entries for the indexes from first on.
func enter[K sortable, U unsigned](r *ranker[U], entries []K, first, dropped int) {
	k, indexBits := r.keying, r.indexBits
	for i, x := range r.a[first:][:len(entries)] {
		entries[i] = entry[K](uint64(k.key(x)), dropped, indexBits, first+i)
	}
}

// sortEntries sorts entries whose keys lack some low bits, and then sorts each run of ties
// again by those. Only some of the first entries are wanted.
func sortEntries[K sortable, U unsigned](r *ranker[U], entries []K, dropped, wanted int) {
	sortKeys(r.w, entries, r.threads)
	if dropped == 0 {
		return
	}
	dropped = max(dropped+r.indexBits-8*sizeOf[K](), 0)
	mask := K(1)<<r.indexBits - 1
	for end := 0; end < wanted; {
		start := end + firstTie(entries[end:min(wanted+1, len(entries))], mask)
		for end = start + 1; end < len(entries) && (entries[end]^entries[start])&^mask == 0; {
			end++
		}
		if start >= wanted || end-start == 1 {
			return
		}
		ties := entries[start:end]
		for i, tie := range ties {
			ties[i] = entry[K](uint64(r.key(r.a[tie&mask])), dropped, r.indexBits, int(tie&mask))
		}
		sortEntries(r, ties, dropped, min(wanted, end)-start)
	}
}

// firstTie returns the first entry that differs from the next only within mask, or else the last.
func firstTie[K sortable](entries []K, mask K) int {
	previous := entries[0]
	for i, next := range entries[1:] {
		if (previous^next)&^mask == 0 {
			return i
		}
		previous = next
	}
	return len(entries) - 1
}

// storeIndexes fills dst with the bits of the first entries that are in mask.
func storeIndexes[K sortable](dst Array, entries []K, mask K) {
	switch dst.Type.Size() {
	case 1:
		storeIndexesAs(elements[uint8](dst), entries, mask)
	case 2:
		storeIndexesAs(elements[uint16](dst), entries, mask)
	case 4:
		storeIndexesAs(elements[uint32](dst), entries, mask)
	default:
		storeIndexesAs(elements[uint64](dst), entries, mask)
	}
}

func storeIndexesAs[I unsigned, K sortable](dst []I, entries []K, mask K) {
	for i, entry := range entries[:len(dst)] {
		dst[i] = I(entry & mask)
	}
}

// byCounting ranks elements of 8 or 16 bits, by finding where the run of each key starts.
func (r *ranker[U]) byCounting(dst Array) error {
	tables, err := room[uint64](r.w, 2*patterns[U]())
	if err != nil {
		return err
	}
	counts, next := tables[:patterns[U]()], tables[patterns[U]():]
	_ = count(counts, r.a, len(counts), r.threads) // every value has a bin
	clear(next)
	for x, n := range counts {
		next[r.key(U(x))] += n
	}
	var total uint64
	for key, n := range next {
		next[key], total = total, total+n
	}
	switch dst.Type.Size() {
	case 1:
		deal(elements[uint8](dst), r.a, next, r.keying)
	case 2:
		deal(elements[uint16](dst), r.a, next, r.keying)
	case 4:
		deal(elements[uint32](dst), r.a, next, r.keying)
	default:
		deal(elements[uint64](dst), r.a, next, r.keying)
	}
	return nil
}

// deal puts each index at the next place for its key.
func deal[I, U unsigned](dst []I, a []U, next []uint64, k keying[U]) {
	for i, x := range a {
		place := &next[k.key(x)]
		dst[*place] = I(i)
		*place++
	}
}
