package gpucode

import (
	"github.com/lanewise-go/lanewise/templates"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// lower leaves only the primitives that C and PTX both define as the IR does.
var lower = lane.FirstOf(keepSign, promote, templates.DivideByUniform, expand)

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
	if x.Op() != lane.FromHalf && (x.Op() != lane.Resize || x.Type() != lane.F64) {
		return lane.Value{}
	}
	narrow, _, _ := x.Operands()
	return narrow.Unsigned().SignBit().Resize(n.Type().Bits).ShlBy(narrow.Type().Bits)
}

// promote does 8-bit and 16-bit arithmetic in 32 bits, the width of a register.
func promote(n lane.Node) lane.Value {
	d, args := n.Def(), n.Args()
	if len(args) == 0 || args[0].Type().Kind != lane.Int || args[0].Type().Bits >= 32 {
		return lane.Value{}
	}
	switch d.Op {
	case lane.Resize, lane.FromHalf, lane.Splat, lane.AddSat, lane.SubSat, lane.OnesCount, lane.LeadingZeros:
		return lane.Value{}
	}
	for i, arg := range args {
		isCount := d.Op == lane.Shr && i == 1
		d.Args[i] = widen(arg.Value().WithSign(d.Signed && !isCount)).Node
	}
	bits := d.Type.Bits
	d.Type.Bits = 32
	if d.Op == lane.MulHigh {
		d.Op = lane.Mul
		return lane.Make(d).Value().ShrBy(bits).Resize(bits)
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
	case op == lane.ToHalf, op == lane.FromHalf:
		return lane.Value{}
	case op == lane.Saturate && n.Type().Bits == 32 && a.Type() == lane.F32: // at other widths a NaN does not give 0
		return lane.Value{}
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
	return templates.Compound(n)
}
