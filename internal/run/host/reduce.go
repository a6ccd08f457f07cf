package host

import (
	"math/bits"
	"sync/atomic"
	"unsafe"

	"github.com/lanewise-go/lanewise/asm"
	"github.com/lanewise-go/lanewise/internal/kernel"
)

// Partial is the reduction of some elements.
type Partial struct {
	Total kernel.Words
	// At is, for a minimum or maximum, the start of the first block that has it.
	At int
}

// Fold reduces n elements from start, given the results of blocks whose length is
// a power of two. It joins neighbours in pairs, level by level, so that the order
// depends on the length alone.
func Fold(k *kernel.Kernel, start, n, block int, leaf func(start, n int) Partial) Partial {
	if n <= block {
		return leaf(start, n)
	}
	half := 1 << (bits.Len(uint(n-1)) - 1)
	left, right := Fold(k, start, half, block, leaf), Fold(k, start+half, n-half, block, leaf)
	total := k.Combine(left.Total, right.Total)
	if total == left.Total || kernel.IsNaN(k.Result, left.Total) {
		return Partial{total, left.At}
	}
	return Partial{total, right.At}
}

// FoldShared is Fold with the pieces reduced on several goroutines.
func FoldShared(k *kernel.Kernel, n, piece, workers int, reduce func(start, n int) Partial) Partial {
	pieces := make([]Partial, (n-1)/piece+1)
	Share(n, piece, workers, func(start, n int) { pieces[start/piece] = reduce(start, n) })
	return Fold(k, 0, n, piece, func(start, _ int) Partial { return pieces[start/piece] })
}

// Result runs a reduction or a search. With no elements, it is zero.
func (c *Call) Result() kernel.Words {
	switch {
	case c.N == 0:
		return kernel.Words{}
	case c.Kernel.Op.Shape == kernel.Search:
		return kernel.Words{Lo: uint64(c.search())}
	}
	return c.reduce().Total
}

func (c *Call) reduce() Partial {
	c.announce(0)
	if c.N <= kernel.SumBlock {
		return Partial{Total: Invoke(c.Kernel, c.N, &c.Vectors, c.Scalars, false)}
	}
	if piece, workers := c.split(); workers > 1 {
		shared := *c
		return FoldShared(c.Kernel, c.N, piece, workers, shared.fold)
	}
	return c.fold(0, c.N)
}

// block returns how many elements go in one call to a reduction. Where the order is
// free, that is enough to hide the end of each block, and few enough to search again.
func (c *Call) block() int {
	if c.Kernel.Ordered {
		return kernel.SumBlock
	}
	return max(kernel.SumBlock, kernel.Count(c.Kernel.Types[0], PieceBytes/8))
}

func (c *Call) fold(start, n int) Partial {
	return Fold(c.Kernel, start, n, c.block(), func(start, n int) Partial { return Partial{c.run(start, n, false), start} })
}

// Locate runs a minimum or maximum on n elements, and returns where the search
// kernel find first meets it, or -1 if there are none.
func Locate(k, find *kernel.Kernel, p unsafe.Pointer, n, threads int) int {
	var extreme Partial
	switch {
	case OneBlock(n):
		extreme.Total = k.Funcs[asm.Level](n, p, nil, nil, nil, kernel.Words{}, false)
	case n == 0:
		return -1
	default:
		c := Call{Kernel: k, N: n, Vectors: [kernel.MaxOperands]unsafe.Pointer{p}, Threads: threads}
		extreme = c.reduce()
		p, n = unsafe.Add(p, extreme.At*c.size(0)), min(n-extreme.At, c.block())
	}
	return extreme.At + int(find.Funcs[asm.Level](n, p, nil, nil, nil, extreme.Total, false).Lo)
}

// search returns the index of the first element that matches, or N.
func (c *Call) search() int {
	c.announce(0)
	piece, workers := c.split()
	for start := 0; start < c.N; start += piece {
		// Most unequal vectors differ early, so the first piece goes alone.
		if workers > 1 && start > 0 {
			return searchShared(*c, piece, workers)
		}
		n := min(piece, c.N-start)
		if at := int(c.run(start, n, false).Lo); at < n {
			return start + at
		}
	}
	return c.N
}

func searchShared(c Call, piece, workers int) int {
	var first atomic.Int64
	first.Store(int64(c.N))
	Share(c.N-piece, piece, workers, func(start, n int) {
		if start += piece; int64(start) > first.Load() {
			return
		}
		if at := int(c.run(start, n, false).Lo); at < n {
			for seen := first.Load(); int64(start+at) < seen && !first.CompareAndSwap(seen, int64(start+at)); {
				seen = first.Load()
			}
		}
	})
	return int(first.Load())
}
