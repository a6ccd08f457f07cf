package peers

import (
	"unsafe"

	"github.com/tphakala/simd/c128"
	"github.com/tphakala/simd/c64"
	"github.com/tphakala/simd/f16"
	"github.com/tphakala/simd/f32"
	"github.com/tphakala/simd/f64"
	"github.com/tphakala/simd/i16"
	"github.com/tphakala/simd/i32"
	"github.com/tphakala/simd/i8"

	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

func tphakala() library {
	l := library{}
	l.add("Add", binary(f16.Add).as("Float16"), binary(f32.Add), binary(f64.Add), binary(c64.Add), binary(c128.Add), binary(i32.Add))
	l.add("Sub", binary(f16.Sub).as("Float16"), binary(f32.Sub), binary(f64.Sub), binary(c64.Sub), binary(c128.Sub), binary(i32.Sub))
	l.add("Mul", binary(f16.Mul).as("Float16"), binary(f32.Mul), binary(f64.Mul), binary(c64.Mul), binary(c128.Mul))
	l.add("Div", binary(f16.Div).as("Float16"), binary(f32.Div), binary(f64.Div))
	l.add("AddScalar", byScalar(f16.AddScalar).as("Float16"), byScalar(f32.AddScalar), byScalar(f64.AddScalar))
	l.add("MulScalar", byScalar(f16.Scale).as("Float16"), byScalar(f32.Scale), byScalar(f64.Scale), byScalar(c64.Scale), byScalar(c128.Scale))
	l.add("Min", binary(i8.Min))
	l.add("Max", binary(i8.Max))
	l.add("Neg", unary(f16.Neg).as("Float16"), unary(f32.Neg), unary(f64.Neg), unary(i8.Neg))
	l.add("Sqrt", unary(f16.Sqrt).as("Float16"), unary(f32.Sqrt), unary(f64.Sqrt))
	l.add("Exp", unary(f16.Exp).as("Float16"), unary(f32.Exp), unary(f64.Exp))
	l.add("Sigmoid", unary(f16.Sigmoid).as("Float16"), unary(f32.Sigmoid), unary(f64.Sigmoid))
	l.add("Tanh", unary(f16.Tanh).as("Float16"), unary(f32.Tanh), unary(f64.Tanh))
	l.add("Log", unary(f32.Log), unary(f64.Log))
	l.add("Log2", unary(f32.Log2), unary(f64.Log2))
	l.add("Log10", unary(f32.Log10), unary(f64.Log10))
	l.add("Pow", binary(f32.PowElem), binary(f64.PowElem))
	l.add("PowScalar", byScalar(f32.Pow), byScalar(f64.Pow))
	l.add("Round", unary(f32.Round), unary(f64.Round))
	l.add("CopySign", binary(f32.CopySign))
	l.add("FMA", ternary(f16.FMA).as("Float16"), ternary(f32.FMA), ternary(f64.FMA))
	l.add("AddSat", binary(i8.AddSaturate))
	l.add("SubSat", binary(i8.SubSaturate))
	l.add("AddSatScalar", byScalar(i8.AddScalarSaturate))
	l.add("SubSatScalar", byScalar(i8.SubScalarSaturate))
	l.add("Conj", unary(c64.Conj), unary(c128.Conj))
	l.add("Clamp", clamping(f16.Clamp).as("Float16"), clamping(f32.Clamp), clamping(f64.Clamp), clamping(i8.Clamp))
	l.add("Abs", between(f16.Abs).as("Float16/Float16"), between(f32.Abs), between(f64.Abs), between(c64.Abs), between(c128.Abs))
	l.add("Abs", between(i8.Abs), between(i16.Abs), between(i32.Abs))
	l.add("Norm", between(c64.AbsSq), between(c128.AbsSq))
	l.add("MinOf", folding(f16.Min).as("Float16"), folding(f32.Min), folding(f64.Min))
	l.add("MaxOf", folding(f16.Max).as("Float16"), folding(f32.Max), folding(f64.Max))
	l.add("ArgMin", folding(f16.MinIdx).as("Float16"), folding(f32.MinIdx), folding(f64.MinIdx))
	l.add("ArgMax", folding(f16.MaxIdx).as("Float16"), folding(f32.MaxIdx), folding(f64.MaxIdx))
	l.add("Sum", folding(f32.Sum).twice(), folding(f64.Sum).twice(), folding(i32.Sum).twice())
	l.add("Dot", foldingPairs(f32.DotProduct).twice(), foldingPairs(f64.DotProduct).twice(), foldingPairs(c64.DotProduct).twice(), foldingPairs(c128.DotProduct).twice())
	l.add("Convert", between(f16.FromFloat32Slice).as("Float16/float32"), between(f16.ToFloat32Slice).as("float32/Float16"),
		between(c64.FromReal), between(c128.FromReal), between(i8.ToInt16), between(i8.ToInt32),
		between(func(dst []float32, a []int8) { i8.Dequantize(dst, a, 1, 0) }),
		between(func(dst []float32, a []int16) { f32.Int16ToFloat32Scale(dst, a, 1) }),
		between(func(dst []float32, a []int32) { f32.Int32ToFloat32Scale(dst, a, 1) }))
	l.add("SubScalar", byScalar(func(dst, a []float32, s float32) { f32.AddScalar(dst, a, -s) }),
		byScalar(func(dst, a []float64, s float64) { f64.AddScalar(dst, a, -s) }))
	l.add("Sum", folding(func(a []int8) int64 { return int64(i8.Sum(a)) }).as("int64/int8"))
	l.add("MinOf", folding(lowest(i8.MinMax)), folding(lowest(i16.MinMax)), folding(lowest(i32.MinMax)))
	l.add("MaxOf", folding(highest(i8.MinMax)), folding(highest(i16.MinMax)), folding(highest(i32.MinMax)))
	l.add("Join", joining(f32.Interleave2).as("complex64/float32"), joining(f64.Interleave2).as("complex128/float64"),
		joining(f16.Interleave2).as("Complex32/Float16"))
	l.add("Split", splitting(f32.Deinterleave2).as("float32/complex64"), splitting(f64.Deinterleave2).as("float64/complex128"),
		splitting(f16.Deinterleave2).as("Float16/Complex32"))
	tphakalaFormulas(l)
	tphakalaJobs(l)
	tphakalaSorts(l)
	return l
}

func lowest[T any](minMax func([]T) (T, T)) func([]T) T {
	return func(a []T) T { x, _ := minMax(a); return x }
}

func highest[T any](minMax func([]T) (T, T)) func([]T) T {
	return func(a []T) T { _, x := minMax(a); return x }
}

// parts returns a complex operand as twice as many reals.
func parts[T any](x *workload.Args, i int) []T { return unsafe.Slice(workload.Single[T](x, i), 2*x.N) }

func joining[T any](interleave func(dst, a, b []T)) function {
	return function{run: func(x *workload.Args, times int) {
		dst, re, im := parts[T](x, 0), workload.Vector[T](x, 1), workload.Vector[T](x, 2)
		for range times {
			interleave(dst, re, im)
		}
	}}
}

func splitting[T any](deinterleave func(a, b, src []T)) function {
	return function{run: func(x *workload.Args, times int) {
		re, im, z := workload.Vector[T](x, 0), workload.Vector[T](x, 1), parts[T](x, 2)
		for range times {
			deinterleave(re, im, z)
		}
	}}
}
