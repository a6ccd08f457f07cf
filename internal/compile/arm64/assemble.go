package arm64

import (
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/internal/compile/simd"
)

// assembler turns the list's instructions into statements.
type assembler struct {
	*code.Function
	spillBase, spillOffset int
}

// statements returns an instruction, after whatever forms an address that it cannot hold.
// The distance to a label or a constant is left at zero.
func (a assembler) statements(i *code.Instruction) (list []statement) {
	s := statement{opcode: i.Op.(*opcode), bits: int(i.LaneBits)}
	for _, o := range i.Operands {
		switch o.Kind {
		case code.InRegister:
			s.registers = append(s.registers, a.Number(o.Reg))
		case code.Immediate:
			s.number = int(o.Value)
		case code.AtAddress, code.InArgument, code.InSpill:
			var base int
			list, base, s.number = a.address(o, s.layout == movesVector || s.layout == movesWord)
			s.registers = append(s.registers, base)
		}
	}
	return append(list, s)
}

// address returns a base and an offset for some memory, and the statements that must come first.
func (a assembler) address(o code.Operand, takesOffset bool) (before []statement, base, offset int) {
	switch offset = int(o.Value); o.Kind {
	case code.InArgument:
		base = framePointer
	case code.InSpill:
		base, offset = a.spillBase, offset+a.spillOffset
	default:
		base = a.Number(o.Reg)
	}
	addTo := func(op *opcode, number int, index ...int) {
		before = append(before, statement{opcode: op, registers: append([]int{addressRegister, base}, index...), number: number})
		base = addressRegister
	}
	if o.Index != 0 {
		addTo(&addWord, simd.Log2(int(o.Scale)), a.Number(o.Index))
	}
	if size := int(o.Size); takesOffset && offset%size == 0 && offset/size <= maxNumber {
		return before, base, offset
	}
	for offset > 0 {
		part := offset
		if offset > maxNumber {
			part = min(offset, maxNumber<<12) &^ maxNumber
		}
		addTo(&addNumber, part)
		offset -= part
	}
	return before, base, 0
}

func encode(f *code.Function, spillOffset int) ([]byte, error) {
	a := assembler{f, framePointer, spillOffset}
	var all []statement
	labels, distant := make([]int, f.Labels()), map[int]code.Operand{}
	for n := range f.Instructions {
		i := &f.Instructions[n]
		if label, binds := i.Binds(); binds {
			labels[label] = 4 * len(all)
			continue
		}
		all = append(all, a.statements(i)...)
		if layout := i.Op.(*opcode).layout; layout == jumps || layout == findsData {
			distant[len(all)-1] = i.Operands[len(i.Operands)-1]
		}
	}
	bytes := make([]byte, (4*len(all)+registerBytes-1)/registerBytes*registerBytes)
	constants := make([]int, len(f.Constants))
	for i, data := range f.Constants {
		constants[i], bytes = len(bytes), append(bytes, data...)
	}
	const reach = 1 << 20 // of a conditional jump, or the load of a constant
	if len(bytes) >= reach {
		return nil, simd.ErrTooLong
	}
	for at, o := range distant {
		if o.Kind == code.ToLabel {
			all[at].number = labels[o.Value] - 4*at
		} else {
			all[at].number = constants[o.Constant] - 4*at
		}
	}
	for at, s := range all {
		binary.LittleEndian.PutUint32(bytes[4*at:], s.encode())
	}
	return bytes, nil
}

func printFunction(f *code.Function, names simd.Names) (string, int) {
	// Go keeps the link register in the first word of a frame, and a frame's size counts from the second.
	a, frameBytes := assembler{f, stackPointer, registerBytes}, 0
	if f.SpillBytes > 0 {
		frameBytes = f.SpillBytes + 8
	}
	var text strings.Builder
	for n := range f.Instructions {
		i := &f.Instructions[n]
		if label, binds := i.Binds(); binds {
			fmt.Fprintf(&text, "\n%s:\n", f.LabelName(label))
		} else if line := a.inGoSyntax(i, names); line != "" {
			fmt.Fprintf(&text, "\t%s\n", line)
		} else {
			for _, s := range a.statements(i) {
				fmt.Fprintf(&text, "\tWORD $%#08x // %v\n", s.encode(), s)
			}
		}
	}
	return text.String(), frameBytes
}

// inGoSyntax returns the line for an instruction that the assembler must see, because it names
// a label, an argument or a constant, or leaves the frame. For any other it returns "".
func (a assembler) inGoSyntax(i *code.Instruction, names simd.Names) string {
	op := i.Op.(*opcode)
	if op == &ret {
		return op.name
	}
	first, last := a.Number(i.Operands[0].Reg), i.Operands[len(i.Operands)-1]
	switch {
	case last.Kind == code.ToLabel && len(i.Operands) == 1:
		return op.name + " " + a.LabelName(code.Label(last.Value))
	case last.Kind == code.ToLabel:
		return fmt.Sprintf("%s R%d, %s", op.name, first, a.LabelName(code.Label(last.Value)))
	case last.Kind == code.InArgument && op == &ldrWord:
		return fmt.Sprintf("MOVD %s, R%d", names.Argument(int(last.Value)), first)
	case last.Kind == code.InArgument:
		return fmt.Sprintf("MOVD R%d, %s", first, names.Argument(int(last.Value)))
	case op == &adr:
		return fmt.Sprintf("MOVD $%s(SB), R%d", names.Constant(a.Constants[last.Constant]), first)
	case op == &ldrLiteral:
		data := []byte(a.Constants[last.Constant])
		return fmt.Sprintf("VMOVQ $%#x, $%#x, V%d", binary.LittleEndian.Uint64(data), binary.LittleEndian.Uint64(data[8:]), first)
	}
	return ""
}
