package arm64

import (
	"fmt"
	"strings"

	"github.com/lanewise-go/lanewise/internal/compile/simd"
)

// statement is one instruction on real registers.
type statement struct {
	*opcode
	bits      int   // in a lane; where widths differ, the narrower
	registers []int // the result first; an address counts as its base
	number    int
}

// encode returns the statement's word. For a jump or a constant, the number is the distance to it in bytes.
func (s statement) encode() uint32 {
	positions := []int{0, 5, 16}
	switch s.layout {
	case copiesWord:
		positions = []int{0, 16}
	case compares:
		positions = []int{5, 16}
	}
	word := s.word | uint32(s.variableFields())
	for i, register := range s.registers {
		word |= uint32(register) << positions[i]
	}
	return word
}

const wholeRegister = 1 << 30 // the Q bit

func (s statement) variableFields() int {
	size := simd.Log2(s.bits / 8)
	switch s.layout {
	case integers, floats, bytewise, wideningUp:
		return wholeRegister | s.widthField()
	case narrowing, widening:
		return s.widthField()
	case copiesVector:
		return s.registers[1] << 16
	case fillsFromWord, fillsFromLane:
		return 1 << size << 16
	case fillsFromBytes:
		return size << 10
	case takesLane:
		return (2*s.number+1)<<size<<16 | s.bits/64*wholeRegister
	case movesLane:
		offset := s.number<<size | s.bits/64
		return offset/8*wholeRegister | min(size, 2)<<14 | offset%8<<10
	case movesVector:
		return size%4<<30 | size/4<<23 | s.number>>size<<10
	case movesWord:
		return s.number / 8 << 10
	case words, compares:
		return s.number << 10
	case withNumber:
		if s.number > maxNumber {
			return 1<<22 | s.number>>12<<10
		}
		return s.number << 10
	case keepsLow:
		return (s.number - 1) << 10
	case shiftsWord:
		if s.field == leftShift {
			return (64-s.number)<<16 | (63-s.number)<<10
		}
		return s.number<<16 | 63<<10
	case setsQuarter:
		return s.bits/16<<21 | s.number<<5
	case jumps, findsData:
		if s.opcode == &always {
			return s.number >> 2 & (1<<26 - 1)
		}
		return s.number >> 2 & (1<<19 - 1) << 5
	}
	return 0
}

// maxNumber is the largest number that an addition or a comparison holds, and the largest offset in units of a load.
const maxNumber = 1<<12 - 1

func (s statement) widthField() int {
	switch {
	case s.field == halfBit:
		return s.bits / 32 << 22
	case s.field == leftShift:
		return (s.bits + s.number) << 16
	case s.field == downShift:
		return (2*s.bits - s.number) << 16
	case s.field == byteIndex:
		return s.number << 11
	case s.layout == floats:
		return s.bits / 64 << 22
	case s.layout == bytewise:
		return 0
	}
	return simd.Log2(s.bits/8) << 22
}

// String returns the statement in Arm's syntax, for any layout but jumps, findsData and hasNothing.
func (s statement) String() string {
	name, r := s.name, s.registers
	var operands []string
	switch s.layout {
	case zeroesVector:
		operands = []string{vectorName(r[0], 64, 128), "#0x0"}
	case copiesVector:
		operands = []string{vectorName(r[0], 8, 128), vectorName(r[1], 8, 128)}
	case looksUp:
		operands = []string{vectorName(r[0], 8, 128), "{" + vectorName(r[1], 8, 128) + "}", vectorName(r[2], 8, 128)}
	case fillsFromWord:
		operands = []string{vectorName(r[0], s.bits, 128), s.narrowWordName(r[1])}
	case fillsFromLane:
		operands = []string{vectorName(r[0], s.bits, 128), fmt.Sprintf("v%d.%s[0]", r[1], letter(s.bits))}
	case fillsFromBytes:
		operands = []string{"{" + vectorName(r[0], s.bits, 128) + "}", addressName(r[1], 0)}
	case takesLane:
		if s.bits >= 32 {
			name = "mov"
		}
		operands = []string{s.narrowWordName(r[0]), fmt.Sprintf("v%d.%s[%d]", r[1], letter(s.bits), s.number)}
	case movesLane:
		operands = []string{fmt.Sprintf("{v%d.%s}[%d]", r[0], letter(s.bits), s.number), addressName(r[1], 0)}
	case movesVector:
		operands = []string{fmt.Sprint(letter(s.bits), r[0]), addressName(r[1], s.number)}
	case movesWord:
		operands = []string{wordName(r[0]), addressName(r[1], s.number)}
	case words, copiesWord, compares, withNumber, keepsLow, shiftsWord, setsQuarter:
		for _, register := range r {
			operands = append(operands, wordName(register))
		}
		operands = append(operands, s.numberNames()...)
	default:
		for i, register := range r {
			operands = append(operands, s.arrangedName(register, i == 0))
		}
		if s.number != 0 {
			operands = append(operands, fmt.Sprint("#", s.number))
		}
	}
	return name + " " + strings.Join(operands, ", ")
}

// numberNames returns what follows the registers of an instruction on general registers.
func (s statement) numberNames() []string {
	switch {
	case s.layout == words && s.number != 0:
		return []string{fmt.Sprint("lsl #", s.number)}
	case s.layout == shiftsWord:
		return []string{fmt.Sprint("#", s.number)}
	case s.layout == keepsLow:
		return []string{fmt.Sprintf("#%#x", uint64(1)<<s.number-1)}
	case s.layout == withNumber && s.number > maxNumber:
		return []string{fmt.Sprintf("#%#x", s.number>>12), "lsl #12"}
	case s.layout == setsQuarter && s.bits > 0:
		return []string{fmt.Sprintf("#%#x", s.number), fmt.Sprint("lsl #", s.bits)}
	case s.layout == withNumber || s.layout == setsQuarter || s.field == number:
		return []string{fmt.Sprintf("#%#x", s.number)}
	}
	return nil
}

// arrangedName names the result or a source of vector arithmetic, as in "v1.4s".
func (s statement) arrangedName(register int, result bool) string {
	switch {
	case s.layout == bytewise:
		return vectorName(register, 8, 128)
	case s.layout == integers || s.layout == floats:
	case result != (s.layout == narrowing):
		return vectorName(register, 2*s.bits, 128)
	case s.layout != wideningUp:
		return vectorName(register, s.bits, 64)
	}
	return vectorName(register, s.bits, 128)
}

func letter(bits int) string { return string("bhsdq"[simd.Log2(bits/8)]) }

func vectorName(register, laneBits, totalBits int) string {
	return fmt.Sprintf("v%d.%d%s", register, totalBits/laneBits, letter(laneBits))
}

func wordName(register int) string {
	if register == stackPointer {
		return "sp"
	}
	return fmt.Sprint("x", register)
}

func (s statement) narrowWordName(register int) string {
	if s.bits < 64 {
		return fmt.Sprint("w", register)
	}
	return wordName(register)
}

func addressName(base, offset int) string {
	if offset == 0 {
		return "[" + wordName(base) + "]"
	}
	return fmt.Sprintf("[%s,#%d]", wordName(base), offset)
}
