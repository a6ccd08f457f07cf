package gpucode

import (
	"fmt"
	"slices"

	"github.com/lanewise-go/lanewise/templates/lane"
)

// ptxHeader asks for what the committed PTX does. From version 8.1, a kernel may have
// up to 32,764 bytes of parameters.
const ptxHeader = ".version 8.4\n.target sm_75\n.address_size 64\n"

// PTXParameters is the most parameters that a kernel in PTX may have.
const PTXParameters = 32764 / 8

// ptxKernel writes the loops of c_kernel.go in PTX.
type ptxKernel struct {
	*Program
	assembler
	vectors            []string
	uniform            map[lane.Node]string
	member, start, end string
	carry              []string
	flagged            string
}

// PTX returns the kernel as a module for the CUDA driver.
func (p *Program) PTX() string {
	k := ptxKernel{Program: p, assembler: assembler{registers: map[string]int{}}}
	k.begin()
	if p.Tile > 1 {
		k.tiles()
	}
	k.rest()
	k.conclude()

	var out Text
	var parameters []string
	for i := range p.Parameters() {
		parameters = append(parameters, fmt.Sprint(".param .u64 a", i))
	}
	out.Line("%s.visible .entry %s(%s)\n.maxntid %d, 1, 1\n{", ptxHeader, p.Name, commas(parameters), GroupSize)
	for _, class := range registerClasses {
		out.Line(".reg .%s %s<%d>;", class[1], class[0], k.registers[class[1]]+1)
	}
	return out.String() + k.String() + "\tret;\n}\n"
}

// wide writes an instruction on unsigned 64-bit operands, which may be numbers.
func (k *ptxKernel) wide(instruction string, operands ...any) string {
	texts := make([]string, len(operands))
	for i, operand := range operands {
		texts[i] = fmt.Sprint(operand)
	}
	return k.into("b64", instruction+".u64", texts...)
}

func (k *ptxKernel) parameter(i int) string { return k.wide("ld.param", fmt.Sprintf("[a%d]", i)) }

func (k *ptxKernel) word(i int) string { return k.parameter(2*k.Vectors + i) }

func (k *ptxKernel) special(name string) string {
	return k.into("b64", "cvt.u64.u32", k.into("b32", "mov.u32", name))
}

func (k *ptxKernel) thread() string {
	return k.wide("mad.lo", k.special("%ctaid.x"), GroupSize, k.special("%tid.x"))
}

// jumpIf jumps if a comparison of unsigned 64-bit values holds.
func (k *ptxKernel) jumpIf(a, comparison, b, label string) {
	k.do("@"+k.into("pred", "setp."+comparison+".u64", a, b)+" bra", label)
}

func (k *ptxKernel) begin() {
	for i := range k.Vectors {
		k.vectors = append(k.vectors, k.wide("add", k.wide("cvta.to.global", k.parameter(2*i)), k.parameter(2*i+1)))
	}
	n, span := k.word(0), k.word(1)
	if k.Lanes > 0 {
		thread := k.thread()
		from, rows := k.wide("mul.lo", k.wide("div", thread, k.Lanes), span), k.wide("sub", n, k.wide("rem", n, k.Lanes))
		k.member, k.start = k.wide("rem", thread, k.Lanes), k.wide("min", from, rows)
		k.end = k.wide("selp", k.wide("min", k.wide("add", from, span), rows), n, k.into("pred", "setp.lt.u64", from, n))
	} else {
		k.member, k.start = k.special("%tid.x"), k.wide("mul.lo", k.special("%ctaid.x"), span)
		k.end = k.wide("min", k.wide("add", k.start, span), n)
	}
	k.uniform = k.values(lane.Hoistable(k.roots()), nil, func(d lane.Def) string { return k.leaf(d, nil, "") })
	for _, n := range k.identity.Parts() {
		// One at a time, so that equal parts do not share a register.
		k.carry = append(k.carry, k.values([]lane.Node{n}, nil, nil)[n])
	}
	if k.Flags {
		k.flagged = k.into("pred", "setp.ne.u64", n, n)
	}
}

// leaf returns the register of a leaf, given the parts of an element of each operand.
func (k *ptxKernel) leaf(d lane.Def, inputs [][]string, at string) string {
	switch {
	case d.Op == lane.Param:
		return k.word(LoopWords + d.Index)
	case d.Op == lane.Carry:
		return k.carry[d.Part]
	case d == position.Def():
		return at
	}
	return inputs[d.Index][d.Part]
}

// each computes the element at a position, and adds what it stores to outputs.
func (k *ptxKernel) each(inputs, outputs [][]string, at string) {
	values := k.values(k.roots(), k.uniform, func(d lane.Def) string { return k.leaf(d, inputs, at) })
	for i, o := range k.operands {
		for _, n := range o.store.Parts() {
			outputs[i] = append(outputs[i], values[n])
		}
	}
	for part, n := range k.step.Parts() {
		k.do("mov."+ptxType(n.Type(), "b"), k.carry[part], values[n])
	}
	if k.Flags {
		k.do("or.pred", k.flagged, k.flagged, values[k.flag])
	}
}

// addresses returns where element i of each operand is.
func (k *ptxKernel) addresses(i string) (bases []string) {
	for v, o := range k.operands {
		bases = append(bases, k.wide("mad.lo", i, o.layout.Bytes(), k.vectors[v]))
	}
	return bases
}

func (k *ptxKernel) tiles() {
	again, done := k.label(), k.label()
	for i, o := range k.operands {
		k.jumpIf(k.wide("rem", k.vectors[i], k.width*o.layout.Bytes()), "ne", "0", done)
	}
	k.Line("%s:", again)
	next := k.wide("add", k.start, k.Team()*k.Tile)
	k.jumpIf(next, "gt", k.end, done)
	first := k.wide("mad.lo", k.member, k.width, k.start)
	bases, stride := k.addresses(first), k.Team()*k.width
	chunk := func(i, d int) (access, string) {
		layout := k.operands[i].layout
		return access{layout.Bits, layout.Parts * k.width}, address(bases[i], d*stride*layout.Bytes())
	}
	loaded := make([][]string, len(k.operands))
	for i, o := range k.operands {
		for d := 0; o.read && d < k.depth; d++ {
			loaded[i] = append(loaded[i], k.load(chunk(i, d))...)
		}
	}
	for d := range k.depth {
		outputs := make([][]string, len(k.operands))
		for e := range k.width {
			k.each(loaded, outputs, k.wide("add", first, d*stride+e))
			for i, o := range k.operands {
				if o.read {
					loaded[i] = loaded[i][o.layout.Parts:]
				}
			}
		}
		for i, parts := range outputs {
			if m, to := chunk(i, d); parts != nil {
				k.store(m, to, parts)
			}
		}
	}
	if k.do("mov.b64", k.start, next); k.reduces() {
		k.do("bra", again)
	}
	k.Line("%s:", done)
}

// rest writes the loop for what no whole tile covers, a part at a time.
func (k *ptxKernel) rest() {
	again, done := k.label(), k.label()
	i := k.wide("add", k.start, k.member)
	k.Line("%s:\n\t.pragma \"nounroll\";", again)
	k.jumpIf(i, "ge", k.end, done)
	bases := k.addresses(i)
	inputs, outputs := make([][]string, len(bases)), make([][]string, len(bases))
	for v, o := range k.operands {
		for part := 0; o.read && part < o.layout.Parts; part++ {
			inputs[v] = slices.Concat(inputs[v], k.load(access{o.layout.Bits, 1}, address(bases[v], part*o.layout.Bits/8)))
		}
	}
	k.each(inputs, outputs, i)
	for v, parts := range outputs {
		k.storeParts(k.operands[v].layout.Bits, bases[v], parts)
	}
	k.do("add.u64", i, i, fmt.Sprint(k.Team()))
	k.do("bra", again)
	k.Line("%s:", done)
}

func (k *ptxKernel) storeParts(bits int, base string, parts []string) {
	for i := range parts {
		k.store(access{bits, 1}, address(base, i*bits/8), parts[i:i+1])
	}
}

func (k *ptxKernel) conclude() {
	if k.reduces() {
		values := k.values(k.finish.Parts(), nil, func(d lane.Def) string { return k.leaf(d, nil, "") })
		var parts []string
		for _, n := range k.finish.Parts() {
			parts = append(parts, values[n])
		}
		layout := layoutOf(k.finish)
		k.storeParts(layout.Bits, k.wide("mad.lo", k.thread(), layout.Bytes(), k.vectors[len(k.operands)]), parts)
	}
	if k.Flags {
		k.do("@"+k.flagged+" st.global.u64", address(k.vectors[k.Vectors-1], 0), k.word(2))
	}
}
