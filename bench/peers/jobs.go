package peers

import (
	"math"

	"github.com/tphakala/simd/c64"
	"github.com/tphakala/simd/f16"
	"github.com/tphakala/simd/f32"
	"github.com/tphakala/simd/i8"
	"github.com/viterin/vek/vek32"

	"github.com/lanewise-go/lanewise/bench/jobs"
	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

// This file has the jobs that the Go libraries can do, a row or a cached piece at a time.

// piece is how many elements of a flat job go through all its steps before the next do.
const piece = 1024

// byRows runs work on each row of a job's first operand, and of its second, whose rows may be wider.
func byRows(work func(x *workload.Args, dst, src []float32)) workload.Runner {
	return jobs.Repeated(func(x *workload.Args) {
		dst, src := jobs.Slice[float32](x, 0), jobs.Slice[float32](x, 1)
		wider := len(src) / len(dst)
		for start := 0; start < len(dst); start += x.Width {
			work(x, dst[start:][:x.Width], src[start*wider:][:x.Width*wider])
		}
	})
}

// metric returns, for a query, the function that scores a row.
type metric[S, T any] func(query []T) func(row []T) S

func scoring[S, T any](m metric[S, T]) workload.Runner {
	return jobs.Repeated(func(x *workload.Args) {
		scores, rows, score := jobs.Slice[S](x, 0), jobs.Slice[T](x, 1), m(jobs.Slice[T](x, 2))
		for r := range scores {
			scores[r] = score(rows[r*x.Width:][:x.Width])
		}
	})
}

func pairwise[S, T any](f func(a, b []T) S) metric[S, T] {
	return func(query []T) func([]T) S { return func(row []T) S { return f(row, query) } }
}

func cosineBy[S float32 | int32, T any](dot func(a, b []T) S) metric[float32, T] {
	return func(query []T) func([]T) float32 {
		squares := float64(dot(query, query))
		return func(row []T) float32 {
			return float32(float64(dot(row, query)) / math.Sqrt(float64(dot(row, row))*squares))
		}
	}
}

// distanceBy expands the square, for a type that has a product but no distance.
func distanceBy[T any](dot func(a, b []T) int32) metric[int32, T] {
	return func(query []T) func([]T) int32 {
		squares := dot(query, query)
		return func(row []T) int32 { return dot(row, row) - 2*dot(row, query) + squares }
	}
}

// onHalves widens each row first, which is far quicker than tphakala's own Float16 products on x86.
func onHalves(m metric[float32, float32]) metric[float32, f16.Float16] {
	return func(query []f16.Float16) func([]f16.Float16) float32 {
		both := temporary[float32](2 * len(query))
		wideQuery, wideRow := both[:len(query)], both[len(query):]
		f16.ToFloat32Slice(wideQuery, query)
		score := m(wideQuery)
		return func(row []f16.Float16) float32 {
			f16.ToFloat32Slice(wideRow, row)
			return score(wideRow)
		}
	}
}

func rmsFactor(x *workload.Args, squares float32) float32 {
	return float32(1 / math.Sqrt(float64(squares/float32(x.Width)+jobs.Value[float32](x, 3))))
}

func tphakalaJobs(l library) {
	l["Job/softmax"] = byRows(func(_ *workload.Args, dst, src []float32) {
		f32.AddScalar(dst, src, -f32.Max(src))
		f32.ExpInPlace(dst)
		f32.Scale(dst, dst, 1/f32.Sum(dst))
	})
	l["Job/rms_norm"] = byRows(func(x *workload.Args, dst, src []float32) {
		f32.Scale(dst, src, rmsFactor(x, f32.SumOfSquares(src)))
		f32.Mul(dst, dst, jobs.Slice[float32](x, 2))
	})
	l["Job/swiglu"] = byRows(func(_ *workload.Args, dst, src []float32) {
		f32.Sigmoid(dst, src[:len(dst)])
		f32.Mul(dst, dst, src[:len(dst)])
		f32.Mul(dst, dst, src[len(dst):])
	})
	l["Job/rotary"] = jobs.Repeated(func(x *workload.Args) {
		dst, src, cos, sin := jobs.Slice[float32](x, 0), jobs.Slice[float32](x, 1), jobs.Slice[float32](x, 2), jobs.Slice[float32](x, 3)
		for half := x.Width / 2; len(dst) > 0; cos, sin = cos[half:], sin[half:] {
			for range jobs.Value[int32](x, 4) {
				f32.MulComplex(dst[:half], dst[half:x.Width], src[:half], src[half:x.Width], cos[:half], sin[:half])
				dst, src = dst[x.Width:], src[x.Width:]
			}
		}
	})
	l["Job/dot/float32"] = jobs.Repeated(func(x *workload.Args) {
		f32.DotProductStrided(jobs.Slice[float32](x, 0), jobs.Slice[float32](x, 1), jobs.Slice[float32](x, 2), x.N/x.Width, x.Width, x.Width)
	})
	cosine, l2 := cosineBy(f32.DotProduct), pairwise(squared(f32.EuclideanDistance))
	l["Job/cosine/float32"], l["Job/l2/float32"] = scoring(cosine), scoring(l2)
	l["Job/dot/Float16"] = scoring(onHalves(pairwise(f32.DotProduct)))
	l["Job/cosine/Float16"], l["Job/l2/Float16"] = scoring(onHalves(cosine)), scoring(onHalves(l2))
	l["Job/dot/int8"] = scoring(pairwise(i8.DotProduct))
	l["Job/cosine/int8"], l["Job/l2/int8"] = scoring(cosineBy(i8.DotProduct)), scoring(distanceBy(i8.DotProduct))
	l["Job/to_q8"] = jobs.Repeated(tphakalaQ8)
	l["Job/decibels"] = jobs.Repeated(tphakalaDecibels)
	l["Job/mix"] = workload.Prepared(tphakalaMix)
}

func tphakalaQ8(x *workload.Args) {
	halves, levels, wide := jobs.Slice[f16.Float16](x, 0), jobs.Slice[int8](x, 0), temporary[float32](32)
	weights := jobs.Slice[num.BFloat16](x, 1)
	for b := range x.N / 32 {
		for i, w := range weights[32*b:][:len(wide)] {
			wide[i] = workload.FromBFloat16(w)
		}
		scale := f32.MaxAbs(wide) / 127
		halves[17*b] = f16.FromFloat32(scale)
		i8.Quantize(levels[34*b+2:][:32], wide, scale, 0)
	}
}

func tphakalaDecibels(x *workload.Args) {
	dst, iq, wide := jobs.Slice[float32](x, 0), jobs.Slice[int16](x, 1), temporary[float32](2*piece)
	z, _ := num.Reinterpret[complex64](wide) // it is whole and aligned
	for start := 0; start < len(dst); start += piece {
		out := dst[start:min(start+piece, len(dst))]
		f32.Int16ToFloat32Scale(wide[:2*len(out)], iq[2*start:][:2*len(out)], 1.0/(1<<15))
		c64.AbsSq(out, z[:len(out)])
		f32.Log10Floored(out, out, 1e-20)
		f32.Scale(out, out, 10)
	}
}

func tphakalaMix(x *workload.Args) func() {
	dst, mix, track := jobs.Slice[int16](x, 0), jobs.Slice[int16](x, 1), jobs.Slice[int16](x, 2)
	gains, total, wide := make([]float32, piece), make([]float32, piece), make([]float32, piece)
	for i := range gains {
		gains[i] = jobs.Slice[float32](x, 3)[i%2]
	}
	return func() {
		for start := 0; start < len(dst); start += piece {
			n := min(piece, len(dst)-start)
			f32.Int16ToFloat32Scale(total[:n], mix[start:][:n], 1)
			f32.Int16ToFloat32Scale(wide[:n], track[start:][:n], 1)
			f32.MulAdd(total[:n], wide[:n], gains[:n])
			f32.Float32ToInt16Scale(dst[start:][:n], total[:n], 1)
		}
	}
}

func vekJobs(l library) {
	l["Job/softmax"] = byRows(func(_ *workload.Args, dst, src []float32) {
		vek32.Exp_Inplace(vek32.SubNumber_Into(dst, src, vek32.Max(src)))
		vek32.MulNumber_Inplace(dst, 1/vek32.Sum(dst))
	})
	l["Job/rms_norm"] = byRows(func(x *workload.Args, dst, src []float32) {
		vek32.Mul_Inplace(vek32.MulNumber_Into(dst, src, rmsFactor(x, vek32.Dot(src, src))), jobs.Slice[float32](x, 2))
	})
	l["Job/dot/float32"], l["Job/cosine/float32"] = scoring(pairwise(vek32.Dot)), scoring(pairwise(vek32.CosineSimilarity))
	l["Job/l2/float32"] = scoring(pairwise(squared(vek32.Distance)))
}
