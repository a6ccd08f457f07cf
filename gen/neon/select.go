package neon

import (
	"github.com/lanewise-go/lanewise/gen/plan"
	"github.com/lanewise-go/lanewise/gen/simd"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// apply returns an instruction on lanes of a's width, with a result of type t.
func apply(name string, t lane.Type, a lane.Value, more ...lane.Value) lane.Value {
	return simd.Native(instruction{name: name, bits: min(t.Bits, a.Type().Bits)}, t, append([]lane.Value{a}, more...)...)
}

func sign(signed bool) string {
	if signed {
		return "s"
	}
	return "u"
}

// direct has the primitives that are one instruction: for integers and masks, then for floats.
var direct = map[lane.Op][2]string{
	lane.Add: {"add", "fadd"}, lane.Sub: {"sub", "fsub"}, lane.Neg: {"neg", "fneg"}, lane.Abs: {"abs", "fabs"},
	lane.Mul: {"", "fmul"}, lane.Div: {"", "fdiv"}, lane.Min: {"", "fmin"}, lane.Max: {"", "fmax"}, lane.Sqrt: {"", "fsqrt"},
	lane.And: {"and"}, lane.Or: {"orr"}, lane.Xor: {"eor"}, lane.AndNot: {"bic"}, lane.Not: {"mvn"}, lane.Eq: {"cmeq", "fcmeq"},
}

var roundings = map[lane.Rounding]string{lane.NearestEven: "frintn", lane.Down: "frintm", lane.Up: "frintp", lane.TowardZero: "frintz"}

// choose is the rule that picks instructions.
func choose(n lane.Node) lane.Value {
	d := n.Def()
	a, b, c := n.Operands()
	if !a.Exists() {
		return lane.Value{}
	}
	t, float := d.Type, a.Type().Kind == lane.Float
	if name := direct[d.Op][map[bool]int{true: 1}[float]]; name != "" {
		return apply(name, t, a, []lane.Value{b}[:len(n.Args())-1]...)
	}
	switch d.Op {
	case lane.Ne:
		return a.Eq(b).Not()
	case lane.Lt, lane.Le:
		names := map[lane.Op][3]string{lane.Lt: {"fcmgt", "cmgt", "cmhi"}, lane.Le: {"fcmge", "cmge", "cmhs"}}[d.Op]
		switch {
		case float:
			return apply(names[0], t, b, a)
		case d.Signed:
			return apply(names[1], t, b, a)
		}
		return apply(names[2], t, b, a)
	case lane.Select:
		return blend(a, b, c)
	case lane.FMA:
		if a.Op() == lane.Neg {
			return apply("fmls", t, c, a.Args()[0].Value(), b)
		}
		return apply("fmla", t, c, a, b)
	case lane.Round:
		return apply(roundings[d.Rounding], t, a)
	case lane.Min, lane.Max, lane.Mul, lane.MulHigh, lane.Div, lane.Shl, lane.Shr:
		return integer(d, a, b)
	}
	return convert(d, a)
}

func blend(mask, set, unset lane.Value) lane.Value {
	t := set.Type()
	switch a, b, _ := mask.Operands(); {
	case mask.Op() == lane.Ne:
		return a.Eq(b).Select(unset, set)
	case simd.IsZero(unset):
		return apply("and", t, set, mask)
	case simd.IsZero(set):
		return apply("bic", t, unset, mask)
	}
	return apply("bsl", t, mask, set, unset)
}

func lowProduct(a, b lane.Value) lane.Value {
	return apply("umull", a.Type(), a.Resize(32), b.Resize(32))
}

func integer(d lane.Def, a, b lane.Value) lane.Value {
	t, wide := d.Type, d.Type.Bits == 64
	switch op := d.Op; {
	case op == lane.Min && wide:
		return a.AtMost(b)
	case op == lane.Max && wide:
		return a.AtLeast(b)
	case op == lane.Min || op == lane.Max:
		return apply(sign(d.Signed)+string(op), t, a, b)
	case op == lane.Mul:
		for _, signed := range []bool{false, true} {
			half := func(v lane.Value) lane.Value { return v.Args()[0].Value().WithSign(signed).Resize(t.Bits / 2) }
			if simd.Extended(signed, a, b) {
				return apply(sign(signed)+"mull", t, half(a), half(b))
			}
		}
		if wide {
			return simd.Multiply64(a, b, lowProduct)
		}
		return apply("mul", t, a, b)
	case op == lane.MulHigh && wide:
		return simd.MultiplyHigh64(a, b, lowProduct)
	case op == lane.MulHigh:
		return apply("uzp2", t, apply("umull", t, a, b), apply("umull2", t, a, b))
	case op == lane.Div && wide:
		return simd.Divide64(a, b, 64)
	case op == lane.Div:
		// Converting at the float's own width lets 2^31 wrap, where narrowing would saturate.
		quotient := simd.FloatQuotient(a, b)
		return quotient.ToInt(quotient.Type().Bits, true).Resize(t.Bits)
	}
	return shift(d, a, b.Unsigned())
}

func shift(d lane.Def, a, count lane.Value) lane.Value {
	t := d.Type
	if bits, ok := count.Constant(); ok && bits > 0 && bits < uint64(t.Bits) {
		name := map[lane.Op]string{lane.Shl: "shl", lane.Shr: sign(d.Signed) + "shr"}[d.Op]
		return simd.Native(instruction{name, t.Bits, int(bits)}, t, a)
	}
	// The instruction reads one signed byte of the count, and shifts down if that is negative.
	if count = count.Min(count.Const(float64(t.Bits))); d.Op == lane.Shr {
		count = count.Neg()
	}
	return apply(sign(d.Signed)+"shl", t, a, count)
}

// convert works at one width, and changes widths a step of two at a time.
func convert(d lane.Def, a lane.Value) lane.Value {
	from, to := a.Type(), d.Type
	switch d.Op {
	case lane.FromHalf:
		return apply("fcvtl", to, a)
	case lane.ToHalf:
		return apply("fcvtn", to, a)
	case lane.ToFloat:
		if from.Bits > to.Bits {
			return a.ToFloatOdd().Resize(to.Bits)
		}
		return apply(sign(d.Signed)+"cvtf", to, a.Resize(to.Bits))
	case lane.ToInt, lane.Saturate:
		a = a.Resize(max(from.Bits, to.Bits))
		whole := apply("fcvtz"+sign(d.Signed), lane.IntOf(a.Type().Bits), a)
		for whole.Type().Bits > to.Bits {
			whole = apply(sign(d.Signed)+"qxtn", lane.IntOf(whole.Type().Bits/2), whole)
		}
		return whole
	case lane.Resize:
		widen, narrow := sign(d.Signed || to.Kind == lane.Mask)+"xtl", "xtn"
		if to.Kind == lane.Float {
			widen, narrow = "fcvtl", "fcvtn"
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

// whyScalar picks out the bodies that Go's own code does better.
func whyScalar(body *plan.Body) (reason string) {
	p := body.Program
	if p.Shape == lane.Filter && p.Operands[0].Bytes() == registerBytes {
		return "one element fills a register, so there is nothing to pack"
	}
	lane.Walk(p.Body(), func(n lane.Node) bool {
		a, _, _ := n.Operands()
		if (n.Op() == lane.Mul || n.Op() == lane.Div) && n.Type() == lane.IntOf(64) && a.Op() == lane.Load {
			reason = "NEON cannot multiply or divide 64-bit integers, and the scalar unit takes one instruction"
		}
		return true
	})
	return reason
}
