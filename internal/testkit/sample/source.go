package sample

import (
	"math/big"
	"math/rand/v2"

	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
)

// Source draws a repeatable stream of values. It is for one goroutine.
type Source struct{ random *rand.Rand }

// New returns the source for a seed.
func New(seed uint64) *Source { return &Source{rand.New(rand.NewPCG(seed, 0x6c616e6577697365))} }

// Values returns n values of t, each drawn as by Any.
func (s *Source) Values(t kernel.Type, n int) []kernel.Words {
	values := make([]kernel.Words, n)
	for i := range values {
		values[i] = s.Any(t)
	}
	return values
}

// Bits returns a value whose bits are all random. A bool has only one.
func (s *Source) Bits(t kernel.Type) kernel.Words {
	part := oracle.PartType(t)
	return oracle.FromParts(t, oracle.Wrap(part, s.random.Uint64()).Lo, oracle.Wrap(part, s.random.Uint64()).Lo)
}

// Ordinary returns a finite value. Floats are spread widely enough that their sum
// depends on its order, but not so widely that one of them swamps the rest.
func (s *Source) Ordinary(t kernel.Type) kernel.Words {
	if !oracle.IsFloat(oracle.PartType(t)) {
		return s.Bits(t)
	}
	f := oracle.FormatOf(t)
	const spread = 20
	return oracle.FromParts(t, s.floatNear(f, f.Encode(1), spread), s.floatNear(f, f.Encode(1), spread))
}

// Any returns a value from a mixture of edges, boundaries, ordinary values,
// random bits, and what is hard for t's kind.
func (s *Source) Any(t kernel.Type) kernel.Words {
	switch s.random.IntN(8) {
	case 0:
		return s.oneOf(Edges(t))
	case 1:
		return s.oneOf(Boundaries(t))
	case 2, 3:
		return s.Ordinary(t)
	case 4:
		return s.Bits(t)
	}
	switch {
	case oracle.IsComplex(t):
		return s.hardComplex(t)
	case oracle.IsFloat(t):
		return kernel.Words{Lo: s.floatOfAnySize(oracle.FormatOf(t))}
	}
	return s.integerOfAnySize(t)
}

func (s *Source) oneOf(values []kernel.Words) kernel.Words { return values[s.random.IntN(len(values))] }

func (s *Source) oneIn(n int) bool { return s.random.IntN(n) == 0 }

// nudge returns -1, 0 or 1, to be added with wrapping.
func (s *Source) nudge() uint64 { return s.random.Uint64N(3) - 1 }

// integerOfAnySize makes every bit length as likely as any other.
func (s *Source) integerOfAnySize(t kernel.Type) kernel.Words {
	x := s.Bits(t).Lo >> s.random.IntN(8*t.Size())
	if oracle.IsSigned(t) && s.oneIn(2) {
		x = -x
	}
	return oracle.Wrap(t, x)
}

// floatNear returns a finite value of either sign, within some binades of centre.
func (s *Source) floatNear(f oracle.Format, centre uint64, binades int) uint64 {
	centre = min(centre&^f.SignBit(), f.Largest())
	reach := uint64(binades) << f.FractionBits
	low, high := centre-min(centre, reach), min(centre+reach, f.Largest())
	return low + s.random.Uint64N(high-low+1) | s.random.Uint64()&f.SignBit()
}

// floatOfAnySize favours the two ends of the exponent range.
func (s *Source) floatOfAnySize(f oracle.Format) uint64 {
	switch s.random.IntN(6) {
	case 0:
		return s.floatNear(f, f.Largest(), 2)
	case 1:
		bits := s.floatNear(f, 0, 2)
		return bits&f.SignBit() | bits&^f.SignBit()>>s.random.IntN(f.FractionBits)
	}
	return s.floatNear(f, s.random.Uint64N(f.Largest()), 1)
}

// hardComplex has parts of any size that are close enough for both to count.
func (s *Source) hardComplex(t kernel.Type) kernel.Words {
	f := oracle.FormatOf(t)
	re := s.floatOfAnySize(f)
	im := s.floatNear(f, re, []int{0, 1, 1, 3, f.FractionBits + 3}[s.random.IntN(5)])
	if s.oneIn(8) {
		im = s.floatOfAnySize(f)
	}
	if s.oneIn(2) {
		re, im = im, re
	}
	return oracle.FromParts(t, re, im)
}

// angle favours values near a multiple of pi/2.
func (s *Source) angle(t kernel.Type) kernel.Words {
	f := oracle.FormatOf(t)
	var bits uint64
	switch s.random.IntN(5) {
	case 0:
		bits = s.oneOf(HardAngles(t)).Lo
	case 1: // odd multiples of pi/4 are where the reduced angle is largest
		eighths := big.NewFloat(float64(s.integerOfAnySize(kernel.Uint32).Lo) / 2)
		bits = oracle.FromBig(t, eighths.Mul(eighths, oracle.HalfPi())) + s.nudge()
	case 2:
		bits = s.floatNear(f, f.Encode(2), 3)
	default:
		return s.Any(t)
	}
	return oracle.Wrap(t, bits^s.random.Uint64()&f.SignBit())
}
