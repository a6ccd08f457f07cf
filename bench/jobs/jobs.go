package jobs

import (
	"math/rand/v2"
	"slices"

	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/examples/columns"
	"github.com/lanewise-go/lanewise/examples/finance"
	"github.com/lanewise-go/lanewise/examples/images"
	"github.com/lanewise-go/lanewise/examples/inference"
	"github.com/lanewise-go/lanewise/examples/radio"
	"github.com/lanewise-go/lanewise/examples/search"
	"github.com/lanewise-go/lanewise/examples/weights"
	"github.com/lanewise-go/lanewise/internal/testkit/plain"
	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

// All has every job.
var All = slices.Concat(weightJobs, inferenceJobs, searchJobs, radioJobs, imageJobs, columnJobs, financeJobs)

type brain = num.BFloat16

func f32(x *args, i int) []float32 { return Slice[float32](x, i) }
func f64(x *args, i int) []float64 { return Slice[float64](x, i) }
func u8(x *args, i int) []byte     { return x.Operands[i] }

// unary is a job whose parameters are an output and an input.
func unary[D, S any](name string, s shape, dst, src operand, ours func([]D, []S) error, loop func([]D, []S)) *Job {
	return define(name, s, []operand{dst, src},
		func(x *args) error { return ours(Slice[D](x, 0), Slice[S](x, 1)) },
		func(x *args) { loop(Slice[D](x, 0), Slice[S](x, 1)) })
}

// binary is a job whose parameters are an output and two inputs.
func binary[D, S any](name string, s shape, operands []operand, ours func([]D, []S, []S) error, loop func([]D, []S, []S)) *Job {
	return define(name, s, operands,
		func(x *args) error { return ours(Slice[D](x, 0), Slice[S](x, 1), Slice[S](x, 2)) },
		func(x *args) { loop(Slice[D](x, 0), Slice[S](x, 1), Slice[S](x, 2)) })
}

func halfScale(r *rand.Rand) num.Float16 { return num.Cast[num.Float16](0.001 + 0.01*r.Float64()) }

var (
	block = records(32)
	layer = in[brain]("weights", each, -0.3, 0.3)
)

var weightJobs = []*Job{
	unary("to_q8", block, out[byte]("blocks", perRow(weights.Q8Bytes)), layer, weights.QuantizeQ8[brain], plain.QuantizeQ8).rounding(),
	unary("from_q8", block, out[brain]("weights", each), blocks(weights.Q8Bytes, halfScale), weights.DequantizeQ8[brain], plain.DequantizeQ8),
	unary("to_q4", block, out[byte]("blocks", perRow(weights.Q4Bytes)), layer, weights.QuantizeQ4[brain], plain.QuantizeQ4).rounding(),
	unary("from_q4", block, out[brain]("weights", each), blocks(weights.Q4Bytes, halfScale), weights.DequantizeQ4[brain], plain.DequantizeQ4),
	unary("from_mxfp4", block, out[float32]("weights", each), blocks(weights.MXFP4Bytes, func(r *rand.Rand) byte { return byte(115 + r.IntN(12)) }),
		weights.DequantizeMXFP4[float32], plain.DequantizeMXFP4),
	define("to_float8", rows(64, 8192), []operand{out[num.Float8E4M3]("dst", each), out[float32]("scales", perRow(1)), layer},
		func(x *args) error {
			return weights.QuantizeFloat8(Slice[num.Float8E4M3](x, 0), f32(x, 1), Slice[brain](x, 2), x.Width)
		},
		func(x *args) {
			plain.QuantizeFloat8(Slice[num.Float8E4M3](x, 0), f32(x, 1), Slice[brain](x, 2), x.Width)
		}).rounding(),
}

const heads = 6

func angles(n, _ int) int { return n / heads / 2 }

var (
	activations = in[float32]("x", each, -6, 6)
	result      = out[float32]("dst", each)
)

var inferenceJobs = []*Job{
	define("softmax", rows(16, 8192), []operand{result, activations},
		func(x *args) error { return inference.Softmax(f32(x, 0), f32(x, 1), x.Width) },
		func(x *args) { plain.Softmax(f32(x, 0), f32(x, 1), x.Width) }),
	define("rms_norm", rows(64, 8192), []operand{result, activations, in[float32]("gain", perColumn, 0.5, 2), scalar[float32]("epsilon", 1e-5)},
		func(x *args) error { return inference.RMSNorm(f32(x, 0), f32(x, 1), f32(x, 2), Value[float32](x, 3)) },
		func(x *args) { plain.RMSNorm(f32(x, 0), f32(x, 1), f32(x, 2), Value[float32](x, 3)) }),
	define("swiglu", rows(128, 16384), []operand{result, in[float32]("x", func(n, _ int) int { return 2 * n }, -6, 6)},
		func(x *args) error { return inference.SwiGLU(f32(x, 0), f32(x, 1), x.Width) },
		func(x *args) { plain.SwiGLU(f32(x, 0), f32(x, 1), x.Width) }),
	unary("gelu", flat, result, activations, inference.GELU, plain.GELU),
	define("rotary", shape{32, 256, 2, heads},
		[]operand{result, activations, in[float32]("cosines", angles, -1, 1), in[float32]("sines", angles, -1, 1), scalar[int32]("heads", heads)},
		func(x *args) error {
			return inference.Rotary(f32(x, 0), f32(x, 1), f32(x, 2), f32(x, 3), heads, x.Width)
		},
		func(x *args) { plain.Rotary(f32(x, 0), f32(x, 1), f32(x, 2), f32(x, 3), heads, x.Width) }),
}

// scoring is a search of rows whose elements have up to some magnitude.
func scoring[S, T num.Real](metric string, magnitude float64, ours func([]S, []T, []T) error, loop func([]S, []T, []T)) *Job {
	j := binary(metric+"/"+num.TypeOf[T]().String(), rows(24, 2048),
		[]operand{out[S]("scores", perRow(1)), in[T]("rows", each, -magnitude, magnitude), in[T]("query", perColumn, -magnitude, magnitude)}, ours, loop)
	if j.Has(workload.IsSmall) {
		j.within(2e-3) // peers may round differences or results to Float16
	}
	return j
}

var searchJobs = []*Job{
	scoring("dot", 1, search.Dot[float32, float32], plain.Dot[float32, float32]),
	scoring("cosine", 1, search.Cosine[float32, float32], plain.Cosine[float32, float32]),
	scoring("l2", 1, search.L2[float32, float32], plain.L2[float32, float32]),
	scoring("dot", 1, search.Dot[float32, num.Float16], plain.OnHalves(plain.Dot[float32, float32])),
	scoring("cosine", 1, search.Cosine[float32, num.Float16], plain.OnHalves(plain.Cosine[float32, float32])),
	scoring("l2", 1, search.L2[float32, num.Float16], plain.OnHalves(plain.L2[float32, float32])),
	scoring("dot", 128, search.Dot[int32, int8], plain.Dot[int32, int8]),
	scoring("cosine", 128, search.Cosine[int32, int8], plain.Cosine[int32, int8]),
	scoring("l2", 128, search.L2[int32, int8], plain.L2[int32, int8]),
	binary("hamming", rows(2, 32),
		[]operand{out[int32]("distances", perRow(1)), in[uint64]("rows", each, 0, 0x1p64), in[uint64]("query", perColumn, 0, 0x1p64)},
		search.Hamming, plain.Hamming),
}

func sound(name string) operand { return in[int16](name, each, -30_000, 30_000) }

var radioJobs = []*Job{
	unary("decibels", records(2), out[float32]("dst", perRow(1)), sound("iq"), radio.Decibels, plain.Decibels),
	define("shift", flat,
		[]operand{out[complex64]("dst", each), in[complex64]("z", each, -1, 1), scalar[int32]("phase", 12345), scalar[int32]("step", 87_654_321)},
		func(x *args) error {
			return radio.Shift(Slice[complex64](x, 0), Slice[complex64](x, 1), Value[int32](x, 2), Value[int32](x, 3))
		},
		func(x *args) {
			plain.Shift(Slice[complex64](x, 0), Slice[complex64](x, 1), Value[int32](x, 2), Value[int32](x, 3))
		}),
	unary("fm", flat, result, in[complex64]("z", func(n, _ int) int { return n + 1 }, -1, 1), radio.FM, plain.FM),
	define("mix", records(2), []operand{out[int16]("dst", each), sound("mix"), sound("track"), given[float32]("gains", 0.37, 0.81)},
		func(x *args) error {
			return radio.Mix(Slice[int16](x, 0), Slice[int16](x, 1), Slice[int16](x, 2), Value[[2]float32](x, 3))
		},
		func(x *args) {
			plain.Mix(Slice[int16](x, 0), Slice[int16](x, 1), Slice[int16](x, 2), Value[[2]float32](x, 3))
		}).rounding(),
}

func picture(name string) operand { return in[byte](name, each, 0, 256) }

func colour(x *args, i int) [3]float32 { return Value[[3]float32](x, i) }

var mean, deviation = given[float32]("mean", 123.7, 116.3, 103.5), given[float32]("deviation", 58.4, 57.1, 57.4)

var imageJobs = []*Job{
	define("to_planes", records(3), []operand{out[float32]("planes", each), picture("rgb"), mean, deviation},
		func(x *args) error { return images.ToPlanes(f32(x, 0), u8(x, 1), colour(x, 2), colour(x, 3)) },
		func(x *args) { plain.ToPlanes(f32(x, 0), u8(x, 1), colour(x, 2), colour(x, 3)) }),
	define("from_planes", records(3), []operand{out[byte]("rgb", each), in[float32]("planes", each, -2.2, 2.7), mean, deviation},
		func(x *args) error { return images.FromPlanes(u8(x, 0), f32(x, 1), colour(x, 2), colour(x, 3)) },
		func(x *args) { plain.FromPlanes(u8(x, 0), f32(x, 1), colour(x, 2), colour(x, 3)) }).rounding(),
	define("gamma", flat, []operand{out[byte]("dst", each), picture("src"), in[byte]("table", fixed(256), 0, 256)},
		func(x *args) error { return images.Gamma(u8(x, 0), u8(x, 1), (*[256]byte)(u8(x, 2))) },
		func(x *args) { plain.Gamma(u8(x, 0), u8(x, 1), (*[256]byte)(u8(x, 2))) }),
	binary("over", records(4), []operand{out[byte]("dst", each), picture("top"), picture("bottom")}, images.Over, plain.Over),
}

// lineItem has the columns that both queries read. Dates span seven years, as in TPC-H.
var lineItem = []operand{
	in[int32]("date", each, 0, 2526), validity("dated"),
	drawn[float64]("discount", each, func(r *rand.Rand, n int) []byte {
		discounts := make([]float64, min(n, period))
		for i := range discounts {
			discounts[i] = float64(r.IntN(11)) / 100
		}
		return bytesOf(discounts)
	}),
	validity("discounted"), in[float64]("quantity", each, 1, 51), in[float64]("price", each, 900, 100_000),
}

func lineItems(x *args) columns.LineItems {
	return columns.LineItems{
		ShipDate: nullable[int32](x, 1), Discount: nullable[float64](x, 3), Quantity: f64(x, 5), Price: f64(x, 6),
	}
}

func groupedItems(x *args) columns.LineItems {
	t := lineItems(x)
	t.Tax, t.ReturnFlag, t.Status = f64(x, 7), u8(x, 8), u8(x, 9)
	return t
}

func nullable[T num.Number](x *args, i int) columns.Nullable[T] {
	return columns.Nullable[T]{Values: Slice[T](x, i), Valid: u8(x, i+1)}
}

// anywhere has an index for each element. It never repeats, which would keep the reads in the cache.
var anywhere = drawn[int32]("indexes", each, func(r *rand.Rand, n int) []byte {
	indexes := make([]int32, n)
	for i := range indexes {
		indexes[i] = r.Int32N(int32(n))
	}
	return bytesOf(indexes)
})

var columnJobs = []*Job{
	define("q6", flat, slices.Concat([]operand{out[float64]("revenue", fixed(1))}, lineItem, []operand{scalar[int32]("first", 731), scalar[int32]("until", 1096)}),
		func(x *args) (err error) {
			f64(x, 0)[0], err = columns.Q6(lineItems(x), Value[int32](x, 7), Value[int32](x, 8))
			return err
		},
		func(x *args) { f64(x, 0)[0] = plain.Q6(lineItems(x), Value[int32](x, 7), Value[int32](x, 8)) }),
	define("q1", flat, slices.Concat([]operand{out[float64]("totals", fixed(7*columns.Groups))}, lineItem,
		[]operand{in[float64]("tax", each, 0, 0.08), in[uint8]("flag", each, 0, 3), in[uint8]("status", each, 0, 2), scalar[int32]("last", 2436)}),
		func(x *args) error {
			return columns.Q1(workload.Single[columns.Totals](x, 0), groupedItems(x), Value[int32](x, 10))
		},
		func(x *args) { plain.Q1(workload.Single[columns.Totals](x, 0), groupedItems(x), Value[int32](x, 10)) }).within(1e-12),
	define("take", shape{1, 1, 1, 8},
		[]operand{out[float64]("dst", each), out[byte]("dst_valid", bitmap), in[float64]("values", each, 0, 1), validity("valid"), anywhere},
		func(x *args) error {
			return columns.Take(nullable[float64](x, 0), nullable[float64](x, 2), Slice[int32](x, 4))
		},
		func(x *args) { plain.Take(nullable[float64](x, 0), nullable[float64](x, 2), Slice[int32](x, 4)) }),
}

var financeJobs = []*Job{
	define("black_scholes", flat,
		[]operand{
			out[float64]("calls", each), out[float64]("puts", each), in[float64]("spot", each, 50, 150), in[float64]("strike", each, 50, 150),
			in[float64]("years", each, 0.05, 3), scalar("rate", 0.04), scalar("volatility", 0.25),
		},
		func(x *args) error {
			return finance.BlackScholes(f64(x, 0), f64(x, 1), f64(x, 2), f64(x, 3), f64(x, 4), Value[float64](x, 5), Value[float64](x, 6))
		},
		func(x *args) {
			plain.BlackScholes(f64(x, 0), f64(x, 1), f64(x, 2), f64(x, 3), f64(x, 4), Value[float64](x, 5), Value[float64](x, 6))
		}).within(1e-12),
}
