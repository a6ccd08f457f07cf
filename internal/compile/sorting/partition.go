package sorting

import (
	"slices"

	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/internal/compile/simd"
	"github.com/lanewise-go/lanewise/internal/sizes"
)

// batch is how many vectors a partition reads from one end before it chooses an end again.
const batch = sizes.LeastPartition / 2

// partitioner is the state of a partition. The keys below the pivot end at low, and the
// others start gap bytes after that. Those from front to back have not been read.
type partitioner struct {
	writer
	pivot                 code.Reg
	low, gap, front, back code.Reg
}

// partition moves those of the n keys at p0 that are below the first scalar to the front, and returns
// how many they are. There are at least two batches of keys, and the scalar is not the lowest key of all.
//
// It first takes a batch from each end into registers. That leaves room at both ends to store
// whole vectors, of which only some lanes count, and reading from the end with less room keeps it so.
func partition(w writer) {
	p := partitioner{writer: w, low: w.pointer(0), gap: w.NewWord(code.Argument(w.arguments.Width))}
	p.pivot = w.Broadcast(code.Word(w.NewWord(code.Argument(w.arguments.Scalars))), w.lane.Bytes())
	w.Update(simd.Multiply, p.gap, code.Number(w.lane.Bytes()))
	p.front, p.back = w.plus(p.low, code.Number(batch*w.bytes)), w.plus(p.low, code.Word(p.gap))
	w.Update(simd.Subtract, p.back, code.Number(batch*w.bytes))
	held := slices.Concat(w.load(p.low, batch), w.load(p.back, batch))

	p.oddKeys()
	p.oddVectors()
	w.until(p.front, code.Word(p.back), func() { p.place(w.load(p.nextBatch(), batch)) })
	p.place(held)

	w.Update(simd.Subtract, p.low, code.Word(w.pointer(0)))
	w.Update(simd.ShiftRight, p.low, code.Number(simd.Log2(w.lane.Bytes())))
	w.StoreWord(code.Argument(w.arguments.Result), p.low)
}

// place stores each vector at both ends of the gap, with its low keys first.
func (p partitioner) place(vectors []code.Reg) {
	p.Update(simd.Subtract, p.gap, code.Number(len(vectors)*p.bytes))
	for i, v := range vectors {
		parted, count, unit := p.Partition(v, p.eval(p.input(0).Lt(p.input(1)), v, p.pivot), p.lane.Bytes())
		p.store(code.At(p.low), parted)
		p.store(code.At(p.low).Indexed(p.gap, 1).Plus((len(vectors)-1-i)*p.bytes), parted)
		p.AddScaled(p.low, count, unit)
	}
}

// oddKeys places the keys that do not fill a vector. The spare lanes get the lowest key,
// so they land after the real low ones, and are then given back to the gap.
func (p partitioner) oddKeys() {
	odd := p.NewWord(code.Word(p.gap))
	p.Update(simd.And, odd, code.Number(p.bytes-1))
	offsets := make([]uint64, p.lanes)
	for i := range offsets {
		offsets[i] = uint64(i * p.lane.Bytes())
	}
	keys, counts := p.input(0), simd.Pattern(p.lane, offsets).Signed().Lt(p.input(1))
	p.place([]code.Reg{p.eval(counts.Select(keys, keys.TopBit()), p.load(p.front, 1)[0], p.Broadcast(code.Word(odd), p.lane.Bytes()))})

	p.Update(simd.Add, p.front, code.Word(odd))
	p.Update(simd.Subtract, odd, code.Number(p.bytes))
	p.Update(simd.Add, p.low, code.Word(odd))
	p.Update(simd.Subtract, p.gap, code.Word(odd))
}

// oddVectors places the vectors that do not fill a batch. They are too few to use up the room at the back.
func (p partitioner) oddVectors() {
	end := p.NewWord(code.Word(p.gap))
	p.Update(simd.And, end, code.Number(batch*p.bytes-1))
	p.Update(simd.Add, end, code.Word(p.front))
	p.until(p.front, code.Word(end), func() {
		p.place(p.load(p.front, 1))
		p.Update(simd.Add, p.front, code.Number(p.bytes))
	})
}

// nextBatch takes a batch from the end that has less room, and returns where it is.
func (p partitioner) nextBatch() (start code.Reg) {
	size := code.Number(batch * p.bytes)
	fromBack, taken := p.Function.NewLabel("back"), p.Function.NewLabel("taken")
	start = p.NewWord(code.Word(p.front))
	p.JumpIf(p.front, simd.Above, code.Word(p.plus(p.low, size)), fromBack)
	p.Update(simd.Add, p.front, size)
	p.Jump(taken)
	p.Function.Bind(fromBack)
	p.Update(simd.Subtract, p.back, size)
	p.Update(simd.Subtract, start, code.Word(p.front))
	p.Update(simd.Add, start, code.Word(p.back))
	p.Function.Bind(taken)
	return start
}
