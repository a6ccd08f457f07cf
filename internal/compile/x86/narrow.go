package x86

import (
	"math"
	"slices"

	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/internal/compile/simd"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// This file narrows integers on AVX2, which has no instruction that only drops their upper bits.

// packingMachine is the simd.Packer for AVX2.
type packingMachine struct{ *machine }

// selected returns the instruction that a node has become, if any.
func selected(n lane.Node) instruction {
	i, _ := n.Def().Aux.(instruction)
	return i
}

func (packingMachine) Narrows(n lane.Node) bool { return selected(n).form == truncates }

// Pack uses the instructions that narrow two registers with saturation, after it has cleared the bits
// that would saturate. They work within each block, so the results must be put in order at the end.
func (m packingMachine) Pack(regs []code.Reg, wide lane.Node, lanes, to int) code.Reg {
	from, count := wide.Type().Bytes(), len(regs)
	if count == 1 {
		return m.truncate(regs[0], from, to, lanes)
	}
	halve := func(op *opcode, number ...code.Operand) {
		var halved []code.Reg
		for pair := range slices.Chunk(regs, 2) {
			halved = append(halved, m.binary(op, m.bytes, pair[0], pair[len(pair)-1], number...))
		}
		regs = halved
	}
	if from == 8 {
		halve(&vshufps, evenLanes)
	}
	width := min(from, 4)
	if width > to && !isAtMost(wide, 1<<(8*to)-1) {
		low := m.Constant(("\xff\xff"[:to] + "\x00\x00\x00")[:width])
		regs = slices.Clone(regs)
		for i, r := range regs {
			regs[i] = m.binary(&vpand.avx2, m.bytes, r, low)
		}
	}
	for ; width > to; width /= 2 {
		halve(vpackus.of(8 * width))
	}
	// Each block now has a share of every register.
	switch share := block / from * to; {
	case count*share < block:
		return m.binary(vpunpckl.of(8*share), block, regs[0], m.Block(regs[0], 1))
	case share == 8:
		return m.vector(&vpermqByNumber, m.bytes, m.read(regs[0], m.bytes), evenThenOdd)
	}
	return m.binary(vperm.of(32), m.bytes, m.indexes(m.bytes, 4, func(i int) int { return i/2 + i%2*4 }), regs[0])
}

// isAtMost reports whether a lowered integer is sure to be from 0 to limit.
func isAtMost(n lane.Node, limit uint64) bool {
	i, bits := selected(n), n.Type().Bits
	constant := func(arg lane.Node) (uint64, bool) {
		value, isConstant := arg.Constant()
		return value, isConstant && arg.Type().Bits == bits
	}
	switch {
	case i.op == &vpand.avx2 || i.op == &vpandn.avx2:
		mask, isConstant := constant(n.Args()[1])
		return isConstant && mask <= limit
	case i.op == &vpsrl.byNumber[widthIndex(bits)]:
		return math.MaxUint64>>(64-bits)>>i.number <= limit
	case i.op == floatToSigned[w32].of(32) || i.op == &vcvtps2dq:
		// The float is clamped, first from below, which turns a NaN into the lower limit.
		clamped := n.Args()[0]
		if selected(clamped).op != vmin.of(32) || selected(clamped.Args()[0]).op != vmax.of(32) {
			return false
		}
		highest, isConstant := constant(clamped.Args()[1])
		return isConstant && highest <= uint64(math.Float32bits(float32(limit))) && simd.IsZero(clamped.Args()[0].Args()[1].Value())
	}
	return false
}

// truncate keeps the low bytes of each lane, on AVX2. Bytes can be shuffled only
// within each block, so the two are joined afterwards.
func (m *machine) truncate(src code.Reg, from, to, lanes int) code.Reg {
	bytes, kept := from*lanes, block/from*to
	if to == 4 && bytes > block {
		return m.binary(&vshufps, block, src, m.Block(src, 1), evenLanes)
	}
	halves := kept == block/2
	packed := m.binary(&vpshufb, bytes, src, m.indexes(bytes, 1, func(i int) int {
		position := i % block
		if i >= block && !halves {
			position -= kept
		}
		if position < 0 || position >= kept {
			return simd.NoByte
		}
		return position/to*from + position%to
	}))
	switch {
	case bytes <= block:
		return packed
	case halves:
		return m.vector(&vpermqByNumber, bytes, m.read(packed, bytes), evenLanes)
	}
	return m.Merge(packed, m.Block(packed, 1), block)
}
