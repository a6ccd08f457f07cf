package x86

import (
	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/internal/compile/simd"
)

// This file implements simd.Words.

func (m *machine) NewWord(src code.Operand) code.Reg {
	dst := m.NewReg(code.General)
	switch {
	case src.Kind == code.Immediate:
		m.into(dst, &movNumber, 8, src)
	case src.Kind == code.InRegister:
		m.into(dst, &movLoad, 8, src.OrMemory()).IsCopy = true
	case src.Size == 1:
		m.into(dst, &movByte, 8, src)
	default:
		m.into(dst, &movLoad, 8, src)
	}
	return dst
}

func (m *machine) StoreWord(to code.Operand, src code.Reg) { m.Emit(&movStore, to, code.Word(src)) }

// wordOpcodes has each operation's form for a register or memory, and for a number.
var wordOpcodes = [...]struct{ operand, number *opcode }{
	simd.Add: {&add, &addNumber}, simd.Subtract: {&sub, &subNumber}, simd.Multiply: {operand: &imul},
	simd.And: {&and, &andNumber}, simd.Or: {&or, &orNumber},
	simd.ShiftLeft: {number: &shl}, simd.ShiftRight: {number: &shr},
}

func (m *machine) Update(op simd.WordOp, dst code.Reg, src code.Operand) {
	switch n := int(src.Value); {
	case src.Kind != code.Immediate:
		m.Emit(wordOpcodes[op].operand, code.Modify(dst, 8), src)
	case op == simd.Multiply && n&(n-1) == 0 && n > 0:
		m.Update(simd.ShiftLeft, dst, code.Number(simd.Log2(n)))
	case op == simd.Multiply:
		m.Update(op, dst, code.Word(m.NewWord(src)))
	case n != 0 || op == simd.And:
		m.Emit(wordOpcodes[op].number, code.Modify(dst, 8), src)
	}
}

func (m *machine) AddScaled(dst, src code.Reg, scale int) {
	m.into(dst, &lea, 8, code.At(dst).Indexed(src, scale))
}

func (m *machine) TrailingZeros(src code.Reg) code.Reg {
	return m.produce(code.General, &tzcnt, 8, code.Word(src))
}

func (m *machine) Jump(to code.Label) { m.Emit(&jmp, code.To(to)) }

var jumps = [...]*opcode{simd.Equal: &jeq, simd.Unequal: &jne, simd.Below: &jlt, simd.AtLeast: &jge, simd.Above: &jgt}

func (m *machine) JumpIf(a code.Reg, c simd.Condition, b code.Operand, to code.Label) {
	switch {
	case b == code.Number(0):
		m.Emit(&test, code.Word(a), code.Word(a))
	case b.Kind == code.Immediate:
		m.Emit(&cmpNumber, code.Word(a), b)
	default:
		m.Emit(&cmp, code.Word(a), b)
	}
	m.Emit(jumps[c], code.To(to))
}
