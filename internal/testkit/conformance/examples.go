package conformance

import (
	"math"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/expr"
	"github.com/lanewise-go/lanewise/device/num"
)

// These are the examples of docs/numbers.md, with their results written out.

func integers(s suite) {
	same(s, binary(s, device.Add[int8], 127, 1), -128)
	same(s, unary(s, device.Abs[int8, int8], -128), -128)
	same(s, binary(s, device.Shl[int32], 1, 32), 0)
	same(s, binary(s, device.Shr[int32], -8, -1), -1)
	same(s, binary(s, device.Shl[int64], 1, 1<<32), 0)
	same(s, binary(s, device.Div[int], -7, 2), -3)
	same(s, binary(s, device.Mod[int], -7, 2), -1)
	same(s, binary(s, device.Div[int64], math.MinInt64, -1), math.MinInt64)
	same(s, binary(s, device.Mod[int32], math.MinInt32, -1), 0)

	x := vec[uint16](s, 6, 7)
	s.must.ErrorIs(device.Div(x, x, vec[uint16](s, 2, 0)), device.ErrDivideByZero)
	holds(s, x, 3, 7)
	s.must.ErrorIs(device.ModScalar(x, x, 0), device.ErrDivideByZero)
	holds(s, x, 3, 7)
}

func floats(s suite) {
	x := vec(s, 0.1)
	s.must.NoError(expr.Eval(x, expr.Sub(expr.Mul(expr.Of(x), expr.Const(10.0)), expr.Const(1.0))))
	holds(s, x, 0)
	y := vec[float32](s, 169)
	s.must.NoError(device.DivScalar(y, y, 13))
	holds(s, y, 13)

	same(s, binary(s, device.Add[float32], 0x1p-149, 0x1p-149), 0x1p-148)
	same(s, binary(s, device.Mul[num.Float16], num.Float16FromBits(3), num.Cast[num.Float16](0.5)), num.Float16FromBits(2))
	same(s, binary(s, device.Max[float64], nan, inf), nan)
	same(s, binary(s, device.Min[float64], 0, minusZero), minusZero)
	same(s, binary(s, device.Max[float64], minusZero, 0), 0)
	same(s, binary(s, device.Ne[float64], nan, nan), true)
	same(s, binary(s, device.Div[float64], 1, 0), inf)
}

func converts[D, S num.Element](s suite, x S, want D) {
	s.Helper()
	same(s, unary(s, device.Convert[D, S], x), want)
	same(s, num.Cast[D](x), want)
}

func conversions(s suite) {
	converts(s, 300.0, uint8(255))
	converts(s, -2.0, uint64(0))
	converts(s, inf, int32(math.MaxInt32))
	converts(s, nan, int64(0))
	converts(s, 1+0x1p-11+0x1p-40, num.Float16FromBits(0x3c01))
	converts(s, 1+0x1p-8+0x1p-40, num.BFloat16FromBits(0x3f81))
	converts(s, int64(1<<60+1<<36+1), math.Float32frombits(0x5d800001))
	converts(s, 0x1p-127, num.BFloat16FromBits(0x0040))
	converts(s, 465.0, num.Float8E4M3FromBits(0x7e))
	converts(s, inf, num.Float8E4M3FromBits(0x7e))
	converts(s, nan, num.Float8E4M3FromBits(0x7f))
	converts(s, 61440.0, num.Float8E5M2FromBits(0x7c))
	converts(s, -3.0, complex64(-3))
	converts(s, 2.9+7i, int8(2))
	converts(s, nan, true)
	converts(s, complex(minusZero, 0), false)
	converts(s, complex64(1i), true)
	converts(s, true, float32(1))

	converts(s, complex64(1.23+4.56i), complex(float64(float32(1.23)), float64(float32(4.56))))
	converts(s, 1+2i, complex64(1+2i))
	converts(s, 1+2i, num.Complex32{Re: num.Float16FromBits(0x3c00), Im: num.Float16FromBits(0x4000)})
}

func complexNumbers(s suite) {
	same(s, real(binary(s, device.Mul[complex64], 4097+4096i, 4097+4096i)), 8193)
	same(s, imag(binary(s, device.Mul[complex128], 0.1+0.7i, 0.1-0.7i)), 0)
	same(s, binary(s, device.Div[complex128], 1e308+1e308i, 1e308+1e308i), 1)
	same(s, binary(s, device.Div[complex64], 0, 1e-36), 0)
	same(s, unary(s, device.Abs[float64, complex128], 1e200), 1e200)
	same(s, unary(s, device.Abs[float64, complex128], complex(nan, -inf)), inf)
	same(s, unary(s, device.Arg[float64, complex128], complex(-1, minusZero)), -math.Pi)
	complexBasics[float32, complex64](s)
	complexBasics[float64, complex128](s)
}

func complexBasics[R float32 | float64, C complex64 | complex128](s suite) {
	same(s, unary(s, device.Abs[R, C], 3+4i), 5)
	same(s, unary(s, device.Norm[R, C], 3+4i), 25)
	same(s, unary(s, device.Conj[C], 3+4i), 3-4i)
	same(s, unary(s, device.Arg[R, C], 1i), math.Pi/2)
	unit := complex128(binary(s, device.Polar[C, R], 1, math.Pi/2))
	s.must.InDelta(0, real(unit), 1e-6)
	s.must.InDelta(1, imag(unit), 1e-6)

	z, re, im := zeros[C](s, 1), zeros[R](s, 1), zeros[R](s, 1)
	s.must.NoError(device.Join(z, vec[R](s, 1.23), vec[R](s, 4.56)))
	holds(s, z, 1.23+4.56i)
	parts, err := device.Reinterpret[R](z)
	holds(s, made(s, parts, err), 1.23, 4.56)
	s.must.NoError(device.Split(re, im, z))
	holds(s, re, 1.23)
	holds(s, im, 4.56)
}
