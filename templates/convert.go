package templates

import (
	"math"

	"github.com/lanewise-go/lanewise/templates/elementary"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// convert is the meaning of every conversion.
func convert(to *Type, x Value) Value {
	from := x.Type
	switch {
	case to == from:
		return x
	case to == Bool:
		return boolean(isTrue(x))
	case to.Class == ComplexPair && from.Class != ComplexPair:
		return Value{to, convert(to.Part, x).Re, constant(to.Part, 0).Re}
	case to.Class == ComplexPair:
		return join(to, x.real(), x.imag())
	case from.Class == ComplexPair:
		return convert(to, x.real())
	case to.integer() && from.Class == Floating:
		return rounded(to, x.number().Saturate(to.Bits, to.Class == Signed))
	case to.integer() || from.Class == Floating:
		return rounded(to, x.number())
	case from == Bool:
		return choose(isTrue(x), constant(to, uint64(to.bias())<<to.Mantissa), constant(to, 0))
	case to == Float64:
		return rounded(to, x.number().ToFloat(lane.F64))
	case to == BFloat16 && from.Bits >= 32:
		return rounded(to, x.number().ToFloatOdd())
	}
	// An integer that float32 rounds is past the range of the other small floats.
	return rounded(to, x.number().ToFloat(lane.F32))
}

// isTrue returns the mask of elements with a part that is not zero.
func isTrue(x Value) lane.Value {
	part := x.real()
	if x.Type.Class == ComplexPair {
		part.Re = x.Re.Or(x.Im)
	}
	if part.Type.Class == Floating {
		part.Re = signless(part)
	}
	return part.Re.Ne(part.Re.Bits(0))
}

// saturate is the definition of lane.Saturate.
func saturate(x lane.Value, bits int, signed bool) lane.Value {
	magnitude := bits
	if signed {
		magnitude--
	}
	beyond := math.Ldexp(1, magnitude) // the first whole number above the range
	if signed {
		x = x.Eq(x).Select(x, x.Bits(0)).AtLeast(x.Const(-beyond))
	} else {
		x = x.AtLeast(x.Bits(0))
	}
	if bits <= x.Type().Mantissa() {
		return x.AtMost(x.Const(beyond-1)).ToInt(bits, signed)
	}
	whole := x.ToInt(bits, signed)
	return x.Ge(x.Const(beyond)).Select(whole.Bits(1<<magnitude-1), whole)
}

// Compound is the rule that replaces each compound op by its definition.
func Compound(n lane.Node) lane.Value {
	x, y, z := n.Operands()
	switch d := n.Def(); d.Op {
	case lane.ToHalf:
		return encode(Float16, x)
	case lane.FromHalf:
		return decodeHalf(x)
	case lane.ToE4M3:
		return encode(Float8E4M3, x)
	case lane.FromE4M3:
		return decodeE4M3(x)
	case lane.ToE5M2:
		return encode(Float8E5M2, x)
	case lane.ToBrain:
		return encodeBrain(x)
	case lane.Saturate:
		return saturate(x, d.Type.Bits, d.Signed)
	case lane.Scale:
		return elementary.Scale(x, y, d.Exact)
	case lane.Shortcut:
		return z
	case lane.AddSat:
		return addSat(x, y)
	case lane.SubSat:
		return subSat(x, y)
	case lane.OnesCount:
		return onesCount(x)
	case lane.LeadingZeros:
		return leadingZeros(x)
	}
	return lane.Value{}
}

func join(to *Type, re, im Value) Value {
	return Value{to, convert(to.Part, re).Re, convert(to.Part, im).Re}
}
