// Package formulas has the cases that are chains of three or more steps, each in
// package expr and as one fused Go loop.
package formulas

import (
	"math"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/expr"
	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

// Cases has every formula. In the loops, a conversion around a product keeps the
// compiler from fusing it with a sum.
var Cases = []*workload.Case{
	formula("affine", operands(dst[float32](), inputs[float32]("a", "b"), scalars[float32]("gain", "offset")),
		evaluated(func(x *workload.Args) expr.Expr[float32] {
			a, b, gain, offset := of[float32](x, 1), of[float32](x, 2), constant[float32](x, 3), constant[float32](x, 4)
			return expr.Add(expr.Mul(expr.Mul(expr.Sub(a, b), a), gain), offset)
		}),
		func(x *workload.Args) {
			dst, a, b := vectors[float32](x)
			gain, offset := value[float32](x, 3), value[float32](x, 4)
			for i := range dst {
				dst[i] = float32((a[i]-b[i])*a[i]*gain) + offset
			}
		}),

	formula("pixels", operands(dst[num.Float16](), inputs[uint8]("a"), scalars[float32]("gain", "offset")),
		evaluated(func(x *workload.Args) expr.Expr[num.Float16] {
			a, gain, offset := expr.Cast[float32](of[uint8](x, 1)), constant[float32](x, 2), constant[float32](x, 3)
			return expr.Cast[num.Float16](expr.Mul(expr.Sub(a, offset), gain))
		}),
		func(x *workload.Args) {
			dst, gain, offset := workload.Vector[num.Float16](x, 0), value[float32](x, 2), value[float32](x, 3)
			for i, pixel := range workload.Vector[uint8](x, 1)[:len(dst)] {
				dst[i] = workload.ToFloat16((float32(pixel) - offset) * gain)
			}
		}),

	formula("quantize", operands(dst[int8](), inputs[float32]("a"), scalars[float32]("gain", "low", "high")),
		evaluated(func(x *workload.Args) expr.Expr[int8] {
			scaled := expr.Mul(of[float32](x, 1), constant[float32](x, 2))
			return expr.Cast[int8](expr.RoundToEven(expr.Clamp(scaled, value[float32](x, 3), value[float32](x, 4))))
		}),
		func(x *workload.Args) {
			dst, gain, low, high := workload.Vector[int8](x, 0), value[float32](x, 2), value[float32](x, 3), value[float32](x, 4)
			for i, weight := range workload.Vector[float32](x, 1)[:len(dst)] {
				dst[i] = int8(math.RoundToEven(float64(min(max(weight*gain, low), high))))
			}
		}),

	formula("hypot", operands(dst[float64](), inputs[float64]("a", "b")),
		evaluated(func(x *workload.Args) expr.Expr[float64] {
			a, b := of[float64](x, 1), of[float64](x, 2)
			return expr.Sqrt(expr.Add(expr.Mul(a, a), expr.Mul(b, b)))
		}),
		func(x *workload.Args) {
			dst, a, b := vectors[float64](x)
			for i := range dst {
				dst[i] = math.Sqrt(float64(a[i]*a[i]) + float64(b[i]*b[i]))
			}
		}),

	formula("mix", operands(dst[int32](), inputs[int32]("a", "b"), scalars[int32]("count")),
		evaluated(func(x *workload.Args) expr.Expr[int32] {
			a, b := of[int32](x, 1), of[int32](x, 2)
			return expr.Xor(expr.Shr(expr.Add(a, b), constant[int32](x, 3)), a)
		}),
		func(x *workload.Args) {
			dst, a, b := vectors[int32](x)
			count := value[uint32](x, 3) % 32
			for i := range dst {
				dst[i] = (a[i]+b[i])>>count ^ a[i]
			}
		}),

	formula("blend", operands(dst[num.BFloat16](), inputs[num.BFloat16]("a", "b"), scalars[float32]("gain")),
		evaluated(func(x *workload.Args) expr.Expr[num.BFloat16] {
			a, b := expr.Cast[float32](of[num.BFloat16](x, 1)), expr.Cast[float32](of[num.BFloat16](x, 2))
			return expr.Cast[num.BFloat16](expr.Add(expr.Mul(a, constant[float32](x, 3)), b))
		}),
		func(x *workload.Args) {
			dst, a, b := vectors[num.BFloat16](x)
			gain := value[float32](x, 3)
			for i := range dst {
				dst[i] = workload.ToBFloat16(float32(workload.FromBFloat16(a[i])*gain) + workload.FromBFloat16(b[i]))
			}
		}),

	formula("leaky", operands(dst[float64](), inputs[float64]("a"), scalars[float64]("gain", "offset")),
		evaluated(func(x *workload.Args) expr.Expr[float64] {
			a := of[float64](x, 1)
			return expr.Select(expr.Gt(a, constant[float64](x, 3)), a, expr.Mul(a, constant[float64](x, 2)))
		}),
		func(x *workload.Args) {
			dst, gain, offset := workload.Vector[float64](x, 0), value[float64](x, 2), value[float64](x, 3)
			for i, v := range workload.Vector[float64](x, 1)[:len(dst)] {
				if v > offset {
					dst[i] = v
				} else {
					dst[i] = v * gain
				}
			}
		}),

	formula("distance", operands(inputs[float32]("a", "b"), named[float32](workload.Result, "result")),
		workload.Prepared(func(x *workload.Args) func() {
			difference := expr.Sub(of[float32](x, 0), of[float32](x, 1))
			squares, result := expr.Mul(difference, difference), workload.Single[float32](x, 2)
			return func() {
				var err error
				*result, err = expr.Sum[float32](squares)
				must(err)
			}
		}),
		func(x *workload.Args) {
			a, b, total := workload.Vector[float32](x, 0), workload.Vector[float32](x, 1), float32(0)
			for i := range a {
				total += (a[i] - b[i]) * (a[i] - b[i])
			}
			*workload.Single[float32](x, 2) = total
		}),
}

// evaluated builds a formula once for each set of operands, and evaluates it often.
func evaluated[T num.Element](build func(*workload.Args) expr.Expr[T]) workload.Runner {
	return workload.Prepared(func(x *workload.Args) func() {
		dst, e := device.Wrap(workload.Vector[T](x, 0)), build(x)
		return func() { must(expr.Eval(dst, e)) }
	})
}
