package gpucode

import (
	"math/bits"

	"github.com/lanewise-go/lanewise/templates"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// The rules in this file leave only the primitives that C and PTX both define as the
// IR does.

// divideByUniform shifts for an unsigned constant power of two, and otherwise multiplies
// where a program's divisor is the same for every element.
func divideByUniform(n lane.Node) lane.Value {
	if n.Op() != lane.Div || n.Type().Kind != lane.Int {
		return lane.Value{}
	}
	a, b, _ := n.Operands()
	switch divisor, constant := b.Constant(); {
	case !constant || a.IsSigned() || bits.OnesCount64(divisor) != 1:
		return templates.DivideByUniform(n)
	case divisor == 1:
		return a
	default:
		return a.ShrBy(bits.TrailingZeros64(divisor))
	}
}

// simplify drops what building an index from constants leaves behind.
func simplify(n lane.Node) lane.Value {
	if n.Type().Kind != lane.Int || n.Op() != lane.Add && n.Op() != lane.Mul && n.Op() != lane.Resize {
		return lane.Value{}
	}
	a, b, _ := n.Operands()
	x, constant := a.Constant()
	if n.Op() == lane.Resize {
		if constant && !a.IsSigned() {
			return lane.Bits(n.Type(), x)
		}
		return lane.Value{}
	}
	neutral := a.Bits(0).Node
	if n.Op() == lane.Mul {
		neutral = a.Bits(1).Node
	}
	switch {
	case b.Node == neutral:
		return a
	case a.Node == neutral:
		return b
	case n.Op() == lane.Mul && constant && x == 0:
		return a
	}
	return lane.Value{}
}

// keepSign reads the sign of a widened float from the bits that it came from,
// since a GPU's conversions may replace a NaN by one of their own.
func keepSign(n lane.Node) lane.Value {
	x, mask, _ := n.Operands()
	if n.Op() != lane.And || n.Type().Kind != lane.Int || mask.Node != mask.TopBit().Node {
		return lane.Value{}
	}
	for x.Op() == lane.Bitcast {
		x, _, _ = x.Operands()
	}
	if x.Op() != lane.FromHalf && x.Op() != lane.FromE4M3 && (x.Op() != lane.Resize || x.Type() != lane.F64) {
		return lane.Value{}
	}
	narrow, _, _ := x.Operands()
	return narrow.Unsigned().SignBit().Resize(n.Type().Bits).ShlBy(n.Type().Bits - narrow.Type().Bits)
}

// promote does 8-bit and 16-bit arithmetic in 32 bits, the width of a register.
func promote(n lane.Node) lane.Value {
	d, args := n.Def(), n.Args()
	if len(args) == 0 || args[0].Type().Kind != lane.Int || args[0].Type().Bits >= 32 {
		return lane.Value{}
	}
	switch d.Op {
	case lane.Resize, lane.FromHalf, opE4M3ToHalf, lane.Splat, lane.Lookup:
		return lane.Value{}
	}
	for i, arg := range args {
		isCount := d.Op == lane.Shr && i == 1
		d.Args[i] = widen(arg.Value().WithSign(d.Signed && !isCount)).Node
	}
	bits := d.Type.Bits
	d.Type.Bits = 32
	switch d.Op {
	case lane.MulHigh:
		d.Op = lane.Mul
		return lane.Make(d).Value().ShrBy(bits).Resize(bits)
	case lane.LeadingZeros:
		return lane.Make(d).Value().Sub(Uint32(32 - bits)).Resize(bits)
	}
	return lane.Make(d).Value().Resize(bits)
}

func widen(v lane.Value) lane.Value {
	bits, constant := v.Constant()
	if !constant {
		return v.Resize(32)
	}
	if spare := 64 - v.Type().Bits; v.IsSigned() {
		bits = uint64(int64(bits<<spare) >> spare)
	}
	return lane.Bits(lane.IntOf(32), bits)
}

func expand(n lane.Node) lane.Value {
	a, b, _ := n.Operands()
	float := n.Type().Kind == lane.Float
	switch op := n.Op(); {
	case op == lane.Splat, op == lane.Resize && n.Type().Kind == lane.Mask:
		return a
	case op == lane.AndNot:
		return a.And(b.Not())
	case op == lane.Abs && float: // the instruction leaves the sign of a NaN open
		return a.And(a.Bits(1<<(n.Type().Bits-1) - 1))
	case op == lane.Abs:
		return a.Max(a.Neg())
	case op == lane.Div && n.Def().Signed: // the smallest value over -1 is undefined
		return templates.DivideMagnitudes(a, b, lane.Value.Div)
	// The instructions drop NaNs. With neither float below the other, one is a NaN,
	// which OR keeps, or they differ at most in the sign of zero.
	case op == lane.Min && float:
		return a.Lt(b).Select(a, b.Lt(a).Select(b, a.Or(b)))
	case op == lane.Max && float:
		return b.Lt(a).Select(a, a.Lt(b).Select(b, a.Eq(b).Select(a.And(b), a.Or(b))))
	case op == lane.Min:
		return a.Lt(b).Select(a, b)
	case op == lane.Max:
		return b.Lt(a).Select(a, b)
	}
	return lane.Value{}
}

// expandCompound replaces the compound primitives that have no instruction. It comes
// before promote, since what some of them mean depends on their width.
func expandCompound(n lane.Node) lane.Value {
	switch op := n.Op(); {
	case op == lane.ToHalf, op == lane.FromHalf, op == lane.ToBrain, op == lane.OnesCount, op == lane.LeadingZeros:
		return lane.Value{}
	case op == lane.Saturate && n.Type().Bits == 32 && n.Args()[0].Type() == lane.F32: // at other widths a NaN does not give 0
		return lane.Value{}
	}
	return templates.Compound(n)
}
