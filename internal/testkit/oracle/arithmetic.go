package oracle

import (
	"fmt"
	"math"
	"math/cmplx"

	"github.com/lanewise-go/lanewise/internal/kernel"
)

// operator is an operation whose one or two inputs have the result's type. It
// works in the widest type of each kind. For floats, rounding to float64 and then
// to a format under half as precise equals rounding once, for + - * / and sqrt.
type operator struct {
	integer func(a, b uint64) uint64 // on extended values; bool too
	signed  func(a, b int64) int64   // only where the sign matters
	float   func(a, b float64) float64
	complex func(a, b complex128) complex128
	divides bool
}

var (
	add = operator{
		integer: func(a, b uint64) uint64 { return a + b },
		float:   func(a, b float64) float64 { return a + b },
		complex: func(a, b complex128) complex128 { return a + b },
	}
	subtract = operator{
		integer: func(a, b uint64) uint64 { return a - b },
		float:   func(a, b float64) float64 { return a - b },
		complex: func(a, b complex128) complex128 { return a - b },
	}
	multiply = operator{
		integer: func(a, b uint64) uint64 { return a * b },
		float:   func(a, b float64) float64 { return a * b },
		complex: unfusedProduct,
	}
	divide = operator{
		integer: func(a, b uint64) uint64 { return a / b },
		signed:  func(a, b int64) int64 { return a / b },
		float:   func(a, b float64) float64 { return a / b },
		divides: true,
	}
	remainder = operator{
		integer: func(a, b uint64) uint64 { return a % b },
		signed:  func(a, b int64) int64 { return a % b },
		divides: true,
	}
	shiftRight = operator{
		integer: func(a, b uint64) uint64 { return a >> b },
		signed:  func(a, b int64) int64 { return a >> uint64(b) },
	}
	minimum = operator{
		integer: func(a, b uint64) uint64 { return min(a, b) },
		signed:  func(a, b int64) int64 { return min(a, b) },
		float:   func(a, b float64) float64 { return min(a, b) },
	}
	maximum = operator{
		integer: func(a, b uint64) uint64 { return max(a, b) },
		signed:  func(a, b int64) int64 { return max(a, b) },
		float:   func(a, b float64) float64 { return max(a, b) },
	}
	negate = operator{
		integer: func(a, _ uint64) uint64 { return -a },
		float:   func(a, _ float64) float64 { return -a },
		complex: func(a, _ complex128) complex128 { return -a },
	}
	absolute = operator{
		integer: func(a, _ uint64) uint64 { return a },
		signed:  func(a, _ int64) int64 { return max(a, -a) },
		float:   func(a, _ float64) float64 { return math.Abs(a) },
	}
	conjugate = operator{complex: func(a, _ complex128) complex128 { return cmplx.Conj(a) }}
)

// unfusedProduct has conversions that keep the compiler from fusing.
func unfusedProduct(a, b complex128) complex128 {
	return complex(
		float64(real(a)*real(b))-float64(imag(a)*imag(b)),
		float64(real(a)*imag(b))+float64(imag(a)*real(b)))
}

func (o *operator) apply(t kernel.Type, a, b kernel.Words) kernel.Words {
	switch {
	case IsSigned(t) && o.signed != nil:
		return Wrap(t, uint64(o.signed(int64(Extend(t, a)), int64(Extend(t, b)))))
	case !IsFloat(PartType(t)) && o.integer != nil:
		return Wrap(t, o.integer(Extend(t, a), Extend(t, b)))
	case IsFloat(t) && o.float != nil:
		format := FormatOf(t)
		return kernel.Words{Lo: format.Encode(o.float(format.Decode(a.Lo), format.Decode(b.Lo)))}
	case IsComplex(t) && o.complex != nil:
		z := o.complex(Decode(t, a), Decode(t, b))
		return FromParts(t, FormatOf(t).Encode(real(z)), FormatOf(t).Encode(imag(z)))
	}
	panic(fmt.Sprintf("the oracle does not know this operation on %v: %s", t, whereToAdd))
}

func (o *operator) element(t operandTypes, x Row) Result {
	if o.divides && IsInteger(t[0]) && x[2].Lo == 0 {
		result := computed(x[1])
		result.ZeroDivisor = true
		return result
	}
	return computed(o.apply(t[0], x[1], x[2]))
}

func onIntegers(f func(a, b uint64) uint64) func(operandTypes, Row) Result {
	return (&operator{integer: f}).element
}

func onFloats(f func(float64) float64) func(operandTypes, Row) Result {
	return (&operator{float: func(a, _ float64) float64 { return f(a) }}).element
}

func computed(x kernel.Words) Result { return Result{Outputs: [2]Range{Exactly(x)}} }

func clamp(t operandTypes, x Row) Result {
	return computed(minimum.apply(t[0], maximum.apply(t[0], x[1], x[2]), x[3]))
}

func absOfReal(t operandTypes, x Row) Result {
	return computed(Convert(t[0], t[1], absolute.apply(t[1], x[1], kernel.Words{})))
}

func norm(t operandTypes, x Row) Result {
	conjugated := conjugate.apply(t[1], x[1], kernel.Words{})
	return computed(Convert(t[0], t[1], multiply.apply(t[1], x[1], conjugated)))
}
