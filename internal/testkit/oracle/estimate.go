package oracle

import (
	"math"
	"math/big"

	"github.com/lanewise-go/lanewise/internal/kernel"
)

// estimate is one part of an approximate kernel's true result.
type estimate struct {
	value *big.Float // nil for NaN
	// magnitude is the number in whose ulps the error is measured. It is nil for
	// the special cases, which allow no error.
	magnitude *big.Float
}

// special returns the estimate for a zero, an infinity or a NaN.
func special(x float64) estimate {
	if math.IsNaN(x) {
		return estimate{}
	}
	return estimate{value: big.NewFloat(x)}
}

// near returns an estimate whose error is measured in its own ulps.
func near(x *big.Float) estimate { return estimate{x, x} }

// limits returns the lowest, nearest and highest bits within ulps of e.
func (e estimate) limits(f Format, ulps float64) [3]uint64 {
	if e.value == nil {
		return [3]uint64{f.NaN(), f.NaN(), f.NaN()}
	}
	nearest := f.round(e.value, big.ToNearestEven)
	if e.magnitude == nil {
		return [3]uint64{nearest, nearest, nearest}
	}
	slack := scale(big.NewFloat(ulps), f.UlpExponent(e.magnitude))
	low := f.round(difference(e.value, slack), big.ToPositiveInf)
	high := f.round(sum(e.value, slack), big.ToNegativeInf)
	if e.magnitude == e.value { // an error relative to the value cannot excuse the wrong sign
		if e.value.Signbit() {
			high = max(high, f.SignBit())
		} else if low >= f.SignBit() {
			low = 0
		}
	}
	return [3]uint64{low, nearest, high}
}

// approximate finds the limits in the input's precision and converts those,
// which is sound because conversion keeps order.
func (m *Meaning) approximate(x Row) Result {
	output, working := m.kernel.Types[0], PartType(m.kernel.Types[1])
	estimates := m.estimate(m.kernel.Types, x)
	var parts [2][3]uint64
	for i, e := range estimates {
		for j, bits := range e.limits(FormatOf(working), m.ulps) {
			parts[i][j] = convertPart(PartType(output), working, bits)
		}
	}
	return Result{Outputs: [2]Range{rangeOf(output, parts)}, estimates: estimates}
}

// rangeOf joins the limits of two parts.
func rangeOf(t kernel.Type, parts [2][3]uint64) Range {
	limit := func(j int) kernel.Words { return FromParts(t, parts[0][j], parts[1][j]) }
	return Range{Low: limit(0), Nearest: limit(1), High: limit(2)}
}

// Ulps returns how far got is from the true result of an approximate kernel
// whose output type t has its input's precision. Parts that are not finite count
// as 0: the Range judges those.
func (r *Result) Ulps(t kernel.Type, got kernel.Words) (worst float64) {
	z := Decode(t, got)
	parts := [2]float64{real(z), imag(z)}
	for i, e := range r.estimates {
		if e.magnitude != nil && isFinite(parts[i]) {
			ulps, _ := scale(difference(big.NewFloat(parts[i]), e.value), -FormatOf(t).UlpExponent(e.magnitude)).Float64()
			worst = max(worst, math.Abs(ulps))
		}
	}
	return worst
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
