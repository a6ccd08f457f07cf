package x86

import (
	"strings"

	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/internal/compile/simd"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// machine is what the two instruction sets share of a simd.Machine.
type machine struct {
	*code.Function
	isa
	bytes int // in a register
	loads map[code.Reg]pendingLoad

	// The lanes of a masked step: their number, and as bits in both kinds of register.
	chosen, chosenBits, chosenMask code.Reg
}

// maskingMachine adds the masked steps of AVX-512.
type maskingMachine struct{ *machine }

func (x isa) newMachine(f *code.Function) simd.Machine {
	m := &machine{Function: f, isa: x, bytes: x.registerBytes(), loads: map[code.Reg]pendingLoad{}}
	if x.avx512 {
		return maskingMachine{m}
	}
	return packingMachine{m}
}

func (m *machine) Return() {
	m.Emit(&vzeroupper)
	m.Emit(&ret)
}

// classOf returns the kind of register that holds values of a type.
func (m *machine) classOf(t lane.Type) code.Class {
	if t.Kind == lane.Mask && m.avx512 {
		return code.Mask
	}
	return code.Vector
}

// view returns the size of the smallest name of a register that covers some bytes.
func (m *machine) view(r code.Reg, bytes int) int {
	switch {
	case m.ClassOf(r) != code.Vector:
		return 8
	case bytes > m.bytes:
		panic("a value is wider than a register")
	}
	return max(bytes, simd.BlockBytes)
}

// read returns a register as an operand.
//
//go:noinline
func (m *machine) read(r code.Reg, bytes int) code.Operand {
	delete(m.loads, r)
	return code.Read(r, m.view(r, bytes))
}

// produce appends an instruction whose result is a new register.
//
//go:noinline
func (m *machine) produce(class code.Class, op *opcode, bytes int, sources ...code.Operand) code.Reg {
	dst := m.NewReg(class)
	m.into(dst, op, bytes, sources...)
	return dst
}

//go:noinline
func (m *machine) into(dst code.Reg, op *opcode, bytes int, sources ...code.Operand) *code.Instruction {
	operands := append(make([]code.Operand, 0, 6), code.Write(dst, m.view(dst, bytes)))
	return m.Emit(op, append(operands, sources...)...)
}

// vector appends an instruction whose result is a new vector.
//
//go:noinline
func (m *machine) vector(op *opcode, bytes int, sources ...code.Operand) code.Reg {
	return m.produce(code.Vector, op, bytes, sources...)
}

// binary appends an instruction on two vectors of the size of its result, and perhaps a number.
func (m *machine) binary(op *opcode, bytes int, a, b code.Reg, number ...code.Operand) code.Reg {
	return m.vector(op, bytes, append([]code.Operand{m.read(a, bytes), m.read(b, bytes).OrMemory()}, number...)...)
}

func (m *machine) Copy(dst, src code.Reg) code.Reg {
	op := &vLoad
	if m.ClassOf(src) == code.Mask {
		op = &kLoad
	}
	if dst == 0 {
		dst = m.NewReg(m.ClassOf(src))
	}
	delete(m.loads, dst)
	m.into(dst, op, m.bytes, m.read(src, m.bytes).OrMemory()).IsCopy = true
	return dst
}

// Constant fills a whole register's worth of memory on AVX2, so that an instruction can read it
// from there when registers run out. AVX-512 seldom runs out, and keeps one word where that will do.
func (m *machine) Constant(pattern string) code.Reg {
	size := m.bytes
	if m.avx512 && len(pattern) <= 8 {
		size = 8
	}
	return m.Preloaded(m.Function.Constant(strings.Repeat(pattern, size/len(pattern))))
}

func (m *machine) Reload(dst code.Reg, from code.Operand) {
	switch class := m.ClassOf(dst); {
	case class == code.General:
		m.into(dst, &movLoad, 8, from)
	case class == code.Mask:
		m.into(dst, &kLoad, 8, from)
	case from.Kind == code.InConstant && strings.Trim(m.Constants[from.Constant], "\x00") == "":
		zero := code.Write(dst, simd.BlockBytes) // the result does not depend on what the register held
		m.Emit(vpxor.on(m.isa), zero, zero, zero)
	case int(from.Size) < m.bytes:
		m.into(dst, vpbroadcast.of(64), m.bytes, from)
	default:
		m.into(dst, &vLoad, m.bytes, from)
	}
}

func (m *machine) Spill(to code.Operand, src code.Reg) {
	op := [...]*opcode{code.General: &movStore, code.Vector: &vStore, code.Mask: &kStore}[m.ClassOf(src)]
	m.Emit(op, to, m.read(src, m.bytes))
}

func (m *machine) Broadcast(src code.Operand, laneBytes int) code.Reg {
	if src.Kind == code.InRegister {
		delete(m.loads, src.Reg)
	}
	if src.Kind == code.InRegister && m.ClassOf(src.Reg) == code.General {
		if m.avx512 {
			return m.vector(vpbroadcastWord.of(8*laneBytes), m.bytes, src)
		}
		src = m.read(m.vector(&vFromWord, simd.BlockBytes, src), simd.BlockBytes)
	}
	return m.vector(vpbroadcast.of(8*laneBytes), m.bytes, src)
}

func (m *machine) JumpIfAny(set bool, masks []code.Reg, t lane.Type, lanes int, to code.Label) {
	either, isZero := vpor.on(m.isa), &vptest
	if m.avx512 {
		either, isZero = &kor, kortest.of(max(lanes, 8))
	}
	some := masks[0]
	for _, mask := range masks[1:] {
		some = m.produce(m.classOf(t), either, m.bytes, m.read(some, m.bytes), m.read(mask, m.bytes))
	}
	all := m.read(some, lanes*t.Bytes())
	m.Emit(isZero, all, all)
	if set {
		m.Emit(&jne, code.To(to))
	} else {
		m.Emit(&jeq, code.To(to))
	}
}

func (m *machine) MaskBits(mask code.Reg, t lane.Type, at simd.Span) (bits code.Reg, perLane int) {
	move, moved, perLane := &vpmovmskb, simd.BlockBytes, t.Bytes()
	if m.avx512 {
		move, moved, perLane = kToWord.of(max(at.Lanes, 8)), 8, 1
	}
	bits = m.produce(code.General, move, 8, m.read(mask, at.Lanes*perLane))
	if at.Masked {
		m.Update(simd.And, bits, code.Word(m.chosenBits))
	} else if at.Lanes*perLane < moved {
		m.Update(simd.And, bits, code.Number(1<<(at.Lanes*perLane)-1))
	}
	return bits, perLane
}

func (m maskingMachine) ChooseLanes(count code.Reg) {
	m.chosen, m.chosenBits = count, m.lowBits(count)
	m.chosenMask = m.maskOf(m.chosenBits)
}

// lowBits returns a word with its low count bits set.
func (m *machine) lowBits(count code.Reg) code.Reg {
	return m.produce(code.General, &bzhi, 8, code.Word(m.NewWord(code.Number(-1))), code.Word(count))
}

func (m *machine) maskOf(bits code.Reg) code.Reg {
	return m.produce(code.Mask, &kFromWord, 8, code.Word(bits))
}
