package cpu_test

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device/cpu"
	"github.com/lanewise-go/lanewise/device/num"
)

// The kernels themselves are tested in internal/testkit/kerneltest. These tests are of the
// way to them: checks, pieces, threads and overlap.

func withThreads(t *testing.T, n int) {
	before := runtime.GOMAXPROCS(n)
	cpu.SetThreads(n)
	t.Cleanup(func() { cpu.SetThreads(0); runtime.GOMAXPROCS(before) })
}

func random[T num.Real](n int) []T {
	source, values := rand.New(rand.NewPCG(uint64(n), 0)), make([]T, n)
	for i := range values {
		values[i] = num.Cast[T](source.NormFloat64() * 1000)
	}
	return values
}

func panicOf(f func()) (err error) {
	defer func() { err, _ = recover().(error) }()
	f()
	return nil
}

func TestSlipsPanicBeforeWriting(t *testing.T) {
	x := []int{1, 2, 3}
	err := panicOf(func() { cpu.Add(x, x, x[:2]) })
	require.ErrorIs(t, err, cpu.ErrLength)
	require.EqualError(t, err, "cpu.Add: wrong length: len(dst) = 3, len(a) = 3, len(b) = 2")
	for _, slip := range []func(){
		func() { cpu.Neg(x[:2], x) }, func() { _ = cpu.Div(x, nil, x) }, func() { cpu.Dot[int](x, x[1:]) },
		func() { cpu.Filter(x[:1], []bool{false, true, true}, x) }, func() { cpu.Select(x, nil, x, x) },
	} {
		require.ErrorIs(t, panicOf(slip), cpu.ErrLength)
	}
	require.ErrorIs(t, panicOf(func() { cpu.Swap(x[:2], x[1:]) }), cpu.ErrOverlap)
	require.Error(t, panicOf(func() { cpu.SetThreads(-1) }))
	require.Equal(t, []int{1, 2, 3}, x)
}

func TestEmptyInput(t *testing.T) {
	cpu.Add[float32](nil, nil, []float32{})
	require.NoError(t, cpu.DivScalar[int](nil, nil, 0))
	require.Zero(t, math.Float64bits(cpu.Sum[float64, float32](nil)))
	_, ok := cpu.MaxOf[int8](nil)
	require.False(t, ok)
	require.Equal(t, -1, cpu.ArgMin[int8](nil))
	require.True(t, cpu.Equal(nil, []bool{}))
	require.Zero(t, cpu.Filter[int](nil, nil, nil))
}

func TestDefinedTypes(t *testing.T) {
	type celsius float32
	type id uint
	type flag bool
	warm, ids, hot := []celsius{-1.5, 300}, make([]id, 2), make([]flag, 2)
	cpu.AddScalar(warm, warm, 0.25)
	cpu.Convert(ids, warm)
	cpu.Convert(hot, ids)
	cpu.Not(hot, hot)
	require.Equal(t, []any{[]celsius{-1.25, 300.25}, []id{0, 300}, []flag{true, false}}, []any{warm, ids, hot})
	require.Equal(t, celsius(299), cpu.Sum[celsius](warm))
}

// The longest call is past the last cache of usual machines, so that it streams.
func TestLongCalls(t *testing.T) {
	for _, threads := range []int{1, 5} {
		withThreads(t, threads)
		for _, n := range []int{70_001, 1<<20 + 3, 6_000_005} {
			if testing.Short() && n > 2<<20 {
				continue
			}
			a, b := make([]int32, n), make([]int32, n)
			for i := range a {
				a[i], b[i] = int32(i*7), int32(i%1000+1)
			}
			for _, zeroAt := range []int{0, n / 2, n - 1} {
				padded := slices.Repeat([]int32{-1}, n+2)
				b[zeroAt] = 0
				require.ErrorIs(t, cpu.Div(padded[1:n+1], a, b), cpu.ErrDivideByZero)
				b[zeroAt] = 1
				for i, got := range padded[1 : n+1] {
					if got != a[i]/b[i] {
						t.Fatalf("%d threads, n = %d: element %d is %d, not %d", threads, n, i, got, a[i]/b[i])
					}
				}
				require.Equal(t, [2]int32{-1, -1}, [2]int32{padded[0], padded[n+1]})
			}
			require.NoError(t, cpu.Mod(a, a, b))
		}
	}
}

func TestReductionsIgnoreThreadsAndAlignment(t *testing.T) {
	const n = 1_300_021
	values := random[float32](n)
	mask := make([]bool, n)
	cpu.GtScalar(mask, values, 500)
	wantKept := slices.DeleteFunc(slices.Clone(values), func(x float32) bool { return x <= 500 })
	withThreads(t, 1)
	sum, dot := cpu.Sum[float64](values), cpu.Dot[float64](values, values)
	for threads := 1; threads < 6; threads++ {
		withThreads(t, threads)
		moved := append(make([]float32, threads, threads+n), values...)[threads:]
		require.Equal(t, [2]float64{sum, dot}, [2]float64{cpu.Sum[float64](moved), cpu.Dot[float64](moved, values)})
		require.Equal(t, slices.Index(values, slices.Min(values)), cpu.ArgMin(moved))
		kept := make([]float32, n)
		require.True(t, slices.Equal(wantKept, kept[:cpu.Filter(kept, mask, moved)]))
		require.True(t, cpu.Equal(moved, values))
		moved[n-threads*200_000], moved[n-1] = float32(math.NaN()), float32(math.NaN())
		require.False(t, cpu.Equal(moved, values))
		require.Equal(t, n-threads*200_000, cpu.ArgMax(moved))
	}
}

func TestNarrowSumsDoNotOverflow(t *testing.T) {
	const n = 300_000
	require.Equal(t, uint64(n*math.MaxUint16), cpu.Sum[uint64](slices.Repeat([]uint16{math.MaxUint16}, n)))
	bytes := slices.Repeat([]uint8{255}, n)
	require.Equal(t, int64(n*255*255), cpu.Dot[int64](bytes, bytes))
}

func TestEveryOverlap(t *testing.T) {
	for _, n := range []int{5, 100, 40_000} {
		start := random[int16](n + 4)
		for at := range 5 * 5 * 5 {
			d, a, b := at%5, at/5%5, at/25
			got, want := slices.Clone(start), slices.Clone(start)
			for i := range n {
				want[d+i] = start[a+i] - start[b+i]
			}
			cpu.Sub(got[d:d+n], got[a:a+n], got[b:b+n])
			require.True(t, slices.Equal(want, got), "n = %d, offsets %d %d %d", n, d, a, b)
		}
		for _, at := range []int{0, 1, n / 2, n} {
			wide := random[int16](n)
			want := make([]int8, n)
			for i, x := range wide {
				want[i] = int8(x)
			}
			bytes, _ := num.Reinterpret[int8](wide)
			cpu.Convert(bytes[at:at+n], wide)
			require.True(t, slices.Equal(want, bytes[at:at+n]), "narrowing %d at %d", n, at)
		}
	}
}

func TestManyCallersAtOnce(t *testing.T) {
	withThreads(t, 4)
	var callers sync.WaitGroup
	for caller := range int64(8) {
		callers.Go(func() {
			x := make([]int64, 400_000)
			for range 5 {
				cpu.AddScalar(x, x, caller)
			}
			if got := cpu.Sum[int64](x); got != 5*caller*int64(len(x)) {
				t.Errorf("caller %d has the sum %d", caller, got)
			}
		})
	}
	callers.Wait()
}

func TestSingleThreadedCallsDoNotAllocate(t *testing.T) {
	withThreads(t, 1)
	for _, n := range []int{16, 1 << 20} {
		x, z, half, mask := random[int32](n), make([]complex128, n), make([]num.Float16, n), make([]bool, n)
		require.Zero(t, testing.AllocsPerRun(3, func() {
			cpu.Add(x, x, x)
			_ = cpu.DivScalar(x, x, 0)
			cpu.MulScalar(z, z, 1i)
			cpu.Convert(half, x)
			cpu.GtScalar(mask, x, num.Cast[int32](half[0]))
			cpu.Filter(x, mask, x)
			cpu.Sum[float32](half)
			cpu.ArgMax(x)
			cpu.Equal(x, x)
		}))
	}
}
