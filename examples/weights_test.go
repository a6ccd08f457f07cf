package examples_test

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/examples/weights"
	"github.com/lanewise-go/lanewise/internal/testkit/plain"
)

// block returns 32 weights: some given ones, then zeros.
func block(first ...float32) []num.BFloat16 {
	w := make([]num.BFloat16, 32)
	for i, x := range first {
		w[i] = num.Cast[num.BFloat16](x)
	}
	return w
}

// layer has random blocks, blocks with few values, in which ties are common, and blocks of zeros.
func layer() []num.BFloat16 {
	w := uniform[num.BFloat16](1, 32*301, -0.3, 0.3)
	for _, level := range uniform[int8](2, 32*200, -4.9, 4.9) {
		w = append(w, num.Cast[num.BFloat16](level))
	}
	return slices.Concat(w, block(), block(float32(math.Copysign(0, -1))), block(1e-6, -3e-7), block(5e4, 1))
}

// The bytes here are worked out by hand from GGUF's layout.
func TestKnownBlocks(t *testing.T) {
	q8 := make([]byte, weights.Q8Bytes)
	require.NoError(t, weights.QuantizeQ8(q8, block(-127, 0.5, -0.5, 2.5, 100)))
	require.Equal(t, append([]byte{0x00, 0x3c, 0x81, 1, 0xff, 3, 100}, make([]byte, 27)...), q8, "halves round away from zero")

	for name, test := range map[string]struct {
		weights []num.BFloat16
		start   []byte // the rest is 0x88
	}{
		"the negative extreme is first": {block(1, -8, 8), []byte{0x00, 0x3c, 0x89, 0x80, 0x8f}},
		"the positive extreme is first": {block(1, 8, -8), []byte{0x00, 0xbc, 0x87, 0x80, 0x8f}},
		"the second half is high":       {block(append(make([]float32, 16), -16, 2)...), []byte{0x00, 0x40, 0x08, 0x98}},
		"zeros have a scale of -0":      {block(), []byte{0x00, 0x80}},
	} {
		q4 := make([]byte, weights.Q4Bytes)
		require.NoError(t, weights.QuantizeQ4(q4, test.weights))
		require.Equal(t, append(test.start, bytes.Repeat([]byte{0x88}, len(q4)-len(test.start))...), q4, name)
	}
}

func TestBlocksAndBack(t *testing.T) {
	type (
		brains = []num.BFloat16
		format struct {
			size            int
			quantize        func([]byte, brains) error
			dequantize      func(brains, []byte) error
			plainQuantize   func([]byte, brains)
			plainDequantize func(brains, []byte)
		}
	)
	for name, f := range map[string]format{
		"Q8_0": {weights.Q8Bytes, weights.QuantizeQ8[num.BFloat16], weights.DequantizeQ8[num.BFloat16], plain.QuantizeQ8, plain.DequantizeQ8},
		"Q4_0": {weights.Q4Bytes, weights.QuantizeQ4[num.BFloat16], weights.DequantizeQ4[num.BFloat16], plain.QuantizeQ4, plain.DequantizeQ4},
	} {
		t.Run(name, func(t *testing.T) {
			w := layer()
			got, want := pair[byte](len(w) / 32 * f.size)
			require.NoError(t, f.quantize(got, w))
			f.plainQuantize(want, w)
			require.Equal(t, want, got)

			back, wantBack := pair[num.BFloat16](len(w))
			require.NoError(t, f.dequantize(back, want))
			f.plainDequantize(wantBack, want)
			require.Equal(t, wantBack, back)

			require.ErrorIs(t, f.quantize(got[f.size:], w), device.ErrLength)
		})
	}
}

func TestMXFP4(t *testing.T) {
	blocks := randomBytes(1, 256*weights.MXFP4Bytes)
	for exponent := range 256 {
		blocks[exponent*weights.MXFP4Bytes] = byte(exponent)
	}
	got, want := pair[float32](256 * 32)
	require.NoError(t, weights.DequantizeMXFP4(got, blocks))
	plain.DequantizeMXFP4(want, blocks)
	require.Equal(t, want, got)
}

func TestFloat8(t *testing.T) {
	for _, width := range widths {
		w := uniform[num.BFloat16](1, rowCount*width, -2, 2)
		clear(w[:width])
		got, want := pair[num.Float8E4M3](len(w))
		scales, wantScales := pair[float32](rowCount)
		require.NoError(t, weights.QuantizeFloat8(got, scales, w, width))
		plain.QuantizeFloat8(want, wantScales, w, width)
		require.Equal(t, wantScales, scales)
		require.True(t, slices.Equal(want, got), "width %d", width)
	}
}
