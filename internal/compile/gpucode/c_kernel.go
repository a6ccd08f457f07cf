package gpucode

import (
	"fmt"

	"github.com/lanewise-go/lanewise/templates/lane"
)

// C returns the kernel in the C that nvcc and OpenCL share, to follow a prelude.
func (p *Program) C() string {
	var out Text
	CGuard(&out, p.Needs, func() {
		p.CEach(&out)
		p.cKernel(&out)
	})
	return out.String()
}

// cArguments lists what the function for one element takes: each operand's value x
// and result y, the scalars, and a reduction's total and the element's position.
func (p *Program) cArguments(each func(cType, name string, result bool) string) string {
	var list []string
	for i, o := range p.operands {
		if o.written() {
			list = append(list, each(CElement(o.layout), fmt.Sprint("y", i), true))
		}
		if o.read {
			list = append(list, each(CElement(o.layout), fmt.Sprint("x", i), false))
		}
	}
	for i := range p.Scalars {
		list = append(list, each("u64", fmt.Sprint("s", i), false))
	}
	if p.reduces() {
		list = append(list, each(CElement(layoutOf(p.identity)), "total", true), each("u64", "i", false))
	}
	if p.Flags {
		list = append(list, each("int", "flagged", true))
	}
	return commas(list)
}

// CEach writes the function that computes one element.
func (p *Program) CEach(out *Text) {
	out.Line("INLINE void each%s(%s) {", p.Name, p.cArguments(func(cType, name string, result bool) string {
		if result {
			return cType + " *" + name
		}
		return cType + " " + name
	}))
	if p.reduces() {
		out.Line("%s carry = *total;", CElement(layoutOf(p.identity)))
	}
	values := cValues(out, p.roots(), p.cLeaf)
	for i, o := range p.operands {
		cAssign(out, fmt.Sprintf("(*y%d)", i), o.store, values)
	}
	cAssign(out, "(*total)", p.step, values)
	if p.Flags {
		out.Line("*flagged |= %s;", values[p.flag])
	}
	out.Line("}")
}

func (p *Program) cLeaf(d lane.Def) string {
	switch {
	case d.Op == lane.Param:
		return fmt.Sprint("s", d.Index)
	case d.Op == lane.Carry:
		return cPart("carry", layoutOf(p.identity), d.Part)
	case d == position.Def():
		return "i"
	}
	return cPart(fmt.Sprint("x", d.Index), p.operands[d.Index].layout, d.Part)
}

// cCall returns the call for one element, given where each operand's is kept.
func (p *Program) cCall(element func(name string) string, position string) string {
	return fmt.Sprintf("each%s(%s);", p.Name, p.cArguments(func(_, name string, result bool) string {
		switch {
		case name == "i":
			return position
		case name == "total":
			name = "carry"
		case name[0] == 'x' || name[0] == 'y':
			name = element(name)
		}
		if result {
			return "&" + name
		}
		return name
	}))
}

// COne writes the statements for element i of the vectors p0, p1 and so on.
func (p *Program) COne(out *Text) {
	for i, o := range p.operands {
		if o.written() {
			out.Line("%s y%d;", CElement(o.layout), i)
		}
		if o.read {
			out.Line("%s x%d = AT(%[1]s, p%[2]d, i);", CElement(o.layout), i)
		}
	}
	out.Line("%s", p.cCall(func(name string) string { return name }, "i"))
	for i, o := range p.operands {
		if o.written() {
			out.Line("AT(%s, p%d, i) = y%[2]d;", CElement(o.layout), i)
		}
	}
}

// CBegin writes the head of a kernel whose vectors are p0, p1 and so on.
func CBegin(out *Text, name string, vectors int, words ...string) {
	var parameters, starts []string
	for i := range vectors {
		parameters, starts = append(parameters, fmt.Sprintf("VECTOR(p%d)", i)), append(starts, fmt.Sprintf("OPEN(p%d)", i))
	}
	for _, word := range words {
		parameters = append(parameters, "u64 "+word)
	}
	out.Line("KERNEL void %s(%s) {", name, commas(parameters))
	out.Line("%s;", commas(starts))
}

func (p *Program) cKernel(out *Text) {
	words := []string{"n", "span", "stamp"}
	for i := range p.Scalars {
		words = append(words, fmt.Sprint("s", i))
	}
	CBegin(out, p.Name, p.Vectors, words...)
	if p.Lanes > 0 {
		// The elements after the last whole row go to the teams past the last span.
		out.Line("u64 member = THREAD %% %d, from = THREAD / %[1]d * span, rows = n - n %% %[1]d;", p.Lanes)
		out.Line("u64 start = least(from, rows), end = from < n ? least(from + span, rows) : n;")
	} else {
		out.Line("u64 member = MEMBER, start = GROUP * span, end = least(start + span, n);")
	}
	if p.reduces() {
		out.Line("%s carry;", CElement(layoutOf(p.identity)))
		cAssign(out, "carry", p.identity, cValues(out, p.identity.Parts(), nil))
	}
	if p.Flags {
		out.Line("int flagged = 0;")
	}
	if p.Tile > 1 {
		p.cTiles(out)
	}
	out.Line("ROLLED for (u64 i = start + member; i < end; i += %d) {", p.Team())
	p.COne(out)
	out.Line("}")
	if p.reduces() {
		result := CElement(layoutOf(p.finish))
		out.Line("%s result;", result)
		cAssign(out, "result", p.finish, cValues(out, p.finish.Parts(), p.cLeaf))
		out.Line("AT(%s, p%d, THREAD) = result;", result, len(p.operands))
	}
	if p.Flags {
		out.Line("if (flagged) AT(u64, p%d, 0) = stamp;", p.Vectors-1)
	}
	out.Line("}")
}

// cTiles writes the path for whole tiles of aligned operands, with every load first.
func (p *Program) cTiles(out *Text) {
	tile, repeat, aligned := p.Team()*p.Tile, "if", ""
	if p.reduces() {
		repeat = "ROLLED while"
	}
	chunk := func(o operand) string { return fmt.Sprint("u", 8*o.layout.Bytes()*p.width) }
	for i, o := range p.operands {
		aligned += fmt.Sprintf(" && ALIGNED(%s, p%d)", chunk(o), i)
	}
	out.Line("%s (start + %d <= end%s) {", repeat, tile, aligned)
	out.Line("u64 first = start / %d + member;", p.width)
	for i, o := range p.operands {
		if o.written() {
			out.Line("TILE(%s, %s) y%d;", chunk(o), CElement(o.layout), i)
		}
		if o.read {
			out.Line("TILE(%s, %s) x%d[%d];", chunk(o), CElement(o.layout), i, p.depth)
			out.Line("UNROLLED for (u32 d = 0; d != %d; d++) x%d[d].whole = AT(%s, p%[2]d, first + d * %[4]d);", p.depth, i, chunk(o), p.Team())
		}
	}
	out.Line("UNROLLED for (u32 d = 0; d != %d; d++) {", p.depth)
	out.Line("u64 at = first + d * %d;", p.Team())
	out.Line("UNROLLED for (u32 k = 0; k != %d; k++) %s", p.width, p.cCall(func(name string) string {
		if name[0] == 'x' {
			return name + "[d].part[k]"
		}
		return name + ".part[k]"
	}, fmt.Sprintf("at * %d + k", p.width)))
	for i, o := range p.operands {
		if o.written() {
			out.Line("AT(%s, p%d, at) = y%[2]d.whole;", chunk(o), i)
		}
	}
	out.Line("}")
	out.Line("start += %d;", tile)
	out.Line("}")
}
