package examples_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/examples/finance"
	"github.com/lanewise-go/lanewise/internal/testkit/plain"
)

func TestBlackScholes(t *testing.T) {
	const n = 1003
	spot, strike, years := uniform[float64](1, n, 50, 150), uniform[float64](2, n, 50, 150), uniform[float64](3, n, 0.01, 3)
	spot[0], strike[0], years[0] = 100, 100, 1
	calls, wantCalls := pair[float64](n)
	puts, wantPuts := pair[float64](n)
	require.NoError(t, finance.BlackScholes(calls, puts, spot, strike, years, 0.05, 0.2))
	plain.BlackScholes(wantCalls, wantPuts, spot, strike, years, 0.05, 0.2)
	requireClose(t, wantCalls, calls, 1e-14)
	requireClose(t, wantPuts, puts, 1e-14)
	require.InDeltaSlice(t, []float64{10.4506, 5.5735}, []float64{calls[0], puts[0]}, 1e-4, "the textbook case")
}
