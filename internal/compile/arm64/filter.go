package arm64

import (
	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/internal/compile/simd"
)

// packings returns a table whose row r has the byte shuffle that packs the elements whose bits are set in r.
func packings(size, lanes int) string {
	table := make([]byte, registerBytes<<lanes)
	for r := range 1 << lanes {
		row := table[r*registerBytes:][:0]
		for b := range lanes * size {
			if r>>(b/size)&1 != 0 {
				row = append(row, byte(b))
			}
		}
	}
	return string(table)
}

func (m machine) Keep(f simd.Filter, at simd.Span) {
	size, next := f.ElementBytes, m.NewLabel("next")
	// The smaller of each flag and 1 is 0 or 1.
	ones := m.emit(least.of(false), 8, 0, read(m.LoadLane(0, 0, code.At(f.Flags).Sized(at.Lanes))), read(m.Constant("\x01")))
	flags := m.LaneWord(ones, 0, 4)
	if at.Lanes == registerBytes/max(size, 4) {
		each := m.NewLabel("each")
		m.JumpIf(f.Output, simd.Above, code.Word(f.LastWhole), each)
		// One multiplication gathers the flags as bits, and another adds them up.
		row := m.word(&adr, m.Function.Constant(packings(size, at.Lanes)))
		m.Emit(&addWord, code.Write(row, 8), code.Word(row), code.Word(m.fourBitsOfProduct(flags, 0x10204080, 28)), code.Number(4))
		data, order := m.LoadLane(0, 0, code.At(f.Input).Sized(at.Lanes*size)), m.LoadLane(0, 0, code.At(row).Sized(registerBytes))
		m.store(code.At(f.Output).Sized(at.Lanes*size), m.emit(&tbl, 0, 0, read(data), read(order)))
		m.Emit(&addWord, code.Write(f.Output, 8), code.Word(f.Output), code.Word(m.fourBitsOfProduct(flags, 0x01010101, 24)), code.Number(simd.Log2(size)))
		m.Jump(next)
		m.Bind(each)
	}
	// Near the end of the output there is room only for the elements that are kept.
	for i := range at.Lanes {
		skip := m.NewLabel("skip")
		m.JumpIf(m.LaneWord(ones, i, 1), simd.Equal, code.Number(0), skip)
		m.store(code.At(f.Output).Sized(size), m.LoadLane(0, 0, code.At(f.Input).Plus(i*size).Sized(size)))
		m.Update(simd.Add, f.Output, code.Number(size))
		m.Bind(skip)
	}
	m.Bind(next)
}

// fourBitsOfProduct returns the bits of flags*factor from a position up.
func (m machine) fourBitsOfProduct(flags code.Reg, factor, position int) code.Reg {
	product := m.word(&mulWord, code.Word(flags), code.Word(m.NewWord(code.Number(factor))))
	m.Update(simd.ShiftRight, product, code.Number(position))
	m.Update(simd.And, product, code.Number(15))
	return product
}
