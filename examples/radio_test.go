package examples_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/examples/radio"
	"github.com/lanewise-go/lanewise/internal/testkit/plain"
)

const samples = 10_007

func stream(seed uint64) []int16 { return uniform[int16](seed, 2*samples, -33000, 33000) }

func signal() []complex64 {
	z, parts := make([]complex64, samples), uniform[float32](1, 2*samples, -1, 1)
	for i := range z {
		z[i] = complex(parts[2*i], parts[2*i+1])
	}
	return z
}

func parts(z []complex64) (both []float32) {
	for _, x := range z {
		both = append(both, real(x), imag(x))
	}
	return both
}

func TestDecibels(t *testing.T) {
	iq := append([]int16{0, 0, math.MinInt16, 0}, stream(1)...)
	got, want := pair[float32](len(iq) / 2)
	require.NoError(t, radio.Decibels(got, iq))
	plain.Decibels(want, iq)
	requireClose(t, want, got, 1e-7)
	require.Zero(t, got[1], "full scale")
}

func TestShift(t *testing.T) {
	got, want := pair[complex64](samples)
	require.NoError(t, radio.Shift(got, signal(), -77, 987_654_321))
	plain.Shift(want, signal(), -77, 987_654_321)
	requireClose(t, parts(want), parts(got), 1e-6)
}

func TestFM(t *testing.T) {
	got, want := pair[float32](samples - 1)
	require.NoError(t, radio.FM(got, signal()))
	plain.FM(want, signal())
	requireClose(t, want, got, 1e-6)
	require.NoError(t, radio.FM(nil, nil))
}

func TestMix(t *testing.T) {
	got, want := pair[int16](2 * samples)
	gains := [2]float32{0.5, 1.3}
	require.NoError(t, radio.Mix(got, stream(1), stream(2), gains))
	plain.Mix(want, stream(1), stream(2), gains)
	require.Equal(t, want, got)
	require.Subset(t, got, []int16{math.MinInt16, math.MaxInt16})
}
