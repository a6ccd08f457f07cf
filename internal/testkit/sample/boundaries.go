package sample

import (
	"math"
	"math/big"

	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
)

var boundaries lists

// Boundaries returns the values of t at which a conversion changes its answer,
// and their neighbours: rounding midpoints in every binade of every float format,
// subnormal ones too, and the ends of every range. The caller must not change the list.
func Boundaries(t kernel.Type) []kernel.Words {
	switch {
	case t == kernel.Bool:
		return Edges(t)
	case oracle.IsComplex(t):
		parts := Boundaries(oracle.PartType(t))
		return boundaries.get(t, func(t kernel.Type) []kernel.Words { return pairUp(t, parts) })
	}
	return boundaries.get(t, realBoundaries)
}

// pairUp puts each value once in the real part and once in the imaginary.
func pairUp(t kernel.Type, parts []kernel.Words) []kernel.Words {
	values := make([]kernel.Words, len(parts))
	for i, re := range parts {
		values[i] = oracle.FromParts(t, re.Lo, parts[len(parts)-1-i].Lo)
	}
	return values
}

func realBoundaries(t kernel.Type) []kernel.Words {
	points := integerEnds()
	for target := range kernel.NumTypes {
		if oracle.IsFloat(target) && (target.Size() < 8 || oracle.IsInteger(t)) {
			points = append(points, midpoints(oracle.FormatOf(target))...)
		}
	}
	values := append([]kernel.Words(nil), Edges(t)...)
	for i, point := range points {
		// A lone bit anywhere below a midpoint shows up a lost sticky bit.
		lone := uint64(1) << (i % (5 * t.Size()))
		for _, x := range []*big.Float{point, new(big.Float).Neg(point)} {
			bits := oracle.FromBig(t, x)
			for _, neighbour := range []uint64{bits - 1, bits, bits + 1, bits + lone} {
				values = append(values, oracle.Wrap(t, neighbour))
			}
		}
	}
	return values
}

// integerEnds returns each power of two up to 2^64, and the values just under and over it.
func integerEnds() (points []*big.Float) {
	for exponent := range 65 {
		for _, offset := range []float64{-1, -0.5, 0, 0.5, 1} {
			points = append(points, exactSum(math.Ldexp(1, exponent), big.NewFloat(offset)))
		}
	}
	return points
}

// midpoints returns the points halfway above chosen values of f, odd and even.
func midpoints(f oracle.Format) (points []*big.Float) {
	above := func(bits uint64) {
		x := f.Decode(bits)
		halfUlp := new(big.Float).SetMantExp(big.NewFloat(0.5), f.UlpExponent(big.NewFloat(x)))
		points = append(points, exactSum(x, halfUlp))
	}
	for bit := range f.FractionBits {
		above(1<<bit - 1)
		above(1 << bit)
	}
	binade := uint64(1) << f.FractionBits
	fractions := []uint64{0, 1, binade - 2, binade - 1}
	if binade <= 8 {
		fractions = []uint64{0, 1, 2, 3, 4, 5, 6, 7}[:binade]
	}
	// The limits cut only float64, whose midpoints matter only to integers.
	first, last := f.Encode(0x1p-150)&-binade, min(f.Encode(0x1p128), f.Largest())
	for start := first; start <= last; start += binade {
		for _, fraction := range fractions {
			above(min(start+fraction, last))
		}
	}
	return points
}

func exactSum(x float64, y *big.Float) *big.Float {
	return new(big.Float).SetPrec(128).Add(big.NewFloat(x), y)
}
