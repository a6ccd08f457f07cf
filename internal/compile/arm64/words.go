package arm64

import (
	"math/bits"

	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/internal/compile/simd"
)

// This file implements simd.Words.

// word appends an instruction whose result is a new general register.
func (m machine) word(op *opcode, sources ...code.Operand) code.Reg {
	dst := m.NewReg(code.General)
	m.Emit(op, append([]code.Operand{code.Write(dst, 8)}, sources...)...)
	return dst
}

func (m machine) NewWord(src code.Operand) code.Reg {
	switch src.Kind {
	case code.InRegister:
		dst := m.NewReg(code.General)
		m.Emit(&movWord, code.Write(dst, 8), src).IsCopy = true
		return dst
	case code.Immediate:
		dst := m.word(&movz, code.Number(int(src.Value&0xffff)))
		for position := 16; position < 64; position += 16 {
			if quarter := src.Value >> position & 0xffff; quarter != 0 {
				m.Emit(&movk, code.Modify(dst, 8), code.Number(int(quarter))).LaneBits = uint8(position)
			}
		}
		return dst
	}
	if src.Size != 8 {
		panic("only whole words are loaded on arm64")
	}
	return m.word(&ldrWord, src)
}

func (m machine) inRegister(src code.Operand) code.Operand {
	if src.Kind == code.InRegister {
		return src
	}
	return code.Word(m.NewWord(src))
}

func (m machine) StoreWord(to code.Operand, src code.Reg) { m.Emit(&strWord, code.Word(src), to) }

// wordOpcodes has each operation's form for a register, and for a small number.
var wordOpcodes = [...]struct{ register, number *opcode }{
	simd.Add: {&addWord, &addNumber}, simd.Subtract: {&subWord, &subNumber}, simd.Multiply: {register: &mulWord},
	simd.And: {register: &andWord}, simd.Or: {register: &orrWord},
	simd.ShiftLeft: {number: &lsl}, simd.ShiftRight: {number: &lsr},
}

func isSmall(o code.Operand) bool {
	return o.Kind == code.Immediate && o.Value >= 0 && o.Value <= maxNumber
}

func (m machine) Update(op simd.WordOp, dst code.Reg, src code.Operand) {
	form := wordOpcodes[op].number
	switch n := src.Value; {
	case op == simd.And && src.Kind == code.Immediate && n > 0 && n&(n+1) == 0:
		form, src = &andLow, code.Number(bits.Len64(uint64(n)))
	case form == nil || !isSmall(src):
		form, src = wordOpcodes[op].register, m.inRegister(src)
	case n == 0:
		return
	}
	m.Emit(form, code.Write(dst, 8), code.Word(dst), src)
}

func (m machine) AddScaled(dst, src code.Reg, scale int) {
	m.Emit(&addWord, code.Write(dst, 8), code.Word(dst), code.Word(src), code.Number(simd.Log2(scale)))
}

func (m machine) TrailingZeros(src code.Reg) code.Reg {
	return m.word(&clz, code.Word(m.word(&rbit, code.Word(src))))
}

func (m machine) Jump(to code.Label) { m.Emit(&always, code.To(to)) }

var conditions = [...]*opcode{simd.Equal: &beq, simd.Unequal: &bne, simd.Below: &blt, simd.AtLeast: &bge, simd.Above: &bgt}

func (m machine) JumpIf(a code.Reg, c simd.Condition, b code.Operand, to code.Label) {
	switch zero := b == code.Number(0); {
	case zero && c == simd.Equal:
		m.Emit(&cbz, code.Word(a), code.To(to))
		return
	case zero && c == simd.Unequal:
		m.Emit(&cbnz, code.Word(a), code.To(to))
		return
	case isSmall(b):
		m.Emit(&cmpNumber, code.Word(a), b)
	default:
		m.Emit(&cmpWord, code.Word(a), m.inRegister(b))
	}
	m.Emit(conditions[c], code.To(to))
}
