package examples_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device/num"
)

// widths has rows that are narrower than any register, that leave tails, and that outgrow a tile.
var widths = []int{1, 3, 32, 77, 768, 5001}

// rowCount is odd, so that code which works across rows has some left over.
const rowCount = 37

// uniform returns values from lo up to hi. They depend only on the arguments.
func uniform[T num.Real](seed uint64, n int, lo, hi float64) []T {
	r, values := rand.New(rand.NewPCG(seed, uint64(n))), make([]T, n)
	for i := range values {
		values[i] = num.Cast[T](lo + (hi-lo)*r.Float64())
	}
	return values
}

func randomBytes(seed uint64, n int) []byte { return uniform[byte](seed, n, 0, 256) }

// pair returns two slices of zeros.
func pair[T any](n int) (got, want []T) { return make([]T, n), make([]T, n) }

// requireClose allows each element an error of some share of the largest magnitude.
func requireClose[T float32 | float64](t *testing.T, want, got []T, share float64) {
	t.Helper()
	var largest float64
	for _, x := range want {
		largest = max(largest, math.Abs(float64(x)))
	}
	require.Positive(t, largest, "the test's input gives only zeros")
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= share*largest) {
			t.Fatalf("element %d of %d is %v, want %v", i, len(want), got[i], want[i])
		}
	}
}
