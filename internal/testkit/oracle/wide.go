package oracle

import (
	"math"
	"math/big"
)

// wide is a number of about 104 bits, as the sum of two float64. It is some fifty times
// quicker than math/big, which matters over millions of samples. Each product is
// converted, so that no compiler fuses it and every machine gets the same answers.
type wide struct{ hi, lo float64 }

func widen(x float64) wide { return wide{x, 0} }

func wideFromBig(x *big.Float) wide {
	hi, _ := x.Float64()
	lo, _ := difference(x, big.NewFloat(hi)).Float64()
	return wide{hi, lo}
}

func exactSum(a, b float64) wide {
	sum := a + b
	fromB := sum - a
	return wide{sum, (a - (sum - fromB)) + (b - fromB)}
}

// renormalized is exactSum for an a that is the larger.
func renormalized(a, b float64) wide { return wide{a + b, b - (a + b - a)} }

func (a wide) neg() wide { return wide{-a.hi, -a.lo} }

func (a wide) add(b wide) wide {
	high, low := exactSum(a.hi, b.hi), exactSum(a.lo, b.lo)
	high = renormalized(high.hi, high.lo+low.hi)
	return renormalized(high.hi, high.lo+low.lo)
}

func (a wide) sub(b wide) wide { return a.add(b.neg()) }

func (a wide) plus(x float64) wide { return a.add(widen(x)) }

func (a wide) mul(b wide) wide {
	hi := float64(a.hi * b.hi)
	return renormalized(hi, math.FMA(a.hi, b.hi, -hi)+(float64(a.hi*b.lo)+float64(a.lo*b.hi)))
}

func (a wide) times(x float64) wide { return a.mul(widen(x)) }

func (a wide) div(b wide) wide {
	first := a.hi / b.hi
	return renormalized(first, a.sub(b.times(first)).hi/b.hi)
}

func (a wide) sqrt() wide {
	if a.hi == 0 {
		return a
	}
	root := math.Sqrt(a.hi)
	return renormalized(root, a.sub(widen(root).times(root)).hi/(root+root))
}

// shifted returns a * 2^exponent.
func (a wide) shifted(exponent int) wide {
	return wide{math.Ldexp(a.hi, exponent), math.Ldexp(a.lo, exponent)}
}

// sumSeries adds terms until they are under 2^-80 of the first. Term k is the one
// before it times x and the fraction that ratio gives.
func sumSeries(first, x wide, ratio func(k float64) (above, below float64)) wide {
	total, term := first, first
	for k := 1.0; math.Abs(term.hi) > math.Abs(first.hi)*0x1p-80; k++ {
		above, below := ratio(k)
		fraction := above / below
		term = term.mul(x.mul(wide{fraction, math.FMA(-fraction, below, above) / below}))
		total = total.add(term)
	}
	return total
}

// scaled is wide * 2^exponent, which neither overflows nor loses digits as a subnormal.
type scaled struct {
	wide
	exponent int
}

func unscaled(x wide) scaled { return scaled{x, 0} }

// value returns x, which must be well inside the range of float64 or negligible.
func (x scaled) value() wide { return x.shifted(x.exponent) }

func (x scaled) big() *big.Float {
	return scale(sum(big.NewFloat(x.hi), big.NewFloat(x.lo)), x.exponent)
}

// binade returns the exponent of the highest power of two that is not above |x|.
func (x scaled) binade() int {
	fraction, exponent := math.Frexp(x.hi)
	if math.Abs(fraction) == 0.5 && x.lo != 0 && math.Signbit(x.lo) != math.Signbit(x.hi) {
		exponent--
	}
	return exponent - 1 + x.exponent
}
