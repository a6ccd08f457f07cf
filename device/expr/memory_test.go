//go:build !race

// The race detector makes pools drop what they hold.

package expr_test

import (
	"flag"
	"runtime"
	"testing"
	"weak"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/cpu"
	"github.com/lanewise-go/lanewise/device/expr"
	"github.com/lanewise-go/lanewise/internal/run/evaluate"
)

func TestKeptFormulasDoNotAllocate(t *testing.T) {
	cpu.SetThreads(1)
	defer cpu.SetThreads(0)
	bothWays(t, func(t *testing.T) {
		for _, n := range []int{16, 1 << 18} {
			v, memory := device.Wrap(ones(n)), [][]float32{ones(n), ones(n), ones(n)}
			dst, x, gain, turn := expr.Var[float32](), expr.Var[float32](), expr.Param[float32](1), 0
			e, rows := x.Mul(gain).Add(x.Sqrt()).Clamp(0, 9), x.Rows(8)
			flat, normalised := dst.Assign(e), dst.Assign(rows.Div(rows.RowSum()))
			bits := expr.Bits(expr.From(make([]uint8, n)), 1, n).Assign(e.GtScalar(1))
			runtime.GC() // one that came later would make the pools allocate
			require.Zero(t, testing.AllocsPerRun(10, func() {
				turn++
				dst.Set(memory[turn%3])
				x.Set(memory[(turn+1)%3])
				gain.Set(float32(turn))
				_, _, _ = expr.Run(flat), expr.Run(normalised, bits), expr.Eval(v, e)
				_, _ = expr.Sum[float64](e)
				_, _ = expr.ArgMin(e)
			}))
		}
	})
}

func TestRunsHoldNoOperands(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		previous := expr.From(ones(1000))
		var earlier []weak.Pointer[float32]
		for range 10 {
			memory := ones(1000)
			current := expr.From(memory)
			_, err := expr.Dot[float64](current, previous)
			require.NoError(t, err)
			require.NoError(t, expr.Run(current.Assign(previous.Rows(10).Sub(current.Rows(10).RowMax()))))
			previous, earlier = current, append(earlier, weak.Make(&memory[0]))
		}
		runtime.GC()
		for _, memory := range earlier[:len(earlier)-1] {
			require.Nil(t, memory.Value())
		}
		runtime.KeepAlive(previous)
	})
}

func heapInUse() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

var shapes = flag.Int("shapes", 6000, "how many formulas of different shapes to run")

func TestNewShapesLeaveMemoryFlat(t *testing.T) {
	if testing.Short() {
		t.Skip("it fills the caches")
	}
	x, earlier := []int32{1}, 0
	for shape := range *shapes {
		e := expr.From(x)
		for bit := range 20 {
			if shape>>bit&1 == 0 {
				e = e.Not()
			} else {
				e = e.Neg()
			}
		}
		require.NoError(t, expr.Run(expr.From(x).Assign(e)))
		if shape == *shapes*2/3 {
			earlier = heapInUse()
		}
	}
	t.Logf("the heap had %d bytes, and has %d", earlier, heapInUse())
	require.Less(t, heapInUse(), earlier+earlier/8)
}

func TestGrowingFormulaLeavesMemorySmall(t *testing.T) {
	if testing.Short() {
		t.Skip("it fills the caches")
	}
	x, before := []int32{1}, heapInUse()
	e := expr.From(x)
	for steps := range 4000 {
		if e = e.AddScalar(1); steps%100 == 0 {
			require.NoError(t, expr.Run(expr.From(x).Assign(e)))
		}
	}
	require.Less(t, heapInUse()-before, 48<<20)
	runtime.KeepAlive(e)
}

func TestMemoryDoesNotGrowWithRows(t *testing.T) {
	cpu.SetThreads(1)
	defer cpu.SetThreads(0)
	evaluate.Compiling = evaluate.Never // compiling allocates too
	defer func() { evaluate.Compiling = evaluate.WhenItPays }()
	memory, totals := ones(1<<20), make([]float32, 200)
	x := expr.From(memory).Rows(32)
	e := x.Sub(x.RowMax()).Exp()
	var sums []expr.Assignment
	for i := range totals {
		sums = append(sums, expr.From(totals[i:i+1]).Assign(expr.From(memory).Columns(0, 1<<18).Neg().AddScalar(float32(i)).RowSum()))
	}
	for name, run := range map[string]func() error{
		"in place": func() error { return expr.Run(x.Assign(e.Div(e.RowSum()))) },
		"total":    func() error { _, err := expr.Sum[float64](e); return err },
		"sums":     func() error { return expr.Run(sums...) },
	} {
		require.NoError(t, run())
		runtime.GC()
		runtime.GC() // empties the pools
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		require.NoError(t, run())
		runtime.ReadMemStats(&after)
		require.Less(t, int(after.TotalAlloc-before.TotalAlloc), 1<<20, name)
	}
}
