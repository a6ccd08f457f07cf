package arm64

import (
	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/internal/compile/simd"
)

// This file implements simd.Sorter.

// Partition works in four units of 32 bits. It gives each chosen one a weight, such that the low
// byte of their sum is the offset of a row in the table, and the next byte is how many they are.
func (m machine) Partition(src, mask code.Reg, _ int) (parted, count code.Reg, unit int) {
	const weights = "\x10\x01\x00\x00" + "\x20\x01\x00\x00" + "\x40\x01\x00\x00" + "\x80\x01\x00\x00"
	sum := m.emit(&and, 0, 0, read(mask), read(m.Constant(weights)))
	for range 2 {
		sum = m.emit(&addp, 32, 0, read(sum), read(sum))
	}
	table := m.word(&adr, m.Function.Constant(simd.Partitions(4, 4)))
	positions := m.LoadLane(0, 0, code.At(table).Indexed(m.LaneWord(sum, 0, 1), 1).Sized(registerBytes))
	return m.emit(&tbl, 0, 0, read(src), read(positions)), m.LaneWord(sum, 1, 1), 4
}

// UnzipBlocks has nothing to do, since a register is one block.
func (machine) UnzipBlocks(a, b code.Reg, _ int) (even, odd code.Reg) { return a, b }
