package expr_test

import (
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/cpu"
	"github.com/lanewise-go/lanewise/device/expr"
)

func counting(n int) []uint32 {
	values := make([]uint32, n)
	for i := range values {
		values[i] = uint32(i)
	}
	return values
}

func TestSizeLimit(t *testing.T) {
	x := device.Wrap(counting(300))
	// Written out, this formula would have 2^4095 leaves.
	e := expr.Of(x)
	for range expr.MaxNodes - 1 {
		e = expr.Max(e, e)
	}
	total, err := expr.Sum[int](e)
	require.NoError(t, err)
	require.Equal(t, 299*300/2, total)
	at, err := expr.ArgMax(e)
	require.NoError(t, err)
	require.Equal(t, 299, at)
	require.NoError(t, expr.Eval(x, e))

	e = e.Not()
	_, err = expr.Sum[int](e)
	require.ErrorIs(t, err, expr.ErrTooLarge)
	require.ErrorIs(t, expr.Eval(x, e), expr.ErrTooLarge)
	for range 200_000 {
		e = expr.Not(e)
	}
	require.ErrorContains(t, expr.Eval(x, e), "the limit is 4096 nodes")
	require.Equal(t, "(a formula of more than 4096 nodes)", e.String())
}

// TestShiftedViewsOfShiftedViews would take 2^16 loads for each element if every view were pushed down.
func TestShiftedViewsOfShiftedViews(t *testing.T) {
	const levels = 16
	n := 1 << levels
	e := expr.From(counting(n))
	for width := 1; width < 1<<levels; width *= 2 {
		e, n = e.Columns(0, n-width).Add(e.Columns(width, n)), n-width
	}
	total, err := expr.Sum[uint32](e)
	require.NoError(t, err)
	require.EqualValues(t, 1<<levels*(1<<levels-1)/2, total)
}

func TestLongChainOfRowReductions(t *testing.T) {
	x := counting(40)
	e := expr.From(x).Rows(20)
	for range 1300 {
		e = e.Sub(e.RowMin()).AddScalar(1)
	}
	require.NoError(t, expr.Run(expr.From(x).Assign(e)))
	require.Equal(t, slices.Repeat(counting(21)[1:], 2), x)
}

func TestManyLiveValues(t *testing.T) {
	const n, terms = 1000, 600
	x, dst := expr.Of(device.Wrap(counting(n))), make([]uint32, n)
	e := x
	for i := range uint32(terms) {
		e = expr.Add(expr.MulScalar(x, i), e)
	}
	require.NoError(t, expr.Eval(device.Wrap(dst), e))
	for i, got := range dst {
		require.EqualValues(t, i*(1+terms*(terms-1)/2), got)
	}
}

func TestEqualParametersStayApart(t *testing.T) {
	x, a, b := device.Wrap([]int{10}), expr.Param(1), expr.Param(1)
	e := expr.Sub(expr.Mul(expr.Of(x), a), expr.Mul(expr.Of(x), b))
	for want := range 3 {
		total, err := expr.Sum[int](e)
		require.NoError(t, err)
		require.Equal(t, 10*want, total)
		a.Set(a.Get() + 1)
	}
}

func TestLongFormulasOnManyGoroutines(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	n := 5_000_003 // enough to stream
	if testing.Short() {
		n /= 8
	}
	input, want := counting(n), make([]float32, n)
	cpu.Convert(want, input)
	cpu.Sqrt(want, want)
	e := expr.Sqrt(expr.Cast[float32](expr.Of(device.Wrap(input))))
	var callers sync.WaitGroup
	for skip := range 3 {
		callers.Go(func() {
			got := make([]float32, skip+n)[skip:]
			if err := expr.Eval(device.Wrap(got), e); err != nil || !cpu.Equal(got, want) {
				t.Errorf("wrong elements: %v", err)
			}
			if total, err := expr.Sum[float64](e); err != nil || total != cpu.Sum[float64](want) {
				t.Errorf("wrong sum %v: %v", total, err)
			}
			if at, err := expr.ArgMax(e); err != nil || at != cpu.ArgMax(want) {
				t.Errorf("wrong index %v: %v", at, err)
			}
		})
	}
	callers.Wait()
}
