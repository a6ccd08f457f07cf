package conformance

import (
	"math"
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/expr"
	"github.com/lanewise-go/lanewise/device/num"
)

// Formulas is the part of Run that checks formulas on fixed numbers.
func Formulas(t *testing.T, p device.Place) {
	for _, test := range []func(suite){formulas, rows, destinations} {
		test(suite{t, require.New(t), p})
	}
}

// rows checks the rules for rows on numbers that can be followed by hand.
func rows(s suite) {
	x := expr.Of(vec[int32](s, 1, 5, 5, 4, 2, 0)).Rows(3)
	gives(s, x.Mul(expr.Of(vec[int32](s, 1, 10, 100))), 1, 50, 500, 4, 20, 0)
	gives(s, x.Sub(x.RowMax()), -4, 0, 0, 0, -2, -4)
	gives(s, x.Columns(1, 3).Repeat(2).RowSum(), 10, 10, 2, 2)
	gives(s, expr.RowArgMax[int8](x), 1, 0)
	gives(s, expr.Index[int32](2).Rows(1).Add(expr.Index[int32](3).Rows(3)), 0, 1, 2, 1, 2, 3)
	gives(s, expr.Index[complex64](2), 0, 1)
	gives(s, expr.Bits(expr.Of(vec[uint8](s, 0b1000_0000, 0b0000_0010)), 6, 4), false, true, false, true)
	gives(s, expr.Bitcast[uint32](expr.Const[float32](-2)), 0xc000_0000)
	gives(s, expr.Bitcast[complex64](expr.Of(vec[uint64](s, 0x4000_0000_3f80_0000))), 1+2i)
	gives(s, expr.Of(zeros[float32](s, 0)).RowSum(), 0)
	gives(s, expr.Of(vec(s, minusZero, minusZero, 1, nan)).Rows(2).RowSum(), 0, nan)
	gives(s, expr.RowArgMin[int](expr.Of(vec(s, 0, minusZero, 0, 1, nan, nan)).Rows(3)), 1, 1)
	gives(s, expr.Take(expr.Of(vec[int32](s, 7, 8, 9)), expr.Param(2)).Add(x.RowMin()), 10, 9)
	gives(s, expr.Const[float32](0.5).Rows(100).RowSum(), 50)
	halves := expr.Cast[num.Float16](x)
	gives(s, expr.Cast[int32](halves.RowMin().Add(halves.Rows(6).RowMax())), 6, 5)

	// Faults count in a branch that is not chosen, but not in a column that is dropped.
	quotient, dst := x.Div(x), zeros[int32](s, 4)
	gives(s, quotient.Columns(0, 2), 1, 1, 1, 1)
	table := expr.Of(vec[int32](s, 7, 8, 9))
	err := expr.Eval(dst, expr.Select(expr.Const(true), expr.Take(table, x), quotient).Columns(1, 3))
	s.must.ErrorIs(err, device.ErrOutOfRange)
	s.must.ErrorIs(err, device.ErrDivideByZero)
	holds(s, dst, 0, 0, 9, 7)
	s.must.ErrorIs(expr.Eval(dst, expr.Take(expr.Of(zeros[int32](s, 0)), expr.Index[uint8](4))), device.ErrOutOfRange)
	holds(s, dst, 0, 0, 0, 0)
	signed := expr.Of(vec[int8](s, -1, 127, math.MinInt8, 5))
	s.must.ErrorIs(expr.Eval(dst, expr.Take(expr.Of(vec(s, slices.Repeat([]int32{3}, 300)...)), signed)), device.ErrOutOfRange)
	holds(s, dst, 0, 3, 0, 3)
}

// gives requires a formula's elements.
func gives[T num.Element](s suite, e expr.Expr[T], want ...T) {
	s.Helper()
	dst := zeros[T](s, len(want))
	s.must.NoError(expr.Eval(dst, e))
	holds(s, dst, want...)
}

// destinations checks how the assignments of one run may share memory.
func destinations(s suite) {
	a, b := vec[int32](s, 1, 2), vec[int32](s, 3, 4)
	s.must.NoError(expr.Run(expr.Of(a).Assign(expr.Of(b)), expr.Of(b).Assign(expr.Of(a))))
	holds(s, a, 3, 4)
	holds(s, b, 1, 2)

	// Each record is a uint16, a byte that is left alone, and another byte.
	words := vec[uint16](s, 0, 0x0007, 0, 0x0008)
	reinterpreted, err := device.Reinterpret[uint8](words)
	bytes := expr.Of(made(s, reinterpreted, err)).Rows(4)
	first := expr.Of(words).Rows(2).Columns(0, 1).Assign(expr.Cast[uint16](expr.Of(a)))
	s.must.NoError(expr.Run(first, bytes.Columns(3, 4).Assign(expr.Const[uint8](9))))
	holds(s, words, 3, 0x0907, 4, 0x0908)
	s.must.ErrorIs(expr.Run(first, bytes.Columns(1, 3).Assign(expr.Const[uint8](1))), device.ErrOverlap)
	holds(s, words, 3, 0x0907, 4, 0x0908)

	bitmap := vec[uint8](s, 0b1111_0000, 0b1111_0000)
	set := func(offset, n int, x bool) expr.Assignment {
		return expr.Bits(expr.Of(bitmap), offset, n).Assign(expr.Const(x))
	}
	s.must.NoError(expr.Run(set(1, 2, true), set(5, 4, false), set(9, 1, true)))
	s.must.ErrorIs(expr.Run(set(1, 4, false), set(4, 1, true)), device.ErrOverlap)
	holds(s, bitmap, 0b0001_0110, 0b1111_0010)

	// Any byte but 0 is true.
	raw := []uint8{2, 0, 255, 128, 0, 2, 4, 64, 6}
	masks := vec(s, unsafe.Slice((*bool)(unsafe.Pointer(&raw[0])), len(raw))...)
	s.must.NoError(expr.Run(expr.Bits(expr.Of(bitmap), 0, 9).Assign(expr.Of(masks))))
	holds(s, bitmap, 0b1110_1101, 0b1111_0011)
}
