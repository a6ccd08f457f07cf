package oracle

import "github.com/lanewise-go/lanewise/internal/kernel"

// Range is the set of values that an output may have: in each part, those from
// Low to High, with -0 below +0. An exact operation has all three values alike.
type Range struct {
	Low, Nearest, High kernel.Words
	// KeepsBits is set for a copy, where one NaN cannot stand for another.
	KeepsBits bool
}

// Exactly returns the range that holds only x, with any NaN in place of a NaN.
func Exactly(x kernel.Words) Range { return Range{Low: x, Nearest: x, High: x} }

// Allows reports whether x, of type t, is in the range.
func (r Range) Allows(t kernel.Type, x kernel.Words) bool {
	if x == r.Nearest || r.KeepsBits {
		return x == r.Nearest
	}
	lowRe, lowIm := Parts(t, r.Low)
	highRe, highIm := Parts(t, r.High)
	re, im := Parts(t, x)
	return between(PartType(t), lowRe, re, highRe) && between(PartType(t), lowIm, im, highIm)
}

func between(t kernel.Type, low, x, high uint64) bool {
	if !IsFloat(t) {
		return low <= x && x <= high // a range of several integers is never negative
	}
	format := FormatOf(t)
	if format.IsNaN(low) {
		return format.IsNaN(x)
	}
	rank := func(bits uint64) int64 {
		if bits&format.SignBit() != 0 {
			return -1 - int64(bits&^format.SignBit())
		}
		return int64(bits)
	}
	return rank(low) <= rank(x) && rank(x) <= rank(high)
}
