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
const leastShare = 12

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
	full                  bool // there have been k, so that only a key below bar is of interest
	bar                   U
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
	inStripes(c.A.N, workers, func(stripe, start, end int) {
		if errs[stripe] = each[stripe].open(c); errs[stripe] == nil {
			errs[stripe] = each[stripe].search(elements[U](c.A), start, end)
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
	*l = leaders[U]{keying: keyingOf[U](kernel.RankKeys(c.A.Type, true)), w: borrow(), t: c.A.Type, k: c.Dst.N}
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

// search finds the best of a[start:end]. A comparison kernel rules out most of each tile. The tiles
// start small and double, so that about k elements of each get past it.
func (l *leaders[U]) search(a []U, start, end int) (err error) {
	at := start
	for ; at < end && !l.full && err == nil; at++ {
		err = l.offer(a[at], int64(at))
	}
	// Nothing beats the lowest key, which NaNs have.
	for at < end && l.bar > l.floor && err == nil {
		beaten := tileOf[byte](l.w)[:min(at-start, end-at, tileBytes)]
		last := l.values[l.k-1]
		invoke(l.comparison(last), len(beaten), unsafe.Pointer(&beaten[0]), unsafe.Pointer(&a[at]), nil, uint64(last), 0)
		for i := 0; err == nil; i++ {
			skipped := bytes.IndexByte(beaten[i:], 0)
			if skipped < 0 {
				break
			}
			i += skipped
			err = l.offer(a[at+i], int64(at+i))
		}
		at += len(beaten)
	}
	if err != nil {
		return err
	}
	return l.cut()
}

// comparison returns a kernel that is true only for elements that are no better than x.
func (l *leaders[U]) comparison(x U) kernel.Func {
	if l.flip != 0 && x == ^l.flip { // -0, which +0 beats although they are equal
		return generated.LtScalar[l.t].Funcs[asm.Level]
	}
	return generated.LeScalar[l.t].Funcs[asm.Level]
}

// offer considers an element, which comes after any equal one that was offered before.
func (l *leaders[U]) offer(x U, index int64) error {
	if l.full && l.key(x) >= l.bar {
		return nil
	}
	l.values, l.indexes = append(l.values, x), append(l.indexes, index)
	if len(l.values) < cap(l.values) {
		return nil
	}
	return l.cut()
}

// cut keeps the best k.
func (l *leaders[U]) cut() error {
	order, values := l.spareIndexes[:min(l.k, len(l.values))], l.spareValues[:0]
	if err := rank(Call{Dst: arrayOf(kernel.Int64, order), A: arrayOf(l.t, l.values), Threads: 1}, kernel.RankKeys(l.t, true)); err != nil {
		return err
	}
	for i, from := range order {
		values, order[i] = append(values, l.values[from]), l.indexes[from]
	}
	l.values, l.spareValues, l.indexes, l.spareIndexes = values, l.values, order, l.indexes
	l.full, l.bar = len(values) == l.k, l.key(values[len(values)-1])
	return nil
}
