// Package inference has the steps of a transformer that lie between its matrix products.
package inference

import (
	"math"

	"github.com/lanewise-go/lanewise/device/expr"
)

// Softmax turns each row of logits into probabilities.
func Softmax(dst, logits []float32, width int) error {
	x := expr.From(logits).Rows(width)
	e := x.Sub(x.RowMax()).Exp()
	return expr.Run(expr.From(dst).Assign(e.Div(e.RowSum())))
}

// RMSNorm divides each row by its root mean square, and multiplies each column by a gain.
func RMSNorm(dst, src, gain []float32, epsilon float32) error {
	x := expr.From(src).Rows(len(gain))
	rms := x.Mul(x).RowSum().DivScalar(float32(len(gain))).AddScalar(epsilon).Sqrt()
	return expr.Run(expr.From(dst).Assign(x.Mul(expr.Const[float32](1).Div(rms)).Mul(expr.From(gain))))
}

// SwiGLU makes rows of some width from rows of twice that, which hold gates and then values.
func SwiGLU(dst, src []float32, width int) error {
	x := expr.From(src).Rows(2 * width)
	gate, value := x.Columns(0, width), x.Columns(width, 2*width)
	return expr.Run(expr.From(dst).Assign(gate.Mul(gate.Sigmoid()).Mul(value)))
}

// GELU is the exact form of that activation, with the error function.
func GELU(dst, src []float32) error {
	x := expr.From(src)
	return expr.Run(expr.From(dst).Assign(x.MulScalar(1 / math.Sqrt2).Erf().AddScalar(1).Mul(x).MulScalar(0.5)))
}

// Rotary turns each pair of elements that are half a head apart. There is a row of width/2
// cosines and sines for each token, which all its heads share. dst may be src.
func Rotary(dst, src, cos, sin []float32, heads, width int) error {
	half := width / 2
	x, out := expr.From(src).Rows(width), expr.From(dst).Rows(width)
	a, b := x.Columns(0, half), x.Columns(half, width)
	c, s := expr.From(cos).Rows(half).Repeat(heads), expr.From(sin).Rows(half).Repeat(heads)
	return expr.Run(
		out.Columns(0, half).Assign(a.Mul(c).Sub(b.Mul(s))),
		out.Columns(half, width).Assign(b.Mul(c).Add(a.Mul(s))))
}
