package gpucode

import (
	"fmt"

	"github.com/lanewise-go/lanewise/templates/lane"
)

// PTXParameters is the most parameters that a kernel in PTX may have. From version 8.1
// they may take up to 32,764 bytes.
const PTXParameters = 32764 / 8

// ptxPrinter writes one kernel. It unrolls loops and inlines functions as it goes.
type ptxPrinter struct {
	assembler
	kernel    *Kernel
	firstWord int
	bases     map[int]string       // the address of each buffer and shared array
	arrays    map[int][]string     // the registers of each private array
	variables map[lane.Node]string // the register of each variable
	counters  map[lane.Node]uint64 // the present value of each unrolled counter
	changing  map[string]bool      // the registers that a later statement may write again
}

// PTX returns kernels of one target as a module for the CUDA driver.
func PTX(kernels ...*Kernel) string {
	var out Text
	// The version is that of the committed PTX, so both need the same driver.
	out.Line(".version 8.4\n.target sm_%d\n.address_size 64", kernels[0].target)
	for _, k := range kernels {
		p := ptxPrinter{
			assembler: assembler{registers: map[string]int{}}, kernel: k,
			bases: map[int]string{}, arrays: map[int][]string{},
			variables: map[lane.Node]string{}, counters: map[lane.Node]uint64{}, changing: map[string]bool{},
		}
		p.entry(&out)
	}
	return out.String()
}

func (p *ptxPrinter) entry(out *Text) {
	k := p.kernel
	var parameters []string
	for i := range k.Parameters() {
		parameters = append(parameters, fmt.Sprint(".param .u64 a", i))
	}
	out.Line(".visible .entry %s(%s)\n.maxntid %d, 1, 1", k.Name, commas(parameters), GroupSize)
	if k.Roomy {
		out.Line(".minnctapersm 1")
	}
	out.Line("{")
	for i, m := range k.memories {
		switch m.space {
		case shared:
			out.Line(".shared .align 8 .b8 s%d[%d];", i, m.length*m.t.Bytes())
			p.bases[i] = p.into("b32", "mov.u32", fmt.Sprint("s", i))
		case global:
			handle := p.into("b64", "cvta.to.global.u64", p.parameter(p.firstWord))
			p.bases[i] = p.into("b64", "add.u64", handle, p.parameter(p.firstWord+1))
			p.firstWord += 2
		}
	}
	p.variables[Member.Node] = p.into("b32", "mov.u32", "%tid.x")
	p.variables[Group.Node] = p.into("b32", "mov.u32", "%ctaid.x")
	p.statements(k.body)
	p.Line("\tret;")

	for _, class := range registerClasses {
		out.Line(".reg .%s %s<%d>;", class[1], class[0], p.registers[class[1]]+1)
	}
	out.WriteString(p.String())
	out.Line("}")
}

func (p *ptxPrinter) parameter(i int) string {
	return p.into("b64", "ld.param.u64", fmt.Sprintf("[a%d]", i))
}

// constant works out an index that depends only on unrolled counters.
func (p *ptxPrinter) constant(n lane.Node) (value uint64, ok bool) {
	if n.Type().Kind != lane.Int {
		return 0, false
	}
	switch d := n.Def(); d.Op {
	case lane.Const:
		return d.Bits, true
	case opVariable:
		value, ok = p.counters[n]
	case lane.Resize:
		if !d.Signed {
			value, ok = p.constant(d.Args[0])
		}
	case lane.Add, lane.Mul:
		var other uint64
		if value, ok = p.constant(d.Args[0]); ok {
			other, ok = p.constant(d.Args[1])
		}
		if d.Op == lane.Add {
			value += other
		} else {
			value *= other
		}
	}
	spare := 64 - n.Type().Bits
	return value << spare >> spare, ok
}

func (p *ptxPrinter) isPrivate(n lane.Node) bool {
	return n.Op() == opElement && p.kernel.memories[n.Def().Index].space == private
}

func (p *ptxPrinter) value(n lane.Node) string { return p.values(n)[0] }

// values writes the instructions that compute roots, and returns the register of each.
func (p *ptxPrinter) values(roots ...lane.Node) []string {
	return p.scheduled(lane.Order(roots, func(n lane.Node) bool {
		_, constant := p.constant(n)
		return constant || isLeaf(n) || p.isPrivate(n)
	}), p.given)
}

// given returns the register of a node that needs no computing.
func (p *ptxPrinter) given(n lane.Node) string {
	switch value, constant := p.constant(n); {
	case constant:
		return p.number(n.Type(), value)
	case n.Op() == opElement:
		return p.privateFrom(n)[0]
	case n.Op() == opInTurn:
		return p.into("pred", "setp.ne.u32", "0", "0")
	case n.Op() == opWord:
		return p.parameter(p.firstWord + n.Def().Index)
	case n.Op() == opAddress:
		return p.bases[n.Def().Index]
	case p.variables[n] == "":
		panic("gpucode: nothing stands for " + n.Op())
	}
	return p.variables[n]
}

// define gives a variable a value. It can stay in that register if neither will change.
func (p *ptxPrinter) define(variable lane.Node, register string, changes bool) {
	if changes || p.changing[register] {
		holds := ptxType(variable.Type(), "b")
		register = p.into(holds, "mov."+holds, register)
		p.changing[register] = changes
	}
	p.variables[variable] = register
}

func (p *ptxPrinter) statements(list []statement) {
	for _, s := range list {
		p.statement(s)
	}
}

func (p *ptxPrinter) statement(s statement) {
	switch s := s.(type) {
	case declare:
		p.define(s.variable, p.value(s.value), s.changes)
	case declareArray:
		m := p.kernel.memories[s.memory]
		p.arrays[s.memory] = make([]string, m.length)
		for i := range m.length {
			register := p.register(ptxType(m.t, "b"))
			p.arrays[s.memory][i], p.changing[register] = register, true
		}
	case assign:
		p.assign(s)
	case move:
		p.move(s)
	case branch:
		p.branch(s)
	case loop:
		again, done := p.label(), p.label()
		p.Line("%s:\n\t.pragma \"nounroll\";", again)
		p.do("@!"+p.value(s.condition)+" bra", done)
		p.statements(s.body)
		p.do("bra", again)
		p.Line("%s:", done)
	case unrolled:
		for i := range s.count {
			p.counters[s.counter] = uint64(i)
			p.statements(s.body)
		}
	case call:
		p.call(s)
	case barrier:
		p.do("bar.sync", "0")
	case shuffle:
		p.shuffle(s)
	case atomic:
		class, value := "u", p.value(s.value)
		if s.op == lane.Or {
			class = "b"
		}
		t := s.result.Type()
		space, address := p.addressOf(s.element)
		p.variables[s.result] = p.into(ptxType(t, "b"), fmt.Sprintf("atom%s.%s.%s", space, s.op, ptxType(t, class)), address, value)
	}
}

func (p *ptxPrinter) assign(s assign) {
	t, value := s.target.Type(), p.value(s.value)
	if s.target.Op() == opElement && !p.isPrivate(s.target) {
		space, address := p.addressOf(s.target)
		p.store(access{space, t.Bits, 1}, address, []string{value})
		return
	}
	register := p.given(s.target)
	if !p.changing[register] {
		panic("gpucode: Set of what Let returned in " + p.kernel.Name)
	}
	p.do("mov."+ptxType(t, "b"), register, value)
}

func (p *ptxPrinter) branch(s branch) {
	skip := p.label()
	p.do("@!"+p.value(s.condition)+" bra", skip)
	if p.statements(s.then); len(s.otherwise) > 0 {
		otherwise := skip
		skip = p.label()
		p.do("bra", skip)
		p.Line("%s:", otherwise)
		p.statements(s.otherwise)
	}
	p.Line("%s:", skip)
}

func (p *ptxPrinter) call(s call) {
	args := map[lane.Node]string{}
	for i, register := range p.values(s.args...) {
		args[s.function.parameters[i]] = register
	}
	for i, register := range p.scheduled(s.function.schedule, func(n lane.Node) string { return args[n] }) {
		p.define(s.results[i], register, false)
	}
}

// shuffle moves 32 bits at a time. The instruction reads only the low five bits of the
// source's number, and 31 lets it reach the whole warp.
func (p *ptxPrinter) shuffle(s shuffle) {
	args := p.values(s.value, s.from)
	word := func(register string) string {
		return p.into("b32", "shfl.sync.idx.b32", register, args[1], "31", "0xffffffff")
	}
	if s.value.Type() == U32 {
		p.variables[s.result] = word(args[0])
		return
	}
	halves := []string{p.register("b32"), p.register("b32")}
	p.do("mov.b64", registerList(halves), args[0])
	p.variables[s.result] = p.into("b64", "mov.b64", registerList([]string{word(halves[0]), word(halves[1])}))
}
