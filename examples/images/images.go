// Package images works on pixels of interleaved bytes.
package images

import "github.com/lanewise-go/lanewise/device/expr"

// ToPlanes turns RGB pixels into a red, a green and a blue plane of (byte - mean) / deviation.
func ToPlanes(planes []float32, rgb []byte, mean, deviation [3]float32) error {
	pixels, n := expr.From(rgb).Rows(3), len(planes)/3
	plane := func(c int) expr.Assignment {
		channel := expr.Cast[float32](pixels.Columns(c, c+1))
		return expr.From(planes[c*n : (c+1)*n]).Assign(channel.SubScalar(mean[c]).MulScalar(1 / deviation[c]))
	}
	return expr.Run(plane(0), plane(1), plane(2))
}

// FromPlanes undoes ToPlanes. Values round to the nearest byte.
func FromPlanes(rgb []byte, planes []float32, mean, deviation [3]float32) error {
	pixels, n := expr.From(rgb).Rows(3), len(planes)/3
	channel := func(c int) expr.Assignment {
		plane := expr.From(planes[c*n : (c+1)*n]).MulScalar(deviation[c]).AddScalar(mean[c])
		return pixels.Columns(c, c+1).Assign(expr.Cast[byte](plane.RoundToEven()))
	}
	return expr.Run(channel(0), channel(1), channel(2))
}

// Gamma replaces each byte by its entry in a table.
func Gamma(dst, src []byte, table *[256]byte) error {
	return expr.Run(expr.From(dst).Assign(expr.Take(expr.From(table[:]), expr.From(src))))
}

// Over lays one RGBA image over another. Colours are premultiplied, as in [image.RGBA].
func Over(dst, top, bottom []byte) error {
	t, b := expr.From(top).Rows(4), expr.From(bottom).Rows(4)
	transparency := expr.Cast[uint16](t.Columns(3, 4).Not())
	product := expr.Cast[uint16](b).Mul(transparency).AddScalar(128)
	showing := product.Add(product.ShrScalar(8)).ShrScalar(8) // the nearest quotient by 255
	return expr.Run(expr.From(dst).Assign(t.AddSat(expr.Cast[byte](showing))))
}
