package arm64

import (
	"strings"

	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/internal/compile/simd"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// machine is the simd.Machine for NEON.
type machine struct{ *code.Function }

func (machine) Usable(class code.Class) []uint8 {
	return [...][]uint8{code.General: generalRegisters, code.Vector: vectorRegisters, code.Mask: nil}[class]
}

func (machine) SpillSize(class code.Class) int {
	if class == code.General {
		return 8
	}
	return registerBytes
}

func (m machine) Reload(dst code.Reg, from code.Operand) {
	switch {
	case m.ClassOf(dst) == code.General:
		m.Emit(&ldrWord, code.Write(dst, 8), from)
	case from.Kind != code.InConstant:
		m.emit(&ldrVector, 8*registerBytes, dst, from)
	case strings.Trim(m.Constants[from.Constant], "\x00") == "":
		m.emit(&movi, 0, dst)
	default:
		m.emit(&ldrLiteral, 0, dst, from)
	}
}

func (m machine) Spill(to code.Operand, src code.Reg) {
	if m.ClassOf(src) == code.General {
		m.StoreWord(to, src)
	} else {
		m.store(to, src)
	}
}

func (m machine) Return() { m.Emit(&ret) }

func read(r code.Reg) code.Operand { return code.Read(r, registerBytes) }

// emit appends an instruction on lanes of some bits. Its result goes to dst, or to a new vector if that is zero.
//
//go:noinline
func (m machine) emit(op *opcode, bits int, dst code.Reg, sources ...code.Operand) code.Reg {
	if dst == 0 {
		dst = m.NewReg(code.Vector)
	}
	i := m.Emit(op, append([]code.Operand{code.Write(dst, registerBytes)}, sources...)...)
	i.LaneBits, i.IsCopy = uint8(bits), op == &movVector
	return dst
}

func (m machine) Constant(pattern string) code.Reg {
	return m.Preloaded(m.Function.Constant(strings.Repeat(pattern, registerBytes/len(pattern))))
}

func (m machine) Copy(dst, src code.Reg) code.Reg { return m.emit(&movVector, 0, dst, read(src)) }

func (m machine) Broadcast(src code.Operand, laneBytes int) code.Reg {
	switch {
	case src.IsMemory():
		return m.emit(&ld1r, 8*laneBytes, 0, src)
	case m.ClassOf(src.Reg) == code.General:
		return m.emit(&dupWord, 8*laneBytes, 0, src)
	}
	return m.emit(&dupLane, 8*laneBytes, 0, src)
}

func (m machine) Upper(src code.Reg, bytes int) code.Reg {
	return m.emit(&ext, 0, 0, read(src), read(src), code.Number(bytes))
}

func (m machine) Compute(n lane.Node, _ int, args []simd.Arg, hint code.Reg) code.Reg {
	i := n.Def().Aux.(instruction)
	var sources []code.Operand
	for _, arg := range args {
		sources = append(sources, read(arg.Reg))
	}
	if len(args) < 3 {
		if i.number != 0 {
			sources = append(sources, code.Number(i.number))
		}
		return m.emit(i.op, i.bits, hint, sources...)
	}
	// The first of three arguments is overwritten. A selection has a form for each.
	switch lost := simd.Overwritable(args, hint); {
	case lost == 0:
	case lost == 1 && i.op == &bsl:
		i.op, sources = &bif, []code.Operand{sources[1], sources[2], sources[0]}
	case lost == 2 && i.op == &bsl:
		i.op, sources = &bit, []code.Operand{sources[2], sources[1], sources[0]}
	default:
		sources[0] = read(m.Copy(0, args[0].Reg))
	}
	sources[0].Use |= code.Writes
	m.Emit(i.op, sources...).LaneBits = uint8(i.bits)
	return sources[0].Reg
}

func (m machine) Load(from simd.Elements, _ [2]bool) [2]code.Reg {
	return [2]code.Reg{m.LoadLane(0, 0, from.Address.Sized(from.Lanes*from.Bytes()))}
}

func (m machine) Store(to simd.Elements, parts ...code.Reg) {
	m.store(to.Address.Sized(to.Lanes*to.Bytes()), parts[0])
}

// store writes as many of a vector's low bytes as the memory has.
func (m machine) store(to code.Operand, src code.Reg) {
	m.Emit(&strVector, read(src), to).LaneBits = 8 * to.Size
}

func (m machine) JumpIfAny(set bool, masks []code.Reg, t lane.Type, lanes int, to code.Label) {
	some := masks[0]
	for _, mask := range masks[1:] {
		some = m.Merge(some, mask, registerBytes)
	}
	bits, _ := m.MaskBits(some, t, simd.Span{Lanes: lanes})
	if set {
		m.JumpIf(bits, simd.Unequal, code.Number(0), to)
	} else {
		m.JumpIf(bits, simd.Equal, code.Number(0), to)
	}
}

// MaskBits narrows each byte of the mask to four bits.
func (m machine) MaskBits(mask code.Reg, t lane.Type, at simd.Span) (bits code.Reg, perLane int) {
	bits, perLane = m.LaneWord(m.emit(&shrn, 8, 0, read(mask), code.Number(4)), 0, 8), 4*t.Bytes()
	if used := at.Lanes * perLane; used < 64 {
		m.Emit(&andLow, code.Write(bits, 8), code.Word(bits), code.Number(used))
	}
	return bits, perLane
}

// A register is one block, so the methods of simd.Blocks are one instruction each.

func (machine) Block(src code.Reg, _ int) code.Reg    { return src }
func (machine) JoinBlocks(blocks []code.Reg) code.Reg { return blocks[0] }

func (m machine) LoadLane(dst code.Reg, lane int, from code.Operand) code.Reg {
	if dst == 0 {
		return m.emit(&ldrVector, 8*int(from.Size), 0, from)
	}
	m.Emit(&ld1, code.Modify(dst, registerBytes), from, code.Number(lane)).LaneBits = 8 * from.Size
	return dst
}

func (m machine) StoreLane(to code.Operand, src code.Reg, lane int) {
	if lane == 0 {
		m.store(to, src)
	} else {
		m.Emit(&st1, read(src), to, code.Number(lane)).LaneBits = 8 * to.Size
	}
}

func (m machine) LaneWord(src code.Reg, lane, laneBytes int) code.Reg {
	dst := m.NewReg(code.General)
	m.Emit(&umov, code.Write(dst, 8), read(src), code.Number(lane)).LaneBits = uint8(8 * laneBytes)
	return dst
}

func (m machine) Shuffle(src code.Reg, positions [simd.BlockBytes]byte, _ int) code.Reg {
	return m.emit(&tbl, 0, 0, read(src), read(m.Constant(string(positions[:]))))
}

func (m machine) Merge(a, b code.Reg, _ int) code.Reg { return m.emit(&orr, 0, 0, read(a), read(b)) }

func (m machine) Unzip(a, b code.Reg, laneBytes, _ int) (even, odd code.Reg) {
	return m.emit(&uzp1, 8*laneBytes, 0, read(a), read(b)), m.emit(&uzp2, 8*laneBytes, 0, read(a), read(b))
}

func (m machine) Zip(even, odd code.Reg, laneBytes, _ int) (a, b code.Reg) {
	return m.emit(&zip1, 8*laneBytes, 0, read(even), read(odd)), m.emit(&zip2, 8*laneBytes, 0, read(even), read(odd))
}
