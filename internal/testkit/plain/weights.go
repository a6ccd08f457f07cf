// Package plain has the jobs under examples/ as ordinary Go loops, which the tests check
// them against and the benchmarks time them against. A conversion round a product keeps
// the compiler from fusing it with a sum. Inputs must be finite.
package plain

import (
	"encoding/binary"
	"math"

	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

func inverse(x float32) float32 {
	if x == 0 {
		return 0
	}
	return 1 / x
}

// extreme returns the first weight of the largest magnitude, or +0 if all are zero.
func extreme(weights []num.BFloat16) (found float32) {
	var largest float32
	for _, w := range weights {
		if x := workload.FromBFloat16(w); abs(x) > largest {
			found, largest = x, abs(x)
		}
	}
	return found
}

func putScale(block []byte, scale float32) {
	binary.LittleEndian.PutUint16(block, workload.ToFloat16(scale).Bits())
}

func scaleOf(block []byte) float32 {
	return workload.FromFloat16(num.Float16FromBits(binary.LittleEndian.Uint16(block)))
}

// QuantizeQ8 is the job in package weights.
func QuantizeQ8(blocks []byte, weights []num.BFloat16) {
	for b := range len(weights) / 32 {
		block, w := blocks[34*b:][:34], weights[32*b:][:32]
		scale := abs(extreme(w)) / 127
		putScale(block, scale)
		factor := inverse(scale)
		for i, x := range w {
			// In float64 this sum is exact, and it is quicker than math.Round.
			level := float64(workload.FromBFloat16(x) * factor)
			block[2+i] = byte(int8(level + math.Copysign(0.5, level)))
		}
	}
}

// DequantizeQ8 is the job in package weights.
func DequantizeQ8(weights []num.BFloat16, blocks []byte) {
	for b := range len(weights) / 32 {
		block, w := blocks[34*b:][:34], weights[32*b:][:32]
		scale := scaleOf(block)
		for i := range w {
			w[i] = workload.ToBFloat16(float32(int8(block[2+i])) * scale)
		}
	}
}

// QuantizeQ4 is the job in package weights.
func QuantizeQ4(blocks []byte, weights []num.BFloat16) {
	for b := range len(weights) / 32 {
		block, w := blocks[18*b:][:18], weights[32*b:][:32]
		scale := extreme(w) / -8
		putScale(block, scale)
		factor := inverse(scale)
		level := func(x num.BFloat16) byte { return byte(min(15, int(float32(workload.FromBFloat16(x)*factor)+8.5))) }
		for i := range 16 {
			block[2+i] = level(w[i]) | level(w[16+i])<<4
		}
	}
}

// DequantizeQ4 is the job in package weights.
func DequantizeQ4(weights []num.BFloat16, blocks []byte) {
	for b := range len(weights) / 32 {
		block, w := blocks[18*b:][:18], weights[32*b:][:32]
		scale := scaleOf(block)
		for i, pair := range block[2:] {
			w[i] = workload.ToBFloat16(float32(int(pair&15)-8) * scale)
			w[16+i] = workload.ToBFloat16(float32(int(pair>>4)-8) * scale)
		}
	}
}

var e2m1 = [16]float64{0, 0.5, 1, 1.5, 2, 3, 4, 6, 0, -0.5, -1, -1.5, -2, -3, -4, -6}

// DequantizeMXFP4 is the job in package weights.
func DequantizeMXFP4(weights []float32, blocks []byte) {
	for b := range len(weights) / 32 {
		block, w := blocks[17*b:][:17], weights[32*b:][:32]
		scale := math.Float64frombits((uint64(block[0]) + 1023 - 127) << 52)
		for i, pair := range block[1:] {
			w[i], w[16+i] = float32(e2m1[pair&15]*scale), float32(e2m1[pair>>4]*scale)
		}
	}
}

// QuantizeFloat8 is the job in package weights.
func QuantizeFloat8(dst []num.Float8E4M3, scales []float32, weights []num.BFloat16, width int) {
	for r := range scales {
		out, w := dst[r*width:][:width], weights[r*width:][:width]
		scales[r] = abs(extreme(w)) / 448
		factor := inverse(scales[r])
		for i, x := range w {
			out[i] = workload.ToFloat8E4M3(workload.FromBFloat16(x) * factor)
		}
	}
}
