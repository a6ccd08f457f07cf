package oracle

import (
	"math"
	"math/big"

	"github.com/lanewise-go/lanewise/internal/kernel"
)

// Format describes a binary floating-point type.
type Format struct {
	ExponentBits, FractionBits int
	// Saturates is set if there is no infinity, and only all ones is NaN.
	Saturates bool
}

var formats = [kernel.NumTypes]Format{
	kernel.Float8E4M3: {4, 3, true},
	kernel.Float8E5M2: {5, 2, false},
	kernel.Float16:    {5, 10, false},
	kernel.BFloat16:   {8, 7, false},
	kernel.Float32:    {8, 23, false},
	kernel.Float64:    {11, 52, false},
}

// FormatOf returns the format of a float type, or of a complex type's parts.
func FormatOf(t kernel.Type) Format { return formats[PartType(t)] }

// SignBit returns the mask of the sign.
func (f Format) SignBit() uint64 { return 1 << (f.ExponentBits + f.FractionBits) }

// NaN returns the bits of one quiet NaN.
func (f Format) NaN() uint64 { return f.SignBit() - 1 }

// Largest returns the bits of the largest finite value.
func (f Format) Largest() uint64 {
	if f.Saturates {
		return f.NaN() - 1
	}
	return f.Overflow() - 1
}

// Overflow returns the bits that too large a value becomes.
func (f Format) Overflow() uint64 {
	if f.Saturates {
		return f.Largest()
	}
	return f.SignBit() - 1<<f.FractionBits
}

// IsNaN reports whether bits is a NaN.
func (f Format) IsNaN(bits uint64) bool { return bits&^f.SignBit() > f.Overflow() }

// minExponent is that of the smallest normal value.
func (f Format) minExponent() int { return 2 - 1<<(f.ExponentBits-1) }

// UlpExponent returns log2 of the spacing of values at x, as if none overflowed.
func (f Format) UlpExponent(x *big.Float) int {
	if x.Sign() == 0 {
		return f.ulpAt(f.minExponent())
	}
	return f.ulpAt(x.MantExp(nil) - 1)
}

// ulpAt is UlpExponent for the values from 2^binade up to twice that.
func (f Format) ulpAt(binade int) int { return max(binade, f.minExponent()) - f.FractionBits }

// Decode returns the exact value of bits.
func (f Format) Decode(bits uint64) float64 {
	magnitude := bits &^ f.SignBit()
	var x float64
	switch {
	case f.IsNaN(bits):
		return math.NaN()
	case magnitude > f.Largest():
		x = math.Inf(1)
	default:
		binade := max(magnitude>>f.FractionBits, 1) - 1
		significand := magnitude - binade<<f.FractionBits
		x = math.Ldexp(float64(significand), int(binade)+f.minExponent()-f.FractionBits)
	}
	if bits != magnitude {
		return -x
	}
	return x
}

// Encode returns the bits nearest to x, with ties to even.
func (f Format) Encode(x float64) uint64 {
	switch {
	case math.IsNaN(x):
		return f.NaN()
	case f == formats[kernel.Float64]:
		return math.Float64bits(x)
	}
	return f.roundFloat(x, math.RoundToEven)
}

// roundFloat is round for a format narrower than float64. It counts the ulps in
// |x|, and lets toWhole round that count.
func (f Format) roundFloat(x float64, toWhole func(float64) float64) uint64 {
	var sign uint64
	if math.Signbit(x) {
		sign = f.SignBit()
	}
	ulp := f.ulpAt(math.Ilogb(x))
	binade := uint64(ulp + f.FractionBits - f.minExponent())
	if binade >= 1<<f.ExponentBits {
		return sign | f.Overflow()
	}
	return sign | min(binade<<f.FractionBits+uint64(toWhole(math.Ldexp(math.Abs(x), -ulp))), f.Overflow())
}

// round rounds to nearest even or towards an infinity. In every mode it first
// rounds as if the exponent had no upper limit, and then overflows.
func (f Format) round(x *big.Float, mode big.RoundingMode) uint64 {
	var sign uint64
	if x.Signbit() {
		sign = f.SignBit()
	}
	ulp := f.UlpExponent(x)
	binade := uint64(ulp + f.FractionBits - f.minExponent())
	if x.IsInf() || binade >= 1<<f.ExponentBits {
		return sign | f.Overflow()
	}

	var scaled big.Float
	halfUlps, _ := scaled.SetMantExp(x, 1-ulp).Abs(&scaled).Uint64()
	bits := binade<<f.FractionBits + halfUlps/2
	half, more := halfUlps%2 == 1, !scaled.IsInt()

	awayFromZero := half && (more || bits%2 == 1)
	if mode != big.ToNearestEven {
		awayFromZero = (half || more) && x.Signbit() == (mode == big.ToNegativeInf)
	}
	if awayFromZero {
		bits++
	}
	return sign | min(bits, f.Overflow())
}
