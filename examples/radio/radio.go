// Package radio works on streams of radio and audio samples.
package radio

import (
	"math"

	"github.com/lanewise-go/lanewise/device/expr"
)

// Decibels gives the power of each pair of I and Q, relative to full scale. Silence is -200.
func Decibels(dst []float32, iq []int16) error {
	x := expr.Cast[float32](expr.From(iq)).Rows(2)
	power := x.Mul(x).RowSum().MulScalar(1.0 / (1 << 30))
	return expr.Run(expr.From(dst).Assign(power.MaxScalar(1e-20).Log10().MulScalar(10)))
}

// product multiplies z by a complex number that is given in parts. It rounds in float32, which
// is ample for a signal, and about twice as quick as Mul on complex64, which works in float64.
func product(z expr.Expr[complex64], c, d expr.Expr[float32]) (re, im expr.Expr[float32]) {
	a, b := expr.Split[float32](z)
	return a.Mul(c).Sub(b.Mul(d)), a.Mul(d).Add(b.Mul(c))
}

// Shift moves a signal up in frequency. Angles are in 2^-32 of a turn, so that they wrap
// with no loss however long the stream is: sample i is turned by phase + i*step.
func Shift(dst, src []complex64, phase, step int32) error {
	turn := expr.Index[int32](len(src)).MulScalar(step).AddScalar(phase)
	angle := expr.Cast[float32](turn).MulScalar(math.Pi / (1 << 31))
	re, im := product(expr.From(src), angle.Cos(), angle.Sin())
	return expr.Run(expr.From(dst).Assign(expr.Join[complex64](re, im)))
}

// FM demodulates: it gives the angle from each sample to the next. src has one more than dst.
func FM(dst []float32, src []complex64) error {
	c, d := expr.Split[float32](expr.From(src[:max(len(src)-1, 0)]))
	re, im := product(expr.From(src[min(len(src), 1):]), c, d.Neg())
	return expr.Run(expr.From(dst).Assign(im.Atan2(re)))
}

// Mix adds a stereo track to a mix, with a gain for each side. The result saturates.
func Mix(dst, mix, track []int16, gains [2]float32) error {
	scaled := expr.Cast[float32](expr.From(track)).Rows(2).Mul(expr.From(gains[:]))
	sum := expr.Cast[float32](expr.From(mix)).Rows(2).Add(scaled)
	return expr.Run(expr.From(dst).Assign(expr.Cast[int16](sum.RoundToEven())))
}
