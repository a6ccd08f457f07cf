package neon

import (
	"fmt"

	"github.com/lanewise-go/lanewise/gen/simd"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// general is a general register. Only low ones are used: Go and the systems
// reserve R18 and R26 up. No function has a frame or makes a call, so the link
// register holds its caller throughout, which is what tracebacks expect of a leaf.
type general int

const (
	remaining general = iota
	pointer0          // and the next three
	result    general = iota + 3
	scratch
	scratch2
	table
)

func (r general) String() string { return fmt.Sprint("R", int(r)) }

func pointer(operand int) general { return pointer0 + general(operand) }

type machine struct {
	code
	program simd.Program
	labels  int
}

func newMachine(p simd.Program) *machine {
	m := &machine{program: p}
	m.plain("MOVD n+0(FP), %v", remaining)
	if p.Doubled {
		m.plain("LSL $1, %v", remaining)
	}
	for i, layout := range p.Vectors {
		if layout.Parts > 0 {
			m.plain("MOVD p%d+%d(FP), %v", i, 8+8*i, pointer(i))
		}
	}
	switch p.Shape {
	case lane.Map:
		m.plain("MOVD ZR, %v", result)
	case lane.Search:
		m.plain("MOVD %v, %v", remaining, result)
	case lane.Filter:
		m.startFilter()
	}
	return m
}

func (m *machine) newLabel(stem string) string {
	m.labels++
	return fmt.Sprint(stem, m.labels)
}

// word names a word of the scalars or of the result, whose offset in the frame is given.
func word(name string, offset, i int) string {
	return fmt.Sprintf("%s_%s+%d(FP)", name, []string{"Lo", "Hi"}[i], offset+8*i)
}

func scalarWord(i int) string { return word("scalars", 40, i) }

func (m *machine) JumpIfFewer(count int, label string) {
	m.plain("CMP $%d, %v", count, remaining)
	m.jump("BLT %s", label)
}

func (m *machine) JumpIfAtLeast(count int, label string) {
	m.plain("CMP $%d, %v", count, remaining)
	m.jump("BGE %s", label)
}

func (m *machine) Advance(count int) {
	for i, bytes := range m.program.Strides() {
		if bytes > 0 {
			m.plain("ADD $%d, %v", count*bytes, pointer(i))
		}
	}
	m.plain("SUB $%d, %v", count, remaining)
}

// maskBits puts four bits for each of a mask's first bytes in scratch.
func (m *machine) maskBits(mask simd.Reg, bytes int) {
	m.plain("FMOVD F%d, %v", m.encoded(instruction{"shrn", 8, 4}, 0, mask), scratch)
	if bytes < registerBytes {
		m.plain("AND $%#x, %v", uint64(1)<<(4*bytes)-1, scratch)
	}
}

func (m *machine) JumpIf(set bool, masks []simd.Reg, t lane.Type, lanes int, label string) {
	joined := masks[0]
	for _, mask := range masks[1:] {
		joined = m.encoded(instruction{name: "orr"}, 0, joined, mask)
	}
	m.maskBits(joined, lanes*t.Bytes())
	m.jump("%s %v, %s", map[bool]string{false: "CBZ", true: "CBNZ"}[set], scratch, label)
}

func (m *machine) Report(mask simd.Reg, t lane.Type, at simd.Span) {
	m.maskBits(mask, at.Lanes*t.Bytes())
	m.plain("ORR %v, %v", scratch, result)
}

func (m *machine) ReturnFirst(mask simd.Reg, t lane.Type, at simd.Span) {
	missed := m.newLabel("missed")
	m.JumpIf(false, []simd.Reg{mask}, t, at.Lanes, missed)
	m.plain("RBIT %v, %v", scratch, scratch)
	m.plain("CLZ %v, %v", scratch, scratch)
	m.plain("SUB %v, %v", remaining, result)
	m.plain("ADD %v>>%d, %v", scratch, log2(4*t.Bytes()), result)
	m.Jump("done")
	m.Label(missed)
}

func (m *machine) Return(parts []simd.Reg, t lane.Type) {
	words := []string{"ZR", "ZR"}
	if m.program.Shape == lane.Map || m.program.Shape == lane.Search {
		words[0] = result.String()
	}
	for i, part := range parts {
		words[i] = (scratch + general(i)).String()
		m.plain("VMOV V%d.%s[0], %s", part, upperLetter(t), words[i])
	}
	for i, source := range words {
		m.plain("MOVD %s, %s", source, word("result", 64, i))
	}
	m.plain("RET")
}

func upperLetter(t lane.Type) string { return string("BHSD"[log2(t.Bytes())]) }

func (m *machine) Load(operand int, at simd.Span, needed [2]bool) (parts [2]simd.Reg) {
	layout := m.program.Vectors[operand]
	var raw []simd.Reg
	for offset, bytes := range pieces(layout, at) {
		raw = append(raw, m.newVector())
		m.transfer(true, bytes, raw[len(raw)-1], pointer(operand), offset)
	}
	if layout.Parts == 1 {
		return [2]simd.Reg{raw[0]}
	}
	for p, name := range []string{"uzp1", "uzp2"} {
		if needed[p] {
			parts[p] = m.encoded(instruction{name: name, bits: layout.Bits}, 0, raw[0], raw[len(raw)-1])
		}
	}
	return parts
}

func (m *machine) Store(operand int, at simd.Span, parts []simd.Reg) {
	layout, name := m.program.Vectors[operand], "zip1"
	for offset, bytes := range pieces(layout, at) {
		v := parts[0]
		if layout.Parts == 2 {
			v, name = m.encoded(instruction{name: name, bits: layout.Bits}, 0, parts...), "zip2"
		}
		m.transfer(false, bytes, v, pointer(operand), offset)
	}
}

// pieces yields the offset and size of each register's worth of a span.
func pieces(layout lane.Layout, at simd.Span) func(yield func(offset, bytes int) bool) {
	return func(yield func(int, int) bool) {
		total := at.Lanes * layout.Bytes()
		for done := 0; done < total && yield(at.Offset*layout.Bytes()+done, min(total, registerBytes)); {
			done += registerBytes
		}
	}
}

func (m *machine) Copy(dst, src simd.Reg) simd.Reg {
	if dst == 0 {
		dst = m.newVector()
	}
	m.plain("VMOV V%d.B16, V%d.B16", src, dst)
	return dst
}

func (m *machine) Upper(src simd.Reg, bytes int) simd.Reg {
	return m.encoded(instruction{name: "ext", imm: bytes}, 0, src, src)
}

func (m *machine) Compute(n lane.Node, _ int, args []simd.Arg, hint simd.Reg) simd.Reg {
	if n.Op() == lane.Native {
		return m.native(n.Def().Aux.(instruction), args, hint)
	}
	dst, t := m.newVector(), n.Type()
	lanes := fmt.Sprint(upperLetter(t), registerBytes/t.Bytes())
	switch n.Op() {
	case lane.Const:
		m.plain("VMOVQ $%#x, $%#x, V%d", simd.Repeat(n), simd.Repeat(n), dst)
	case lane.Splat:
		m.plain("VDUP V%d.%s[0], V%d.%s", args[0].Reg, upperLetter(t), dst, lanes)
	case lane.Param:
		i, shift := simd.ScalarAt(n)
		m.plain("MOVD %s, %v", scalarWord(i), scratch)
		if shift > 0 {
			m.plain("LSR $%d, %v", shift, scratch)
		}
		m.plain("VDUP %v, V%d.%s", scratch, dst, lanes)
	default:
		panic("neon: no lowering for " + n.Op())
	}
	return dst
}

func (m *machine) native(i instruction, args []simd.Arg, hint simd.Reg) simd.Reg {
	var regs []simd.Reg
	for _, arg := range args {
		regs = append(regs, arg.Reg)
	}
	if len(args) < 3 {
		return m.encoded(i, hint, regs...)
	}
	// The first of three arguments is overwritten. A selection has a form for each.
	switch lost := simd.Overwritable(args, hint); {
	case lost == 0:
	case lost == 1 && i.name == "bsl":
		i.name, regs = "bif", []simd.Reg{regs[1], regs[2], regs[0]}
	case lost == 2 && i.name == "bsl":
		i.name, regs = "bit", []simd.Reg{regs[2], regs[1], regs[0]}
	default:
		regs[0] = m.Copy(0, regs[0])
	}
	return m.encoded(i, regs[0], regs[1:]...)
}
