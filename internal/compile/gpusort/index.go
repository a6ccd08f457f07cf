package gpusort

import (
	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// indexed is a kernel that goes through indexes. Its first buffers are those and the flags. After the
// span, its words are the limit that an index must be below, and the stamp that flags one that is not.
type indexed struct {
	spanned
	indexes, flags gpucode.Array
	limit, stamp   value
}

func newIndexed(name string, indexBits int, target gpucode.Target) indexed {
	s := newSpanned(name, target)
	return indexed{s, s.Buffer(lane.IntOf(indexBits)), s.Buffer(gpucode.U64), s.Word(), s.Word()}
}

// eachIndex runs body for each index of the span that is in range.
func (x indexed) eachIndex(body func(i, index value)) {
	x.eachElement(func(i value) {
		index := x.Let(x.indexes.At(i).Resize(64))
		x.IfElse(index.Lt(x.limit), func() { body(i, index) }, func() { x.Set(x.flags.At(u32(lane.BadIndex)), x.stamp) })
	})
}

// MostPut is the most elements that the kernels of Put take at once, since 32 bits hold a position.
const MostPut = 1 << 30

// Put returns the three kernels of a scatter. Their other buffers are a word of 32 bits for each element of
// the destination, the values and the destination. The first clears the words that are indexed,
// the second leaves in each the last position that has its index, and the third lets that one store.
func Put(layout lane.Layout, indexBits int, target gpucode.Target) []*gpucode.Kernel {
	kernel := func(name string, body func(x indexed, last, position value, store func())) *gpucode.Kernel {
		x, part := newIndexed(name, indexBits, target), lane.IntOf(layout.Bits)
		lasts, src, dst := x.Buffer(gpucode.U32), x.Buffer(part), x.Buffer(part)
		x.eachIndex(func(i, index value) {
			body(x, lasts.At(index), i.Resize(32), func() {
				for part := range layout.Parts {
					x.Set(dst.At(partAt(index, layout.Parts, part)), src.At(partAt(i, layout.Parts, part)))
				}
			})
		})
		return x.Kernel
	}
	return []*gpucode.Kernel{
		kernel("PutClear", func(x indexed, last, _ value, _ func()) { x.Set(last, u32(0)) }),
		kernel("PutClaim", func(x indexed, last, position value, _ func()) { x.Atomic(lane.Max, last, position) }),
		kernel("PutStore", func(x indexed, last, position value, store func()) { x.If(last.Eq(position), store) }),
	}
}

// sharedBins is how many of the first bins a group counts in shared memory, before it adds them to the rest.
const sharedBins = 4096

// Histogram returns the kernel that adds to counts of 32 or 64 bits, which are its third buffer.
func Histogram(countBits, indexBits int, target gpucode.Target) *gpucode.Kernel {
	x := newIndexed("Histogram", indexBits, target)
	halves := x.Buffer(gpucode.U32)
	// Not every device has atomics of 64 bits, so the thread that makes a low half wrap carries to the high one.
	add := func(bin, n value) {
		before := x.Atomic(lane.Add, halves.At(partAt(bin, countBits/32, 0)), n)
		if countBits == 64 {
			x.If(before.Add(n).Lt(n), func() { x.Atomic(lane.Add, halves.At(partAt(bin, 2, 1)), u32(1)) })
		}
	}
	near, nearBins := x.Shared(gpucode.U32, sharedBins), x.Let(x.limit.Min(u64(sharedBins)))
	x.For(member.Resize(64), nearBins, threads, func(bin value) { x.Set(near.At(bin), u32(0)) })
	x.Barrier()
	x.eachIndex(func(_, bin value) {
		x.IfElse(bin.Lt(nearBins), func() { x.increment(near.At(bin)) }, func() { add(bin, u32(1)) })
	})
	x.Barrier()
	x.For(member.Resize(64), nearBins, threads, func(bin value) {
		n := x.Let(near.At(bin))
		x.If(n.Ne(u32(0)), func() { add(bin, n) })
	})
	return x.Kernel
}
