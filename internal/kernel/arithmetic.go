package kernel

import (
	"math"
	"math/bits"
	"unsafe"
)

// These are the primitives of portable kernels that Go has no operator for.

// MulHigh returns the upper half of a*b.
func MulHigh[T uint8 | uint16 | uint32 | uint64](a, b T) T {
	if unsafe.Sizeof(a) == 8 {
		high, _ := bits.Mul64(uint64(a), uint64(b))
		return T(high)
	}
	return T(uint64(a) * uint64(b) >> (8 * unsafe.Sizeof(a)))
}

// FMA32 returns a*b+c, rounded once.
func FMA32(a, b, c float32) float32 {
	product, addend := float64(a)*float64(b), float64(c) // both exact
	sum := product + addend
	// Rounding twice goes wrong only from a sum that has landed on a midpoint. That has one
	// bit more than a normal float32, or fewer if it is between subnormals.
	const smallestNormal = (1023 - 126) << 52
	if raw := math.Float64bits(sum); raw&(1<<29-1) == 1<<28 || raw<<1 < smallestNormal<<1 && raw&(1<<29-1) == 0 {
		fromAddend := sum - product
		if lost := (product - (sum - fromAddend)) + (addend - fromAddend); lost < 0 || lost > 0 {
			// The step is one bit, away from zero if the two have one sign.
			sum = math.Float64frombits(raw + 1 - (raw^math.Float64bits(lost))>>63*2)
		}
	}
	return float32(sum)
}
