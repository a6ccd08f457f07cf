package workload

import (
	"math"
	"math/bits"
	"math/cmplx"
	"unsafe"
)

// This file has the functions that plain loops call. Each is inlined.

type float interface{ float32 | float64 }

func sqrt[T float](x T) T        { return T(math.Sqrt(float64(x))) }
func floor[T float](x T) T       { return T(math.Floor(float64(x))) }
func ceil[T float](x T) T        { return T(math.Ceil(float64(x))) }
func trunc[T float](x T) T       { return T(math.Trunc(float64(x))) }
func roundToEven[T float](x T) T { return T(math.RoundToEven(float64(x))) }
func round[T float](x T) T       { return T(math.Round(float64(x))) }
func exp[T float](x T) T         { return T(math.Exp(float64(x))) }
func exp2[T float](x T) T        { return T(math.Exp2(float64(x))) }
func expm1[T float](x T) T       { return T(math.Expm1(float64(x))) }
func tanh[T float](x T) T        { return T(math.Tanh(float64(x))) }
func erf[T float](x T) T         { return T(math.Erf(float64(x))) }
func erfc[T float](x T) T        { return T(math.Erfc(float64(x))) }
func log[T float](x T) T         { return T(math.Log(float64(x))) }
func log2[T float](x T) T        { return T(math.Log2(float64(x))) }
func log10[T float](x T) T       { return T(math.Log10(float64(x))) }
func log1p[T float](x T) T       { return T(math.Log1p(float64(x))) }
func sin[T float](x T) T         { return T(math.Sin(float64(x))) }
func cos[T float](x T) T         { return T(math.Cos(float64(x))) }
func tan[T float](x T) T         { return T(math.Tan(float64(x))) }
func asin[T float](x T) T        { return T(math.Asin(float64(x))) }
func acos[T float](x T) T        { return T(math.Acos(float64(x))) }
func atan[T float](x T) T        { return T(math.Atan(float64(x))) }

func pow[T float](x, y T) T      { return T(math.Pow(float64(x), float64(y))) }
func atan2[T float](x, y T) T    { return T(math.Atan2(float64(x), float64(y))) }
func hypot[T float](x, y T) T    { return T(math.Hypot(float64(x), float64(y))) }
func copySign[T float](x, y T) T { return T(math.Copysign(float64(x), float64(y))) }

func fma[T float](x, y, z T) T   { return T(math.FMA(float64(x), float64(y), float64(z))) }
func isFinite[T float](x T) bool { return math.Abs(float64(x)) <= math.MaxFloat64 }

func complexExp(z complex128) complex128  { return cmplx.Exp(z) }
func complexLog(z complex128) complex128  { return cmplx.Log(z) }
func complexSqrt(z complex128) complex128 { return cmplx.Sqrt(z) }

func absFloat32(x float32) float32        { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
func absFloat64(x float64) float64        { return math.Abs(x) }
func absComplex128(z complex128) float64  { return cmplx.Abs(z) }
func normComplex64(z complex64) float32   { return real(z)*real(z) + imag(z)*imag(z) }
func normComplex128(z complex128) float64 { return real(z)*real(z) + imag(z)*imag(z) }
func phase(z complex128) float64          { return cmplx.Phase(z) }
func polar(r, theta float64) complex128   { return cmplx.Rect(r, theta) }

func oneIf(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}

type integer interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

func width[T integer]() int { return 8 * int(unsafe.Sizeof(T(0))) }

// end returns the smallest or the largest T.
func end[T integer](smallest bool) T {
	var least T
	if ^least < 0 {
		least = 1 << (width[T]() - 1)
	}
	if smallest {
		return least
	}
	return ^least
}

func addSat[T integer](a, b T) T {
	if sum := a + b; (sum < a) == (b < 0) {
		return sum
	}
	return end[T](b < 0)
}

func subSat[T integer](a, b T) T {
	if difference := a - b; (difference > a) == (b < 0) {
		return difference
	}
	return end[T](b > 0)
}

func unsigned[T integer](x T) uint64 { return uint64(x) & (1<<width[T]() - 1) }

func onesCount[T integer](x T) T     { return T(bits.OnesCount64(unsigned(x))) }
func leadingZeros[T integer](x T) T  { return T(width[T]() - bits.Len64(unsigned(x))) }
func trailingZeros[T integer](x T) T { return T(bits.TrailingZeros64(uint64(x) | 1<<width[T]())) }
