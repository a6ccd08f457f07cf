package workload

import (
	"math"
	"math/cmplx"
)

// This file has the functions that plain loops call. Each is inlined.

type float interface{ float32 | float64 }

func sqrt[T float](x T) T        { return T(math.Sqrt(float64(x))) }
func floor[T float](x T) T       { return T(math.Floor(float64(x))) }
func ceil[T float](x T) T        { return T(math.Ceil(float64(x))) }
func trunc[T float](x T) T       { return T(math.Trunc(float64(x))) }
func roundToEven[T float](x T) T { return T(math.RoundToEven(float64(x))) }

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
