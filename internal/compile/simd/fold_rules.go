package simd

import (
	"math"

	"github.com/lanewise-go/lanewise/templates"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// improveFold rewrites a fold whose order is free to one that takes fewer instructions, where it can.
func (t *Target) improveFold(f *lane.Fold) fold {
	if f.Lanes == 0 && !f.Step[1].Exists() {
		templates.CompareMagnitudesAsIntegers(f)
		if t.AddProducts != nil && t.addInPairs(f) {
			return fold{elementsInLane: 2}
		}
		if t.SlowFloatExtremes && f.Step[0].Type().Bits == 32 {
			templates.CompareFloatsAsIntegers(f)
		}
	}
	return fold{elementsInLane: 1}
}

// addInPairs rewrites a 32-bit sum of products of small integers, or of such integers themselves, to AddProducts.
func (t *Target) addInPairs(f *lane.Fold) bool {
	total, term, _ := f.Step[0].Operands()
	if f.Step[0].Op() != lane.Add || total.Op() != lane.Carry || total.Type() != lane.IntOf(32) {
		return false
	}
	left, right := term, term.Bits(1)
	if term.Op() == lane.Mul {
		left, right, _ = term.Operands()
	}
	a, b := asInt16(left, 0), asInt16(right, 0)
	if !a.fits() || !b.fits() {
		return false
	}
	f.Step[0] = t.AddProducts(lane.Leaf(lane.Carry, lane.IntOf(16), total.Def().Index, 0), a.Value, b.Value).Node
	return true
}

// bounded is an integer in 16-bit lanes, with the range of the wider one that it stands for.
type bounded struct {
	lane.Value
	low, high int
}

func (b bounded) fits() bool { return b.Exists() && b.low >= math.MinInt16 && b.high <= math.MaxInt16 }

// asInt16 computes a 32-bit integer in 16 bits, if it is a few sums and differences of narrow ones.
func asInt16(v lane.Value, depth int) bounded {
	const deepest = 4
	a, b, _ := v.Operands()
	switch bits, _ := v.Constant(); v.Op() {
	case lane.Const:
		return bounded{lane.Bits(lane.IntOf(16), bits), int(int32(bits)), int(int32(bits))}
	case lane.Resize:
		if width := a.Type().Bits; width <= 16 && a.IsSigned() {
			return bounded{a.Resize(16), -1 << (width - 1), 1<<(width-1) - 1}
		} else if width <= 16 {
			return bounded{a.Resize(16), 0, 1<<width - 1}
		}
	case lane.Abs:
		if x := asInt16(a, depth+1); x.fits() {
			return bounded{x.Signed().Abs(), 0, max(-x.low, x.high)}
		}
	case lane.Add, lane.Sub:
		if depth >= deepest {
			break
		}
		x, y := asInt16(a, depth+1), asInt16(b, depth+1)
		if x.fits() && y.fits() && v.Op() == lane.Add {
			return bounded{x.Add(y.Value), x.low + y.low, x.high + y.high}
		} else if x.fits() && y.fits() {
			return bounded{x.Sub(y.Value), x.low - y.high, x.high - y.low}
		}
	}
	return bounded{}
}
