package cuda

import (
	"errors"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/expr"
	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/internal/testkit/standin"
)

// cost is what some work asks of the driver.
type cost struct{ launches, waits, allocations int }

func costOf(t *testing.T, work func() error) cost {
	t.Helper()
	count := func() cost {
		return cost{standin.Calls("cuLaunchKernel"), standin.Waits.Get(),
			standin.Calls("cuMemAllocFromPoolAsync") + standin.Calls(cuMemAlloc.Name) + standin.Calls("cuMemHostAlloc")}
	}
	before := count()
	require.NoError(t, work())
	after := count()
	return cost{after.launches - before.launches, after.waits - before.waits, after.allocations - before.allocations}
}

func errorOf[T any](_ T, err error) error { return err }

func raceDetector() bool {
	info, _ := debug.ReadBuildInfo()
	return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

func TestCostOfEachKindOfCall(t *testing.T) {
	standin.Use(t, *source)
	const n = 1 << 20
	long, short := vec(t, gpu0, make([]float32, n)...), vec(t, gpu0, make([]float32, 10_000)...)
	brains, whole := vec(t, gpu0, make([]num.BFloat16, n)...), vec[int32](t, gpu0, 8, 16)
	kept, mask := vec(t, gpu0, make([]float32, n)...), vec(t, gpu0, make([]bool, n)...)
	formula := expr.Sqrt(expr.MulScalar(expr.Of(long), 2))
	perRow, rowSums := vec(t, gpu0, make([]float32, n/256)...), formula.Rows(256).RowSum()
	pair := vec[float32](t, gpu0, 1, 2)
	taken := expr.Take(expr.Of(vec[int32](t, gpu0, 1, 2, 3)), expr.Of(whole))
	standin.Discard.Set(t, 1)

	for _, c := range []struct {
		name string
		want cost
		heap bool // it may allocate in Go
		work func() error
	}{
		{"Add", cost{1, 0, 0}, false, func() error { return device.Add(long, long, long) }},
		{"Convert", cost{1, 0, 0}, false, func() error { return device.Convert(brains, long) }},
		{"DivScalar", cost{1, 0, 0}, false, func() error { return device.DivScalar(whole, whole, 3) }},
		{"Div", cost{1, 1, 0}, false, func() error { return device.Div(whole, whole, whole) }},
		{"Copy", cost{0, 0, 0}, true, func() error { return device.Copy(kept, long) }},
		{"short Sum", cost{1, 1, 0}, false, func() error { return errorOf(device.Sum[float64](short)) }},
		{"short ArgMax", cost{1, 1, 0}, false, func() error { return errorOf(device.ArgMax(short)) }},
		{"Sum", cost{2, 1, 0}, false, func() error { return errorOf(device.Sum[float32](brains)) }},
		{"Dot", cost{2, 1, 0}, false, func() error { return errorOf(device.Dot[float64](long, long)) }},
		{"MaxOf", cost{2, 1, 0}, false, func() error { _, _, err := device.MaxOf(long); return err }},
		{"ArgMin", cost{2, 1, 0}, false, func() error { return errorOf(device.ArgMin(long)) }},
		{"Equal", cost{2, 1, 0}, false, func() error { return errorOf(device.Equal(long, kept)) }},
		{"Filter", cost{2, 1, 0}, false, func() error { return errorOf(device.Filter(kept, mask, long)) }},
		{"Filter in place", cost{2, 1, 1}, true, func() error { return errorOf(device.Filter(long, mask, long)) }},
		{"Sort", cost{12, 0, 2}, true, func() error { return device.Sort(long, long) }},
		{"TopK", cost{23, 0, 1}, true, func() error { return device.TopK(whole, long) }},
		{"CumSum", cost{3, 0, 0}, true, func() error { return device.CumSum(long, long) }},
		{"Put", cost{3, 1, 0}, true, func() error { return device.Put(short, whole, pair) }},
		{"Take", cost{1, 1, 0}, true, func() error { return device.Take(pair, short, whole) }},
		{"formula", cost{1, 0, 0}, false, func() error { return expr.Eval(long, formula) }},
		{"formula's Sum", cost{2, 1, 0}, false, func() error { return errorOf(expr.Sum[float64](formula)) }},
		{"formula's ArgMax", cost{2, 1, 0}, false, func() error { return errorOf(expr.ArgMax(formula)) }},
		{"row sums", cost{1, 0, 0}, false, func() error { return expr.Eval(perRow, rowSums) }},
		{"Take", cost{1, 1, 0}, false, func() error { return expr.Eval(whole, taken) }},
		{"ToSlice", cost{0, 1, 0}, true, func() error { return errorOf(whole.ToSlice()) }},
		{"reference and Load", cost{1, 1, 0}, true, func() error { return errors.Join(whole.At(0).Inc(), errorOf(whole.At(0).Load())) }},
		{"New and Close", cost{1, 0, 1}, true, func() error { v, err := device.New[int8](gpu0, n); return errors.Join(err, v.Close()) }},
	} {
		require.NoError(t, errors.Join(c.work(), device.Synchronize(gpu0)), c.name) // the first time compiles
		assert.Equal(t, c.want, costOf(t, c.work), c.name)
		if !c.heap && !raceDetector() { // under which the pool in purego drops items
			assert.Zero(t, testing.AllocsPerRun(100, func() { _ = c.work() }), "%s allocates in Go", c.name)
		}
	}
}

func TestReferencesShareLaunches(t *testing.T) {
	standin.Use(t, *source)
	v, w := vec[int32](t, gpu0, 6, 3), vec[int32](t, gpu0, 1, 2)
	r := device.Int(v.At(0))
	require.Equal(t, cost{}, costOf(t, func() error {
		return errors.Join(r.Add(7), r.Shl(4), r.Xor(3), r.Div(2), r.Swap(w.At(1)), device.Assign(v.At(1), w.At(0)))
	}))
	loaded := costOf(t, func() error { return errorOf(v.At(0).Load()) })
	require.Equal(t, []int{1, 1}, []int{loaded.launches, loaded.waits})
	holds(t, v, 2, 1)
	holds(t, w, 1, 105)
}

// The stand-in reads the source of a copy only when the stream reaches it. These are more
// batches than there are couriers to stage them, and no two are alike.
func TestStagedBatchesKeepTheirContents(t *testing.T) {
	standin.Use(t, *source)
	const batches = 2*stagingCouriers + 1
	want := make([]int32, batches*1024)
	v := vec(t, gpu0, want...)
	stored := costOf(t, func() (err error) {
		for i := range want {
			want[i] = int32(i + 1)
			err = errors.Join(err, v.At(i).Store(want[i]))
		}
		return errors.Join(err, device.Synchronize(gpu0))
	})
	require.Equal(t, batches, stored.launches)
	holds(t, v, want...)
}
