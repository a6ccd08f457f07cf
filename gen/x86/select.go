package x86

import (
	"github.com/lanewise-go/lanewise/gen/simd"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// instruction is the Aux of a Native node, whose arguments are in Intel's order.
type instruction struct {
	opcode string
	imm    int // or noImm
	form   form
}

const noImm = -1

// form says how an instruction takes its operands.
type form uint8

const (
	plain     form = iota // all of the result's size; the last may be in memory
	registers             // plain, but none may be in memory
	converts              // the source has its own size, and may be in memory
	halves                // converts, with the source's size in the opcode
	narrows               // converts, from a register
	counted               // the second is a 64-bit shift count
	fused                 // overwrites one argument; the opcode lacks its digits
	ternary               // overwrites one argument; imm is a truth table
	truncates             // not one instruction: AVX2 narrows by shuffling
)

func (i instruction) of(t lane.Type, args ...lane.Value) lane.Value {
	return simd.Native(i, t, args...)
}

// apply returns a plain instruction with a result of a's type.
func apply(opcode string, a lane.Value, more ...lane.Value) lane.Value {
	return instruction{opcode, noImm, plain}.of(a.Type(), append([]lane.Value{a}, more...)...)
}

// size returns the letter by which integer opcodes name a width.
func size(bits int) string { return map[int]string{8: "B", 16: "W", 32: "D", 64: "Q"}[bits] }

// precision returns the ending of a float opcode.
func precision(t lane.Type) string { return map[int]string{32: "PS", 64: "PD"}[t.Bits] }

// isa picks instructions. Where it returns other primitives, they are picked in turn.
type isa struct{ avx512 bool }

func (x isa) rule(n lane.Node) lane.Value {
	a, b, c := n.Operands()
	switch d := n.Def(); d.Op {
	case lane.And, lane.Or, lane.Xor, lane.AndNot, lane.Not:
		return x.bitwise(n)
	case lane.Eq, lane.Ne, lane.Lt, lane.Le:
		return x.compare(d, a, b)
	case lane.Select:
		return x.choose(a, b, c)
	case lane.Resize, lane.ToFloat, lane.ToInt, lane.ToHalf, lane.FromHalf:
		return x.convert(d, a)
	case lane.Saturate:
		return x.saturate(a, d.Type.Bits, d.Signed)
	case lane.Shl, lane.Shr:
		return x.shift(d, a, b)
	}
	if n.Type().Kind == lane.Float {
		return x.float(n.Def(), a, b, c)
	}
	return x.integer(n.Def(), a, b)
}

var floatOpcodes = map[lane.Op]string{lane.Add: "VADD", lane.Sub: "VSUB", lane.Mul: "VMUL", lane.Div: "VDIV"}

func (x isa) float(d lane.Def, a, b, c lane.Value) lane.Value {
	p := precision(d.Type)
	if d.Op == lane.Add && isCarry(a) && b.Op() == lane.Resize {
		// On AMD, conversions share the adders' pipes and leave the multipliers' idle.
		return b.FMA(b.Const(1), a)
	}
	switch d.Op {
	case lane.Add, lane.Sub, lane.Mul, lane.Div:
		return apply(floatOpcodes[d.Op]+p, a, b)
	case lane.Sqrt:
		return apply("VSQRT"+p, a)
	case lane.Neg:
		return a.Xor(a.TopBit())
	case lane.Abs:
		return a.AndNot(a.TopBit())
	case lane.Round:
		const quietly = 8 // and lane.Rounding is in the instruction's own order
		return instruction{x.pick("VROUND", "VRNDSCALE") + p, int(d.Rounding) | quietly, plain}.of(d.Type, a)
	case lane.FMA:
		sign, sum := "", "ADD"
		if a.Op() == lane.Neg {
			sign, a = "N", a.Args()[0].Value()
		}
		if c.Op() == lane.Neg {
			sum, c = "SUB", c.Args()[0].Value()
		}
		return instruction{"VF" + sign + "M" + sum, noImm, fused}.of(d.Type, a, b, c)
	case lane.Min:
		if b.Uniform() && !a.Uniform() {
			// What the instruction loses of b, a NaN or the sign of -0, is known before the loop.
			return b.AtMost(a).Or(b.IsNaN().Select(b, b.SignBit()))
		}
		// The instruction gives its second argument for a NaN or two zeros. Both orders together lose neither.
		return a.AtMost(b).Or(b.AtMost(a))
	case lane.Max:
		if b.Uniform() && !a.Uniform() {
			return b.AtLeast(a).AndNot(b.TopBit().AndNot(b)).Or(b.IsNaN().Select(b, b.Bits(0)))
		}
		first, second := a.AtLeast(b).Unsigned(), b.AtLeast(a).Unsigned()
		if x.avx512 {
			const orButAndTheSign = (tableA|tableB)&^tableC | tableA&tableB
			return instruction{"VPTERNLOGQ", orButAndTheSign, ternary}.of(d.Type, first, second, first.TopBit())
		}
		const unordered = 3
		return first.And(second).Or(instruction{"VCMP" + p, unordered, plain}.of(first.Type(), a, b)).Float()
	}
	return lane.Value{}
}

func isCarry(v lane.Value) bool { return v.Op() == lane.Bitcast && v.Args()[0].Op() == lane.Carry }

func (x isa) pick(avx2, avx512 string) string {
	if x.avx512 {
		return avx512
	}
	return avx2
}

// The columns of a truth table for VPTERNLOG.
const tableA, tableB, tableC = 0xf0, 0xcc, 0xaa

var logic = map[lane.Op]struct {
	name  string
	truth func(a, b int) int
}{
	lane.And:    {"AND", func(a, b int) int { return a & b }},
	lane.Or:     {"OR", func(a, b int) int { return a | b }},
	lane.Xor:    {"XOR", func(a, b int) int { return a ^ b }},
	lane.AndNot: {"ANDN", func(a, b int) int { return a &^ b }},
}

func (x isa) bitwise(n lane.Node) lane.Value {
	a, b, _ := n.Operands()
	masks, op := n.Type().Kind == lane.Mask, logic[n.Op()]
	switch {
	case n.Op() == lane.Not && masks && x.avx512:
		return apply("KNOTQ", a)
	case n.Op() == lane.Not:
		return apply(x.pick("VPXOR", "VPXORQ"), a, lane.Bits(lane.IntOf(64), 1<<64-1))
	case x.avx512 && !masks:
		// Two operations in a row are one ternary instruction.
		for i, arg := range []lane.Value{a, b} {
			if inner, ok := logic[arg.Op()]; ok && !arg.Uniform() {
				p, q, _ := arg.Operands()
				columns := [2]int{tableC, tableC}
				columns[i] = inner.truth(tableA, tableB)
				return instruction{"VPTERNLOGQ", op.truth(columns[0], columns[1]), ternary}.of(n.Type(), p, q, []lane.Value{b, a}[i])
			}
		}
	}
	if n.Op() == lane.AndNot {
		a, b = b, a
	}
	if masks && x.avx512 {
		return apply("K"+op.name+"Q", a, b)
	}
	return apply("VP"+op.name+x.pick("", "Q"), a, b)
}

var predicates = map[lane.Op]int{lane.Eq: 0, lane.Lt: 1, lane.Le: 2, lane.Ne: 4}

func (x isa) compare(d lane.Def, a, b lane.Value) lane.Value {
	width := size(d.Type.Bits)
	switch {
	case a.Type().Kind == lane.Float:
		return instruction{"VCMP" + precision(a.Type()), predicates[d.Op], plain}.of(d.Type, a, b)
	case x.avx512 && d.Signed:
		return instruction{"VPCMP" + width, predicates[d.Op], plain}.of(d.Type, a, b)
	case x.avx512:
		return instruction{"VPCMPU" + width, predicates[d.Op], plain}.of(d.Type, a, b)
	case d.Op == lane.Eq:
		return instruction{"VPCMPEQ" + width, noImm, plain}.of(d.Type, a, b)
	case d.Op == lane.Lt && d.Signed:
		return instruction{"VPCMPGT" + width, noImm, plain}.of(d.Type, b, a)
	case d.Op == lane.Lt:
		return a.Xor(a.TopBit()).Signed().Lt(b.Xor(b.TopBit()))
	}
	if opposite := x.opposite(lane.Make(d).Value()); opposite.Exists() {
		return opposite.Not()
	}
	return a.Min(b).Eq(a)
}

// opposite returns the negation of a mask, if AVX2 computes that more cheaply.
func (x isa) opposite(mask lane.Value) lane.Value {
	a, b, _ := mask.Operands()
	switch {
	case x.avx512 || a.Type().Kind == lane.Float:
	case mask.Op() == lane.Resize:
		if inner := x.opposite(a); inner.Exists() {
			return inner.Resize(mask.Type().Bits)
		}
	case mask.Op() == lane.Ne:
		return a.Eq(b)
	case mask.Op() == lane.Le && (a.IsSigned() || a.Type().Bits == 64):
		return b.Lt(a)
	}
	return lane.Value{}
}

func (x isa) choose(mask, set, unset lane.Value) lane.Value {
	t := set.Type()
	if a, b, _ := mask.Operands(); mask.Op() == lane.Lt && t.Kind == lane.Float {
		switch [2]lane.Node{set.Node, unset.Node} {
		case [2]lane.Node{a.Node, b.Node}:
			return apply("VMIN"+precision(t), set, unset)
		case [2]lane.Node{b.Node, a.Node}:
			return apply("VMAX"+precision(t), set, unset)
		}
	}
	switch opposite := x.opposite(mask); {
	case opposite.Exists():
		return opposite.Select(unset, set)
	case x.avx512:
		return instruction{"VPBLENDM" + size(t.Bits), noImm, plain}.of(t, mask, unset, set)
	case simd.IsZero(unset):
		return instruction{"VPAND", noImm, plain}.of(t, mask, set)
	case simd.IsZero(set):
		return instruction{"VPANDN", noImm, plain}.of(t, mask, unset)
	}
	return instruction{"VPBLENDVB", noImm, registers}.of(t, unset, set, mask)
}
