package simd

import (
	"github.com/lanewise-go/lanewise/templates"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// Native returns the node for an instruction, which its Machine reads from Aux.
//
//go:noinline
func Native[I comparable](instruction I, t lane.Type, args ...lane.Value) lane.Value {
	d := lane.Def{Op: lane.Native, Type: t, Aux: instruction}
	for i, arg := range args {
		d.Args[i] = arg.Node
	}
	return lane.Make(d).Value()
}

// FloatQuotient returns a/b for integers of up to 32 bits as a float whose whole
// part is exact: the float has digits enough that no quotient just under a whole
// number rounds up to it.
func FloatQuotient(a, b lane.Value) lane.Value {
	t := lane.F32
	if a.Type().Bits == 32 {
		t = lane.F64
	}
	return a.ToFloat(t).Div(b.ToFloat(t))
}

// Divide64 returns a/b for 64-bit integers. A reciprocal made slightly small never
// overshoots: it gives 48 bits of the quotient, then the rest from the remainder.
// That rest is small, and is converted at whichever width is cheaper.
func Divide64(a, b lane.Value, restBits int) lane.Value {
	return templates.DivideMagnitudes(a, b, func(a, b lane.Value) lane.Value {
		divisor := b.ToFloat(lane.F64)
		reciprocal := divisor.Const(1 - 0x1p-50).Div(divisor)
		estimate := func(x lane.Value) lane.Value { return x.ToFloat(lane.F64).Mul(reciprocal) }
		high := estimate(a).ToInt(64, false)
		rest := a.Sub(high.Mul(b))
		low := estimate(rest).ToInt(restBits, true).Unsigned().Resize(64)
		return high.Add(templates.CorrectQuotient(rest, b, low))
	})
}

// Extended reports whether a and b were both widened, with or without their sign.
func Extended(signed bool, a, b lane.Value) bool {
	from := func(v lane.Value) bool {
		return v.Op() == lane.Resize && v.Def().Signed == signed && v.Args()[0].Type().Bits < v.Type().Bits
	}
	return from(a) && from(b)
}

// LowProduct returns the 64-bit product of the low 32 bits of two lanes.
type LowProduct func(a, b lane.Value) lane.Value

func high32(v lane.Value) lane.Value { return v.Unsigned().ShrBy(32) }

// Multiply64 returns a*b from products of their halves.
func Multiply64(a, b lane.Value, product LowProduct) lane.Value {
	cross := product(a, high32(b))
	if !Extended(false, a, a) {
		cross = cross.Add(product(high32(a), b))
	}
	return product(a, b).Add(cross.ShlBy(32))
}

// MultiplyHigh64 returns the upper half of a*b from products of their halves.
func MultiplyHigh64(a, b lane.Value, product LowProduct) lane.Value {
	first := product(high32(a), b).Add(high32(product(a, b)))
	second := product(a, high32(b)).Add(first.And(first.Bits(1<<32 - 1)))
	return product(high32(a), high32(b)).Add(high32(first)).Add(high32(second))
}

// JoinLeadingZeros returns each lane's count of leading zeros, given the counts of its two halves in their places.
func JoinLeadingZeros(halves lane.Value) lane.Value {
	half := halves.Type().Bits / 2
	high, low := halves.Unsigned().ShrBy(half), halves.And(halves.Bits(1<<half-1))
	return high.Add(high.Eq(high.Bits(uint64(half))).Select(low, low.Bits(0)))
}

// IsZero reports whether v is the constant with no bit set.
func IsZero(v lane.Value) bool {
	bits, constant := v.Constant()
	return constant && bits == 0
}

// IsIncrement reports whether next is the integer v+1.
func IsIncrement(next, v lane.Value) bool {
	return v.Type().Kind == lane.Int && next.Op() == lane.Add && next.Node == v.Add(v.Bits(1)).Node
}
