package gpusort

import (
	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/internal/sizes"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// Total is the type of a running sum: an integer of 32 or 64 bits, or one or two float64.
type Total struct {
	Part  lane.Type
	Parts int
}

func (t Total) zero() []value {
	zeros := make([]value, t.Parts)
	for part := range zeros {
		zeros[part] = lane.Bits(t.Part, 0)
	}
	return zeros
}

// at returns the parts of element i of an array.
func (t Total) at(a gpucode.Array, i value) []value {
	parts := make([]value, t.Parts)
	for part := range parts {
		parts[part] = a.At(partAt(i, t.Parts, part))
	}
	return parts
}

func add(k *gpucode.Kernel, a, b []value) []value {
	sums := make([]value, len(a))
	for part := range sums {
		sums[part] = k.Let(a[part].Add(b[part]))
	}
	return sums
}

// before returns the sum of carry and of what the earlier threads have, and adds what all have to carry.
// One thread adds floats, one after another, since that is the order that never falls.
func (t Total) before(k *gpucode.Kernel, own, carry []value) []value {
	if t.Part.Kind == lane.Int {
		before, total := k.Scan(own[0])
		before = k.Let(before.Add(carry[0]))
		k.Set(carry[0], carry[0].Add(total))
		return []value{before}
	}
	board := k.Shared(t.Part, (threads+1)*t.Parts)
	k.SetAll(t.at(board, member), own)
	k.Barrier()
	k.If(member.IsZero(), func() {
		const batch = 8 // loads that go ahead of their additions
		k.For(u32(0), u32(threads), batch, func(first value) {
			var terms [batch][]value
			for i := range terms {
				terms[i] = k.Vars(t.at(board, first.Add(u32(i))))
			}
			for i, term := range terms {
				k.SetAll(t.at(board, first.Add(u32(i))), carry)
				k.SetAll(carry, add(k, carry, term))
			}
		})
		k.SetAll(t.at(board, u32(threads)), carry)
	})
	k.Barrier()
	before := k.Vars(t.at(board, member))
	k.SetAll(carry, t.at(board, u32(threads)))
	k.Barrier()
	return before
}

// Offsets returns the kernel that replaces each sum in a span by the sum of those before it there.
// Its buffers are the sums and a total for each group. Its words are the length and the span.
func (t Total) Offsets(target gpucode.Target) *gpucode.Kernel {
	s := newSpanned("Offsets", target)
	sums, totals, carry := s.Buffer(t.Part), s.Buffer(t.Part), s.Vars(t.zero())
	s.For(s.start, s.end, threads, func(first value) {
		i, own := s.Let(first.Add(member.Resize(64))), s.Vars(t.zero())
		s.If(i.Lt(s.end), func() { s.SetAll(own, t.at(sums, i)) })
		before := t.before(s.Kernel, own, carry)
		s.If(i.Lt(s.end), func() { s.SetAll(t.at(sums, i), before) })
	})
	s.If(member.IsZero(), func() { s.SetAll(t.at(totals, group), carry) })
	return s.Kernel
}

// Scan is a running sum, in which a group of threads takes a block and each thread a sizes.ScanGroup.
type Scan struct {
	Total
	// In and Out are the programs that convert to the total's type and from it.
	In, Out lane.Program
}

// scanner writes the kernels of a Scan. Their first buffers are the elements and the sums of the blocks,
// and their word is the number of elements.
type scanner struct {
	*gpucode.Kernel
	Scan
	src, blocks gpucode.Array
	n, first    value // of this thread's elements
}

func (s Scan) newKernel(name string, target gpucode.Target) scanner {
	k := gpucode.New(name, target)
	first := group.Resize(64).Mul(u64(sizes.ScanBlock)).Add(member.Mul(u32(sizes.ScanGroup)).Resize(64))
	return scanner{k, s, k.Buffer(lane.IntOf(s.In.Operands[1].Bits)), k.Buffer(s.Part), k.Word(), k.Let(first)}
}

// Totals returns the kernel that sums each block.
func (s Scan) Totals(target gpucode.Target) *gpucode.Kernel {
	w := s.newKernel("Totals", target)
	sums, total := w.scanGroup(), w.Vars(s.zero())
	s.before(w.Kernel, sums[len(sums)-1], total)
	w.If(member.IsZero(), func() { w.SetAll(s.at(w.blocks, group), total) })
	return w.Kernel
}

// Finish returns the kernel that stores the running sums. It has two more buffers, the offsets of the
// sections and the destination. It reads no offset of the first block or the first section.
func (s Scan) Finish(target gpucode.Target) *gpucode.Kernel {
	w := s.newKernel("Finish", target)
	layout := s.Out.Operands[0].Layout
	sections, dst := w.Buffer(s.Part), w.Buffer(lane.IntOf(layout.Bits))
	sums := w.scanGroup()
	offsets := [][]value{s.before(w.Kernel, sums[len(sums)-1], w.Vars(s.zero()))}
	earlier := func(all gpucode.Array, i value) {
		offset := w.Vars(s.zero())
		w.If(i.Ne(u32(0)), func() { w.SetAll(offset, s.at(all, i)) })
		offsets = append(offsets, offset)
	}
	earlier(w.blocks, group)
	earlier(sections, w.Let(group.Div(u32(sizes.ScanSection/sizes.ScanBlock))))

	results := w.private(layout)
	for i, sum := range sums {
		for _, offset := range offsets {
			sum = add(w.Kernel, sum, offset)
		}
		for part, bits := range w.convert(s.Out, sum) {
			w.Set(results.At(u32(i*layout.Parts+part)), bits.Unsigned())
		}
	}
	w.transfer(layout, results, dst, func(own, stored value) { w.StoreChunk(stored, own) }, func(own, stored value) { w.Set(stored, own) })
	return w.Kernel
}

// scanGroup returns the running sums of this thread's elements. Those past the end count as zero.
func (w scanner) scanGroup() (sums [sizes.ScanGroup][]value) {
	layout := w.In.Operands[1].Layout
	elements := w.private(layout)
	w.Unrolled(sizes.ScanGroup*layout.Parts, func(i value) { w.Set(elements.At(i), lane.Bits(lane.IntOf(layout.Bits), 0)) })
	w.transfer(layout, elements, w.src, w.LoadChunk, w.Set)
	for i := range sums {
		element := make([]value, layout.Parts)
		for part := range element {
			element[part] = elements.At(u32(i*layout.Parts + part))
		}
		for _, part := range w.convert(w.In, element) {
			sums[i] = append(sums[i], part.As(w.Part))
		}
	}
	for half := 1; half < len(sums); half *= 2 {
		for i := range sums {
			if i&half != 0 {
				sums[i] = add(w.Kernel, sums[i], sums[i/half*half-1])
			}
		}
	}
	return sums
}

func chunkOf(layout lane.Layout) int { return gpucode.AccessBytes / (layout.Bits / 8) }

// private returns registers for this thread's elements.
func (w scanner) private(layout lane.Layout) gpucode.Array {
	return w.Private(lane.IntOf(layout.Bits), sizes.ScanGroup*layout.Parts, chunkOf(layout))
}

// transfer moves this thread's elements between its registers and a buffer, in wide accesses where it can.
func (w scanner) transfer(layout lane.Layout, own, buffer gpucode.Array, wide, narrow func(own, stored value)) {
	parts, chunk := sizes.ScanGroup*layout.Parts, chunkOf(layout)
	position := func(i value) value { return partAt(w.first, layout.Parts, 0).Add(i.Resize(64)) }
	w.IfElse(w.first.Add(u64(sizes.ScanGroup)).Le(w.n).And(buffer.Aligned(gpucode.AccessBytes)), func() {
		w.Unrolled(parts/chunk, func(i value) { wide(own.At(i.Mul(u32(chunk))), buffer.At(position(i.Mul(u32(chunk))))) })
	}, func() {
		w.Unrolled(parts, func(i value) {
			w.If(position(i).Lt(partAt(w.n, layout.Parts, 0)), func() { narrow(own.At(i), buffer.At(position(i))) })
		})
	})
}

// convert runs a conversion on the parts of one element.
func (w scanner) convert(p lane.Program, parts []value) []value {
	var results []value
	for _, n := range p.Operands[0].Store {
		results = append(results, n.Value())
	}
	return w.Call(w.Function(results), func(leaf lane.Def) value { return parts[leaf.Part].As(leaf.Type) })
}
