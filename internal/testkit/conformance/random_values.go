package conformance

import (
	"math"
	"slices"

	"github.com/lanewise-go/lanewise/device/cpu"
	"github.com/lanewise-go/lanewise/device/expr"
	"github.com/lanewise-go/lanewise/device/num"
)

// element returns a random element. Integers are small, so that they tie, and floats are
// of many sizes, so that the order of a sum shows.
func element[T num.Element](g *grower) (x T) {
	float := math.Ldexp(g.random.NormFloat64(), g.random.IntN(8)-4)
	if g.random.IntN(16) == 0 {
		float = math.Copysign(0, float)
	}
	switch p := any(&x).(type) {
	case *bool:
		*p = g.random.IntN(2) == 0
	case *uint8:
		*p = uint8(g.random.Uint32())
	case *int32:
		*p = g.random.Int32N(200) - 100
	case *float32:
		*p = float32(float)
	case *float64:
		*p = float
	case *complex64:
		*p = complex(float32(float), float32(g.random.NormFloat64()))
	}
	return x
}

// grow returns a random formula of a shape, which is not a scalar.
func grow[T num.Element](g *grower, s shape) model[T] {
	key := madeKey{num.TypeOf[T](), s}
	if known := g.made[key]; len(known) > 0 && g.pick(3) == 0 {
		return oneOf(g, known...).(model[T])
	}
	m := growNew[T](g, s)
	g.made[key] = append(g.made[key], m)
	return m
}

func growNew[T num.Element](g *grower, s shape) model[T] {
	if g.budget--; g.budget < 0 {
		return stored[T](g, s)
	}
	switch choice := g.pick(14); {
	case choice < 2 && s.count() < 2*g.most:
		lo, wider := g.margins(s)
		return grow[T](g, wider).columns(lo, lo+s.width)
	case choice < 4 && !s.flat:
		return grow[T](g, g.recut(s)).inRows(s.width)
	case choice == 4 && !s.flat:
		k := oneOf(g, 2, 3, 4, 7, s.rows)
		if s.rows%k != 0 {
			k = 1
		}
		return grow[T](g, shape{rows: s.rows / k, width: s.width, flat: s.rows == k && g.pick(2) == 0}).repeated(k)
	case choice == 5:
		return growTake[T](g, s)
	case choice == 6:
		mask, a, b := fitting[bool](g, s), grow[T](g, s), fitting[T](g, s)
		return modelOf(expr.Select(mask.formula, a.formula, b.formula), s, func(i int) cell[T] {
			chosen, other := a.at(s, i), b.at(s, i)
			if !mask.at(s, i).x {
				chosen, other = other, chosen
			}
			return cell[T]{chosen.x, chosen.faults | other.faults | mask.at(s, i).faults}
		})
	case choice < 12 && s.width == 1 && !s.flat && num.TypeOf[T]() != num.TypeOf[bool]():
		return growReduction[T](g, shape{rows: s.rows, width: g.width(s.rows)})
	}
	return growStep[T](g, s)
}

// stored returns memory of a shape.
func stored[T num.Element](g *grower, s shape) model[T] {
	b, start := someMemory[T](g, s.count())
	return modelIn(g, b, start, s)
}

func modelIn[T num.Element](g *grower, b *buffer[T], start int, s shape) model[T] {
	m := modelOf(b.formula(g, start, s.count()), flatOf(s.count()), func(i int) cell[T] { return cell[T]{x: b.before[start+i]} })
	return shaped(m, s)
}

func shaped[T num.Element](flat model[T], s shape) model[T] {
	if s.flat {
		return flat
	}
	return flat.inRows(s.width)
}

// mostly returns memory of a shape in which at most one element is the odd one.
func mostly[T num.Element](g *grower, s shape, usual func() T, odd T) model[T] {
	elements := make([]T, s.count())
	for i := range elements {
		elements[i] = usual()
	}
	if g.pick(3) > 0 {
		elements[g.random.IntN(len(elements))] = odd
	}
	return modelIn(g, newBuffer(g, elements), 0, s)
}

// fitting returns a formula that fits a shape without enlarging it.
func fitting[T num.Element](g *grower, s shape) model[T] {
	switch choice := g.pick(10); {
	case choice == 0:
		x := element[T](g)
		return model[T]{oneOf[expr.Expr[T]](g, expr.Const(x), expr.Param(x)), scalarShape, []cell[T]{{x: x}}}
	case choice == 1 && num.TypeOf[T]() != num.TypeOf[bool]():
		return growReduction[T](g, flatOf(oneOf(g, s.width, g.width(1))))
	case choice == 2 && num.TypeOf[T]() != num.TypeOf[bool]():
		return growReduction[T](g, s)
	case choice < 5 && !s.flat:
		return grow[T](g, shape{rows: s.rows, width: 1})
	case choice < 7 && !s.flat:
		return grow[T](g, oneOf(g, flatOf(s.width), shape{rows: 1, width: s.width}))
	}
	return grow[T](g, s)
}

// operands returns two formulas that together have a shape.
func operands[T num.Element](g *grower, s shape) (a, b model[T]) {
	if !s.flat && g.pick(10) == 0 {
		return grow[T](g, shape{rows: s.rows, width: 1}), grow[T](g, shape{rows: 1, width: s.width})
	}
	if a, b = grow[T](g, s), fitting[T](g, s); g.pick(2) == 0 {
		return b, a
	}
	return a, b
}

func growTake[T num.Element](g *grower, s shape) model[T] {
	n := oneOf(g, 1, 5, 16, 64, 256, 1000)
	table := stored[T](g, flatOf(n))
	if g.pick(2) == 0 {
		index, k := grow[uint8](g, s), oneOf[uint8](g, 0, 3, 4, 5, 15, 16)
		return taken(table, oneOf(g, index,
			mapped(index.formula.AndScalar(k), index, func(x uint8) uint8 { return x & k }),
			mapped(index.formula.ShrScalar(k), index, func(x uint8) uint8 { return x >> k })))
	}
	return taken(table, mostly(g, s, func() int32 { return g.random.Int32N(int32(n)) }, oneOf(g, -1, int32(n), math.MinInt32)))
}

func taken[T num.Element, I uint8 | int32](table model[T], index model[I]) model[T] {
	return modelOf(expr.Take(table.formula, index.formula), index.shape, func(i int) cell[T] {
		at := index.cells[i]
		if at.x < 0 || int(at.x) >= len(table.cells) {
			return cell[T]{faults: at.faults | badIndex}
		}
		return cell[T]{table.cells[at.x].x, at.faults}
	})
}

// growReduction returns a reduction of the rows of a shape.
func growReduction[T num.Element](g *grower, of shape) model[T] {
	var m any
	switch any(*new(T)).(type) {
	case uint8:
		m = growExtreme[uint8](g, of)
	case int32:
		m = oneOf(g, growSum[int32], growExtreme[int32], growPosition[uint8], growPosition[float32])(g, of)
	case float32:
		m = oneOf(g, growSum[float32], growExtreme[float32])(g, of)
	case float64:
		m = oneOf(g, growSum[float64], growExtreme[float64])(g, of)
	case complex64:
		m = growSum[complex64](g, of)
	}
	return m.(model[T])
}

func growSum[T summable](g *grower, of shape) model[T] {
	a := grow[T](g, of)
	return reduced(a.formula.RowSum(), a, sumInOrder)
}

func growExtreme[T ordered](g *grower, of shape) model[T] {
	a := grow[T](g, of)
	if g.pick(2) == 0 {
		return reduced(a.formula.RowMin(), a, slices.Min)
	}
	return reduced(a.formula.RowMax(), a, slices.Max)
}

func growPosition[T ordered](g *grower, of shape) model[int32] {
	a := grow[T](g, of)
	if g.pick(2) == 0 {
		return reduced(expr.RowArgMin[int32](a.formula), a, func(row []T) int32 { return int32(firstIdentical(row, slices.Min(row))) })
	}
	return reduced(expr.RowArgMax[int32](a.formula), a, func(row []T) int32 { return int32(firstIdentical(row, slices.Max(row))) })
}

// growStep returns an elementwise operation.
func growStep[T num.Element](g *grower, s shape) model[T] {
	var m any
	switch any(*new(T)).(type) {
	case bool:
		m = oneOf(g, growLess[float32], growLess[uint8], growBits)(g, s)
	case uint8:
		m = oneOf(g, growArithmetic[uint8], growArithmetic[uint8], growCast[uint8, int32])(g, s)
	case int32:
		m = oneOf(g, growArithmetic[int32], growArithmetic[int32], growQuotient, growCast[int32, uint8], growIndex[int32])(g, s)
	case float32:
		m = oneOf(g, growArithmetic[float32], growArithmetic[float32], growArithmetic[float32], growExp,
			growCast[float32, int32], growCast[float32, float64], growIndex[float32], growImaginary)(g, s)
	case float64:
		m = oneOf(g, growArithmetic[float64], growCast[float64, float32], growPairBits)(g, s)
	case complex64:
		m = oneOf(g, growArithmetic[complex64], growJoin)(g, s)
	}
	return m.(model[T])
}

func growArithmetic[T ordered | complex64](g *grower, s shape) model[T] {
	a, b := operands[T](g, s)
	switch choice := g.pick(3); {
	case choice == 0:
		return combined(a.formula.Add(b.formula), s, a, b, func(x, y T) (T, faults) { return x + y, 0 })
	case choice == 1 && num.TypeOf[T]() != num.TypeOf[complex64]():
		return combined(a.formula.Mul(b.formula), s, a, b, func(x, y T) (T, faults) { return x * y, 0 })
	}
	return combined(a.formula.Sub(b.formula), s, a, b, func(x, y T) (T, faults) { return x - y, 0 })
}

func growQuotient(g *grower, s shape) model[int32] {
	a, b := fitting[int32](g, s), mostly(g, s, func() int32 { return 1 + g.random.Int32N(9) }, 0)
	if g.pick(4) == 0 {
		a, b = operands[int32](g, s)
	}
	return combined(a.formula.Div(b.formula), s, a, b, func(x, y int32) (int32, faults) {
		if y == 0 {
			return x, zeroDivisor
		}
		return x / y, 0
	})
}

func growLess[T ordered](g *grower, s shape) model[bool] {
	a, b := operands[T](g, s)
	return combined(a.formula.Lt(b.formula), s, a, b, func(x, y T) (bool, faults) { return x < y, 0 })
}

func growCast[D, S ordered](g *grower, s shape) model[D] {
	a := grow[S](g, s)
	return mapped(expr.Cast[D](a.formula), a, func(x S) D { return D(x) })
}

// growExp is costly, so that the planner keeps it. The kernel's own bits are tested elsewhere.
func growExp(g *grower, s shape) model[float32] {
	a := grow[float32](g, s)
	values := a.values()
	cpu.Exp(values, values)
	return modelOf(a.formula.Exp(), s, func(i int) cell[float32] { return cell[float32]{values[i], a.cells[i].faults} })
}

func growIndex[T int32 | float32](_ *grower, s shape) model[T] {
	return shaped(modelOf(expr.Index[T](s.count()), flatOf(s.count()), func(i int) cell[T] { return cell[T]{x: T(i)} }), s)
}

func growJoin(g *grower, s shape) model[complex64] {
	a, b := operands[float32](g, s)
	return combined(expr.Join[complex64](a.formula, b.formula), s, a, b, func(x, y float32) (complex64, faults) { return complex(x, y), 0 })
}

func growImaginary(g *grower, s shape) model[float32] {
	z := grow[complex64](g, s)
	_, im := expr.Split[float32](z.formula)
	return mapped(im, z, func(x complex64) float32 { return imag(x) })
}

// growPairBits reads memory, since the bits of a computed NaN are not fixed.
func growPairBits(g *grower, s shape) model[float64] {
	z := stored[complex64](g, s)
	return mapped(expr.Bitcast[float64](z.formula), z, func(x complex64) float64 {
		return math.Float64frombits(uint64(math.Float32bits(imag(x)))<<32 | uint64(math.Float32bits(real(x))))
	})
}

func growBits(g *grower, s shape) model[bool] {
	offset, of := g.bitmapFor(s.count())
	bytes := grow[uint8](g, of)
	return shaped(modelOf(expr.Bits(bytes.formula, offset, s.count()), flatOf(s.count()), func(i int) cell[bool] {
		b := bytes.cells[(offset+i)/8]
		return cell[bool]{b.x>>((offset+i)%8)&1 == 1, b.faults}
	}), s)
}
