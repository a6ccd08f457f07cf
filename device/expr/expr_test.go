package expr_test

import (
	"runtime"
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

	for range 200_000 {
		e = expr.Not(e)
	}
	require.ErrorIs(t, expr.Eval(x, e), expr.ErrTooLarge)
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

func TestBadFormulas(t *testing.T) {
	x := device.Wrap([]int{1})
	require.ErrorIs(t, expr.Eval(x, nil), expr.ErrNil)
	require.ErrorIs(t, expr.Eval(x, expr.Add(expr.Of(x), nil)), expr.ErrNil)
	require.ErrorIs(t, expr.Eval(x, expr.Add(expr.Parameter[int]{}, expr.Of(x))), expr.ErrNil)
	require.ErrorIs(t, expr.Eval(x, expr.Of[int](nil)), device.ErrClosed)
	require.ErrorIs(t, expr.Eval(nil, expr.Of(x)), device.ErrClosed)
	_, err := expr.Sum[int](expr.Const(1))
	require.ErrorIs(t, err, device.ErrLength)

	meta, _ := device.New[int](device.Meta(), 3)
	require.NoError(t, expr.Eval(meta, expr.Neg(expr.Of(meta))))
	_, ok, err := expr.MinOf(expr.Of(meta))
	require.ErrorIs(t, err, device.ErrNoData)
	require.False(t, ok)
	at, err := expr.ArgMin(expr.Of(device.Wrap[int](nil)))
	require.NoError(t, err)
	require.Equal(t, -1, at)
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
