package expr

import (
	"slices"
	"unsafe"

	"github.com/lanewise-go/lanewise/asm"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/host"
	"github.com/lanewise-go/lanewise/internal/run/store"
)

// tiler runs a plan's kernels a tile at a time, in one goroutine's scratch.
type tiler struct {
	plan    *plan
	memory  []byte
	starts  []unsafe.Pointer // of each value: inputs are first, and a destination is last
	streams bool
	distant int // the vectors' length if they outgrow the caches, or 0
	flags   uint64
}

// begin lays out the scratch. The caller then sets the starts of the vectors.
func (t *tiler) begin(p *plan) {
	if len(t.memory) <= p.scratch {
		t.memory = host.Allocate(p.scratch + 1)
	}
	t.plan, t.flags, t.streams, t.distant = p, 0, false, 0
	t.starts = slices.Grow(t.starts[:0], len(p.homes))[:len(p.homes)]
	for i := len(p.vectors); i < len(p.homes); i++ {
		t.starts[i] = unsafe.Pointer(&t.memory[p.homes[i].offset])
	}
}

// end lets go of the user's memory, and returns the error for any zero divisor.
func (t *tiler) end() error {
	for i := range t.plan.vectors {
		t.starts[i] = nil
	}
	t.plan, t.starts[len(t.starts)-1] = nil, nil
	return host.Fault(kernel.Words{Lo: t.flags})
}

// short evaluates a formula if it is on the host, brief, and has nothing amiss.
// Otherwise it leaves the work, or the reason, to the general checks.
func (t *tiler) short(p *plan, dst *store.View, req request) (result host.Partial, ok bool) {
	if p.kernel != nil && len(p.vectors) > 0 {
		dst = p.vectors[0] // for its length
	}
	out, n := dst.Host()
	if !host.OneBlock(n) {
		return result, false
	}
	t.begin(p)
	last := len(p.homes) - 1
	if p.kernel == nil {
		t.starts[last] = out
	}
	for i, v := range p.vectors {
		in, m := v.Host()
		if m != n || p.kernel == nil && !host.Safe(n, out, uintptr(p.homes[last].size), in, uintptr(p.homes[i].size)) {
			_ = t.end() // nothing has run
			return result, false
		}
		t.starts[i] = in
	}
	if p.kernel == nil {
		t.maps(len(p.calls), 0, n)
		return result, true
	}
	return t.block(0, n, req.target), true
}

// at returns where element start of a step's operand is.
func (t *tiler) at(c *tileCall, operand, start int) unsafe.Pointer {
	o := &c.operands[operand]
	return unsafe.Add(t.starts[o.value], start&o.wrap*o.size)
}

// maps runs the first count steps on n elements from start.
func (t *tiler) maps(count, start, n int) {
	for end := start + n; start < end; start += t.plan.tile {
		t.tile(count, start, min(t.plan.tile, end-start))
	}
}

// tile is a function of its own so that the goroutine can be stopped between tiles.
//
//go:noinline
func (t *tiler) tile(count, start, n int) {
	for i, scalars := range t.plan.scalars[:count] {
		c := &t.plan.calls[i]
		t.flags |= c.run(n, t.at(c, 0, start), t.at(c, 1, start), t.at(c, 2, start), t.at(c, 3, start), *scalars, t.streams && i == count-1).Lo
		if start+2*n <= t.distant && count > 1 {
			t.prefetch(start+n+i*(n/count), n/count)
		}
	}
}

// prefetch asks for n elements of each input. A share of the next tile after each
// step keeps memory busy during the steps that use only scratch.
func (t *tiler) prefetch(start, n int) {
	for i := range t.plan.vectors {
		size := t.plan.homes[i].size
		asm.Prefetch(unsafe.Add(t.starts[i], start*size), n*size)
	}
}

// block runs a formula that ends in a reduction or search on one block.
func (t *tiler) block(start, n int, target kernel.Words) host.Partial {
	last := len(t.plan.calls) - 1
	t.maps(last, start, n)
	c := &t.plan.calls[last]
	return host.Partial{Total: c.run(n, t.at(c, 0, start), t.at(c, 1, start), nil, nil, target, false), At: start}
}

// piece evaluates n elements from start.
func (t *tiler) piece(start, n int) host.Partial {
	if k := t.plan.kernel; k != nil {
		return host.Fold(k, start, n, kernel.SumBlock, func(start, n int) host.Partial { return t.block(start, n, kernel.Words{}) })
	}
	if t.maps(len(t.plan.calls), start, n); t.streams {
		asm.Fence() // once for all tiles: it waits for memory
	}
	return host.Partial{}
}

// search returns in Total the index of the first match among n elements, or n.
func (t *tiler) search(n int, req request) (found host.Partial) {
	start := req.from
	for ; start < n; start += kernel.SumBlock {
		count := min(kernel.SumBlock, n-start)
		if at := t.block(start, count, req.target).Total.Lo; int(at) < count {
			found.Total.Lo = uint64(start) + at
			return found
		}
	}
	found.Total.Lo = uint64(n)
	return found
}
