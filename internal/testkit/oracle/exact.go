package oracle

import (
	"math/big"
	"math/bits"

	"github.com/lanewise-go/lanewise/internal/kernel"
)

// This file has the exact operations that Go has no operator for.

func fusedMulAdd(t operandTypes, x Row) Result {
	f := FormatOf(t[0])
	a, b, c := f.Decode(x[1].Lo), f.Decode(x[2].Lo), f.Decode(x[3].Lo)
	switch {
	case isEdge(a) || isEdge(b):
		return computed(kernel.Words{Lo: f.Encode(float64(a*b) + c)})
	case !isFinite(c):
		return computed(x[3])
	}
	const everyBit = 4400 // from the smallest product of float64 to the largest
	total := withPrecision(everyBit).Add(product(big.NewFloat(a), big.NewFloat(b)), big.NewFloat(c))
	return computed(kernel.Words{Lo: f.round(total, big.ToNearestEven)})
}

func copySign(t operandTypes, x Row) Result {
	sign := FormatOf(t[0]).SignBit()
	return copies(kernel.Words{Lo: x[1].Lo&^sign | x[2].Lo&sign})
}

func asking(question func(float64) bool) func(operandTypes, Row) Result {
	return func(t operandTypes, x Row) Result {
		return computed(fromBool(question(FormatOf(t[1]).Decode(x[1].Lo))))
	}
}

// saturating returns a + sign*b, clamped to the range.
func saturating(sign float64) func(operandTypes, Row) Result {
	return func(t operandTypes, x Row) Result {
		value := func(w kernel.Words) *big.Float {
			if IsSigned(t[0]) {
				return new(big.Float).SetInt64(int64(Extend(t[0], w)))
			}
			return new(big.Float).SetUint64(w.Lo)
		}
		return computed(kernel.Words{Lo: FromBig(t[0], sum(value(x[1]), product(big.NewFloat(sign), value(x[2]))))})
	}
}

// counting is for a count of the bits of one element, which it gets with their number.
func counting(count func(x uint64, width int) int) func(operandTypes, Row) Result {
	return func(t operandTypes, x Row) Result {
		return computed(kernel.Words{Lo: uint64(count(x[1].Lo, 8*t[0].Size()))})
	}
}

func onesCount(x uint64, _ int) int         { return bits.OnesCount64(x) }
func leadingZeros(x uint64, width int) int  { return width - bits.Len64(x) }
func trailingZeros(x uint64, width int) int { return min(bits.TrailingZeros64(x), width) }
