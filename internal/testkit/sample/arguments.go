package sample

import (
	"math"

	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
)

// This file draws what is hard for Exp, Sin and their kin. Each product that meets a
// sum is converted, so that no compiler fuses the two.

// terrain says where a function of one argument is hard.
type terrain struct {
	// low and high bound the stretch in which it does most of its changing.
	low, high float64
	// landmarks are where its result crosses zero, or where methods tend to change.
	landmarks []float64
	// unit is not 0 for an exponential. It is the step in the argument that doubles the result.
	unit float64
}

var logarithm = terrain{low: 0.25, high: 4, landmarks: []float64{1, 1, 1, 0.5, 0.75, 1.5, 2, math.Sqrt2, math.Sqrt2 / 2, 10, 1000}}

var terrains = map[string]terrain{
	"Exp":     {low: -3, high: 3, unit: math.Ln2},
	"Exp2":    {low: -2, high: 2, unit: 1},
	"Expm1":   {low: -1.25, high: 1.25, unit: math.Ln2},
	"Sigmoid": {low: -40, high: 8, unit: math.Ln2},
	"Tanh":    {low: -1, high: 1, landmarks: []float64{math.Ln2 / 4, 0.2554, 0.5493, 9, 19, -10, -20}},
	"Erf":     {low: -1.5, high: 1.5, landmarks: []float64{0.2253, 0.4769, 3.9, 4, 5.9, 6, -3, -5}},
	"Erfc":    {low: -2, high: 28, landmarks: []float64{0.4769, 1, 2, 4, 9.2, 10.05, 26.55, 27.2, -4, -6}},
	"Log":     logarithm, "Log2": logarithm, "Log10": logarithm,
	"Log1p": {low: -1, high: 3, landmarks: []float64{-1, -0.5, -0.25, 0.5, 1, 2, 0x1p24, 0x1p53}},
	"Asin":  {low: -1, high: 1, landmarks: []float64{1, -1, 0.5, -0.5, 0.8415}},
	"Acos":  {low: -1, high: 1, landmarks: []float64{1, -1, 0.5, -0.5, 0.5403, -0.4161}},
	"Atan":  {low: -4, high: 4, landmarks: []float64{1, -1, 0.5463, 1.5574}},
}

// harden replaces the inputs in most rows of a function by hard ones. It leaves a scalar
// alone unless the row is the first.
func (s *Source) harden(name string, t kernel.Type, row *oracle.Row, fixedScalar bool) {
	land, ofOne := terrains[name]
	switch {
	case name == "Sin" || name == "Cos" || name == "Tan":
		row[1] = s.anyAngle(t)
	case oracle.IsComplex(t) && ofOne:
		row[1] = s.complexArgument(name, t, row[1])
	case ofOne && !s.oneIn(4):
		row[1].Lo = s.argument(oracle.FormatOf(t), land)
	case name == "Pow" && !fixedScalar && !s.oneIn(8):
		row[1].Lo, row[2].Lo = s.power(oracle.FormatOf(t))
	case (name == "Atan2" || name == "Hypot") && !s.oneIn(4):
		f := oracle.FormatOf(t)
		row[1].Lo = s.floatNear(f, row[2].Lo, []int{1, 1, 3, f.FractionBits + 3}[s.random.IntN(4)])
	case name == "FMA" && !s.oneIn(4):
		s.cancelOrTie(t, row)
	}
}

func (s *Source) between(low, high float64) float64 {
	return low + float64((high-low)*s.random.Float64())
}

// around returns a float near x, as likely a few ulps away as a few thousand.
func (s *Source) around(f oracle.Format, x float64) uint64 {
	distance := s.random.Uint64N(1 << s.random.IntN(f.FractionBits))
	if s.oneIn(2) {
		distance = -distance
	}
	return (f.Encode(x) + distance) & (f.SignBit()<<1 - 1)
}

// doublings returns the log2 of a result: anywhere in f's range, or where that ends,
// or where a reduction moves on to its next step.
func (s *Source) doublings(f oracle.Format) float64 {
	top := float64(int(1) << (f.ExponentBits - 1))
	bottom := 1 - top - float64(f.FractionBits)
	switch s.random.IntN(4) {
	case 0:
		return []float64{top, 2 - top, bottom, bottom + 1, -top, top - 2, float64(f.FractionBits + 1)}[s.random.IntN(7)]
	case 1:
		return math.Floor(s.between(2*bottom, 2*top)) / 2
	}
	return s.between(bottom-2, top+1)
}

func (s *Source) argument(f oracle.Format, land terrain) uint64 {
	switch {
	case s.oneIn(2):
		return s.finely(f, s.between(land.low, land.high))
	case land.unit != 0:
		return s.around(f, s.doublings(f)*land.unit)
	}
	return s.around(f, land.landmarks[s.random.IntN(len(land.landmarks))])
}

// finely returns x with random last bits, which a difference of larger numbers lacks.
func (s *Source) finely(f oracle.Format, x float64) uint64 {
	return f.Encode(x) ^ s.random.Uint64N(1<<(f.FractionBits/4))
}

func (s *Source) anyAngle(t kernel.Type) kernel.Words {
	if s.oneIn(3) {
		return kernel.Words{Lo: s.floatNear(oracle.FormatOf(t), oracle.FormatOf(t).Encode(0x1p18), 20)}
	}
	return s.angle(t)
}

// power returns a base and an exponent whose result is in range, or only just out of it.
func (s *Source) power(f oracle.Format) (x, y uint64) {
	if s.oneIn(6) { // many of these are exact
		return f.Encode(float64(s.random.IntN(200)-100) / 4), f.Encode(float64(s.random.IntN(50)-10) / 2)
	}
	if x = s.argument(f, logarithm); s.oneIn(4) {
		x = s.floatOfAnySize(f) &^ f.SignBit()
	}
	base := f.Decode(x)
	if !(base > 0) || base == 1 || math.IsInf(base, 0) {
		return x, s.floatOfAnySize(f)
	}
	exponent := s.doublings(f) * math.Ln2 / oracle.Log(base)
	if s.oneIn(8) {
		return x | f.SignBit(), f.Encode(math.Round(exponent))
	}
	return x, s.around(f, exponent)
}

func (s *Source) complexArgument(name string, t kernel.Type, drawn kernel.Words) kernel.Words {
	f := oracle.FormatOf(t)
	switch {
	case s.oneIn(3):
		return drawn
	case name == "Exp":
		return oracle.FromParts(t, s.argument(f, terrains[name]), s.anyAngle(oracle.PartType(t)).Lo)
	}
	// Near the unit circle, and most of all near 1, a logarithm's real part cancels.
	y := math.Ldexp(s.between(-1, 1), -s.random.IntN(f.FractionBits)*s.random.IntN(2))
	return oracle.FromParts(t, s.around(f, math.Sqrt(1-float64(y*y))), f.Encode(y))
}

// cancelOrTie makes the addend of an FMA cancel the product, or be so much smaller or
// larger that it decides which way a tie rounds.
func (s *Source) cancelOrTie(t kernel.Type, row *oracle.Row) {
	f := oracle.FormatOf(t)
	for i := 1; i <= 2; i++ {
		if s.oneIn(2) {
			row[i] = s.Ordinary(t)
		}
		row[i].Lo &^= 1<<(s.random.IntN(f.FractionBits)*s.random.IntN(2)) - 1
	}
	product := f.Decode(row[1].Lo) * f.Decode(row[2].Lo)
	switch s.random.IntN(3) {
	case 0:
		row[3].Lo = s.around(f, -product)
	case 1:
		row[3].Lo = s.floatNear(f, f.Encode(math.Ldexp(product, f.FractionBits+1)), 1)
	default:
		row[3].Lo = s.floatNear(f, f.Encode(math.Ldexp(product, -f.FractionBits-s.random.IntN(60))), 2)
	}
}
