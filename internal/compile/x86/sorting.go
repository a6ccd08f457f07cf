package x86

import (
	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/internal/compile/simd"
)

// This file implements simd.Sorter.

// Partition looks up a permutation of eight units. Sixteen would need too large a table.
func (m *machine) Partition(src, mask code.Reg, laneBytes int) (parted, count code.Reg, unit int) {
	const units = 8
	unit = m.bytes / units
	if laneBytes < unit {
		return m.compressBoth(src, mask), m.countBits(m.produce(code.General, kToWord.of(16), 8, m.read(mask, 8))), laneBytes
	}
	move := &vmovmskps
	if m.avx512 {
		move = kToWord.of(units)
	}
	chosen := m.produce(code.General, move, 8, m.read(mask, m.bytes))
	table := m.produce(code.General, &lea, 8, m.Function.Constant(simd.Partitions(units, 1)).Sized(8))
	positions := m.vector(vpmovzx[w8].of(8*unit), m.bytes, code.At(table).Indexed(chosen, units).Sized(units))
	return m.binary(vperm.of(8*unit), m.bytes, positions, src), m.countBits(chosen), unit
}

// compressBoth packs the lanes that are not chosen, turns them round to the top, and packs the
// chosen ones below them. It stays in registers, since compressing to memory is slow on Zen 4.
func (m *machine) compressBoth(src, mask code.Reg) code.Reg {
	compress := func(dst, mask code.Reg) code.Reg {
		m.Emit(&vpcompressd, code.Modify(dst, m.bytes), maskOperand(code.Merging, mask), m.read(src, m.bytes))
		return dst
	}
	others := compress(m.Copy(0, src), m.produce(code.Mask, &knot, 8, m.read(mask, 8)))
	backwards := m.indexes(m.bytes, 4, func(i int) int { return m.bytes/4 - 1 - i })
	return compress(m.binary(vperm.of(32), m.bytes, backwards, others), mask)
}

func (m *machine) UnzipBlocks(a, b code.Reg, unitBytes int) (even, odd code.Reg) {
	op, evens, odds := &vshufi64x2, evenLanes, oddLanes
	switch {
	case !m.avx512:
		op, evens, odds = &vperm2i128, code.Number(0x20), code.Number(0x31)
	case unitBytes > block:
		evens, odds = code.Number(0b01_00_01_00), code.Number(0b11_10_11_10)
	}
	return m.binary(op, m.bytes, a, b, evens), m.binary(op, m.bytes, a, b, odds)
}
