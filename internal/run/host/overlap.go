package host

import (
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/kernel"
)

// Overlap says how the outputs of a map fall on its inputs.
func (c *Call) Overlap() (kernel.Overlap, error) {
	var starts [kernel.MaxOperands]uint64
	for i, p := range c.Vectors {
		starts[i] = uint64(uintptr(p))
	}
	return c.Kernel.Overlap(c.N, &starts)
}

// mapStaged runs a map on copies of the inputs that it would overwrite. Where one
// direction keeps writes behind reads, it copies only a piece at a time.
func (c *Call) mapStaged(overlap kernel.Overlap) (result kernel.Words, err error) {
	step := c.N
	if overlap.Forward || overlap.Backward {
		widest, _ := c.sizes()
		step = min(step, FirstCache/2/widest)
	}
	var copies [kernel.MaxOperands][]byte
	for done := 0; done < c.N; done += step {
		part := *c
		part.N = min(step, c.N-done)
		if overlap.Forward {
			c.from(done, &part.Vectors)
		} else {
			c.from(c.N-done-part.N, &part.Vectors)
		}
		for i, staged := range overlap.Inputs {
			if !staged {
				continue
			}
			// Only the first step allocates, so an error comes before any write.
			if part.Vectors[i], err = Clone(&copies[i], part.Vectors[i], part.N*c.size(i)); err != nil {
				return result, err
			}
		}
		result.Lo |= part.mapApart().Lo
	}
	return result, nil
}

// Clone copies some bytes into a buffer, which it allocates if nil, and returns the copy.
// Its error is that of [Memory].
func Clone(buffer *[]byte, p unsafe.Pointer, bytes int) (clone unsafe.Pointer, err error) {
	if *buffer == nil {
		if *buffer, err = Memory(bytes); err != nil {
			return nil, err
		}
	}
	src := unsafe.Slice((*byte)(p), bytes)
	for done := 0; done < bytes; done += PieceBytes {
		copyPiece((*buffer)[done:], src[done:min(done+PieceBytes, bytes)])
	}
	return unsafe.Pointer(unsafe.SliceData(*buffer)), nil
}

// copyPiece is a call, so that the goroutine can be stopped between pieces.
//
//go:noinline
func copyPiece(dst, src []byte) { copy(dst, src) }
