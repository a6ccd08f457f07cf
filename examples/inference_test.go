package examples_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/examples/inference"
	"github.com/lanewise-go/lanewise/internal/testkit/plain"
)

func TestSoftmax(t *testing.T) {
	for _, width := range widths {
		logits := uniform[float32](1, rowCount*width, 990, 1010) // whose exponentials would overflow
		got, want := pair[float32](len(logits))
		require.NoError(t, inference.Softmax(got, logits, width))
		plain.Softmax(want, logits, width)
		requireClose(t, want, got, 1e-6)
	}
}

func TestRMSNorm(t *testing.T) {
	for _, width := range widths {
		x, gain := uniform[float32](1, rowCount*width, -3, 3), uniform[float32](2, width, 0.5, 2)
		clear(x[:width])
		got, want := pair[float32](len(x))
		require.NoError(t, inference.RMSNorm(got, x, gain, 1e-5))
		plain.RMSNorm(want, x, gain, 1e-5)
		requireClose(t, want, got, 1e-5)
	}
}

func TestActivations(t *testing.T) {
	for _, width := range widths {
		x := uniform[float32](1, 2*rowCount*width, -8, 8)
		got, want := pair[float32](len(x) / 2)
		require.NoError(t, inference.SwiGLU(got, x, width))
		plain.SwiGLU(want, x, width)
		requireClose(t, want, got, 1e-6)

		require.NoError(t, inference.GELU(got, x[:len(got)]))
		plain.GELU(want, x)
		requireClose(t, want, got, 1e-6)
	}
}

func TestRotaryInPlace(t *testing.T) {
	const heads = 5
	for _, half := range widths[:4] {
		x := uniform[float32](1, rowCount*heads*2*half, -3, 3)
		cos, sin := uniform[float32](2, rowCount*half, -1, 1), uniform[float32](3, rowCount*half, -1, 1)
		want := make([]float32, len(x))
		plain.Rotary(want, x, cos, sin, heads, 2*half)
		require.NoError(t, inference.Rotary(x, x, cos, sin, heads, 2*half))
		require.Equal(t, want, x)
	}
}
