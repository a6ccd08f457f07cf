package conformance

import (
	"slices"

	"github.com/lanewise-go/lanewise/device/expr"
	"github.com/lanewise-go/lanewise/device/num"
)

// This file says in plain Go what shapes, views and row reductions mean.

// shape is rows of a width. A flat one has one row, and so has a scalar, whose width is 1.
type shape struct {
	rows, width  int
	flat, scalar bool
}

func (s shape) count() int { return s.rows * s.width }

func flatOf(n int) shape { return shape{rows: 1, width: n, flat: true} }

var scalarShape = shape{rows: 1, width: 1, flat: true, scalar: true}

// faults says what went wrong on the way to an element.
type faults uint8

const (
	zeroDivisor faults = 1 << iota
	badIndex
)

// cell is an element with its faults.
type cell[T any] struct {
	x      T
	faults faults
}

// model is a formula with every element that it should have.
type model[T num.Element] struct {
	formula expr.Expr[T]
	shape
	cells []cell[T]
}

// at returns the element that a model spreads to a position in a shape that it fits.
func (m model[T]) at(s shape, i int) cell[T] {
	if m.count() == s.count() {
		return m.cells[i]
	}
	return m.cells[i/s.width%m.rows*m.width+i%s.width%m.width]
}

func (m model[T]) values() []T {
	values := make([]T, len(m.cells))
	for i, c := range m.cells {
		values[i] = c.x
	}
	return values
}

func faultsOf[T any](cells []cell[T]) (all faults) {
	for _, c := range cells {
		all |= c.faults
	}
	return all
}

func modelOf[T num.Element](formula expr.Expr[T], s shape, element func(i int) cell[T]) model[T] {
	m := model[T]{formula, s, make([]cell[T], s.count())}
	for i := range m.cells {
		m.cells[i] = element(i)
	}
	return m
}

func mapped[D, S num.Element](formula expr.Expr[D], a model[S], f func(S) D) model[D] {
	return modelOf(formula, a.shape, func(i int) cell[D] { return cell[D]{f(a.cells[i].x), a.cells[i].faults} })
}

func combined[D, S num.Element](formula expr.Expr[D], s shape, a, b model[S], f func(x, y S) (D, faults)) model[D] {
	return modelOf(formula, s, func(i int) cell[D] {
		x, y := a.at(s, i), b.at(s, i)
		result, own := f(x.x, y.x)
		return cell[D]{result, own | x.faults | y.faults}
	})
}

func (m model[T]) inRows(width int) model[T] {
	return model[T]{m.formula.Rows(width), shape{rows: m.count() / width, width: width}, m.cells}
}

// columnsOf returns a part of each row.
func columnsOf[E any](elements []E, width, lo, hi int) (kept []E) {
	for row := range slices.Chunk(elements, width) {
		kept = append(kept, row[lo:hi]...)
	}
	return kept
}

func (m model[T]) columns(lo, hi int) model[T] {
	return model[T]{m.formula.Columns(lo, hi), shape{rows: m.rows, width: hi - lo, flat: m.flat}, columnsOf(m.cells, m.width, lo, hi)}
}

func (m model[T]) repeated(k int) model[T] {
	result := model[T]{formula: m.formula.Repeat(k), shape: shape{rows: m.rows * k, width: m.width}}
	for row := range slices.Chunk(m.cells, m.width) {
		result.cells = append(result.cells, slices.Repeat(row, k)...)
	}
	return result
}

// reduced returns the model that has a result for each row.
func reduced[D, S num.Element](formula expr.Expr[D], a model[S], f func(row []S) D) model[D] {
	s, values := shape{rows: a.rows, width: 1}, a.values()
	if a.flat {
		s = scalarShape
	}
	return modelOf(formula, s, func(i int) cell[D] {
		lo, hi := i*a.width, (i+1)*a.width
		return cell[D]{f(values[lo:hi]), faultsOf(a.cells[lo:hi])}
	})
}

// summable is the types on which the tests add up rows.
type summable interface {
	int32 | float32 | float64 | complex64
}

// sumInOrder adds as the documentation says, with 256 bytes of lanes.
func sumInOrder[T summable](row []T) T {
	var sums []T
	for block := range slices.Chunk(row, 4096) {
		lanes := make([]T, 256/num.TypeOf[T]().Size())
		for {
			for ; len(block) >= len(lanes); block = block[len(lanes):] {
				for j := range lanes {
					lanes[j] += block[j]
				}
			}
			if len(lanes) == 1 {
				break
			}
			for j, x := range lanes[len(lanes)/2:] {
				lanes[j] += x
			}
			lanes = lanes[:len(lanes)/2]
		}
		sums = append(sums, lanes[0])
	}
	for len(sums) > 1 {
		var next []T
		for ; len(sums) > 1; sums = sums[2:] {
			next = append(next, sums[0]+sums[1])
		}
		sums = append(next, sums...)
	}
	return sums[0]
}

// ordered is the types on which the tests compare.
type ordered interface {
	uint8 | int32 | float32 | float64
}

// firstIdentical returns where a row first has some element, telling the zeros apart but not NaNs.
func firstIdentical[T ordered](row []T, target T) int {
	return slices.IndexFunc(row, func(x T) bool {
		return x != x && target != target || x == target && 1/float64(x) == 1/float64(target) //nolint:gocritic // a test for NaN
	})
}
