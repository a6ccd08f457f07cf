package host

import (
	"cmp"
	"sync/atomic"
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/kernel"
)

// Map runs an elementwise kernel. Its error is ErrOverlap or ErrOutOfMemory, with
// nothing written, or ErrDivideByZero.
func (c *Call) Map() error {
	if c.N == 0 {
		return nil
	}
	c.announce(0)
	overlap, err := c.Overlap()
	switch {
	case err != nil:
		return err
	case overlap.Any():
		result, err := c.mapStaged(overlap)
		return cmp.Or(err, Fault(result))
	}
	return Fault(c.mapApart())
}

// Unaligned returns how many of n elements of a size come before a cache line
// starts, and whether one ever starts at an element.
func Unaligned(p unsafe.Pointer, size, n int) (count int, aligns bool) {
	gap := int(-uintptr(p) % 64)
	return min(gap/size, n), gap%size == 0
}

func (c *Call) mapApart() (result kernel.Words) {
	widest, total := c.sizes()
	if Short(c.N, uintptr(widest)) {
		return c.run(0, c.N, false)
	}
	// Stores that straddle cache lines are slow, and cannot stream.
	head, aligns := Unaligned(c.Vectors[0], c.size(0), c.N-1)
	stream := aligns && Streams(c.N, total) && !c.rereads()
	if !stream && c.hasAlignedInputs() {
		head = 0
	}
	if head > 0 {
		result = c.run(0, head, false)
	}
	piece, workers := c.split()
	if workers > 1 {
		return kernel.Words{Lo: result.Lo | mapShared(*c, head, piece, workers, stream)}
	}
	for start := head; start < c.N; start += piece {
		result.Lo |= c.run(start, min(piece, c.N-start), stream).Lo
	}
	return result
}

// hasAlignedInputs reports whether two inputs start on cache lines, which aligning the output would spoil.
func (c *Call) hasAlignedInputs() bool {
	aligned := 0
	for i := 1; i < c.Kernel.Op.Vectors; i++ {
		if uintptr(c.Vectors[i])%64 == 0 && c.size(i) >= c.size(0) {
			aligned++
		}
	}
	return aligned >= 2
}

// rereads reports whether the first output is read too, and so is in the cache anyway.
func (c *Call) rereads() bool {
	for i := 1; i < c.Kernel.Op.Vectors; i++ {
		if c.Vectors[i] == c.Vectors[0] {
			return true
		}
	}
	return c.role(0) == kernel.InOut
}

// mapShared takes a copy of the call, so that only a threaded call allocates.
func mapShared(c Call, head, piece, workers int, stream bool) uint64 {
	var flags atomic.Uint64
	Share(c.N-head, piece, workers, func(start, n int) { flags.Or(c.run(head+start, n, stream).Lo) })
	return flags.Load()
}
