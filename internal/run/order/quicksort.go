package order

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/lanewise-go/lanewise/asm"
	"github.com/lanewise-go/lanewise/internal/run/host"
)

// sorter is a quicksort of keys, in place.
type sorter[K sortable] struct {
	*routines
	keys  []K
	spare []K // for samples, and for fewer keys than a network takes
	lanes int // in a register, or 0 for portable Go
	short int // the most keys that are sorted without partitioning
}

// part is a run of the keys that belongs where it is, in some order.
type part[K sortable] struct {
	start, end      int
	lowest, highest K // no key of the part is outside these
	// guesses is how many more times a pivot may be drawn from a sample.
	guesses int
}

func (p part[K]) len() int { return p.end - p.start }

func newSorter[K sortable](w *workspace, keys []K) sorter[K] {
	s := sorter[K]{routinesFor[K](), keys, tileOf[K](w), asm.RegisterBytes[asm.Level] / sizeOf[K](), 12}
	if s.lanes > 0 {
		s.short = s.lanes << len(s.networks)
	}
	return s
}

// whole returns the part that is all the keys.
func (s *sorter[K]) whole() part[K] {
	return part[K]{0, len(s.keys), lowest[K](), ^lowest[K](), 2 * bits.Len(uint(len(s.keys)))}
}

// sortKeys sorts keys with up to some number of goroutines.
func sortKeys[K sortable](w *workspace, keys []K, threads int) {
	s := newSorter(w, keys)
	if len(keys) > s.short && putInOrderIfMonotonic(keys) {
		return
	}
	const cost = 300 // of a key, as in kernel.Kernel
	if workers := host.Workers(len(keys), sizeOf[K](), cost, threads); workers > 1 {
		sortShared(keys, s.whole(), workers)
	} else {
		s.sort(s.whole())
	}
}

// putInOrderIfMonotonic deals with keys that never fall or never rise. It gives up on others within a few keys.
func putInOrderIfMonotonic[K sortable](keys []K) bool {
	if keys[0] <= keys[len(keys)-1] {
		return slices.IsSorted(keys)
	}
	for i, key := range keys[1:] {
		if key > keys[i] {
			return false
		}
	}
	slices.Reverse(keys)
	return true
}

func (s *sorter[K]) sort(p part[K]) {
	for p.lowest < p.highest {
		if p.len() <= s.short {
			s.sortShort(p.start, p.end)
			return
		}
		var low part[K]
		low, p = s.split(p, 1)
		s.sort(low)
	}
}

// split divides a part that is not short, and whose bounds differ.
//
// Both halves get narrower bounds, so a run of equal keys is soon known to be sorted. Once the
// guesses are spent, each split halves the bounds. So no key is partitioned more often than about twice the
// logarithm of their number plus the bits in a key, whatever the input.
func (s *sorter[K]) split(p part[K], workers int) (low, high part[K]) {
	pivot := p.lowest>>1 + p.highest>>1 + 1
	if p.guesses > 0 {
		pivot = s.guessMedian(s.keys[p.start:p.end])
	}
	pivot = min(max(pivot, p.lowest+1), p.highest)
	middle := p.start + partition(s.keys[p.start:p.end], pivot, workers)
	return part[K]{p.start, middle, p.lowest, pivot - 1, p.guesses - 1}, part[K]{middle, p.end, pivot, p.highest, p.guesses - 1}
}

// guessMedian takes a larger sample from more keys, since a poor pivot then costs more.
func (s *sorter[K]) guessMedian(keys []K) K {
	const few, many = 4, 32
	if len(keys) < few*s.short || len(keys) < few*many {
		step := len(keys) / 9
		third := func(first int) K { return median(keys[first], keys[first+3*step], keys[first+6*step]) }
		return median(third(step/2), third(step/2+step), third(step/2+2*step))
	}
	// One key comes from somewhere in each stretch, so that a period in the data cannot mislead.
	sample := *s
	sample.keys = s.spare[:min(many, s.short)]
	stretch, random := len(keys)/len(sample.keys), uint64(len(keys))
	for i := range sample.keys {
		random = random*0x9e3779b97f4a7c15 + 1
		within, _ := bits.Mul64(random, uint64(stretch))
		sample.keys[i] = keys[i*stretch+int(within)]
	}
	sample.sortShort(0, len(sample.keys))
	return sample.keys[len(sample.keys)/2]
}

func median[K sortable](a, b, c K) K { return max(min(a, b), min(max(a, b), c)) }

// sortShort sorts a short part with the smallest network that covers it. The network takes in some
// of the neighbours too. That does no harm: they are all lower or all higher, so they stay in their parts.
func (s *sorter[K]) sortShort(start, end int) {
	if s.lanes == 0 || end-start <= 2 {
		insertionSort(s.keys[start:end])
		return
	}
	size := max(bits.Len(uint(end-start-1))-bits.Len(uint(s.lanes)), 0)
	network, width := s.networks[size][asm.Level], 2*s.lanes<<size
	if width <= len(s.keys) {
		invoke(network, width, unsafe.Pointer(&s.keys[min(start, len(s.keys)-width)]), nil, nil, 0, 0)
		return
	}
	padded := s.spare[:width]
	for i := copy(padded, s.keys[start:end]); i < width; i++ {
		padded[i] = ^lowest[K]()
	}
	invoke(network, width, unsafe.Pointer(&padded[0]), nil, nil, 0, 0)
	copy(s.keys[start:end], padded)
}

func insertionSort[K sortable](keys []K) {
	for i := 1; i < len(keys); i++ {
		key, j := keys[i], i
		for ; j > 0 && keys[j-1] > key; j-- {
			keys[j] = keys[j-1]
		}
		keys[j] = key
	}
}

// sortShared splits the keys, round by round, until there are several parts for each worker, and deals those out.
func sortShared[K sortable](keys []K, whole part[K], workers int) {
	const partsEach, smallest = 4, 1 << 10
	limit := max(len(keys)/(partsEach*workers), smallest)
	var ready []part[K]
	for large := []part[K]{whole}; len(large) > 0; {
		halves := make([]part[K], 2*len(large))
		host.Share(len(large), 1, workers, func(i, _ int) {
			w := borrow()
			defer w.giveBack()
			s := newSorter(w, keys)
			halves[2*i], halves[2*i+1] = s.split(large[i], host.Workers(large[i].len(), 4*sizeOf[K](), 0, max(workers/len(large), 1)))
		})
		large = nil
		for _, p := range halves {
			switch {
			case p.lowest == p.highest:
			case p.len() > limit:
				large = append(large, p)
			default:
				ready = append(ready, p)
			}
		}
	}
	if len(ready) == 0 {
		return
	}
	host.Share(len(ready), 1, workers, func(i, _ int) {
		w := borrow()
		defer w.giveBack()
		// The sorter sees only its own part, since the neighbours belong to other goroutines.
		p := ready[i]
		s := newSorter(w, keys[p.start:p.end])
		p.start, p.end = 0, p.len()
		s.sort(p)
	})
}
