package sorting

import (
	"slices"

	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/internal/compile/simd"
	"github.com/lanewise-go/lanewise/internal/sizes"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// scan is a running sum, whose elements have one or two parts of some type in memory.
type scan struct {
	stored lane.Type
	parts  int
}

// write stores at p0 the running sums of the n elements at p1, which are whole groups within one block.
// At p2 are three sums: of the block so far, which it brings up to date, of the earlier blocks
// of the section, and of the earlier sections. Package kernel says what those words mean.
func (s scan) write(w writer) {
	dst, src, sums := w.pointer(0), w.pointer(1), w.pointer(2)
	sumBytes, storedBytes := s.parts*w.lane.Bytes(), w.lanes*s.stored.Bytes()
	sum := func(i int) code.Reg { return repeated(w, code.At(sums).Plus(i*sumBytes).Sized(sumBytes)) }
	carry, offsets := sum(0), []code.Reg{sum(1), sum(2)}
	var early code.Reg
	if w.lane.Kind == lane.Int { // any order will do, so the offsets are added just once
		early, offsets = add(w, offsets[0], offsets[1]), nil
		carry = add(w, carry, early)
	}

	left := w.NewWord(code.Argument(w.arguments.Width))
	w.until(left, code.Number(0), func() {
		group := make([]code.Reg, sizes.ScanGroup*s.parts/w.lanes)
		for i := range group {
			loaded := w.Load(simd.Bytes(code.At(src).Plus(i*storedBytes), storedBytes), [2]bool{true})[0]
			group[i] = w.eval(simd.Input(s.stored, 0).Resize(w.lane.Bits), loaded)
		}
		s.scanGroup(w, group)
		for i, v := range group {
			for _, offset := range append([]code.Reg{carry}, offsets...) {
				v = add(w, v, offset)
			}
			w.Store(simd.Bytes(code.At(dst).Plus(i*storedBytes), storedBytes), w.eval(w.input(0).Resize(s.stored.Bits), v))
		}
		w.Copy(carry, add(w, carry, s.last(w, group[len(group)-1])))
		w.Update(simd.Add, src, code.Number(len(group)*storedBytes))
		w.Update(simd.Add, dst, code.Number(len(group)*storedBytes))
		w.Update(simd.Subtract, left, code.Number(sizes.ScanGroup))
	})

	if early != 0 {
		carry = w.eval(w.input(0).Sub(w.input(1)), carry, early)
	}
	w.Store(simd.Bytes(code.At(sums), sumBytes), carry)
}

// scanGroup adds the last sum of each first half to all of the second, for halves of 1, 2, 4 and 8 elements.
func (s scan) scanGroup(w writer, group []code.Reg) {
	for half := s.parts; half < w.lanes; half *= 2 {
		for i, v := range group {
			group[i] = add(w, v, w.Rearrange(v, w.lane.Bytes(), func(i int) int {
				if i&half == 0 {
					return simd.NoLane
				}
				return i/half*half - s.parts + i%s.parts
			}))
		}
	}
	for half := 1; half < len(group); half *= 2 {
		for both := range slices.Chunk(group, 2*half) {
			first := s.last(w, both[half-1])
			for i := half; i < len(both); i++ {
				both[i] = add(w, both[i], first)
			}
		}
	}
}

// last fills a register with the last element of v.
func (s scan) last(w writer, v code.Reg) code.Reg {
	return w.Rearrange(v, w.lane.Bytes(), func(i int) int { return w.lanes - s.parts + i%s.parts })
}

func add(w writer, a, b code.Reg) code.Reg { return w.eval(w.input(0).Add(w.input(1)), a, b) }

// repeated fills a register with an element from memory.
func repeated(w writer, from code.Operand) code.Reg {
	if from.Size < simd.BlockBytes {
		return w.Broadcast(from, int(from.Size))
	}
	return w.JoinBlocks(slices.Repeat([]code.Reg{w.LoadLane(0, 0, from)}, w.bytes/simd.BlockBytes))
}
