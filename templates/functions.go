package templates

import (
	"fmt"
	"strings"

	"github.com/lanewise-go/lanewise/templates/elementary"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// This file has the rows of the functions that package elementary defines.

const underOneUlp = "The error is under 1 ulp, so a result that the type can hold is exact."

func within(ulps int) string { return fmt.Sprintf("The error is at most %d ulp.", ulps) }

// complexBound documents the complex form of a function.
func complexBound(name string) string {
	return " Each part of a complex result is within 3 ulp of the result's magnitude, with no overflow on the way, " +
		"and its special values are those of [math/cmplx." + name + "]."
}

var exponentials = []*Operation{
	withComplex(asInMath("Exp", elementary.Exp, underOneUlp), elementary.ComplexExp),
	asInMath("Exp2", elementary.Exp2, underOneUlp),
	asInMath("Expm1", elementary.Expm1, "It is exp(a[i]) - 1, without the loss of digits near 0. "+underOneUlp),
	asInMath("Tanh", elementary.Tanh, within(2)),
	realFunction("Sigmoid", elementary.Sigmoid, "1 / (1 + exp(-a[i]))", within(3)+" The result never leaves [0, 1]."),
	asInMath("Erf", elementary.Erf, within(2)),
	asInMath("Erfc", elementary.Erfc, "It is 1 - erf(a[i]), without the loss of digits for a large operand. "+within(4)),
}

var logarithms = append([]*Operation{
	withComplex(asInMath("Log", elementary.Log, underOneUlp), elementary.ComplexLog),
	asInMath("Log2", elementary.Log2, underOneUlp),
	asInMath("Log10", elementary.Log10, underOneUlp),
	asInMath("Log1p", elementary.Log1p, "It is log(1 + a[i]), without the loss of digits near 0. "+underOneUlp)},
	withScalarForms(pairAsInMath("Pow", elementary.Pow, underOneUlp))...,
)

var trigonometry = []*Operation{
	asInMath("Sin", elementary.Sin, "The error is under 1 ulp for any finite angle, in radians."),
	asInMath("Cos", elementary.Cos, "The error is under 1 ulp for any finite angle, in radians."),
	asInMath("Tan", elementary.Tan, "The error is at most 2 ulp for any finite angle, in radians."),
	asInMath("Asin", elementary.Asin, within(2)),
	asInMath("Acos", elementary.Acos, within(2)),
	asInMath("Atan", elementary.Atan, within(2)),
	pairAsInMath("Atan2", elementary.Atan2, "It is the angle of the point (b[i], a[i]). "+within(2)),
	pairAsInMath("Hypot", elementary.Hypot, "Nothing overflows or underflows on the way. "+underOneUlp),
}

// squareRoot keeps code of its own for small floats, since converting would take longer than the root.
var squareRoot = withComplex(
	function("Sqrt", Float, onNumber(lane.Value.Sqrt), "sqrt(a[i])", "A real root is correctly rounded."),
	elementary.ComplexSqrt)

// inFloat32 is the Core of an operation that a small float does as a float32.
func inFloat32(types []*Type) []*Type {
	switch {
	case types[0].Small():
		return []*Type{Float32}
	case types[0] == Complex32:
		return []*Type{Complex64}
	}
	return types
}

const smallAsFloat32 = " A small float gets the float32 result, rounded once."

// realFunction is the row of a function of one float.
func realFunction(name string, f func(lane.Value) lane.Value, formula, note string) *Operation {
	op := function(name, Float, onNumber(f), formula, note+smallAsFloat32)
	op.Core = inFloat32
	return op
}

func specialsOf(name string) string { return " Special values are those of [math." + name + "]." }

// asInMath is realFunction for a function that package math has too.
func asInMath(name string, f func(lane.Value) lane.Value, note string) *Operation {
	return realFunction(name, f, strings.ToLower(name)+"(a[i])", note+specialsOf(name))
}

// pairAsInMath is asInMath for a function of two floats.
func pairAsInMath(name string, f func(a, b lane.Value) lane.Value, note string) *Operation {
	op := operator(name, Float, binary(numeric(f)), strings.ToLower(name)+"(a[i], b[i])", note+specialsOf(name)+smallAsFloat32)
	op.Core = inFloat32
	return op
}

// withComplex extends the row of a function of one float to the complex types.
func withComplex(op *Operation, f func(x, y lane.Value) (re, im lane.Value)) *Operation {
	onReals := op.Meaning
	op.TypeParams = []TypeParam{{"T", Inexact}}
	op.Note += complexBound(op.Name)
	op.Meaning = func(t *Type, in []Value) lane.Program {
		if t.Class != ComplexPair {
			return onReals(t, in)
		}
		re, im := f(in[0].real().number(), in[0].imag().number())
		return stores(roundedParts(t, re, im))
	}
	return op
}
