package cuda

import (
	"errors"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/expr"
	"github.com/lanewise-go/lanewise/internal/testkit/standin"
)

// cost returns how many launches and waits some work takes.
func cost(t *testing.T, work func() error) [2]int {
	t.Helper()
	count := func() [2]int { return [2]int{standin.Calls("cuLaunchKernel"), standin.Waits.Get()} }
	before := count()
	require.NoError(t, work())
	after := count()
	return [2]int{after[0] - before[0], after[1] - before[1]}
}

func TestOnlyReadsWait(t *testing.T) {
	standin.Use(t, *source)
	v, w := vec[int32](t, gpu0, 8, 16), vec[int32](t, gpu0, 1, 2)
	require.Equal(t, [2]int{2, 0}, cost(t, func() error {
		return errors.Join(device.Add(v, v, w), device.DivScalar(v, v, 3), device.Copy(w, v))
	}))
	require.Equal(t, [2]int{1, 1}, cost(t, func() error { return device.Div(v, v, w) }))
	require.Equal(t, [2]int{1, 0}, cost(t, func() error {
		return expr.Eval(v, expr.Neg(expr.Mul(expr.AddScalar(expr.Of(v), 1), expr.Of(w))))
	}))
	r := device.Int(v.At(0))
	require.Equal(t, [2]int{0, 0}, cost(t, func() error {
		return errors.Join(r.Add(7), r.Shl(4), r.Xor(3), r.Div(2), r.Swap(w.At(1)), device.Assign(v.At(1), w.At(0)))
	}))
	require.Equal(t, [2]int{1, 1}, cost(t, func() error { _, err := v.At(0).Load(); return err }))
	holds(t, v, 6, 3)
	holds(t, w, 3, 9)

	require.Equal(t, [2]int{10, 1}, cost(t, func() (err error) {
		for range 10_000 {
			err = errors.Join(err, v.At(1).Inc())
		}
		return errors.Join(err, device.Synchronize(gpu0))
	}))
	holds(t, v, 6, 10_003)
}

func TestLaunchAllocatesNothing(t *testing.T) {
	standin.Use(t, *source)
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("under the race detector, the pool in purego drops items")
	}
	v := vec[float32](t, gpu0, 1, 2)
	formula := expr.Sqrt(expr.MulScalar(expr.Of(v), 2))
	standin.Discard.Set(t, 1)
	require.Zero(t, testing.AllocsPerRun(1000, func() {
		if device.Add(v, v, v) != nil || device.MulScalar(v, v, 2) != nil || expr.Eval(v, formula) != nil || v.At(0).Inc() != nil {
			t.Fail()
		}
	}))
}

func TestCompiledFormulasAreBounded(t *testing.T) {
	standin.Use(t, *source)
	before := standin.Modules.Get()
	v := vec[int32](t, gpu1, 0)
	const shapes = 1 << 10
	for shape := range shapes {
		formula := expr.Of(v)
		for bit := 1; bit < shapes; bit *= 2 {
			if formula = expr.Not(formula); shape&bit != 0 {
				formula = expr.AddScalar(formula, 0)
			}
		}
		require.NoError(t, expr.Eval(v, expr.AddScalar(formula, 1)))
	}
	holds(t, v, shapes)
	require.LessOrEqual(t, standin.Modules.Get()-before, shapes/2)
}

func TestCopiesBetweenPlaces(t *testing.T) {
	standin.Use(t, *source)
	places := []device.Place{device.CPU(), device.Pinned(), gpu0, gpu1}
	for _, from := range places {
		for _, to := range places {
			src, dst := vec[int16](t, from, 1, 2, 3), vec[int16](t, to, 0, 0, 0)
			require.NoError(t, errors.Join(src.At(0).Dec(), device.Copy(dst, src), device.Neg(src, src)))
			holds(t, dst, 0, 2, 3)
		}
	}
	a, b := vec[int8](t, gpu0, 1), vec[int8](t, gpu1, 1)
	require.ErrorIs(t, device.Add(a, a, b), device.ErrPlaceMismatch)
	_, err := device.New[int8](device.CUDA(2), 1)
	require.ErrorIs(t, err, device.ErrNoDevice)
}

func TestFacts(t *testing.T) {
	standin.Use(t, *source)
	require.Equal(t, 2, device.Count(device.KindCUDA))
	p, _ := gpu1.AsCUDA()
	name, nameErr := p.Name()
	major, minor, capabilityErr := p.ComputeCapability()
	require.NoError(t, errors.Join(nameErr, capabilityErr))
	require.Equal(t, []any{"Stand-in 1", 9, 0}, []any{name, major, minor})

	settle(t)
	free := func() uint64 {
		free, total, err := p.Memory()
		require.NoError(t, errors.Join(err, device.Synchronize(gpu1)))
		require.EqualValues(t, standin.Capacity.Get(), total)
		return free
	}
	before := free()
	v := vec(t, gpu1, make([]byte, 1000)...)
	require.Equal(t, before-1000, free())
	require.NoError(t, errors.Join(v.Close(), device.Synchronize(gpu1)))
	require.Equal(t, before, free())
}
