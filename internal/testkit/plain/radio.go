package plain

import "math"

// Decibels is the job in package radio.
func Decibels(dst []float32, iq []int16) {
	for k := range dst {
		i, q := float64(iq[2*k]), float64(iq[2*k+1])
		dst[k] = float32(10 * math.Log10(max((i*i+q*q)/(1<<30), 1e-20)))
	}
}

// Shift is the job in package radio.
func Shift(dst, src []complex64, phase, step int32) {
	for i, z := range src[:len(dst)] {
		sin, cos := math.Sincos(float64(phase) * (math.Pi / (1 << 31)))
		dst[i] = z * complex(float32(cos), float32(sin))
		phase += step
	}
}

// FM is the job in package radio.
func FM(dst []float32, src []complex64) {
	for i := range dst {
		z := src[i+1] * complex(real(src[i]), -imag(src[i]))
		dst[i] = float32(math.Atan2(float64(imag(z)), float64(real(z))))
	}
}

// rounded returns the nearest whole number in a range, ties to even.
func rounded(x float32, lowest, highest int) int {
	return min(max(int(math.RoundToEven(float64(x))), lowest), highest)
}

// Mix is the job in package radio.
func Mix(dst, mix, track []int16, gains [2]float32) {
	for i := range dst {
		dst[i] = int16(rounded(float32(mix[i])+float32(float32(track[i])*gains[i&1]), math.MinInt16, math.MaxInt16))
	}
}
