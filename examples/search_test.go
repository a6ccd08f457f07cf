package examples_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/examples/search"
	"github.com/lanewise-go/lanewise/internal/testkit/plain"
)

// scores runs a search both ways at each width, on elements of up to some magnitude.
func scores[S, T num.Real](t *testing.T, magnitude float64, job func([]S, []T, []T) error, loop func([]S, []T, []T)) (want, got []S) {
	for _, width := range widths {
		rows, query := uniform[T](1, rowCount*width, -magnitude, magnitude), uniform[T](2, width, magnitude/2, magnitude)
		for r := range rowCount {
			rows[r*width] = query[0] // a row of zeros has no angle
		}
		ours, theirs := pair[S](rowCount)
		require.NoError(t, job(ours, rows, query))
		loop(theirs, rows, query)
		want, got = append(want, theirs...), append(got, ours...)
	}
	return want, got
}

func closeScores[T num.Real](t *testing.T, magnitude float64, job func([]float32, []T, []T) error, loop func([]float32, []T, []T)) {
	t.Helper()
	want, got := scores(t, magnitude, job, loop)
	requireClose(t, want, got, 1e-5)
}

func equalScores[T num.Real](t *testing.T, magnitude float64, job func([]int32, []T, []T) error, loop func([]int32, []T, []T)) {
	t.Helper()
	want, got := scores(t, magnitude, job, loop)
	require.Equal(t, want, got)
}

func TestSearchFloats(t *testing.T) {
	closeScores(t, 1, search.Dot[float32, float32], plain.Dot[float32, float32])
	closeScores(t, 1, search.Cosine[float32, float32], plain.Cosine[float32, float32])
	closeScores(t, 1, search.L2[float32, float32], plain.L2[float32, float32])
	closeScores(t, 1, search.Dot[float32, num.Float16], plain.OnHalves(plain.Dot[float32, float32]))
	closeScores(t, 1, search.Cosine[float32, num.Float16], plain.OnHalves(plain.Cosine[float32, float32]))
	closeScores(t, 1, search.L2[float32, num.Float16], plain.OnHalves(plain.L2[float32, float32]))
}

func TestSearchIntegers(t *testing.T) {
	equalScores(t, 129, search.Dot[int32, int8], plain.Dot[int32, int8])
	closeScores(t, 129, search.Cosine[int32, int8], plain.Cosine[int32, int8])
	equalScores(t, 129, search.L2[int32, int8], plain.L2[int32, int8])
	equalScores(t, 0x1p64, search.Hamming, plain.Hamming)
}
