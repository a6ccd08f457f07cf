package oracle

import (
	"math/big"

	"github.com/lanewise-go/lanewise/internal/kernel"
)

// Convert returns x, of type from, as type to.
func Convert(to, from kernel.Type, x kernel.Words) kernel.Words {
	if to == from {
		return x
	}
	re, im := Parts(from, x)
	from = PartType(from)
	switch {
	case to == kernel.Bool:
		return fromBool(!isZero(from, re) || !isZero(from, im))
	case IsComplex(to):
		return FromParts(to, convertPart(PartType(to), from, re), convertPart(PartType(to), from, im))
	}
	return kernel.Words{Lo: convertPart(to, from, re)}
}

// FromFloat returns x converted to t.
func FromFloat(t kernel.Type, x float64) kernel.Words {
	return Convert(t, kernel.Float64, kernel.Pack(x))
}

// FromBig returns the bits of x as the real type t: rounded once to a float, or
// truncated and clamped to an integer.
func FromBig(t kernel.Type, x *big.Float) uint64 {
	if IsFloat(t) {
		return FormatOf(t).round(x, big.ToNearestEven)
	}
	allOnes := Wrap(t, ^uint64(0)).Lo
	if IsSigned(t) {
		largest := int64(allOnes >> 1)
		truncated, _ := x.Int64()
		return Wrap(t, uint64(min(max(truncated, -largest-1), largest))).Lo
	}
	truncated, _ := x.Uint64()
	return min(truncated, allOnes)
}

func convertPart(to, from kernel.Type, bits uint64) uint64 {
	switch {
	case to == from || bits == 0:
		return bits
	case !IsFloat(from):
		return convertInteger(to, from, Extend(from, kernel.Words{Lo: bits}))
	case IsFloat(to):
		return FormatOf(to).Encode(FormatOf(from).Decode(bits))
	case FormatOf(from).IsNaN(bits):
		return 0
	}
	return FromBig(to, big.NewFloat(FormatOf(from).Decode(bits)))
}

func convertInteger(to, from kernel.Type, extended uint64) uint64 {
	switch {
	case !IsFloat(to):
		return Wrap(to, extended).Lo
	case IsSigned(from):
		return FromBig(to, new(big.Float).SetInt64(int64(extended)))
	}
	return FromBig(to, new(big.Float).SetUint64(extended))
}

func isZero(t kernel.Type, bits uint64) bool {
	return bits == 0 || IsFloat(t) && bits == FormatOf(t).SignBit()
}
