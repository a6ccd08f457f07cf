package x86

import (
	"fmt"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/lanewise-go/lanewise/gen/simd"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// machine is the simd.Machine for AVX2, and most of that for AVX-512.
type machine struct {
	code
	isa
	program simd.Program
	bytes   int // in a register

	values    []reg.Register // by simd.Reg
	loads     map[simd.Reg]pendingLoad
	tables    map[string]simd.Reg // hoisted shuffle indexes, by symbol
	remaining reg.GPVirtual
	pointers  [4]reg.GPVirtual
	stream    reg.GPVirtual
	result    reg.GPVirtual // a map's flag, a search's length or the end of a filter's output
	labels    int

	// The lanes of a masked step: their number, and as bits in both kinds of register.
	masked, maskedBits reg.GPVirtual
	mask               reg.OpmaskVirtual
}

// maskingMachine adds the masked tails of AVX-512.
type maskingMachine struct{ *machine }

func newMachine(t *simd.Target, name string, p simd.Program) *machine {
	m := &machine{code: newCode(name, t.Registers), isa: isa{t.RegisterBytes == 64}, program: p, bytes: t.RegisterBytes,
		values: []reg.Register{nil}, loads: map[simd.Reg]pendingLoad{}, tables: map[string]simd.Reg{}}
	m.remaining = m.word(slot("n"))
	if p.Doubled {
		m.modify("ADDQ", m.remaining, m.remaining)
	}
	for i, layout := range p.Vectors {
		if layout.Parts > 0 {
			m.pointers[i] = m.word(slot(fmt.Sprint("p", i)))
		}
	}
	switch p.Shape {
	case lane.Map:
		m.stream = m.GP64()
		m.set("MOVBQZX", slot("stream"), m.stream)
		if p.Flag.Exists() {
			m.result = m.word(operand.U32(0))
		}
	case lane.Search:
		m.result = m.word(m.remaining)
	case lane.Filter:
		m.startFilter()
	}
	return m
}

// word returns a new general register that holds src.
func (m *machine) word(src operand.Op) reg.GPVirtual {
	r := m.GP64()
	m.set("MOVQ", src, r)
	return r
}

func (m *machine) newLabel(stem string) string {
	m.labels++
	return fmt.Sprint(stem, m.labels)
}

func (m *machine) JumpIfFewer(count int, label string) {
	m.use("CMPQ", m.remaining, operand.I32(count))
	m.jump("JLT", label)
}

func (m *machine) JumpIfAtLeast(count int, label string) {
	m.use("CMPQ", m.remaining, operand.I32(count))
	m.jump("JGE", label)
}

func (m *machine) JumpIfStreaming(label string) {
	m.use("TESTQ", m.stream, m.stream)
	m.jump("JNE", label)
}

func (m *machine) Advance(count int) {
	for i, bytes := range m.program.Strides() {
		if bytes > 0 {
			m.modify("ADDQ", operand.I32(count*bytes), m.pointers[i])
		}
	}
	m.modify("SUBQ", operand.I32(count), m.remaining)
}

// lowBits returns a register with its low count bits set.
func (m *machine) lowBits(count reg.GPVirtual) reg.GPVirtual {
	ones := m.word(operand.I32(-1))
	m.set("BZHIQ", count, ones, ones)
	return ones
}

func (m *machine) opmask(src reg.GPVirtual) reg.OpmaskVirtual {
	k := m.K()
	m.set("KMOVQ", src, k)
	return k
}

func (m *machine) setMask(count reg.GPVirtual) {
	m.masked, m.maskedBits = count, m.lowBits(count)
	m.mask = m.opmask(m.maskedBits)
}

func (m maskingMachine) SetTailMask() { m.setMask(m.remaining) }

func (m maskingMachine) SetHeadMask(aligned string) {
	count := m.word(m.pointers[0])
	m.modify("NEGQ", count)
	m.modify("ANDQ", operand.I32(64-m.program.Vectors[0].Bytes()), count)
	m.jump("JEQ", aligned)
	m.modify("SHRQ", log2(m.program.Vectors[0].Bytes()), count)
	m.setMask(count)
}

func (m maskingMachine) AdvanceHead() {
	for i, bytes := range m.program.Strides() {
		for ; bytes > 0; bytes -= 8 { // the largest scale
			m.set("LEAQ", operand.Mem{Base: m.pointers[i], Index: m.masked, Scale: uint8(min(bytes, 8))}, m.pointers[i])
		}
	}
	m.modify("SUBQ", m.masked, m.remaining)
}

func (m *machine) JumpIf(set bool, masks []simd.Reg, t lane.Type, lanes int, label string) {
	some := masks[0]
	for _, mask := range masks[1:] {
		joined := m.newValue(t)
		m.set(m.pick("VPOR", "KORQ"), m.view(some, m.bytes), m.view(mask, m.bytes), m.view(joined, m.bytes))
		some = joined
	}
	all := m.view(some, lanes*t.Bytes())
	m.use(m.pick("VPTEST", "KORTEST"+size(max(lanes, 8))), all, all)
	m.jump(map[bool]string{false: "JEQ", true: "JNE"}[set], label)
}

// maskBits returns a mask's lanes within a span as bits, and how many each takes.
func (m *machine) maskBits(mask simd.Reg, t lane.Type, at simd.Span) (set reg.GPVirtual, perLane int) {
	set, perLane = m.GP64(), 1
	if m.avx512 {
		m.set("KMOV"+size(at.Lanes), m.view(mask, 0), set)
	} else {
		perLane = t.Bytes()
		m.set("VPMOVMSKB", m.view(mask, at.Lanes*perLane), set)
	}
	if at.Masked {
		m.modify("ANDQ", m.maskedBits, set)
	} else if !m.avx512 && at.Lanes*perLane < 16 {
		m.modify("ANDQ", operand.I32(1<<(at.Lanes*perLane)-1), set)
	}
	return set, perLane
}

func (m *machine) Report(mask simd.Reg, t lane.Type, at simd.Span) {
	set, _ := m.maskBits(mask, t, at)
	m.modify("ORQ", set, m.result)
}

func (m *machine) ReturnFirst(mask simd.Reg, t lane.Type, at simd.Span) {
	set, perLane := m.maskBits(mask, t, at)
	missed := m.newLabel("missed")
	m.set("TZCNTQ", set, set)
	m.jump("JCS", missed)
	m.modify("SHRQ", log2(perLane), set)
	m.modify("SUBQ", m.remaining, m.result)
	m.modify("ADDQ", set, m.result)
	m.Jump("done")
	m.Label(missed)
}

func (m *machine) Return(parts []simd.Reg, t lane.Type) {
	words := []operand.Op{operand.U32(0), operand.U32(0)}
	if m.result != nil && m.program.Shape != lane.Filter {
		words[0] = m.result
	}
	for i, part := range parts {
		word := m.GP64()
		m.set("VMOVQ", m.view(part, 16), word)
		if t.Bits < 64 {
			m.set(map[int]string{8: "MOVBQZX", 16: "MOVWQZX", 32: "MOVLQZX"}[t.Bits], word, word)
		}
		words[i] = word
	}
	for i, word := range words {
		m.set("MOVQ", word, slot("result", i))
	}
	m.use("VZEROUPPER")
	m.use("RET").IsTerminal = true
}
