package plain

import "math"

// Softmax is the job in package inference.
func Softmax(dst, logits []float32, width int) {
	for start := 0; start < len(dst); start += width {
		out, row := dst[start:][:width], logits[start:][:width]
		largest, total := row[0], 0.0
		for _, x := range row {
			if x > largest {
				largest = x
			}
		}
		for i, x := range row {
			e := math.Exp(float64(x - largest))
			out[i], total = float32(e), total+e
		}
		factor := float32(1 / total)
		for i := range out {
			out[i] *= factor
		}
	}
}

// RMSNorm is the job in package inference.
func RMSNorm(dst, src, gain []float32, epsilon float32) {
	for start := 0; start < len(dst); start += len(gain) {
		out, row := dst[start:][:len(gain)], src[start:][:len(gain)]
		var squares float32
		for _, x := range row {
			squares += x * x
		}
		factor := float32(1 / math.Sqrt(float64(squares/float32(len(gain))+epsilon)))
		for i, x := range row {
			out[i] = x * factor * gain[i]
		}
	}
}

// SwiGLU is the job in package inference.
func SwiGLU(dst, src []float32, width int) {
	for start := 0; start < len(dst); start += width {
		out, gates, values := dst[start:][:width], src[2*start:][:width], src[2*start+width:][:width]
		for i, gate := range gates {
			out[i] = gate / (1 + float32(math.Exp(float64(-gate)))) * values[i]
		}
	}
}

// GELU is the job in package inference.
func GELU(dst, src []float32) {
	for i, x := range src[:len(dst)] {
		dst[i] = 0.5 * x * float32(1+math.Erf(float64(x)*(1/math.Sqrt2)))
	}
}

// Rotary is the job in package inference.
func Rotary(dst, src, cos, sin []float32, heads, width int) {
	half := width / 2
	for r := range len(dst) / width {
		c, s := cos[r/heads*half:][:half], sin[r/heads*half:][:half]
		first, second := src[r*width:][:half], src[r*width+half:][:half]
		low, high := dst[r*width:][:half], dst[r*width+half:][:half]
		for i, a := range first {
			b := second[i]
			low[i], high[i] = float32(a*c[i])-float32(b*s[i]), float32(b*c[i])+float32(a*s[i])
		}
	}
}
