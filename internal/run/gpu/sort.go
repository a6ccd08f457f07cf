package gpu

import (
	"fmt"

	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/internal/compile/gpusort"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/backend"
)

// The kernels of a radix sort. Only TopK has those from countNearBar on.
const (
	countDigits = iota
	sumCounts
	moveByDigit
	countNearBar
	setBar
	countAboutBar
	moveAboutBar
)

func radixKernels(p gpusort.Pass, selects bool, target gpucode.Target) []*gpucode.Kernel {
	kernels := []*gpucode.Kernel{p.Count("Count", target), gpusort.Total{Part: gpucode.U64, Parts: 1}.Offsets(target), p.Move("Move", target)}
	if !selects {
		return kernels
	}
	near, about := p, p
	near.Rule, about.Rule = gpusort.NearBar, gpusort.AboutBar
	return append(kernels, near.Count("CountNearBar", target), gpusort.SetBar(target), about.Count("CountAboutBar", target), about.Move("MoveAboutBar", target))
}

// radixSort is the launches of Sort, ArgSort or TopK.
type radixSort struct {
	*queue
	gpusort.Pass
	functions           []Function
	keys                kernel.Keys
	counts, totals, bar Pointer
}

// sequence is some elements on their way through a sort, and their indexes.
type sequence struct {
	elements, indexes Pointer
	n                 int
	options           int // gpusort.ReadsIndexes, once there are any
}

func (d *Device) sort(c *backend.Ordering) error {
	p, keys, selects := gpusort.Pass{KeyBits: bitsOf(c.A.Type)}, kernel.SortKeys(c.A.Type), c.Dst.N < c.A.N
	if c.Op != "Sort" {
		p.IndexBits, keys = bitsOf(c.Dst.Type), kernel.RankKeys(c.A.Type, c.Op == "TopK")
	}
	_, err := d.withKernels(fmt.Sprint("Sort", p, selects), func(target gpucode.Target) []*gpucode.Kernel {
		return radixKernels(p, selects, target)
	}, func(q *queue, functions []Function) {
		_, groups := gpusort.Cut(c.A.N, d.library.limits.Target)
		if selects { // fewer elements can make more groups, by rounding
			_, some := gpusort.Cut(c.Dst.N, d.library.limits.Target)
			groups = max(groups, some)
		}
		r := radixSort{q, p, functions, keys, q.scratch(8 * gpusort.Digits * groups), q.scratch(8 * gpusort.Digits), q.scratch(16)}
		src := q.pointer(c.A.Span)
		from := sequence{elements: src, indexes: src, n: c.A.N}
		if selects {
			from = r.selectFirst(from, c.Dst.N)
		}
		r.sort(from, q.pointer(c.Dst.Span))
	})
	return err
}

// sort makes a pass for each digit, from the lowest. The passes go to and fro between two places,
// such that the last leaves the indexes in dst, or the elements if there are no indexes.
func (r *radixSort) sort(from sequence, dst Pointer) {
	passes := r.KeyBits / gpusort.DigitBits
	if passes == 1 && from.elements == dst && r.err == nil {
		if from.elements = r.scratch(from.n); r.err == nil {
			r.err = r.device.driver.Copy(from.elements, dst, from.n)
		}
	}
	// Pointers that a pass does not follow are left as dst.
	places := [2]sequence{{dst, dst, from.n, gpusort.ReadsIndexes}}
	if passes > 1 {
		places[1] = r.room(from.n)
	}
	if passes > 2 && r.IndexBits > 0 {
		places[0].elements = r.scratch(from.n * r.KeyBits / 8)
	}
	for pass := range passes {
		later := passes - 1 - pass
		if later > 0 || r.IndexBits == 0 {
			from.options |= gpusort.KeepsElements
		}
		r.count(countDigits, from, pass*gpusort.DigitBits)
		r.move(moveByDigit, places[later%2], from, pass*gpusort.DigitBits)
		from = places[later%2]
	}
}

// selectFirst returns the k elements that come first, with ties in the order that they had.
func (r *radixSort) selectFirst(all sequence, k int) sequence {
	for shift, first := r.KeyBits-gpusort.DigitBits, k; shift >= 0; shift, first = shift-gpusort.DigitBits, 0 {
		groups := r.count(countNearBar, all, shift)
		r.launch(r.functions[setBar], 1, []Pointer{r.counts, r.totals, r.bar}, groups, shift, first)
	}
	chosen := r.room(k)
	all.options = gpusort.KeepsElements
	r.count(countAboutBar, all, 0)
	r.move(moveAboutBar, chosen, all, 0)
	return chosen
}

// room returns scratch memory for n elements and their indexes.
func (r *radixSort) room(n int) sequence {
	s := sequence{elements: r.scratch(n * r.KeyBits / 8), n: n, options: gpusort.ReadsIndexes}
	if s.indexes = s.elements; r.IndexBits > 0 {
		s.indexes = r.scratch(n * r.IndexBits / 8)
	}
	return s
}

// prepare sets the arguments that counting and moving share, and returns the number of groups.
func (r *radixSort) prepare(from sequence, shift int) int {
	span, groups := gpusort.Cut(from.n, r.device.library.limits.Target)
	r.buffers = append(r.buffers[:0], from.elements, r.counts, r.bar)
	r.words = append(r.words[:0], uint64(from.n), uint64(span), uint64(groups), r.keys.Flip, r.keys.Invert, r.keys.Bias, r.keys.Floor, uint64(shift))
	return groups
}

func (r *radixSort) count(function int, from sequence, shift int) (groups int) {
	groups = r.prepare(from, shift)
	if r.launchPrepared(r.functions[function], groups); groups > gpusort.FewGroups {
		r.launch(r.functions[sumCounts], gpusort.Digits, []Pointer{r.counts, r.totals}, gpusort.Digits*groups, groups)
	}
	return groups
}

func (r *radixSort) move(function int, to, from sequence, shift int) {
	groups := r.prepare(from, shift)
	r.buffers, r.words = append(r.buffers, r.totals, to.elements, from.indexes, to.indexes), append(r.words, uint64(to.n), uint64(from.options))
	r.launchPrepared(r.functions[function], groups)
}
