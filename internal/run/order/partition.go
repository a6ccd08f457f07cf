package order

import (
	"unsafe"

	"github.com/lanewise-go/lanewise/asm"
	"github.com/lanewise-go/lanewise/generated"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/host"
	"github.com/lanewise-go/lanewise/internal/sizes"
)

// partition moves the keys below a pivot to the front, and returns how many they are.
// The pivot is not the lowest key of all.
//
// Many keys are partitioned a piece at a time, so that the collector never waits long and
// goroutines can share the work. The low keys of each piece then change places with earlier high ones.
func partition[K sortable](keys []K, pivot K, workers int) (low int) {
	piece := host.PieceBytes / sizeOf[K]()
	switch {
	case workers > 1:
		return partitionShared(keys, pivot, workers)
	case len(keys) <= piece:
		return partitionPiece(keys, pivot)
	}
	for start := 0; start < len(keys); start += piece {
		found := partitionPiece(keys[start:min(start+piece, len(keys))], pivot)
		high, next := misplaced(keys, low, start, found)
		swap(high, next)
		low += found
	}
	return low
}

func partitionShared[K sortable](keys []K, pivot K, workers int) (low int) {
	results := make([]struct{ start, found int }, workers)
	stripes := inStripes(len(keys), workers, func(stripe, start, end int) {
		results[stripe].start, results[stripe].found = start, partition(keys[start:end], pivot, 1)
	})
	for _, stripe := range results[:stripes] {
		high, next := misplaced(keys, low, stripe.start, stripe.found)
		inPieces(len(high), sizeOf[K](), host.Workers(len(high), 4*sizeOf[K](), 0, workers), func(start, n int) {
			swap(high[start:start+n], next[start:])
		})
		low += stripe.found
	}
	return low
}

// misplaced returns the keys that must change places, when those from low to start are high and the next found are low.
func misplaced[K sortable](keys []K, low, start, found int) (high, next []K) {
	n := min(start-low, found)
	return keys[low : low+n], keys[start+found-n : start+found]
}

// swap exchanges all of a with the start of b.
func swap[K sortable](a, b []K) {
	if len(a) > 0 {
		f := generated.Swap[kernel.Uint32].Funcs[asm.Level]
		invoke(f, len(a)*sizeOf[K]()/4, unsafe.Pointer(&a[0]), unsafe.Pointer(&b[0]), nil, 0, 0)
	}
}

func partitionPiece[K sortable](keys []K, pivot K) (low int) {
	if f := routinesFor[K]().partition[asm.Level]; f != nil && len(keys)*sizeOf[K]() >= sizes.LeastPartition*asm.RegisterBytes[asm.Level] {
		return invoke(f, len(keys), unsafe.Pointer(&keys[0]), nil, nil, uint64(pivot), 0)
	}
	// Every key is swapped, whether it needs to be or not, which is quicker than a branch that cannot be foreseen.
	for i, key := range keys {
		keys[i], keys[low] = keys[low], key
		var step int
		if key < pivot {
			step = 1
		}
		low += step
	}
	return low
}
