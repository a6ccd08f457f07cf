package arm64

import (
	"github.com/lanewise-go/lanewise/internal/compile/simd"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// instruction is the Aux of a Native node.
type instruction struct {
	op     *opcode
	bits   int // in a lane; where widths differ, the narrower
	number int // 0 if it has none
}

// apply returns an instruction on some arguments, with a result of type t.
func apply(op *opcode, t lane.Type, args ...lane.Value) lane.Value {
	bits := min(t.Bits, args[len(args)-1].Type().Bits)
	return simd.Native(instruction{op: op, bits: bits}, t, args...)
}

// The primitives that are one instruction, on integers and masks, and on floats.
var (
	integerOpcodes = map[lane.Op]*opcode{
		lane.Add: &add, lane.Sub: &sub, lane.Neg: &neg, lane.Abs: &abs, lane.Eq: &cmeq,
		lane.And: &and, lane.Or: &orr, lane.Xor: &eor, lane.AndNot: &bic, lane.Not: &mvn,
	}
	floatOpcodes = map[lane.Op]*opcode{
		lane.Add: &fadd, lane.Sub: &fsub, lane.Neg: &fneg, lane.Abs: &fabs, lane.Eq: &fcmeq,
		lane.Mul: &fmul, lane.Div: &fdiv, lane.Min: &fmin, lane.Max: &fmax, lane.Sqrt: &fsqrt,
	}
	roundings = [...]*opcode{lane.NearestEven: &frintn, lane.Down: &frintm, lane.Up: &frintp, lane.TowardZero: &frintz}
)

// choose is the rule that selects instructions.
func choose(n lane.Node) lane.Value {
	d := n.Def()
	a, b, c := n.Operands()
	if !a.Exists() {
		return lane.Value{}
	}
	t, isFloat, direct := d.Type, a.Type().Kind == lane.Float, integerOpcodes[d.Op]
	if isFloat {
		direct = floatOpcodes[d.Op]
	} else if d.Op == lane.Add && b.Op() == lane.Mul {
		if x, y, signed, ok := narrowFactors(b); ok {
			return apply(mlal.of(signed), t, a, x, y)
		}
	}
	switch {
	case direct != nil && b.Exists():
		return apply(direct, t, a, b)
	case direct != nil:
		return apply(direct, t, a)
	case d.Op == lane.Lt && isFloat:
		return apply(&fcmgt, t, b, a)
	case d.Op == lane.Le && isFloat:
		return apply(&fcmge, t, b, a)
	}
	switch d.Op {
	case lane.Ne:
		return a.Eq(b).Not()
	case lane.Lt:
		return apply(above.of(d.Signed), t, b, a)
	case lane.Le:
		return apply(atLeast.of(d.Signed), t, b, a)
	case lane.Select:
		return blend(a, b, c)
	case lane.FMA:
		if a.Op() == lane.Neg {
			return apply(&fmls, t, c, a.Args()[0].Value(), b)
		}
		return apply(&fmla, t, c, a, b)
	case lane.Round:
		return apply(roundings[d.Rounding], t, a)
	case lane.Min, lane.Max, lane.Mul, lane.MulHigh, lane.Div:
		return integer(n, a, b)
	case lane.AddSat:
		return apply(qadd.of(d.Signed), t, a, b)
	case lane.SubSat:
		return apply(qsub.of(d.Signed), t, a, b)
	case lane.OnesCount:
		return onesCount(a)
	case lane.LeadingZeros:
		if t.Bits == 64 {
			return simd.JoinLeadingZeros(simd.Native(instruction{op: &clzLanes, bits: 32}, t, a))
		}
		return apply(&clzLanes, t, a)
	case lane.Shl, lane.Shr:
		return shift(d, a, b.Unsigned())
	}
	return convert(d, a)
}

func blend(mask, set, unset lane.Value) lane.Value {
	t := set.Type()
	switch a, b, _ := mask.Operands(); {
	case mask.Op() == lane.Ne:
		return a.Eq(b).Select(unset, set)
	case simd.IsIncrement(set, unset):
		return apply(&sub, t, unset, mask) // a set lane is -1
	case simd.IsZero(unset):
		return apply(&and, t, set, mask)
	case simd.IsZero(set):
		return apply(&bic, t, unset, mask)
	}
	return apply(&bsl, t, mask, set, unset)
}

// onesCount counts within bytes, and then adds neighbours until they are as wide as a lane.
func onesCount(a lane.Value) lane.Value {
	counts := apply(&cnt, a.Type(), a)
	for bits := 8; bits < a.Type().Bits; bits *= 2 {
		counts = simd.Native(instruction{op: &uaddlp, bits: bits}, a.Type(), counts)
	}
	return counts
}

// permute is as in simd.Target.
func permute(table, position lane.Value) lane.Value {
	return apply(&tbl, table.Type(), table, simd.UnitPositions(position, 8))
}

// narrowFactors returns the factors of a product at half its width, if both were widened alike.
func narrowFactors(product lane.Value) (a, b lane.Value, signed, ok bool) {
	a, b, _ = product.Operands()
	signed = simd.Extended(true, a, b)
	if !signed && !simd.Extended(false, a, b) {
		return a, b, false, false
	}
	half := func(v lane.Value) lane.Value { return v.Args()[0].Value().WithSign(signed).Resize(v.Type().Bits / 2) }
	return half(a), half(b), signed, true
}

func lowProduct(a, b lane.Value) lane.Value {
	return apply(mull.of(false), a.Type(), a.Resize(32), b.Resize(32))
}

func integer(n lane.Node, a, b lane.Value) lane.Value {
	t, wide := n.Type(), n.Type().Bits == 64
	switch op := n.Op(); {
	case op == lane.Min && wide:
		return a.AtMost(b)
	case op == lane.Max && wide:
		return a.AtLeast(b)
	case op == lane.Min:
		return apply(least.of(a.IsSigned()), t, a, b)
	case op == lane.Max:
		return apply(most.of(a.IsSigned()), t, a, b)
	case op == lane.Mul:
		if x, y, signed, ok := narrowFactors(n.Value()); ok {
			return apply(mull.of(signed), t, x, y)
		}
		if wide {
			return simd.Multiply64(a, b, lowProduct)
		}
		return apply(&mul, t, a, b)
	case op == lane.MulHigh && wide:
		return simd.MultiplyHigh64(a, b, lowProduct)
	case op == lane.MulHigh:
		return apply(&uzp2, t, apply(mull.of(false), t, a, b), apply(&umull2, t, a, b))
	case wide:
		return simd.Divide64(a, b, 64)
	}
	// Converting at the float's own width lets 2^31 wrap, where narrowing would saturate.
	quotient := simd.FloatQuotient(a, b)
	return quotient.ToInt(quotient.Type().Bits, true).Resize(t.Bits)
}

func shift(d lane.Def, a, count lane.Value) lane.Value {
	t := d.Type
	if bits, ok := count.Constant(); ok && bits > 0 && bits < uint64(t.Bits) {
		op := &shl
		if d.Op == lane.Shr {
			op = shr.of(d.Signed)
		}
		return simd.Native(instruction{op, t.Bits, int(bits)}, t, a)
	}
	// The instruction reads one signed byte of the count, and shifts down if that is negative.
	if count = count.Min(count.Const(float64(t.Bits))); d.Op == lane.Shr {
		count = count.Neg()
	}
	return apply(shiftEach.of(d.Signed), t, a, count)
}

// convert works at one width, and changes widths a step of two at a time.
func convert(d lane.Def, a lane.Value) lane.Value {
	from, to := a.Type(), d.Type
	switch d.Op {
	case lane.FromHalf:
		return apply(&fcvtl, to, a)
	case lane.ToHalf:
		return apply(&fcvtn, to, a)
	case lane.ToFloat:
		if from.Bits > to.Bits {
			return a.ToFloatOdd().Resize(to.Bits)
		}
		return apply(cvtf.of(d.Signed), to, a.Resize(to.Bits))
	case lane.ToInt, lane.Saturate:
		a = a.Resize(max(from.Bits, to.Bits))
		whole := apply(fcvtz.of(d.Signed), lane.IntOf(a.Type().Bits), a)
		for whole.Type().Bits > to.Bits {
			whole = apply(qxtn.of(d.Signed), lane.IntOf(whole.Type().Bits/2), whole)
		}
		return whole
	case lane.Resize:
		widen, narrow := xtl.of(d.Signed || to.Kind == lane.Mask), &xtn
		if to.Kind == lane.Float {
			widen, narrow = &fcvtl, &fcvtn
		}
		for a.Type().Bits < to.Bits {
			a = apply(widen, lane.Type{Kind: to.Kind, Bits: 2 * a.Type().Bits}, a)
		}
		for a.Type().Bits > to.Bits {
			a = apply(narrow, lane.Type{Kind: to.Kind, Bits: a.Type().Bits / 2}, a)
		}
		return a
	}
	return lane.Value{}
}
