package x86

import (
	"github.com/lanewise-go/lanewise/internal/compile/simd"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// instruction is the Aux of a Native node, whose arguments are in Intel's order.
type instruction struct {
	op     *opcode
	orders *byOrder // in place of op, for the form fused
	number int      // the immediate, or noNumber
	form   form
}

const noNumber = -1

// form says how an instruction takes its operands.
type form uint8

const (
	plain      form = iota // all of the result's size; the last may be in memory
	registers              // plain, but none may be in memory
	converts               // the source has its own size, and may be in memory
	narrows                // converts, from a register
	counted                // the second is a 64-bit shift count
	blends                 // the first is a mask register that chooses between the others
	wholeTable             // the second is a table, so whole registers are used however few the lanes
	pairwise               // not one instruction: a total, and factors whose neighbouring products it takes
	fused                  // overwrites one of two factors and an addend
	ternary                // overwrites one argument; the number is a truth table
	truncates              // not one instruction: AVX2 narrows by shuffling
)

// in returns the opcode as an instruction of some form.
func (o *opcode) in(f form) instruction { return instruction{op: o, number: noNumber, form: f} }

// with returns the instruction with an immediate.
func (i instruction) with(number int) instruction {
	i.number = number
	return i
}

// of returns the node for the instruction on some arguments, with a result of type t.
func (i instruction) of(t lane.Type, args ...lane.Value) lane.Value {
	return simd.Native(i, t, args...)
}

// apply returns a plain instruction with a result of a's type.
//
//go:noinline
func apply(op *opcode, a lane.Value, more ...lane.Value) lane.Value {
	return op.in(plain).of(a.Type(), append([]lane.Value{a}, more...)...)
}

// rule selects instructions. Where it returns other primitives, they are selected in turn.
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

var floatOpcodes = map[lane.Op]*byWidth{lane.Add: &vadd, lane.Sub: &vsub, lane.Mul: &vmul, lane.Div: &vdiv}

func (x isa) float(d lane.Def, a, b, c lane.Value) lane.Value {
	bits := d.Type.Bits
	if d.Op == lane.Add && isCarry(a) && b.Op() == lane.Resize {
		// On AMD, conversions share the adders' pipes and leave the multipliers' idle.
		return b.FMA(b.Const(1), a)
	}
	switch d.Op {
	case lane.Add, lane.Sub, lane.Mul, lane.Div:
		return apply(floatOpcodes[d.Op].of(bits), a, b)
	case lane.Sqrt:
		return apply(vsqrt.of(bits), a)
	case lane.Scale:
		if x.avx512 {
			return apply(vscalef.of(bits), a, b)
		}
	case lane.Neg:
		return a.Xor(a.TopBit())
	case lane.Abs:
		return a.AndNot(a.TopBit())
	case lane.Round:
		const quietly = 8 // and lane.Rounding is in the instruction's own order
		round := &vround
		if x.avx512 {
			round = &vrndscale
		}
		return round.of(bits).in(plain).with(int(d.Rounding)|quietly).of(d.Type, a)
	case lane.FMA:
		adding, subtracting := &vfmadd, &vfmsub
		if a.Op() == lane.Neg {
			adding, subtracting, a = &vfnmadd, &vfnmsub, a.Args()[0].Value()
		}
		if c.Op() == lane.Neg {
			return instruction{orders: subtracting, form: fused}.of(d.Type, a, b, c.Args()[0].Value())
		}
		return instruction{orders: adding, form: fused}.of(d.Type, a, b, c)
	case lane.Min:
		if b.Uniform() && !a.Uniform() {
			// What the instruction loses of b, a NaN or the sign of -0, is known before the loop.
			return b.AtMost(a).Or(b.IsNaN().Select(b, b.SignBit()))
		}
		// The instruction gives its second argument for a NaN or two zeros. Both orders together lose neither.
		return a.AtMost(b).Or(b.AtMost(a))
	case lane.Max:
		if b.Uniform() && !a.Uniform() {
			// Adding -0 changes nothing, adding +0 mends a -0 that should have lost to it, and adding NaN gives NaN.
			return b.AtLeast(a).Add(b.IsNaN().Select(b, b.SignBit()))
		}
		first, second := a.AtLeast(b).Unsigned(), b.AtLeast(a).Unsigned()
		if x.avx512 {
			const orButAndTheSign = (tableA|tableB)&^tableC | tableA&tableB
			return vpternlog.in(ternary).with(orButAndTheSign).of(d.Type, first, second, first.TopBit())
		}
		const unordered = 3
		return first.And(second).Or(vcmp.of(bits).in(plain).with(unordered).of(first.Type(), a, b)).Float()
	}
	return lane.Value{}
}

func isCarry(v lane.Value) bool { return v.Op() == lane.Bitcast && v.Args()[0].Op() == lane.Carry }

// The columns of a truth table for VPTERNLOG.
const tableA, tableB, tableC = 0xf0, 0xcc, 0xaa

var logic = map[lane.Op]struct {
	vectors *byISA
	masks   *opcode
	truth   func(a, b int) int
}{
	lane.And:    {&vpand, &kand, func(a, b int) int { return a & b }},
	lane.Or:     {&vpor, &kor, func(a, b int) int { return a | b }},
	lane.Xor:    {&vpxor, &kxor, func(a, b int) int { return a ^ b }},
	lane.AndNot: {&vpandn, &kandn, func(a, b int) int { return a &^ b }},
}

func (x isa) bitwise(n lane.Node) lane.Value {
	a, b, _ := n.Operands()
	masks, op := n.Type().Kind == lane.Mask, logic[n.Op()]
	switch {
	case n.Op() == lane.Not && masks && x.avx512:
		return apply(&knot, a)
	case n.Op() == lane.Not:
		return apply(vpxor.on(x), a, lane.Bits(lane.IntOf(64), 1<<64-1))
	case masks && n.Op() == lane.And && x.opposite(b).Exists():
		return a.AndNot(x.opposite(b))
	case masks && n.Op() == lane.And && x.opposite(a).Exists():
		return b.AndNot(x.opposite(a))
	case x.avx512 && !masks:
		// Two operations in a row are one ternary instruction.
		for i, arg := range []lane.Value{a, b} {
			if inner, ok := logic[arg.Op()]; ok && !arg.Uniform() {
				p, q, _ := arg.Operands()
				columns := [2]int{tableC, tableC}
				columns[i] = inner.truth(tableA, tableB)
				return vpternlog.in(ternary).with(op.truth(columns[0], columns[1])).of(n.Type(), p, q, []lane.Value{b, a}[i])
			}
		}
	}
	if n.Op() == lane.AndNot {
		a, b = b, a
	}
	if masks && x.avx512 {
		return apply(op.masks, a, b)
	}
	return apply(op.vectors.on(x), a, b)
}

var predicates = map[lane.Op]int{lane.Eq: 0, lane.Lt: 1, lane.Le: 2, lane.Ne: 4}

func (x isa) compare(d lane.Def, a, b lane.Value) lane.Value {
	bits := d.Type.Bits
	switch {
	case a.Type().Kind == lane.Float:
		return vcmp.of(bits).in(plain).with(predicates[d.Op]).of(d.Type, a, b)
	case x.avx512 && d.Signed:
		return vpcmp.of(bits).in(plain).with(predicates[d.Op]).of(d.Type, a, b)
	case x.avx512:
		return vpcmpu.of(bits).in(plain).with(predicates[d.Op]).of(d.Type, a, b)
	case d.Op == lane.Eq:
		return vpcmpeq.of(bits).in(plain).of(d.Type, a, b)
	case d.Op == lane.Lt && d.Signed:
		return vpcmpgt.of(bits).in(plain).of(d.Type, b, a)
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
	case x.avx512 || !a.Exists() || a.Type().Kind == lane.Float:
	case mask.Op() == lane.Not:
		return a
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
			return apply(vmin.of(t.Bits), set, unset)
		case [2]lane.Node{b.Node, a.Node}:
			return apply(vmax.of(t.Bits), set, unset)
		}
	}
	switch opposite := x.opposite(mask); {
	case opposite.Exists():
		return opposite.Select(unset, set)
	case x.avx512:
		return vpblendm.of(t.Bits).in(blends).of(t, mask, unset, set)
	case simd.IsIncrement(set, unset):
		return vpsub.of(t.Bits).in(plain).of(t, unset, mask) // a set lane is -1
	case simd.IsZero(unset):
		return vpand.avx2.in(plain).of(t, mask, set)
	case simd.IsZero(set):
		return vpandn.avx2.in(plain).of(t, mask, unset)
	}
	if a, b, _ := mask.Operands(); mask.Op() == lane.Lt && a.IsSigned() && simd.IsZero(b) && t.Bits >= 32 {
		return vblendv.of(t.Bits).in(registers).of(t, unset, set, a) // it reads only the sign bits
	}
	return vpblendvb.in(registers).of(t, unset, set, mask)
}
