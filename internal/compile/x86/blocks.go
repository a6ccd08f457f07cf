package x86

import (
	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/internal/compile/simd"
)

// This file implements simd.Blocks.

const block = simd.BlockBytes

// Selectors of four lanes, the first on the right.
var (
	evenLanes   = code.Number(0b10_00_10_00)
	oddLanes    = code.Number(0b11_01_11_01)
	evenThenOdd = code.Number(0b11_01_10_00)
)

func (m *machine) Upper(src code.Reg, bytes int) code.Reg {
	switch bytes {
	case 2 * block:
		return m.vector(&vextractHalf, bytes, m.read(src, 2*bytes), code.Number(1))
	case block:
		return m.Block(src, 1)
	}
	return m.vector(&vpsrldq, block, m.read(src, block), code.Number(bytes))
}

func (m *machine) Block(src code.Reg, i int) code.Reg {
	if i == 0 {
		return src
	}
	return m.vector(vextractBlock.on(m.isa), block, m.read(src, 2*block<<(i/2)), code.Number(i))
}

func (m *machine) JoinBlocks(blocks []code.Reg) code.Reg {
	insert, half := vinsertBlock.on(m.isa), len(blocks)/2
	switch len(blocks) {
	case 1:
		return blocks[0]
	case 4:
		insert = &vinsertHalf
	}
	low, high := m.JoinBlocks(blocks[:half]), m.JoinBlocks(blocks[half:])
	bytes := len(blocks) * block
	return m.vector(insert, bytes, m.read(low, bytes), m.source(simd.Arg{Reg: high, Last: true}, bytes/2), code.Number(1))
}

func (m *machine) LoadLane(dst code.Reg, lane int, from code.Operand) code.Reg {
	if dst == 0 {
		dst = m.load(access{address: from})
		delete(m.loads, dst) // the registers of the address may change before the value is used
		return dst
	}
	return m.vector(vpinsr.of(8*int(from.Size)), block, m.read(dst, block), from, code.Number(lane))
}

func (m *machine) StoreLane(to code.Operand, src code.Reg, lane int) {
	if bits := 8 * int(to.Size); lane == 0 && bits >= 32 {
		m.Emit(vStoreLow.of(bits), to, m.read(src, block))
	} else {
		m.Emit(vpextr.of(bits), to, m.read(src, block), code.Number(lane))
	}
}

func (m *machine) LaneWord(src code.Reg, lane, laneBytes int) code.Reg {
	if lane == 0 && laneBytes >= 4 {
		return m.produce(code.General, vToWord.of(8*laneBytes), 8, m.read(src, block))
	}
	return m.produce(code.General, vpextr.of(8*laneBytes), 8, m.read(src, block), code.Number(lane))
}

func (m *machine) Shuffle(src code.Reg, positions [block]byte, bytes int) code.Reg {
	return m.binary(&vpshufb, bytes, src, m.Constant(string(positions[:])))
}

func (m *machine) Merge(a, b code.Reg, bytes int) code.Reg {
	return m.binary(vpor.on(m.isa), bytes, a, b)
}

func (m *machine) Unzip(a, b code.Reg, laneBytes, bytes int) (even, odd code.Reg) {
	pick := m.unzipper(a, b, laneBytes, bytes)
	return pick(0), pick(1)
}

// unzipper returns a function that gives the even lanes for 0, and the odd for 1.
func (m *machine) unzipper(a, b code.Reg, laneBytes, bytes int) func(part int) code.Reg {
	if laneBytes == 4 {
		return func(part int) code.Reg {
			return m.binary(&vshufps, bytes, a, b, []code.Operand{evenLanes, oddLanes}[part])
		}
	}
	a, b = m.group(a, laneBytes, bytes), m.group(b, laneBytes, bytes)
	return func(part int) code.Reg { return m.binary([]*byWidth{&vpunpckl, &vpunpckh}[part].of(64), bytes, a, b) }
}

// group moves the even lanes of each block to its low half, and the odd to its high half.
func (m *machine) group(src code.Reg, laneBytes, bytes int) code.Reg {
	if laneBytes == 8 {
		delete(m.loads, src)
		return src
	}
	var positions [block]byte
	for i := range positions {
		positions[i] = byte((2*(i%8/laneBytes)+i/8)*laneBytes + i%laneBytes)
	}
	return m.Shuffle(src, positions, bytes)
}

func (m *machine) Zip(even, odd code.Reg, laneBytes, bytes int) (a, b code.Reg) {
	return m.binary(vpunpckl.of(8*laneBytes), bytes, even, odd), m.binary(vpunpckh.of(8*laneBytes), bytes, even, odd)
}
