package gpucode

import (
	"fmt"

	"github.com/lanewise-go/lanewise/templates/lane"
)

var cOperators = map[lane.Op]string{
	lane.Add: "+", lane.Sub: "-", lane.Mul: "*", lane.Div: "/", lane.And: "&", lane.Or: "|", lane.Xor: "^",
	lane.Eq: "==", lane.Ne: "!=", lane.Lt: "<", lane.Le: "<=", lane.Shl: "<<", lane.Shr: ">>",
}

var cRoundings = map[lane.Rounding]string{lane.NearestEven: "rint", lane.Down: "floor", lane.Up: "ceil", lane.TowardZero: "trunc"}

// cType names the type of a lane. Integers are kept unsigned, so that they wrap.
func cType(t lane.Type, signed bool) string {
	switch {
	case t.Kind == lane.Mask:
		return "int"
	case t.Kind == lane.Float:
		return fmt.Sprint("f", t.Bits)
	case signed:
		return fmt.Sprint("i", t.Bits)
	}
	return fmt.Sprint("u", t.Bits)
}

func (c *cPrinter) value(n lane.Node) string { return c.values(n)[0] }

// values writes the statements that compute roots, and returns an expression for each.
func (c *cPrinter) values(roots ...lane.Node) []string { return c.scheduled(lane.Order(roots, isLeaf)) }

func (c *cPrinter) scheduled(schedule lane.Schedule) []string {
	uses := usesOf(schedule)
	values := make([]string, len(schedule.Steps))
	name := func(n lane.Node, value string) string {
		c.temporaries++
		c.Line("%s t%d = %s;", cType(n.Type(), false), c.temporaries, value)
		return fmt.Sprint("t", c.temporaries)
	}
	for i, step := range schedule.Steps {
		var args []string
		for _, arg := range step.Args {
			args = append(args, values[arg])
		}
		switch n := step.Node; {
		case step.Action == lane.Given:
			values[i] = c.leaf(n)
		case step.Action == lane.Copy:
			values[i] = name(n, args[0])
		case step.Action == lane.If:
			c.Line("if (%s) {", args[0])
		case step.Action == lane.Assign:
			c.Line("%s = %s;", args[0], args[1])
		case step.Action == lane.End:
			c.Line("}")
		case n.Op() == lane.Const:
			values[i] = cConstant(n.Def())
		default:
			if values[i] = c.expression(n.Def(), args); !fitsInPlace(n, values[i], uses[i]) {
				values[i] = name(n, values[i])
			}
		}
	}
	results := make([]string, len(schedule.Roots))
	for i, root := range schedule.Roots {
		results[i] = values[root]
	}
	return results
}

// usesOf counts the uses of each step. A side of a Select counts twice, so that it gets
// a name: left in place, it would be computed under a branch.
func usesOf(schedule lane.Schedule) []int {
	uses := make([]int, len(schedule.Steps))
	for _, step := range schedule.Steps {
		for i, arg := range step.Args {
			if uses[arg]++; step.Node.Op() == lane.Select && i > 0 {
				uses[arg]++
			}
		}
	}
	for _, root := range schedule.Roots {
		uses[root]++
	}
	return uses
}

// fitsInPlace reports whether an expression needs no name of its own.
func fitsInPlace(n lane.Node, text string, uses int) bool {
	switch {
	case n.Op() == lane.Bitcast || n.Op() == lane.Resize:
		return len(text) < 24 || uses == 1 && len(text) < 80
	case n.Op() == lane.Mul && n.Type().Kind == lane.Float: // C may fuse it into a sum in the same expression
		return false
	}
	return uses == 1 && len(text) < 80
}

// enclosed returns an expression in a form that can be an operand.
func enclosed(expression string) string {
	depth := 0
	for _, letter := range expression {
		switch letter {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		case ' ', '-':
			if depth == 0 {
				return "(" + expression + ")"
			}
		}
	}
	return expression
}

func (c *cPrinter) leaf(n lane.Node) string {
	if name, isParameter := c.parameters[n]; isParameter {
		return name
	}
	switch d := n.Def(); d.Op {
	case opMember:
		return "MEMBER"
	case opGroup:
		return "GROUP"
	case opInTurn:
		return "IN_TURN"
	case opWord:
		return fmt.Sprint("w", d.Index)
	case opVariable:
		return fmt.Sprint("v", d.Index)
	case opAddress:
		return fmt.Sprint("(u64)p", d.Index)
	}
	panic("gpucode: nothing stands for " + n.Op())
}

// place spells the type, buffer and index of an element.
func (c *cPrinter) place(d lane.Def, args []string) string {
	buffer := fmt.Sprint("p", d.Index)
	if len(args) > 1 {
		buffer += " + " + enclosed(args[1])
	}
	return commas([]string{cType(d.Type, false), buffer, args[0]})
}

func (c *cPrinter) element(d lane.Def, args []string) string {
	switch c.kernel.memories[d.Index].space {
	case shared:
		return fmt.Sprintf("GET(s%d, %s)", d.Index, args[0])
	case private:
		return fmt.Sprintf("a%d.part[%s]", d.Index, args[0])
	}
	return "AT(" + c.place(d, args) + ")"
}

func cConstant(d lane.Def) string {
	bits := fmt.Sprintf("%#xu", d.Bits)
	if d.Bits <= 1<<16 {
		bits = fmt.Sprint(d.Bits, "u")
	}
	if d.Type.Bits == 64 {
		bits += "l"
	}
	if d.Type.Kind == lane.Float {
		return fmt.Sprintf("bits_f%d(%s)", d.Type.Bits, bits)
	}
	return bits
}

// expression spells a primitive. The functions that it calls are the prelude's.
func (c *cPrinter) expression(d lane.Def, args []string) string {
	from, to := d.Args[0].Type(), cType(d.Type, false)
	call := func(name string) string { return fmt.Sprintf("%s_%s(%s)", name, cType(d.Type, d.Signed), commas(args)) }
	operand := func(i int) string {
		if d.Signed {
			return "(" + cType(from, true) + ")" + enclosed(args[i])
		}
		return enclosed(args[i])
	}
	switch d.Op {
	case opElement:
		return c.element(d, args)
	case lane.Shl, lane.Shr:
		if count, constant := d.Args[1].Constant(); !constant || count >= uint64(d.Type.Bits) || d.Signed {
			return call(string(d.Op))
		}
	case lane.MulHigh, lane.FMA, lane.Sqrt:
		return call(string(d.Op))
	case lane.OnesCount, lane.LeadingZeros:
		return "(" + to + ")" + call(string(d.Op))
	case lane.Round:
		return call(cRoundings[d.Rounding])
	case lane.Bitcast:
		return call("bits")
	case lane.FromHalf:
		return "half_to_f32(" + args[0] + ")"
	case lane.ToInt, lane.Saturate:
		return "(" + to + ")" + call(cType(from, false)+"_to")
	case lane.ToHalf:
		return "f32_to_half(" + args[0] + ")"
	case lane.Resize, lane.ToFloat:
		if from.Kind == lane.Float {
			return call(cType(from, false) + "_to")
		}
		return "(" + to + ")" + operand(0)
	case lane.Select:
		return fmt.Sprintf("%s ? %s : %s", operand(0), operand(1), operand(2))
	case lane.Neg:
		return "-" + enclosed(args[0])
	case lane.Not:
		if from.Kind == lane.Mask {
			return "!" + operand(0)
		}
		return "~" + operand(0)
	}
	operator, known := cOperators[d.Op]
	if !known {
		panic("gpucode: no C for " + d.Op)
	}
	return operand(0) + " " + operator + " " + operand(1)
}
