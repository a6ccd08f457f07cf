package sample

import (
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
)

// All returns every value of a type of one or two bytes.
func All(t kernel.Type) []kernel.Words {
	if t.Size() > 2 {
		panic("sample: too many values in " + t.String())
	}
	values := make([]kernel.Words, 1<<(8*t.Size()))
	for i := range values {
		values[i].Lo = uint64(i)
	}
	return values
}

var edges lists

// Edges returns the values at which operations most often go wrong, few enough
// to try in all pairs. The caller must not change the list.
func Edges(t kernel.Type) []kernel.Words {
	switch {
	case t == kernel.Bool: // any byte but 0 is true, and masks from outside Go have them all
		return []kernel.Words{{Lo: 0}, {Lo: 1}, {Lo: 2}, {Lo: 0x7f}, {Lo: 0x80}, {Lo: 0xfe}, {Lo: 0xff}}
	case oracle.IsComplex(t):
		return edges.get(t, complexEdges)
	case oracle.IsFloat(t):
		return edges.get(t, floatEdges)
	}
	return edges.get(t, integerEdges)
}

func integerEdges(t kernel.Type) (values []kernel.Words) {
	width := uint64(8 * t.Size())
	top := uint64(1) << (width - 1)
	for _, x := range []uint64{0, 1, 2, 3, 7, width, top - 1, top, 0x5555555555555555} {
		values = append(values, oracle.Wrap(t, x), oracle.Wrap(t, -x))
	}
	values = append(values, oracle.Wrap(t, width-1), oracle.Wrap(t, width+1))
	for _, bit := range []int{7, 8, 15, 16, 24, 31, 32, 53} {
		values = append(values, oracle.Wrap(t, 1<<bit-1), oracle.Wrap(t, 1<<bit), oracle.Wrap(t, 1<<bit+1))
	}
	return values
}

func floatEdges(t kernel.Type) (values []kernel.Words) {
	f := oracle.FormatOf(t)
	smallestNormal := uint64(1) << f.FractionBits
	firstWithoutFraction := f.Encode(float64(smallestNormal))
	for _, bits := range []uint64{
		0, 1, smallestNormal - 1, smallestNormal,
		f.Encode(0.5) - 1, f.Encode(0.5), f.Encode(1), f.Encode(1) + 1, f.Encode(1.5), f.Encode(2.5), f.Encode(3),
		firstWithoutFraction - 1, firstWithoutFraction + 1,
		f.Largest(), f.Overflow(), signallingNaN(f), f.NaN(),
	} {
		values = append(values, kernel.Words{Lo: bits}, kernel.Words{Lo: bits | f.SignBit()})
	}
	return values
}

func complexEdges(t kernel.Type) (values []kernel.Words) {
	f := oracle.FormatOf(t)
	minus := f.SignBit()
	parts := []uint64{
		0, minus, 1, minus | 1<<f.FractionBits, f.Encode(1), f.Encode(-3),
		f.Largest(), minus | f.Largest(), f.Overflow(), minus | f.Overflow(), signallingNaN(f),
	}
	for _, re := range parts {
		for _, im := range parts {
			values = append(values, oracle.FromParts(t, re, im))
		}
	}
	return values
}

// signallingNaN has only its lowest fraction bit set, which narrowing drops.
func signallingNaN(f oracle.Format) uint64 { return f.Overflow() + 1 }
