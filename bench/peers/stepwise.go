package peers

import (
	"math"
	"unsafe"

	"github.com/kelindar/simd"
	"github.com/tphakala/simd/f16"
	"github.com/tphakala/simd/f32"
	"github.com/tphakala/simd/f64"
	"github.com/viterin/vek"
	"github.com/viterin/vek/vek32"
	"gonum.org/v1/gonum/floats"

	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

// This file has the formulas as the Go libraries do them. Each uses the library's
// own fused steps where it has them, and a plain loop for a step that it lacks.

var (
	singles = workload.Vector[float32]
	doubles = workload.Vector[float64]
	single  = workload.Single[float32]
)

var scratch []float64

// temporary returns memory for intermediate values, which is reused so that it is warm.
func temporary[T float32 | float64](n int) []T {
	if len(scratch) < n {
		scratch = make([]float64, n)
		clear(scratch)
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&scratch[0])), n)
}

func tphakalaFormulas(l library) {
	l["Formula/affine"] = workload.Prepared(func(x *workload.Args) func() {
		dst, a, b, gain, offset := singles(x, 0), singles(x, 1), singles(x, 2), *single(x, 3), *single(x, 4)
		return func() {
			f32.Sub(dst, a, b)
			f32.Mul(dst, dst, a)
			f32.Affine(dst, dst, gain, offset)
		}
	})
	l["Formula/pixels"] = workload.Prepared(func(x *workload.Args) func() {
		dst, a, gain, offset := workload.Vector[f16.Float16](x, 0), workload.Vector[uint8](x, 1), *single(x, 2), *single(x, 3)
		t := temporary[float32](x.N)
		return func() {
			for i, pixel := range a[:len(t)] {
				t[i] = (float32(pixel) - offset) * gain
			}
			f16.FromFloat32Slice(dst, t)
		}
	})
	l["Formula/hypot"] = workload.Prepared(func(x *workload.Args) func() {
		dst, a, b := doubles(x, 0), doubles(x, 1), doubles(x, 2)
		return func() {
			f64.Mul(dst, a, a)
			f64.MulAdd(dst, b, b)
			f64.Sqrt(dst, dst)
		}
	})
	l.add("Formula/distance", function{run: foldingPairs(squared(f32.EuclideanDistance)).run})
}

func squared(distance func(a, b []float32) float32) func(a, b []float32) float32 {
	return func(a, b []float32) float32 { d := distance(a, b); return d * d }
}

func vekFormulas(l library) {
	l["Formula/affine"] = workload.Prepared(func(x *workload.Args) func() {
		dst, a, b, gain, offset := singles(x, 0), singles(x, 1), singles(x, 2), *single(x, 3), *single(x, 4)
		return func() {
			vek32.Mul_Inplace(vek32.Sub_Into(dst, a, b), a)
			vek32.MulNumber_Inplace(dst, gain)
			vek32.AddNumber_Inplace(dst, offset)
		}
	})
	l["Formula/quantize"] = workload.Prepared(func(x *workload.Args) func() {
		dst, a, gain, low, high := workload.Vector[int8](x, 0), singles(x, 1), *single(x, 2), *single(x, 3), *single(x, 4)
		t := temporary[float32](x.N)
		return func() {
			vek32.MaximumNumber_Inplace(vek32.MulNumber_Into(t, a, gain), low)
			vek32.MinimumNumber_Inplace(t, high)
			vek32.Round_Inplace(t)
			for i, whole := range t[:len(dst)] {
				dst[i] = int8(whole)
			}
		}
	})
	l["Formula/hypot"] = workload.Prepared(func(x *workload.Args) func() {
		dst, a, b, t := doubles(x, 0), doubles(x, 1), doubles(x, 2), temporary[float64](x.N)
		return func() {
			vek.Add_Inplace(vek.Mul_Into(dst, a, a), vek.Mul_Into(t, b, b))
			vek.Sqrt_Inplace(dst)
		}
	})
	l.add("Formula/distance", function{run: foldingPairs(squared(vek32.Distance)).run})
}

func kelindarFormulas(l library) {
	l["Formula/distance"] = workload.Prepared(func(x *workload.Args) func() {
		a, b, result, t := singles(x, 0), singles(x, 1), single(x, 2), temporary[float32](x.N)
		return func() { *result = simd.SumFloat32s(simd.MulFloat32s(t, simd.SubFloat32s(t, a, b), t)) }
	})
}

func gonumFormulas(l library) {
	l["Formula/hypot"] = workload.Prepared(func(x *workload.Args) func() {
		dst, a, b, t := doubles(x, 0), doubles(x, 1), doubles(x, 2), temporary[float64](x.N)
		return func() {
			floats.Add(floats.MulTo(dst, a, a), floats.MulTo(t, b, b))
			for i, square := range dst {
				dst[i] = math.Sqrt(square)
			}
		}
	})
}
