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

// Shift moves a signal up in frequency. Angles are in 2^-32 of a turn, so that they wrap
// with no loss however long the stream is: sample i is turned by phase + i*step.
func Shift(dst, src []complex64, phase, step int32) error {
	turn := expr.Index[int32](len(src)).MulScalar(step).AddScalar(phase)
	angle := expr.Cast[float32](turn).MulScalar(math.Pi / (1 << 31))
	return expr.Run(expr.From(dst).Assign(expr.From(src).Mul(expr.Polar[complex64](expr.Const[float32](1), angle))))
}

// FM demodulates: it gives the angle from each sample to the next. src has one more than dst.
func FM(dst []float32, src []complex64) error {
	previous, next := expr.From(src[:max(len(src)-1, 0)]), expr.From(src[min(len(src), 1):])
	return expr.Run(expr.From(dst).Assign(expr.Arg[float32](next.Mul(previous.Conj()))))
}

// Mix adds a stereo track to a mix, with a gain for each side. The result saturates.
func Mix(dst, mix, track []int16, gains [2]float32) error {
	scaled := expr.Cast[float32](expr.From(track)).Rows(2).Mul(expr.From(gains[:]))
	sum := expr.Cast[float32](expr.From(mix)).Rows(2).Add(scaled)
	return expr.Run(expr.From(dst).Assign(expr.Cast[int16](sum.RoundToEven())))
}
