package conformance

import (
	"slices"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/expr"
)

func formulas(s suite) {
	x, y := vec[int32](s, 1, 2, 3, 4), vec[int32](s, 2, 0, 1, -2)
	gain := expr.Param[int32](3)
	scaled := expr.Sub(expr.Const[int32](100), expr.Mul(expr.Of(x), gain))
	dst := zeros[int32](s, 4)
	s.must.NoError(expr.Eval(dst, scaled))
	holds(s, dst, 97, 94, 91, 88)
	gain.Set(-1)
	s.must.NoError(expr.Eval(x, scaled))
	holds(s, x, 101, 102, 103, 104)

	quotient := expr.Div(expr.Of(x), expr.Of(y))
	s.must.ErrorIs(expr.Eval(dst, expr.Neg(quotient)), device.ErrDivideByZero)
	holds(s, dst, -50, -102, -103, 52)
	total, err := expr.Sum[int64](quotient)
	s.must.ErrorIs(err, device.ErrDivideByZero)
	s.must.EqualValues(203, total)
	s.must.ErrorIs(expr.Eval(dst, expr.ModScalar(expr.Of(x), 0)), device.ErrDivideByZero)

	s.must.NoError(expr.Eval(dst, gain))
	holds(s, dst, -1, -1, -1, -1)
	s.must.NoError(expr.Eval(dst, expr.Of(y)))
	holds(s, dst, 2, 0, 1, -2)
	re, im := expr.Split[float32](expr.Of(vec[complex64](s, 1+2i, 3+5i)))
	parts := zeros[float32](s, 2)
	s.must.NoError(expr.Eval(parts, im))
	holds(s, parts, 2, 5)
	dot, err := expr.Dot[float64](re, im)
	s.must.NoError(err)
	same(s, dot, 17)

	const n = 10_000
	long := vec(s, slices.Repeat([]int32{1}, n+1)...)
	front, back := view(s, long, 0, n), view(s, long, 1, n+1)
	s.must.NoError(expr.Eval(back, expr.AddScalar(expr.Add(expr.Of(front), expr.Of(back)), 1)))
	holds(s, back, slices.Repeat([]int32{3}, n)...)

	closed := vec[int32](s, 1, 2, 3, 4)
	withClosed := expr.Add(expr.Of(x), expr.Of(closed))
	s.must.NoError(failure(expr.Sum[int](withClosed)))
	s.must.NoError(closed.Close())
	meta, err := device.New[int32](device.Meta(), 4)
	s.must.ErrorIs(expr.Eval(dst, expr.Add(expr.Of(x), expr.Of(made(s, meta, err)))), device.ErrPlaceMismatch)
	s.must.ErrorIs(expr.Eval(dst, expr.Add(expr.Of(x), expr.Of(long))), device.ErrLength)
	s.must.ErrorIs(expr.Eval(dst, withClosed), device.ErrClosed)
	s.must.ErrorIs(failure(expr.Sum[int](withClosed)), device.ErrClosed)
	holds(s, dst, 2, 0, 1, -2)
}
