package oracle

import (
	"math"
	"math/cmplx"

	"github.com/lanewise-go/lanewise/internal/kernel"
)

// truth is one part of a function's true result.
type truth struct {
	scaled
	// special is set for a value that package math fixes, which allows no error.
	special bool
	// binade is that of the number in whose ulps the error is measured.
	binade int
}

func specialTruth(x float64) truth { return truth{scaled: unscaled(widen(x)), special: true} }

// workingType returns the precision in which a function of t is computed.
func workingType(t kernel.Type) kernel.Type {
	if PartType(t) == kernel.Float64 {
		return kernel.Float64
	}
	return kernel.Float32
}

// truths returns the parts of the true result. A real one has a special 0 for its second.
func (m *Meaning) truths(x Row) [2]truth {
	t := m.kernel.Types[0]
	if IsComplex(t) {
		return m.function.complexTruths(Decode(t, x[1]))
	}
	a, b := FormatOf(t).Decode(x[1].Lo), 1.0
	if len(m.kernel.Op.Operands) > 2 {
		b = FormatOf(t).Decode(x[2].Lo)
	}
	return [2]truth{m.function.realTruth(a, b, t == kernel.Float64), specialTruth(0)}
}

func (f *function) realTruth(a, b float64, double bool) truth {
	plain := f.plain(a, b)
	// Package math may overflow or underflow a little early, so only a pole counts here.
	pole := math.IsInf(plain, 0) && a == -1
	if isEdge(a) || isEdge(b) || math.IsNaN(plain) || pole || !double && isEdge(plain) {
		return specialTruth(plain)
	}
	value := unscaled(widen(plain))
	if double {
		value = f.precise(a, b)
	}
	if value.hi == 0 {
		return specialTruth(0)
	}
	return truth{scaled: value, binade: value.binade()}
}

func (f *function) complexTruths(z complex128) (parts [2]truth) {
	if isSpecial(z) {
		w := f.plainComplex(z)
		return [2]truth{specialTruth(real(w)), specialTruth(imag(w))}
	}
	re, im := f.preciseComplex(real(z), imag(z))
	size := magnitude(re, im).binade()
	parts = [2]truth{{scaled: re, binade: size}, {scaled: im, binade: size}}
	if imag(z) == 0 { // on the real axis, a zero is exact and has its sign
		if re.hi == 0 {
			parts[0] = specialTruth(0)
		}
		if im.hi == 0 {
			parts[1] = specialTruth(imag(z))
		}
	}
	return parts
}

func magnitude(re, im scaled) scaled {
	if re.hi == 0 || im.hi != 0 && im.binade() > re.binade() {
		re, im = im, re
	}
	return scaled{widen(cmplx.Abs(complex(re.hi, math.Ldexp(im.hi, im.exponent-re.exponent)))), re.exponent}
}

// limits returns the lowest, nearest and highest bits of f within ulps of the truth.
// With keepsSign, they all have its sign.
func (x truth) limits(f Format, ulps float64, keepsSign bool) [3]uint64 {
	switch {
	case x.special:
		return [3]uint64{f.Encode(x.hi), f.Encode(x.hi), f.Encode(x.hi)}
	case f.FractionBits < 32 && keepsSign: // float64 arithmetic is exact enough, and much quicker
		slack := math.Ldexp(ulps, f.ulpAt(x.binade))
		low, high := f.roundFloat(max(math.Abs(x.hi)-slack, 0), math.Ceil), f.roundFloat(math.Abs(x.hi)+slack, math.Floor)
		if x.hi < 0 {
			low, high = high|f.SignBit(), low|f.SignBit()
		}
		return [3]uint64{low, f.Encode(x.hi), high}
	}
	e := near(x.big())
	if !keepsSign {
		e.magnitude = scale(whole(1), x.binade)
	}
	return e.limits(f, ulps)
}

// ulps returns how far got is from the truth. An infinity counts as the next power of two
// after the largest float, and stands for all beyond it.
func (x truth) ulps(f Format, got float64) float64 {
	if x.special || math.IsNaN(got) {
		if f.Encode(got) == f.Encode(x.hi) && x.special {
			return 0
		}
		return math.Inf(1)
	}
	ulp := f.ulpAt(x.binade)
	want, have := x.shifted(x.exponent-ulp), math.Ldexp(got, -ulp)
	if math.IsInf(got, 0) {
		have = math.Copysign(math.Ldexp(1, 2-f.minExponent()-ulp), got)
		return max(math.Copysign(1, got)*(have-want.hi-want.lo), 0)
	}
	return math.Abs(have - want.hi - want.lo)
}

// approximateFunction finds the limits in the working precision, and converts those.
func (m *Meaning) approximateFunction(x Row) Result {
	t := m.kernel.Types[0]
	var parts [2][3]uint64
	for i, part := range m.truths(x) {
		for j, bits := range part.limits(FormatOf(workingType(t)), m.ulps, !IsComplex(t)) {
			parts[i][j] = convertPart(PartType(t), workingType(t), bits)
		}
	}
	return Result{Outputs: [2]Range{rangeOf(t, parts)}}
}

// IsFunction reports whether the kernel is Exp, Sin or one of their kin, for which
// Reference and Ulps are defined.
func (m *Meaning) IsFunction() bool { return m.function != nil }

// Reference returns the function in float64, good to a few of that type's ulps on float32
// arguments. A function of one argument ignores the second.
func (m *Meaning) Reference() func(a, b float64) float64 { return m.function.plain }

// Ulps returns how far got is from a function's true result, in ulps of the kernel's type.
// A wrong special value, or a real result with the wrong sign, is
// infinitely far.
func (m *Meaning) Ulps(x Row, got kernel.Words) float64 {
	t := m.kernel.Types[0]
	parts, z := m.truths(x), Decode(t, got)
	if !IsComplex(t) && !math.IsNaN(real(z)) && math.Signbit(real(z)) != math.Signbit(parts[0].hi) {
		return math.Inf(1)
	}
	return max(parts[0].ulps(FormatOf(t), real(z)), parts[1].ulps(FormatOf(t), imag(z)))
}
