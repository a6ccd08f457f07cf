package x86

import (
	"math/bits"
	"sync"

	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/internal/compile/simd"
)

// Keep works in units of at most 32 bits, and repeats the flag of a larger element.
func (m *machine) Keep(f simd.Filter, at simd.Span) {
	unit := min(f.ElementBytes, 4)
	flags := m.load(m.units(f.Flags, 1, at.Lanes, at.Masked))
	for repeated := unit; repeated < f.ElementBytes; repeated *= 2 {
		flags = m.binary(vpunpckl.of(8), block, flags, flags)
	}
	if m.avx512 {
		m.compress(f, at, flags, unit)
		return
	}
	units := at.Lanes * f.ElementBytes / unit
	// The average of 254 and any byte but 0 has its top bit set.
	kept := m.produce(code.General, &vpmovmskb, 8, m.read(m.binary(&vpavgb, block, flags, m.Constant("\xfe")), block))
	if at.Lanes < 4 { // so few flags are loaded into every lane, not only the first
		m.Update(simd.And, kept, code.Number(1<<units-1))
	}

	next, each := m.NewLabel("next"), m.NewLabel("each")
	if units == 8 {
		m.JumpIf(f.Output, simd.Above, code.Word(f.LastWhole), each)
		m.shuffleKept(f, unit, kept)
		m.Jump(next)
	}
	// Near the end of the output there is room only for the units that are kept.
	m.Bind(each)
	m.JumpIf(kept, simd.Equal, code.Number(0), next)
	one := m.LoadLane(0, 0, code.At(f.Input).Indexed(m.TrailingZeros(kept), unit).Sized(unit))
	m.StoreLane(code.At(f.Output).Sized(unit), one, 0)
	m.Update(simd.Add, f.Output, code.Number(unit))
	m.into(kept, &blsr, 8, code.Word(kept))
	m.Jump(each)
	m.Bind(next)
}

// units returns the memory of some lanes at a pointer.
func (m *machine) units(pointer code.Reg, size, count int, masked bool) access {
	a := access{address: code.At(pointer).Sized(size * count), laneBits: 8 * size}
	if masked {
		a.mask = m.chosenMask
	}
	return a
}

func (m *machine) compress(f simd.Filter, at simd.Span, flags code.Reg, unit int) {
	mask := m.produce(code.Mask, &vptestmb, 8, m.read(flags, block), m.read(flags, block))
	input := simd.Elements{Span: at, Address: code.At(f.Input)}
	input.Bits, input.Parts = min(8*f.ElementBytes, 64), max(f.ElementBytes/8, 1)
	data := m.load(m.accesses(input)[0])
	if unit < 4 {
		data = m.vector(vpmovzx[widthIndex(8*unit)].of(32), 64, m.read(data, 16*unit))
	}
	// Compressing in place avoids the zeroing form, which on AMD waits for its destination.
	m.Emit(&vpcompressd, code.Modify(data, 64), maskOperand(code.Merging, mask), m.read(data, 64))
	if unit < 4 {
		data = m.vector(vpmov[widthIndex(8*unit)].of(32), 16*unit, m.read(data, 64))
	}
	count := m.countBits(m.produce(code.General, kToWord.of(16), 8, m.read(mask, 8)))
	m.store(access{code.At(f.Output).Sized(16 * unit), m.maskOf(m.lowBits(count)), 8 * unit}, data, false)
	m.AddScaled(f.Output, count, unit)
}

func (m *machine) countBits(word code.Reg) code.Reg {
	return m.produce(code.General, &popcnt, 8, code.Word(word))
}

// setBits has eight bytes for each value of a byte: the positions of its set bits.
var setBits = sync.OnceValue(func() string {
	positions := make([]byte, 256*8)
	for set := range 256 {
		for i, rest := 0, uint8(set); rest != 0; i, rest = i+1, rest&(rest-1) {
			positions[8*set+i] = byte(bits.TrailingZeros8(rest))
		}
	}
	return string(positions)
})

// shuffleKept packs eight units by a table of the set bits in each byte.
func (m *machine) shuffleKept(f simd.Filter, unit int, kept code.Reg) {
	table := m.produce(code.General, &lea, 8, m.Function.Constant(setBits()).Sized(8))
	row := code.At(table).Indexed(kept, 8).Sized(8)
	data := m.load(m.units(f.Input, unit, 8, false))
	switch unit {
	case 1:
		data = m.binary(&vpshufb, block, data, m.LoadLane(0, 0, row))
	case 2:
		// Position p becomes the bytes 2p and 2p+1.
		order := m.binary(vpmull.of(16), block, m.vector(vpmovzx[w8].of(16), block, row), m.Constant("\x02\x02"))
		data = m.binary(&vpshufb, block, data, m.Merge(order, m.Constant("\x00\x01"), block))
	default:
		data = m.binary(vperm.of(32), 32, m.vector(vpmovzx[w8].of(32), 32, row), data)
	}
	m.store(m.units(f.Output, unit, 8, false), data, false)
	m.AddScaled(f.Output, m.countBits(kept), unit)
}
