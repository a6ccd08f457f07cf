package x86

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/lanewise-go/lanewise/internal/compile/code"
)

// encoder turns instructions into bytes.
type encoder struct {
	*code.Function
	bytes      []byte
	labels     []int // where each is, or -1 until it is met
	references []reference
	err        error
}

// reference is four bytes that must hold the distance from the end of their instruction to a label or a constant.
type reference struct {
	at, end int
	to      code.Operand
}

const (
	cacheLine     = 64
	loopAlignment = 32 // the processor fetches instructions in windows of this size
)

func encode(f *code.Function, spillOffset int) ([]byte, error) {
	e := encoder{Function: f, bytes: make([]byte, 0, 8*len(f.Instructions)), labels: make([]int, f.Labels())}
	if f.SpillBytes > 0 {
		e.findSpills(spillOffset)
	}
	loops := loopStarts(f)
	for i := range f.Instructions {
		if label, binds := f.Instructions[i].Binds(); binds {
			if loops[label] {
				e.alignWithNops(loopAlignment)
			}
			e.labels[label] = len(e.bytes)
		} else {
			e.instruction(&f.Instructions[i])
		}
	}
	const trap = 0xcc
	constants := make([]int, len(f.Constants))
	for i, data := range f.Constants {
		for len(e.bytes)%min(len(data), cacheLine) != 0 {
			e.bytes = append(e.bytes, trap)
		}
		constants[i], e.bytes = len(e.bytes), append(e.bytes, data...)
	}
	for _, r := range e.references {
		var target int
		if r.to.Kind == code.ToLabel {
			target = e.labels[r.to.Value]
		} else {
			target = constants[r.to.Constant] + int(r.to.Value)
		}
		binary.LittleEndian.PutUint32(e.bytes[r.at:], uint32(target-r.end))
	}
	return e.bytes, e.err
}

// findSpills points a register at the first cache line that starts at or after an offset into the frame.
func (e *encoder) findSpills(offset int) {
	e.bytes = append(e.bytes, 0x4d, 0x8d, 0xb7) // LEAQ offset(R15), R14
	e.fourBytes(int64(offset + cacheLine - 1))
	e.bytes = append(e.bytes, 0x49, 0x83, 0xe6, 256-cacheLine) // ANDQ $-64, R14
}

// loopStarts returns which labels a later conditional jump goes back to.
func loopStarts(f *code.Function) []bool {
	met, loops := make([]bool, f.Labels()), make([]bool, f.Labels())
	for i := range f.Instructions {
		if label, binds := f.Instructions[i].Binds(); binds {
			met[label] = true
		} else if label, jumps := f.Instructions[i].Target(); jumps && met[label] && f.Instructions[i].Op != &jmp {
			loops[label] = true
		}
	}
	return loops
}

// nops holds the recommended instruction of each length that does nothing.
var nops = [...]string{
	1: "\x90", 2: "\x66\x90", 3: "\x0f\x1f\x00", 4: "\x0f\x1f\x40\x00", 5: "\x0f\x1f\x44\x00\x00", 6: "\x66\x0f\x1f\x44\x00\x00",
	7: "\x0f\x1f\x80\x00\x00\x00\x00", 8: "\x0f\x1f\x84\x00\x00\x00\x00\x00",
}

func (e *encoder) alignWithNops(boundary int) {
	for len(e.bytes)%boundary != 0 {
		e.bytes = append(e.bytes, nops[min(boundary-len(e.bytes)%boundary, len(nops)-1)]...)
	}
}

// fields is an instruction's operands, sorted by where they are encoded.
type fields struct {
	reg, extra int // the numbers in the reg field and in VEX's vvvv
	rm         code.Operand
	number     code.Operand // what follows the address, if anything
	mask       code.Operand

	vectorBytes int  // of the widest operand
	needsEVEX   bool // some operand does
}

func (e *encoder) fieldsOf(op *opcode, operands []code.Operand) fields {
	f := fields{reg: op.digit()}
	order := [...]string{rm: "rm", mr: "mr", rvm: "rvm", rmv: "rmv", vm: "vm", mByte: "m", mLong: "m", mShortOrLong: "m", relative: ""}[op.placement]
	for _, o := range operands {
		switch {
		case o.Kind == code.InRegister && e.ClassOf(o.Reg) == code.Vector:
			f.vectorBytes, f.needsEVEX = max(f.vectorBytes, int(o.Size)), f.needsEVEX || e.Number(o.Reg) >= 16
		case o.Kind == code.InRegister && e.ClassOf(o.Reg) == code.Mask:
			f.needsEVEX = f.needsEVEX || !op.has(onlyVEX)
		case o.IsMemory():
			f.vectorBytes = max(f.vectorBytes, int(o.Size))
		}
		switch {
		case o.Kind == code.Merging || o.Kind == code.Zeroing:
			f.mask, f.needsEVEX = o, true
			continue
		case order == "":
			f.number = o
			continue
		case order[0] == 'r':
			f.reg = e.Number(o.Reg)
		case order[0] == 'v':
			f.extra = e.Number(o.Reg)
		default:
			f.rm = o
		}
		order = order[1:]
	}
	return f
}

// address returns the numbers of the registers in a register-or-memory operand, and its displacement.
func (e *encoder) address(o code.Operand) (base, index int, displacement int64) {
	switch o.Kind {
	case code.InArgument:
		return framePointer, 0, o.Value
	case code.InSpill:
		return spillPointer, 0, o.Value
	case code.InRegister, code.AtAddress:
		if o.Index != 0 {
			index = e.Number(o.Index)
		}
		return e.Number(o.Reg), index, o.Value
	}
	return 0, 0, 0
}

func (e *encoder) instruction(i *code.Instruction) {
	op, firstReference := i.Op.(*opcode), len(e.references)
	f := e.fieldsOf(op, i.Operands)
	scale := 1 // of a displacement of one byte
	switch {
	case op.has(legacy):
		e.legacyPrefix(op, f)
	case !f.needsEVEX && f.vectorBytes < 64 && !op.has(onlyEVEX):
		e.vexPrefix(op, f)
	case op.has(onlyVEX):
		e.err = fmt.Errorf("%s has no EVEX form", op.name)
	default:
		e.evexPrefix(op, f)
		scale = max(int(f.rm.Size), 1)
	}
	short := fitsByte(f.number.Value)
	if op.placement == mShortOrLong && short {
		e.bytes = append(e.bytes, op.byte+2)
	} else {
		e.bytes = append(e.bytes, op.byte)
	}
	if f.rm.Kind != code.None {
		e.modRM(f.reg, f.rm, scale)
	}
	switch {
	case f.number.Kind == code.ToLabel:
		e.refer(f.number)
	case f.number.Kind == code.InRegister:
		e.bytes = append(e.bytes, byte(e.Number(f.number.Reg)<<4))
	case op.placement == mLong || op.placement == mShortOrLong && !short:
		e.fourBytes(f.number.Value)
	case f.number.Kind == code.Immediate:
		e.bytes = append(e.bytes, byte(f.number.Value))
	}
	for n := firstReference; n < len(e.references); n++ {
		e.references[n].end = len(e.bytes)
	}
}

func fitsByte(n int64) bool { return n >= math.MinInt8 && n <= math.MaxInt8 }

func (e *encoder) fourBytes(n int64) {
	if n < math.MinInt32 || n > math.MaxInt32 {
		e.err = fmt.Errorf("%d does not fit in an instruction", n)
	}
	e.bytes = binary.LittleEndian.AppendUint32(e.bytes, uint32(n))
}

func (e *encoder) refer(to code.Operand) {
	e.references = append(e.references, reference{at: len(e.bytes), to: to})
	e.fourBytes(0)
}

// bit returns bit from of n, moved to position to.
func bit(n, from, to int) byte { return byte(n >> from & 1 << to) }

func flag(set bool, position int) byte {
	if set {
		return 1 << position
	}
	return 0
}

func (e *encoder) legacyPrefix(op *opcode, f fields) {
	if op.prefix() != 0 {
		e.bytes = append(e.bytes, [...]byte{p66: 0x66, pF3: 0xf3, pF2: 0xf2}[op.prefix()])
	}
	base, index, _ := e.address(f.rm)
	if rex := flag(op.has(w1), 3) | bit(f.reg, 3, 2) | bit(index, 3, 1) | bit(base, 3, 0); rex != 0 {
		e.bytes = append(e.bytes, 0x40|rex)
	}
	if op.opcodeMap() != 0 {
		e.bytes = append(e.bytes, 0x0f)
	}
}

// VEX and EVEX store the bits of register numbers inverted.
func (e *encoder) vexPrefix(op *opcode, f fields) {
	base, index, _ := e.address(f.rm)
	last := byte(^f.extra&15)<<3 | flag(f.vectorBytes == 32 || op.has(long), 2) | op.prefix()
	if base < 8 && index < 8 && !op.has(w1) && op.opcodeMap() == 1 {
		e.bytes = append(e.bytes, 0xc5, bit(^f.reg, 3, 7)|last)
		return
	}
	e.bytes = append(e.bytes, 0xc4, bit(^f.reg, 3, 7)|bit(^index, 3, 6)|bit(^base, 3, 5)|op.opcodeMap(), flag(op.has(w1), 7)|last)
}

func (e *encoder) evexPrefix(op *opcode, f fields) {
	base, index, _ := e.address(f.rm)
	if f.rm.Kind == code.InRegister {
		index = base >> 1 // the fifth bit of a register goes where the fourth of an index would
	}
	var mask byte
	if f.mask.Kind != code.None {
		mask = byte(e.Number(f.mask.Reg)) | flag(f.mask.Kind == code.Zeroing, 7)
	}
	e.bytes = append(e.bytes, 0x62,
		bit(^f.reg, 3, 7)|bit(^index, 3, 6)|bit(^base, 3, 5)|bit(^f.reg, 4, 4)|op.opcodeMap(),
		flag(op.has(w1|evexW1), 7)|byte(^f.extra&15)<<3|1<<2|op.prefix(),
		byte(f.vectorBytes/32)<<5|bit(^f.extra, 4, 3)|mask)
}

// modRM appends the ModRM byte, with the scale-index-base byte and the displacement if they are needed.
func (e *encoder) modRM(reg int, o code.Operand, scale int) {
	const noDisplacement, oneByte, fourBytes, register = 0 << 6, 1 << 6, 2 << 6, 3 << 6
	// In the place of a base, these numbers mean something else.
	const hasIndexByte, relativeToCode, noIndex = 4, 5, 4
	base, index, displacement := e.address(o)
	first := byte(reg&7) << 3
	switch {
	case o.Kind == code.InRegister:
		e.bytes = append(e.bytes, register|first|byte(base&7))
		return
	case o.Kind == code.InConstant:
		e.bytes = append(e.bytes, noDisplacement|first|relativeToCode)
		e.refer(o)
		return
	case displacement == 0 && base&7 != relativeToCode:
	case displacement%int64(scale) == 0 && fitsByte(displacement/int64(scale)):
		first |= oneByte
	default:
		first |= fourBytes
	}
	switch {
	case o.Index != 0:
		e.bytes = append(e.bytes, first|hasIndexByte, byte(widthIndex(8*int(o.Scale))<<6|index&7<<3|base&7))
	case base&7 == hasIndexByte:
		e.bytes = append(e.bytes, first|hasIndexByte, byte(noIndex<<3|base&7))
	default:
		e.bytes = append(e.bytes, first|byte(base&7))
	}
	switch first & register {
	case oneByte:
		e.bytes = append(e.bytes, byte(displacement/int64(scale)))
	case fourBytes:
		e.fourBytes(displacement)
	}
}
