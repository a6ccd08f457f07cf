// Package weights converts a model's weights to and from the formats that they are
// stored in. Q8_0, Q4_0 and MXFP4 have GGUF's layout on a little-endian machine.
package weights

import (
	"github.com/lanewise-go/lanewise/device/expr"
	"github.com/lanewise-go/lanewise/device/num"
)

// A block holds 32 weights. These are the bytes that it takes in each format.
const (
	Q8Bytes    = 34 // a Float16 scale, then 32 int8
	Q4Bytes    = 18 // a Float16 scale, then 32 nibbles
	MXFP4Bytes = 17 // a power of two, then 32 nibbles
)

// inverse is 1/x, or 0 for 0.
func inverse(x expr.Expr[float32]) expr.Expr[float32] {
	return expr.Select(x.EqScalar(0), x, expr.Const[float32](1).Div(x))
}

// scalesOf returns the Float16 that starts each block of some size.
func scalesOf(blocks []byte, size int) (expr.Expr[num.Float16], error) {
	halves, err := num.Reinterpret[num.Float16](blocks)
	return expr.From(halves).Rows(size/2).Columns(0, 1), err
}

// QuantizeQ8 writes Q8_0 blocks, in which the largest magnitude becomes ±127.
func QuantizeQ8[T num.Float](blocks []byte, weights []T) error {
	scales, err := scalesOf(blocks, Q8Bytes)
	if err != nil {
		return err
	}
	w := expr.Cast[float32](expr.From(weights)).Rows(32)
	scale := w.Abs().RowMax().DivScalar(127)
	levels := expr.Cast[int8](w.Mul(inverse(scale)).Round())
	return expr.Run(
		scales.Assign(expr.Cast[num.Float16](scale)),
		expr.From(blocks).Rows(Q8Bytes).Columns(2, Q8Bytes).Assign(expr.Bitcast[byte](levels)))
}

// DequantizeQ8 reads Q8_0 blocks.
func DequantizeQ8[T num.Float](weights []T, blocks []byte) error {
	scales, err := scalesOf(blocks, Q8Bytes)
	if err != nil {
		return err
	}
	levels := expr.Bitcast[int8](expr.From(blocks).Rows(Q8Bytes).Columns(2, Q8Bytes))
	return expr.Run(expr.From(weights).Assign(expr.Cast[T](expr.Cast[float32](levels).Mul(expr.Cast[float32](scales)))))
}

// QuantizeQ4 writes Q4_0 blocks, in which the first weight of the largest magnitude becomes
// -8. The low nibbles hold the first 16 weights of a block, and the high ones the rest.
func QuantizeQ4[T num.Float](blocks []byte, weights []T) error {
	scales, err := scalesOf(blocks, Q4Bytes)
	if err != nil {
		return err
	}
	w := expr.Cast[float32](expr.From(weights)).Rows(32)
	isLargest := expr.Index[int32](32).Rows(32).Eq(expr.RowArgMax[int32](w.Abs()))
	scale := expr.Select(isLargest, w, expr.Const[float32](0)).RowSum().DivScalar(-8)
	levels := expr.Cast[byte](w.Mul(inverse(scale)).AddScalar(8.5)).MinScalar(15)
	packed := levels.Columns(0, 16).Or(levels.Columns(16, 32).ShlScalar(4))
	return expr.Run(
		scales.Assign(expr.Cast[num.Float16](scale)),
		expr.From(blocks).Rows(Q4Bytes).Columns(2, Q4Bytes).Assign(packed))
}

// unpack writes the two halves of each block, from the low and the high nibbles.
func unpack[T num.Float](weights []T, packed expr.Expr[byte], weight func(nibbles expr.Expr[byte]) expr.Expr[float32]) error {
	w := expr.From(weights).Rows(32)
	return expr.Run(
		w.Columns(0, 16).Assign(expr.Cast[T](weight(packed.AndScalar(15)))),
		w.Columns(16, 32).Assign(expr.Cast[T](weight(packed.ShrScalar(4)))))
}

// DequantizeQ4 reads Q4_0 blocks.
func DequantizeQ4[T num.Float](weights []T, blocks []byte) error {
	scales, err := scalesOf(blocks, Q4Bytes)
	if err != nil {
		return err
	}
	return unpack(weights, expr.From(blocks).Rows(Q4Bytes).Columns(2, Q4Bytes), func(nibbles expr.Expr[byte]) expr.Expr[float32] {
		return expr.Cast[float32](nibbles).SubScalar(8).Mul(expr.Cast[float32](scales))
	})
}

// fp4 has twice the value of each four-bit float, so that all are whole.
var fp4 = []int8{0, 1, 2, 3, 4, 6, 8, 12, 0, -1, -2, -3, -4, -6, -8, -12}

// DequantizeMXFP4 reads MXFP4 blocks.
func DequantizeMXFP4[T num.Float](weights []T, blocks []byte) error {
	b := expr.From(blocks).Rows(MXFP4Bytes)
	halfScale := expr.Cast[float32](b.Columns(0, 1)).SubScalar(128).Exp2()
	return unpack(weights, b.Columns(1, MXFP4Bytes), func(nibbles expr.Expr[byte]) expr.Expr[float32] {
		return expr.Cast[float32](expr.Take(expr.From(fp4), nibbles)).Mul(halfScale)
	})
}

// QuantizeFloat8 gives each row a scale, by which its largest magnitude becomes 448.
func QuantizeFloat8[T num.Float](dst []num.Float8E4M3, scales []float32, weights []T, width int) error {
	w := expr.Cast[float32](expr.From(weights)).Rows(width)
	scale := w.Abs().RowMax().DivScalar(448)
	return expr.Run(
		expr.From(scales).Assign(scale),
		expr.From(dst).Assign(expr.Cast[num.Float8E4M3](w.Mul(inverse(scale)))))
}
