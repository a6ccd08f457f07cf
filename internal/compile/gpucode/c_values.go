package gpucode

import (
	"fmt"

	"github.com/lanewise-go/lanewise/templates/lane"
)

var cOperators = map[lane.Op]string{
	lane.Add: "+", lane.Sub: "-", lane.Mul: "*", lane.Div: "/", lane.And: "&", lane.Or: "|", lane.Xor: "^",
	lane.Eq: "==", lane.Ne: "!=", lane.Lt: "<", lane.Le: "<=",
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

// CElement names the C type of an element.
func CElement(l lane.Layout) string {
	if l.Parts == 2 {
		return fmt.Sprint("pair", l.Bits)
	}
	return fmt.Sprint("u", l.Bits)
}

func cPart(element string, l lane.Layout, part int) string {
	if l.Parts == 2 {
		return element + []string{".re", ".im"}[part]
	}
	return element
}

// cValues writes the statements that compute roots, and returns an expression for each.
func cValues(out *Text, roots []lane.Node, leaf func(lane.Def) string) map[lane.Node]string {
	schedule := lane.Order(roots, func(lane.Node) bool { return false })
	values, count := make([]string, len(schedule.Steps)), 0
	declare := func(n lane.Node, value string) string {
		count++
		out.Line("%s v%d = %s;", cType(n.Type(), false), count, value)
		return fmt.Sprint("v", count)
	}
	for i, step := range schedule.Steps {
		var args []string
		for _, arg := range step.Args {
			args = append(args, values[arg])
		}
		switch n := step.Node; {
		case step.Action == lane.Copy:
			values[i] = declare(n, args[0])
		case step.Action == lane.If:
			out.Line("if (%s) {", args[0])
		case step.Action == lane.Assign:
			out.Line("%s = %s;", args[0], args[1])
		case step.Action == lane.End:
			out.Line("}")
		case n.Op() == lane.Const:
			values[i] = cConstant(n.Def())
		case len(args) == 0:
			values[i] = leaf(n.Def())
		case (n.Op() == lane.Bitcast || n.Op() == lane.Resize) && len(args[0]) < 40: // a short cast needs no name
			values[i] = cExpression(n.Def(), args)
		default:
			values[i] = declare(n, cExpression(n.Def(), args))
		}
	}
	results := map[lane.Node]string{}
	for i, root := range roots {
		results[root] = values[schedule.Roots[i]]
	}
	return results
}

func cConstant(d lane.Def) string {
	bits := fmt.Sprintf("%#xu", d.Bits)
	if d.Type.Bits == 64 {
		bits += "l"
	}
	if d.Type.Kind == lane.Float {
		return fmt.Sprintf("bits_f%d(%s)", d.Type.Bits, bits)
	}
	return bits
}

// cExpression spells a primitive. The functions that it calls are the prelude's.
func cExpression(d lane.Def, args []string) string {
	from, to := d.Args[0].Type(), cType(d.Type, false)
	call := func(name string) string { return fmt.Sprintf("%s_%s(%s)", name, cType(d.Type, d.Signed), commas(args)) }
	signed := func(arg string) string {
		if d.Signed {
			return "(" + cType(from, true) + ")" + arg
		}
		return arg
	}
	switch d.Op {
	case lane.MulHigh, lane.FMA, lane.Sqrt, lane.Shl, lane.Shr:
		return call(string(d.Op))
	case lane.Round:
		return call(cRoundings[d.Rounding])
	case lane.Bitcast:
		return call("bits")
	case lane.FromHalf:
		return "half_to_f32(" + args[0] + ")"
	case lane.ToInt, lane.Saturate:
		return call(cType(from, false) + "_to")
	case lane.ToHalf:
		return "f32_to_half(" + args[0] + ")"
	case lane.Resize, lane.ToFloat:
		if from.Kind == lane.Float {
			return call(cType(from, false) + "_to")
		}
		return "(" + to + ")" + signed(args[0])
	case lane.Select:
		return fmt.Sprintf("%s ? %s : %s", args[0], args[1], args[2])
	case lane.Neg:
		return "-" + args[0]
	case lane.Not:
		if from.Kind == lane.Mask {
			return "!" + args[0]
		}
		return "~" + args[0]
	}
	operator, known := cOperators[d.Op]
	if !known {
		panic("gpucode: no C for " + d.Op)
	}
	return signed(args[0]) + " " + operator + " " + signed(args[1])
}

// CCombine writes the function name(a, b) that joins two results of a reduction,
// and returns their layout and what the function needs.
func CCombine(out *Text, name string, combine lane.Pair) (layout lane.Layout, needs Features) {
	combine, layout = combine.Map(lower.Rewriter()), layoutOf(combine)
	lane.Walk(combine.Parts(), func(n lane.Node) bool {
		needs |= featuresOf(n)
		return true
	})
	CGuard(out, needs, func() {
		out.Line("INLINE %s %s(%[1]s a, %[1]s b) {", CElement(layout), name)
		values := cValues(out, combine.Parts(), func(d lane.Def) string {
			return cPart([]string{"a", "b"}[d.Index], layout, d.Part)
		})
		out.Line("%s total;", CElement(layout))
		cAssign(out, "total", combine, values)
		out.Line("return total;")
		out.Line("}")
	})
	return layout, needs
}

func cAssign(out *Text, element string, pair lane.Pair, values map[lane.Node]string) {
	for part, n := range pair.Parts() {
		out.Line("%s = %s;", cPart(element, layoutOf(pair), part), values[n])
	}
}

// CGuard hides what write adds from a device that could not compile it.
func CGuard(out *Text, needs Features, write func()) {
	if needs&Float64 != 0 {
		out.Line("#ifndef NO_FLOAT64")
		defer out.Line("#endif")
	}
	write()
}
