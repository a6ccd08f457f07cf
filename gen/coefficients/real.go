package main

import (
	"math/big"
	"sync"
)

// This file has the arithmetic in which everything is derived. It uses math/big
// alone, so that every machine derives the same bits.

// precision leaves plenty after the cancellation in a fit's equations.
const precision = 448

// number is a real number, which is never changed once it is made.
type number = *big.Float

func fresh() number          { return new(big.Float).SetPrec(precision) }
func exact(x float64) number { return fresh().SetFloat64(x) }
func whole(n int) number     { return fresh().SetInt64(int64(n)) }

func add(a, b number) number { return fresh().Add(a, b) }
func sub(a, b number) number { return fresh().Sub(a, b) }
func mul(a, b number) number { return fresh().Mul(a, b) }
func div(a, b number) number { return fresh().Quo(a, b) }
func abs(a number) number    { return fresh().Abs(a) }
func sqrt(a number) number   { return fresh().Sqrt(a) }
func cube(a number) number   { return mul(a, mul(a, a)) }

var one, two, half = whole(1), whole(2), exact(0.5)

// sumSeries adds terms until they no longer matter. Term k is the one before it
// times x and the fraction that ratio gives. The sum has the precision of first.
func sumSeries(first, x number, ratio func(k int) (above, below int)) number {
	total, term := new(big.Float).Set(first), new(big.Float).Set(first)
	for k := 1; term.Sign() != 0 && total.MantExp(nil)-term.MantExp(nil) < int(first.Prec()); k++ {
		above, below := ratio(k)
		term.Mul(term, x).Mul(term, big.NewFloat(float64(above))).Quo(term, big.NewFloat(float64(below)))
		total.Add(total, term)
	}
	return total
}

func exp(x number) number {
	return sumSeries(one, x, func(k int) (int, int) { return 1, k })
}

func sin(x number) number {
	return sumSeries(x, mul(x, x), func(k int) (int, int) { return -1, 2 * k * (2*k + 1) })
}

func cos(x number) number {
	return sumSeries(one, mul(x, x), func(k int) (int, int) { return -1, 2 * k * (2*k - 1) })
}

func asin(x number) number {
	return sumSeries(x, mul(x, x), func(k int) (int, int) { return (2*k - 1) * (2*k - 1), 2 * k * (2*k + 1) })
}

// atan sums Euler's series, which converges for any x.
func atan(x number) number {
	scale := div(x, add(one, mul(x, x)))
	return sumSeries(scale, mul(scale, x), func(k int) (int, int) { return 2 * k, 2*k + 1 })
}

func atanh(x number) number {
	return sumSeries(x, mul(x, x), func(k int) (int, int) { return 2*k - 1, 2*k + 1 })
}

var ln2 = sync.OnceValue(func() number { return mul(two, atanh(div(one, whole(3)))) })

func log(x number) number {
	m := fresh()
	exponent := x.MantExp(m)
	return add(mul(whole(exponent), ln2()), mul(two, atanh(div(sub(m, one), add(m, one)))))
}

// piPrecision covers the bits of 2/pi that the largest float64 needs.
const piPrecision = 1408

// pi is Machin's 16 atan(1/5) - 4 atan(1/239).
var pi = sync.OnceValue(func() number {
	scaledAtan := func(scale, inverse int) number {
		first := new(big.Float).SetPrec(piPrecision).Quo(whole(scale), whole(inverse))
		return sumSeries(first, one, func(k int) (int, int) { return 1 - 2*k, (2*k + 1) * inverse * inverse })
	}
	return new(big.Float).Sub(scaledAtan(16, 5), scaledAtan(4, 239))
})

// scaledErfc returns exp(x²) erfc(x) for x above 0.
func scaledErfc(x number) number {
	if x.Cmp(whole(5)) < 0 {
		square := mul(x, x)
		scaledErf := sumSeries(x, square, func(k int) (int, int) { return 2, 2*k + 1 })
		return sub(exp(square), div(mul(two, scaledErf), sqrt(pi())))
	}
	// From there on, this many steps of Laplace's continued fraction give over 200 bits.
	fraction := x
	for k := 200; k > 0; k-- {
		fraction = add(x, div(exact(float64(k)/2), fraction))
	}
	return div(one, mul(fraction, sqrt(pi())))
}

// roundTo returns the nearest number of the given significant bits.
func roundTo(bits uint, x number) float64 {
	rounded, _ := new(big.Float).SetPrec(bits).Set(x).Float64()
	return rounded
}

// split returns some numbers of the given significant bits, largest first, whose sum is nearest to x.
func split(x number, bits uint, count int) []float64 {
	pieces := make([]float64, count)
	for i := range pieces {
		pieces[i] = roundTo(bits, x)
		x = sub(x, exact(pieces[i]))
	}
	return pieces
}

// twoOverPi returns 2/pi in 64-bit words, the first of which is its whole part.
func twoOverPi(words int) []uint64 {
	rest := new(big.Float).SetPrec(piPrecision).Quo(two, pi())
	table := make([]uint64, words)
	for i := range table {
		table[i], _ = rest.Uint64()
		rest.Sub(rest, new(big.Float).SetUint64(table[i])).SetMantExp(rest, 64)
	}
	return table
}
