package order

import (
	"bytes"
	"errors"
	"unsafe"

	"github.com/lanewise-go/lanewise/asm"
	"github.com/lanewise-go/lanewise/generated"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/host"
)

// leastShare is how many times k elements there must be for a search to beat ranking them all.
const leastShare = 6

func topK(c Call) error {
	if c.Dst.N == 0 || c.A.N/leastShare <= c.Dst.N {
		return rank(c, kernel.RankKeys(c.A.Type, true))
	}
	switch c.A.Type.Size() {
	case 1:
		return search[uint8](c)
	case 2:
		return search[uint16](c)
	case 4:
		return search[uint32](c)
	}
	return search[uint64](c)
}

// leaders holds the best k elements so far, in order, and after them the later ones that may be better.
type leaders[U unsigned] struct {
	keying[U]
	w *workspace
	t kernel.Type
	k int

	values, spareValues   []U
	indexes, spareIndexes []int64

	// Only an element that is as good as the bar is of interest, or if it is strict, one that is better.
	bar, barKey U
	strict      bool
}

func search[U unsigned](c Call) error {
	a, workers := elements[U](c.A), min(host.Workers(c.A.N, sizeOf[U](), 0, c.Threads), c.A.N/leastShare/c.Dst.N)
	var best leaders[U]
	defer best.close()
	err := best.open(c)
	if err == nil && workers > 1 {
		err = searchShared(&best, c, workers)
	} else if err == nil {
		err = best.search(a, 0, len(a))
	}
	if err != nil {
		return err
	}
	storeIndexes(c.Dst, best.indexes, -1)
	return nil
}

func searchShared[U unsigned](best *leaders[U], c Call, workers int) error {
	each, errs := make([]leaders[U], workers), make([]error, workers)
	length := c.A.N / workers
	host.Share(workers, 1, workers, func(stripe, _ int) {
		end := (stripe + 1) * length
		if stripe == workers-1 {
			end = c.A.N
		}
		if errs[stripe] = each[stripe].open(c); errs[stripe] == nil {
			errs[stripe] = each[stripe].search(elements[U](c.A), stripe*length, end)
		}
	})
	err := errors.Join(errs...)
	for stripe := range each {
		for i := 0; err == nil && i < len(each[stripe].values); i++ {
			err = best.offer(each[stripe].values[i], each[stripe].indexes[i])
		}
		each[stripe].close()
	}
	if err != nil {
		return err
	}
	return best.cut()
}

func (l *leaders[U]) open(c Call) error {
	*l = leaders[U]{keying: keyingOf[U](kernel.RankKeys(c.A.Type, true)), w: borrow(), t: c.A.Type, k: c.Dst.N, barKey: ^U(0)}
	most := max(2*l.k, 16)
	memory, err := room[int64](l.w, 4*most)
	if err != nil {
		return err
	}
	values := unsafe.Slice((*U)(unsafe.Pointer(&memory[2*most])), 2*most)
	l.indexes, l.spareIndexes = memory[:0:most], memory[most:most:2*most]
	l.values, l.spareValues = values[:0:most], values[most:most]
	return nil
}

func (l *leaders[U]) close() {
	if l.w != nil {
		l.w.giveBack()
	}
}

// search finds the best of a[start:end], which are at least k. A comparison
// kernel rules out most of each tile, and the rest are offered one by one.
func (l *leaders[U]) search(a []U, start, end int) error {
	err := l.estimateBar(a[start:min(end, start+max(host.PieceBytes/2/sizeOf[U](), cap(l.values)))])
	for at := start; at < end && err == nil && !l.unbeatable(); at += tileBytes {
		beaten := tileOf[byte](l.w)[:min(end-at, tileBytes)]
		invoke(l.comparison(), len(beaten), unsafe.Pointer(&beaten[0]), unsafe.Pointer(&a[at]), nil, uint64(l.bar), 0)
		for i := 0; err == nil; i++ {
			skipped := bytes.IndexByte(beaten[i:], 0)
			if skipped < 0 {
				break
			}
			i += skipped
			err = l.offer(a[at+i], int64(at+i))
		}
	}
	if err != nil {
		return err
	}
	return l.cut()
}

// estimateBar sets a bar that at least k of some elements reach, and seldom many more. It sees them
// as rows, and takes the kth highest of the columns' maxima. Wide rows come first, since calls cost time.
func (l *leaders[U]) estimateBar(a []U) error {
	maxima, tile := l.values[:min(cap(l.values), len(a))], tileOf[U](l.w)
	if wide := min(len(tile), len(a)/8); wide >= 2*len(maxima) {
		l.columnMaxima(tile[:wide], a)
		a = tile[:wide]
	}
	l.columnMaxima(maxima, a)
	order, err := l.ranking(maxima)
	if err == nil {
		l.setBar(maxima[order[l.k-1]], false)
	}
	return err
}

func (l *leaders[U]) columnMaxima(maxima, a []U) {
	larger, piece := generated.Max[l.t].Funcs[asm.Level], host.PieceBytes/sizeOf[U]()
	for a = a[copy(maxima, a):]; len(a) > 0; a = a[min(len(maxima), len(a)):] {
		for done, n := 0, min(len(maxima), len(a)); done < n; done += piece {
			invoke(larger, min(piece, n-done), unsafe.Pointer(&maxima[done]), unsafe.Pointer(&maxima[done]), unsafe.Pointer(&a[done]), 0, 0)
		}
	}
}

func (l *leaders[U]) setBar(bar U, strict bool) {
	l.bar, l.barKey, l.strict = bar, l.key(bar), strict
}

// unbeatable reports whether the leaders all have the lowest key, which NaNs have.
func (l *leaders[U]) unbeatable() bool { return l.strict && l.barKey == l.floor }

// comparison returns a kernel that compares with the bar, and is true only for elements that are of no interest.
func (l *leaders[U]) comparison() kernel.Func {
	if minusZero := l.flip != 0 && l.bar == ^l.flip; minusZero || !l.strict { // +0 beats -0, although they are equal
		return generated.LtScalar[l.t].Funcs[asm.Level]
	}
	return generated.LeScalar[l.t].Funcs[asm.Level]
}

// offer considers an element, which comes after any equal one that was offered before.
func (l *leaders[U]) offer(x U, index int64) error {
	if key := l.key(x); key > l.barKey || key == l.barKey && l.strict {
		return nil
	}
	l.values, l.indexes = append(l.values, x), append(l.indexes, index)
	if len(l.values) < cap(l.values) {
		return nil
	}
	return l.cut()
}

// ranking returns where the best k of some values are.
func (l *leaders[U]) ranking(values []U) ([]int64, error) {
	order := l.spareIndexes[:l.k]
	return order, rank(Call{Dst: arrayOf(kernel.Int64, order), A: arrayOf(l.t, values), Threads: 1}, kernel.RankKeys(l.t, true))
}

// cut keeps the best k, of at least that many, and makes the last of them the bar.
func (l *leaders[U]) cut() error {
	order, err := l.ranking(l.values)
	if err != nil {
		return err
	}
	values := l.spareValues[:l.k]
	for i, from := range order {
		values[i], order[i] = l.values[from], l.indexes[from]
	}
	l.values, l.spareValues, l.indexes, l.spareIndexes = values, l.values, order, l.indexes
	l.setBar(values[l.k-1], true)
	return nil
}
