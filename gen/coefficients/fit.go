package main

import (
	"math/big"
	"slices"
)

// A target gives the value that a polynomial should have at x, and the factor that
// turns an error in that value into a relative error in the function's result.
type target func(x number) (value, weight number)

// point is one place where a fit is judged.
type point struct {
	x, value, weight number
	stress           number // how much the point counts in the next round
}

// fit returns the coefficients, lowest first and each of the given significant
// bits, of a polynomial whose worst weighted error between low and high is close
// to the least possible. It returns that error too.
//
// The method is Lawson's: least squares again and again, each time with more
// stress on the points where the error was large.
func fit(f target, low, high float64, terms int, bits uint) (coefficients []float64, worst number) {
	const rounds = 24
	points := spread(f, low, high, 12*terms)
	for range rounds {
		ideal := leastSquares(points, terms, precision)
		for i, p := range points {
			points[i].stress = mul(p.stress, p.miss(ideal))
		}
	}
	rounded := leastSquares(points, terms, bits)
	for _, c := range rounded {
		coefficients = append(coefficients, roundTo(bits, c))
	}
	worst = fresh()
	for _, p := range points {
		worst = slices.MaxFunc([]number{worst, p.miss(rounded)}, number.Cmp)
	}
	return coefficients, worst
}

// spread returns an even count of points, which crowd towards the two ends, where
// a polynomial's error swings fastest. None is at an end or in the middle.
func spread(f target, low, high float64, count int) []point {
	points := make([]point, count)
	for i := range points {
		t := div(whole(2*i+1), whole(2*count))
		along := mul(mul(t, t), sub(whole(3), add(t, t)))
		x := add(exact(low), mul(along, sub(exact(high), exact(low))))
		value, weight := f(x)
		points[i] = point{x, value, weight, one}
	}
	return points
}

// miss returns the size of a polynomial's weighted error at p.
func (p point) miss(coefficients []number) number {
	total := fresh()
	for _, c := range slices.Backward(coefficients) {
		total = add(mul(total, p.x), c)
	}
	return abs(mul(sub(total, p.value), p.weight))
}

// leastSquares solves the normal equations. It eliminates the highest unknown first,
// so that the lowest is found, and rounded, first. Each later coefficient then makes
// up for the rounding of those before it.
func leastSquares(points []point, terms int, bits uint) []number {
	rows := normalEquations(points, terms)
	for k := terms - 1; k > 0; k-- {
		for _, row := range rows[:k] {
			factor := div(row[k], rows[k][k])
			for j := range row {
				row[j] = sub(row[j], mul(factor, rows[k][j]))
			}
		}
	}
	solution := make([]number, terms)
	for k, row := range rows {
		rest := row[terms]
		for j, known := range solution[:k] {
			rest = sub(rest, mul(row[j], known))
		}
		solution[k] = new(big.Float).SetPrec(bits).Quo(rest, row[k])
	}
	return solution
}

// normalEquations returns a row for each coefficient, with its right side last.
func normalEquations(points []point, terms int) [][]number {
	moments, sides := slices.Repeat([]number{fresh()}, 2*terms-1), slices.Repeat([]number{fresh()}, terms)
	for _, p := range points {
		power := mul(p.stress, mul(p.weight, p.weight))
		for k := range moments {
			moments[k] = add(moments[k], power)
			if k < terms {
				sides[k] = add(sides[k], mul(power, p.value))
			}
			power = mul(power, p.x)
		}
	}
	rows := make([][]number, terms)
	for k := range rows {
		rows[k] = append(slices.Clone(moments[k:k+terms]), sides[k])
	}
	return rows
}

// economize is a simpler method, for a power series on [0, limit] whose coefficient
// of s^k is series(k). It takes far more terms than it returns, then cancels each
// highest one with a multiple of the Chebyshev polynomial of that degree, which
// spreads the error evenly. The bits of Arg and Polar rest on it.
func economize(series func(k int) number, limit float64, terms int) []float64 {
	const taken = 32
	c := make([]number, taken)
	for k := range c {
		c[k] = series(k)
	}
	for n := taken - 1; n >= terms; n-- {
		// Consecutive coefficients of T_n(2s/limit - 1) are in a known ratio.
		term := c[n]
		for k := n; k > 0; k-- {
			term = mul(mul(term, exact(-limit)), div(whole(k*(2*k-1)), whole(2*(n-k+1)*(n+k-1))))
			c[k-1] = sub(c[k-1], term)
		}
	}
	coefficients := make([]float64, terms)
	for k := range coefficients {
		coefficients[k], _ = c[k].Float64()
	}
	return coefficients
}
