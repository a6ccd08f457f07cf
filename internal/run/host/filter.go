package host

import (
	"unsafe"

	"github.com/lanewise-go/lanewise/asm"
	"github.com/lanewise-go/lanewise/generated"
	"github.com/lanewise-go/lanewise/internal/kernel"
)

// A filter's operands.
const output, flags, input = 0, 1, 2

var counter = &generated.Sum[kernel.Int64][kernel.Bool]

// FilterShort filters n elements if that is brief and nothing is amiss. Otherwise it returns -1.
func FilterShort(k *kernel.Kernel, dst, mask, a unsafe.Pointer, room, n int) (kept int) {
	size := uintptr(k.Types[output].Size())
	if !OneBlock(n) || room < n || !Safe(n, dst, size, mask, 1) || !Safe(n, dst, size, a, size) {
		return -1
	}
	count := counter.Funcs[asm.Level](n, mask, nil, nil, nil, kernel.Words{}, false)
	k.Funcs[asm.Level](n, dst, mask, a, nil, count, false)
	return int(count.Lo)
}

// Filter runs a filter whose output has room for some elements, and returns how
// many it kept. If the room is too small, nothing is written.
func (c *Call) Filter(room int) (kept int, err error) {
	c.announce(flags)
	if room < c.N {
		if err := kernel.CheckRoom(room, c.count(0, c.N)); err != nil {
			return 0, err
		}
	}
	piece, workers := c.split()
	work := *c
	for i := flags; i <= input; i++ {
		to, from := uint64(uintptr(c.Vectors[output])), uint64(uintptr(c.Vectors[i]))
		switch {
		case !kernel.Collide(to, min(room, c.N)*c.size(output), from, c.N*c.size(i)):
		case to == from && c.size(i) == c.size(output):
			workers = 1 // in order, the writes stay behind the reads
		default:
			if work.Vectors[i], err = Clone(new([]byte), c.Vectors[i], c.N*c.size(i)); err != nil {
				return 0, err
			}
		}
	}
	if workers > 1 {
		kept = filterShared(work, piece, workers)
	} else {
		for start := 0; start < c.N; start += piece {
			n := min(piece, c.N-start)
			count := work.count(start, n)
			work.keep(start, n, kept, count)
			kept += count
		}
	}
	Touch(c.Vectors[output], kept*c.size(output), true)
	return kept, nil
}

// count returns how many of n flags are set.
func (c *Call) count(start, n int) int {
	sum := Call{Kernel: counter, N: n, Threads: c.Threads}
	sum.Vectors[0] = unsafe.Add(c.Vectors[flags], start)
	return int(sum.reduce().Total.Lo)
}

// keep writes the count flagged elements among n to a position in the output.
func (c *Call) keep(start, n, position, count int) {
	if count > 0 {
		p := [kernel.MaxOperands]unsafe.Pointer{
			output: unsafe.Add(c.Vectors[output], position*c.size(output)),
			flags:  unsafe.Add(c.Vectors[flags], start),
			input:  unsafe.Add(c.Vectors[input], start*c.size(input)),
		}
		Invoke(c.Kernel, n, &p, kernel.Words{Lo: uint64(count)}, false)
	}
}

func filterShared(c Call, piece, workers int) int {
	positions := make([]int, (c.N-1)/piece+2)
	Share(c.N, piece, workers, func(start, n int) { positions[start/piece+1] = c.count(start, n) })
	for i := range positions[1:] {
		positions[i+1] += positions[i]
	}
	Share(c.N, piece, workers, func(start, n int) {
		position := positions[start/piece]
		c.keep(start, n, position, positions[start/piece+1]-position)
	})
	return positions[len(positions)-1]
}
