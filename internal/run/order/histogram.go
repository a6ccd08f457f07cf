package order

import (
	"errors"
	"sync"

	"github.com/lanewise-go/lanewise/internal/run/host"
)

func histogram(c Call) error {
	switch c.Dst.Type.Size() {
	case 1:
		return histogramIn[uint8](c)
	case 2:
		return histogramIn[uint16](c)
	case 4:
		return histogramIn[uint32](c)
	}
	return histogramIn[uint64](c)
}

func histogramIn[C unsigned](c Call) error {
	counts, bins := elements[C](c.Dst), min(c.Dst.N, Reach(c.A.Type))
	switch c.A.Type.Size() {
	case 1:
		return count(counts, elements[uint8](c.A), bins, c.Threads)
	case 2:
		return count(counts, elements[uint16](c.A), bins, c.Threads)
	case 4:
		return count(counts, elements[uint32](c.A), bins, c.Threads)
	}
	return count(counts, elements[uint64](c.A), bins, c.Threads)
}

// count sets the first bins of counts to how often a has each value, and the rest to zero.
func count[C, U unsigned](counts []C, a []U, bins, threads int) error {
	for rest := counts; len(rest) > 0; {
		rest = clearPiece(rest)
	}
	// Each worker needs counts of its own, which pays only if they are far fewer than its elements.
	const cost, elementsEach = 100, 8
	if workers := min(host.Workers(len(a), sizeOf[U](), cost, threads), len(a)/elementsEach/max(bins, 1)); workers > 1 {
		return countShared(counts[:bins], a, workers)
	}
	return tally(counts[:bins], a)
}

// clearPiece is a call, so that the goroutine can be stopped between pieces. It returns the rest.
//
//go:noinline
func clearPiece[C unsigned](counts []C) []C {
	n := min(len(counts), host.PieceBytes/sizeOf[C]())
	clear(counts[:n])
	return counts[n:]
}

func countShared[C, U unsigned](counts []C, a []U, workers int) (err error) {
	var adding sync.Mutex
	inStripes(len(a), workers, func(_, start, end int) {
		w := borrow()
		defer w.giveBack()
		own, problem := room[C](w, len(counts))
		if problem == nil {
			for rest := own; len(rest) > 0; {
				rest = clearPiece(rest)
			}
			problem = tally(own, a[start:end])
		}
		adding.Lock()
		defer adding.Unlock()
		if own == nil { // with no room for counts of their own, the workers take turns
			problem = tally(counts, a[start:end])
		}
		for bin, n := range own {
			counts[bin] += n
		}
		if errors.Is(problem, ErrBadIndex) {
			err = problem
		}
	})
	return err
}

// tally adds to the counts. Its error is ErrBadIndex.
func tally[C, U unsigned](counts []C, a []U) (err error) {
	const piece = 1 << 30 // so that 32 bits hold a count
	for len(counts) <= fewBins && len(a) >= 6*fewBins {
		n := min(len(a), piece) &^ 3
		if !tallyFew(counts, a[:n]) {
			err = ErrBadIndex
		}
		a = a[n:]
	}
	for _, v := range a {
		if uint64(v) < uint64(len(counts)) {
			counts[v]++
		} else {
			err = ErrBadIndex
		}
	}
	return err
}

const fewBins = 256

// tallyFew deals the elements among four tables, so that adding one need not wait
// for the last if that was equal. It reports whether they all had a bin.
func tallyFew[C, U unsigned](counts []C, a []U) (inRange bool) {
	var tables [4][fewBins + 16]uint32 // the spare entries keep equal bins from seeming to share an address
	inRange = true
	for i := 0; i < len(a)-3; i += 4 {
		four := fourAt(a, i)
		if v0, v1, v2, v3 := four[0], four[1], four[2], four[3]; uint64(v0|v1|v2|v3) < fewBins {
			tables[0][uint8(v0)]++
			tables[1][uint8(v1)]++
			tables[2][uint8(v2)]++
			tables[3][uint8(v3)]++
			continue
		}
		for _, v := range four {
			tables[0][min(uint64(v), fewBins)]++
		}
	}
	for bin := range fewBins + 1 {
		if n := tables[0][bin] + tables[1][bin] + tables[2][bin] + tables[3][bin]; bin < len(counts) {
			counts[bin] += C(n)
		} else if n > 0 {
			inRange = false
		}
	}
	return inRange
}
