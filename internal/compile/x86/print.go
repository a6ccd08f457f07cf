package x86

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/internal/compile/simd"
)

var generalNames = [...]string{"AX", "CX", "DX", "BX", "SP", "BP", "SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13", "R14", "R15"}

// printer writes instructions as Go assembly.
type printer struct {
	*code.Function
	names simd.Names
}

func printFunction(f *code.Function, names simd.Names) (string, int) {
	var text strings.Builder
	loops := loopStarts(f)
	frameBytes := f.SpillBytes
	if frameBytes > 0 {
		frameBytes += cacheLine
		fmt.Fprintf(&text, "\tLEAQ %d(SP), %s\n\tANDQ $%d, %[2]s\n", cacheLine-1, generalNames[spillPointer], -cacheLine)
	}
	for i := range f.Instructions {
		if label, binds := f.Instructions[i].Binds(); binds {
			if loops[label] {
				fmt.Fprintf(&text, "\tPCALIGN $%d\n", loopAlignment)
			}
			text.WriteString("\n" + f.LabelName(label) + ":\n")
		} else {
			text.WriteString("\t" + printer{f, names}.instruction(&f.Instructions[i]) + "\n")
		}
	}
	return text.String(), frameBytes
}

func (p printer) instruction(i *code.Instruction) string {
	op := i.Op.(*opcode)
	name := op.name
	if op.has(sizeInName) {
		name += map[uint8]string{16: "X", 32: "Y"}[i.Operands[1].Size]
	}
	var operands []string
	for _, o := range i.Operands {
		if o.Kind == code.Zeroing {
			name += ".Z"
		}
		operands = append(operands, p.operand(o))
	}
	if !op.has(intelOrder) {
		slices.Reverse(operands)
	}
	return strings.TrimSpace(name + " " + strings.Join(operands, ", "))
}

func (p printer) operand(o code.Operand) string {
	switch o.Kind {
	case code.Immediate:
		return fmt.Sprint("$", o.Value)
	case code.ToLabel:
		return p.LabelName(code.Label(o.Value))
	case code.InArgument:
		return p.names.Argument(int(o.Value))
	case code.InSpill:
		return fmt.Sprintf("%d(%s)", o.Value, generalNames[spillPointer])
	case code.InConstant:
		return fmt.Sprintf("%s+%d(SB)", p.names.Constant(p.Constants[o.Constant]), o.Value)
	case code.AtAddress:
		address := "(" + generalNames[p.Number(o.Reg)] + ")"
		if o.Value != 0 {
			address = fmt.Sprint(o.Value, address)
		}
		if o.Index != 0 {
			address += fmt.Sprintf("(%s*%d)", generalNames[p.Number(o.Index)], o.Scale)
		}
		return address
	}
	switch number := p.Number(o.Reg); p.ClassOf(o.Reg) {
	case code.General:
		return generalNames[number]
	case code.Mask:
		return fmt.Sprint("K", number)
	default:
		return fmt.Sprintf("%c%d", "XYZ"[o.Size/32], number)
	}
}
