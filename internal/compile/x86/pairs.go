package x86

import (
	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/internal/compile/simd"
)

// This file splits complex numbers into their parts, and joins them again.

// indexes returns a constant of some bytes whose lanes of the given width hold index(i).
func (m *machine) indexes(bytes, width int, index func(i int) int) code.Reg {
	data := make([]byte, max(bytes, block))
	for i := range len(data) / width {
		data[i*width] = byte(index(i))
	}
	return m.Constant(string(data))
}

// pickLanes takes lanes from a followed by b, on AVX-512.
func (m *machine) pickLanes(a, b code.Reg, bytes, width int, index func(i int) int) code.Reg {
	indexes := m.indexes(bytes, width, index)
	if a == b && bytes > block {
		return m.binary(vperm.of(8*width), bytes, indexes, a)
	}
	dst := m.Copy(0, indexes)
	m.Emit(vpermi2.of(8*width), code.Modify(dst, m.view(dst, bytes)), m.read(a, bytes), m.read(b, bytes))
	return dst
}

// staysInBlocks reports whether elements may stay in whatever order shuffles within each block leave them.
func (m *machine) staysInBlocks(e simd.Elements) bool {
	return e.AnyOrder && e.Bits >= 32 && e.Lanes*e.Bits/8 == m.bytes
}

// separate splits one or two registers of complex elements into their parts.
func (m *machine) separate(raw []code.Reg, e simd.Elements, needed [2]bool) (parts [2]code.Reg) {
	width, bytes := e.Bits/8, e.Bytes()*e.Lanes/len(raw)
	first, last := raw[0], raw[len(raw)-1]
	var part func(p int) code.Reg
	switch {
	case m.avx512 && !m.staysInBlocks(e):
		part = func(p int) code.Reg {
			return m.pickLanes(first, last, bytes, width, func(i int) int { return (2*i + p) % (2 * e.Lanes) })
		}
	case len(raw) == 2:
		unzip := m.unzipper(first, last, width, bytes)
		part = func(p int) code.Reg {
			if bytes == block || m.staysInBlocks(e) {
				return unzip(p)
			}
			return m.vector(&vpermqByNumber, bytes, m.read(unzip(p), bytes), evenThenOdd)
		}
	default:
		if first = m.group(first, width, bytes); bytes == 2*block {
			first = m.vector(&vpermqByNumber, bytes, m.read(first, bytes), evenThenOdd)
		}
		part = func(p int) code.Reg {
			if p == 0 {
				return first
			}
			return m.Upper(first, max(bytes/2, 8))
		}
	}
	for p := range parts {
		if needed[p] {
			parts[p] = part(p)
		}
	}
	return parts
}

// interleave undoes separate.
func (m *machine) interleave(re, im code.Reg, e simd.Elements) (raw []code.Reg) {
	width, part := e.Bits/8, e.Bits/8*e.Lanes
	if m.avx512 && !m.staysInBlocks(e) {
		bytes := min(2*part, m.bytes)
		count := max(bytes, block) / width
		for half := range 2 * part / bytes {
			raw = append(raw, m.pickLanes(re, im, bytes, width, func(i int) int { return (half*count+i)/2 + i%2*count }))
		}
		return raw
	}
	if part < block {
		return []code.Reg{m.binary(vpunpckl.of(e.Bits), part, re, im)}
	}
	low, high := m.Zip(re, im, width, part)
	if part == block && width == 4 || m.staysInBlocks(e) {
		return []code.Reg{low, high}
	}
	raw = append(raw, m.JoinBlocks([]code.Reg{low, high}))
	if part == 2*block {
		const upperBlocks = 0x31
		raw = append(raw, m.binary(&vperm2i128, part, low, high, code.Number(upperBlocks)))
	}
	return raw
}
