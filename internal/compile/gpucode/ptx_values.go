package gpucode

import (
	"fmt"

	"github.com/lanewise-go/lanewise/templates/lane"
)

// assembler writes PTX. Every register is untyped, and an integer of under 32 bits
// is kept with zeros above it.
type assembler struct {
	Text
	registers map[string]int // how many of each class
	labels    int
}

// registerClasses are the prefixes of register names, with their types.
var registerClasses = [][2]string{{"%p", "pred"}, {"%h", "b16"}, {"%r", "b32"}, {"%d", "b64"}}

var ptxRoundings = map[lane.Rounding]string{lane.NearestEven: "rni", lane.Down: "rmi", lane.Up: "rpi", lane.TowardZero: "rzi"}

// ptxType names a lane as an instruction of some class reads it: "b", "u" or "s".
func ptxType(t lane.Type, class string) string {
	switch {
	case t.Kind == lane.Mask:
		return "pred"
	case t.Kind == lane.Float && class != "b":
		class = "f"
	}
	return fmt.Sprint(class, max(t.Bits, 32))
}

// register returns a new register that holds a type such as "b32".
func (a *assembler) register(holds string) string {
	for _, class := range registerClasses {
		if class[1] == holds {
			a.registers[holds]++
			return fmt.Sprint(class[0], a.registers[holds]-1)
		}
	}
	panic("gpucode: no register for " + holds)
}

func (a *assembler) do(instruction string, operands ...string) {
	a.Line("\t%s %s;", instruction, commas(operands))
}

// into writes an instruction whose result goes to a new register.
func (a *assembler) into(holds, instruction string, operands ...string) string {
	result := a.register(holds)
	a.do(instruction, append([]string{result}, operands...)...)
	return result
}

func (a *assembler) label() string {
	a.labels++
	return fmt.Sprint("$L", a.labels)
}

// scheduled writes the instructions of a schedule, and returns the register of each
// root. It asks given for the register of each node that is not to be computed.
func (p *ptxPrinter) scheduled(schedule lane.Schedule, given func(lane.Node) string) []string {
	registers := make([]string, len(schedule.Steps))
	var ends []string
	for i, step := range schedule.Steps {
		var args []string
		for _, arg := range step.Args {
			args = append(args, registers[arg])
		}
		switch n, holds := step.Node, ptxType(step.Node.Type(), "b"); {
		case step.Action == lane.Given:
			registers[i] = given(n)
		case step.Action == lane.Copy:
			registers[i] = p.into(holds, "mov."+holds, args[0])
		case step.Action == lane.If:
			ends = append(ends, p.label())
			p.do("@!"+args[0]+" bra", ends[len(ends)-1])
		case step.Action == lane.Assign:
			p.do("mov."+holds, args...)
		case step.Action == lane.End:
			p.Line("%s:", ends[len(ends)-1])
			ends = ends[:len(ends)-1]
		case n.Op() == lane.Const:
			registers[i] = p.number(n.Type(), n.Def().Bits)
		case n.Op() == opElement:
			space, address := p.address(n.Def(), args)
			registers[i] = p.load(access{space, n.Type().Bits, 1}, address)[0]
		default:
			registers[i] = p.primitive(n.Def(), args)
		}
	}
	results := make([]string, len(schedule.Roots))
	for i, root := range schedule.Roots {
		results[i] = registers[root]
	}
	return results
}

// number returns a register that holds some bits.
func (a *assembler) number(t lane.Type, bits uint64) string {
	holds := ptxType(t, "b")
	return a.into(holds, "mov."+holds, fmt.Sprintf("0x%x", bits))
}

// primitive writes one primitive. A float instruction with an explicit rounding is
// never fused with another.
func (a *assembler) primitive(d lane.Def, args []string) string {
	class := "u"
	if d.Signed {
		class = "s"
	}
	source := d.Args[0].Type()
	holds, from, to := ptxType(d.Type, "b"), ptxType(source, class), ptxType(d.Type, class)
	op, float := string(d.Op), source.Kind == lane.Float
	emit := func(instruction string) string { return a.into(holds, instruction, args...) }
	switch d.Op {
	case lane.Bitcast:
		return args[0]
	case lane.Add, lane.Sub, lane.Mul, lane.Div, lane.FMA, lane.Sqrt:
		if float {
			op += ".rn"
		} else if d.Op == lane.Mul {
			op += ".lo"
		}
		return emit(op + "." + to)
	case lane.MulHigh:
		return emit("mul.hi." + to)
	case lane.OnesCount: // these two give 32 bits at either width
		return a.resize(a.into("b32", "popc."+holds, args[0]), 32, d.Type.Bits, "u")
	case lane.LeadingZeros:
		return a.resize(a.into("b32", "clz."+holds, args[0]), 32, d.Type.Bits, "u")
	case lane.Neg:
		return emit("neg." + ptxType(d.Type, "s"))
	case lane.And, lane.Or, lane.Xor, lane.Not:
		return emit(op + "." + holds)
	case lane.Shl, lane.Shr: // these clamp a count, but read only 32 bits of it
		if d.Type.Bits == 64 {
			args[1] = a.into("b32", "cvt.u32.u64", a.into("b64", "min.u64", args[1], "64"))
		}
		if d.Op == lane.Shl {
			to = holds
		}
		return emit(op + "." + to)
	case lane.Eq, lane.Ne, lane.Lt, lane.Le:
		if float && d.Op == lane.Ne {
			op = "neu" // plain ne is false for a NaN
		}
		return emit("setp." + op + "." + from)
	case lane.Select:
		return a.into(holds, "selp."+holds, args[1], args[2], args[0])
	case lane.Round:
		return emit("cvt." + ptxRoundings[d.Rounding] + "." + to + "." + from)
	case lane.ToFloat:
		return emit("cvt.rn." + to + "." + from)
	case lane.ToInt, lane.Saturate:
		return emit("cvt.rzi." + to + "." + from)
	case lane.ToHalf:
		return a.into(holds, "cvt.u32.u16", a.into("b16", "cvt.rn.f16.f32", args[0]))
	case lane.FromHalf:
		return a.into(holds, "cvt.f32.f16", a.into("b16", "cvt.u16.u32", args[0]))
	case lane.ToBrain:
		return a.into(holds, "cvt.u32.u16", a.into("b16", "cvt.rn.bf16.f32", args[0]))
	case opToFiniteE4M3, opToFiniteE5M2: // these convert a pair, whose upper half is left zero
		pair := a.into("b16", "cvt.rn.satfinite."+op+"x2.f32", a.number(lane.F32, 0), args[0])
		return a.into(holds, "cvt.u32.u16", pair)
	case opE4M3ToHalf:
		return a.into(holds, "cvt.rn.f16x2.e4m3x2", a.into("b16", "cvt.u16.u32", args[0]))
	case lane.Resize:
		switch d.Type {
		case lane.F32:
			return emit("cvt.rn.f32.f64")
		case lane.F64:
			return emit("cvt.f64.f32")
		}
		return a.resize(args[0], source.Bits, d.Type.Bits, class)
	}
	panic("gpucode: no PTX for " + d.Op)
}

// resize changes an integer's width, extending it as the class "s" or "u" says.
func (a *assembler) resize(x string, from, to int, class string) string {
	signed := class == "s"
	if from == 64 {
		x = a.into("b32", "cvt.u32.u64", x)
	} else if from < 32 && signed {
		x = a.into("b32", "bfe.s32", x, "0", fmt.Sprint(from))
	}
	if to == 64 {
		return a.into("b64", "cvt."+class+"64."+class+"32", x)
	} else if to < 32 && (to < from || signed) {
		return a.into("b32", "and.b32", x, fmt.Sprint(1<<to-1))
	}
	return x
}
