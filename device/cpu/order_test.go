package cpu_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device/cpu"
)

func ExampleTopK() {
	weights := []float32{0.1, 0.4, 0.05, 0.2, 0.25}
	best, sums := make([]int, 3), make([]float32, 3)
	cpu.TopK(best, weights)
	err := cpu.Take(sums, weights, best)
	cpu.CumSum(sums, sums)
	fmt.Println(best, sums, err)
	// Output: [1 4 3] [0.4 0.65 0.85] <nil>
}

func ExampleSort() {
	a, order := []float64{2, math.NaN(), -1, 2}, make([]int, 4)
	cpu.ArgSort(order, a)
	cpu.Sort(a, a)
	fmt.Println(a, order)
	// Output: [NaN -1 2 2] [1 2 0 3]
}

func TestBadIndexesAreSkippedAndReported(t *testing.T) {
	table, dst := []int{10, 11, 12, 13, 14, 15}, make([]int, 6)
	for _, bad := range []int8{-1, 6} {
		index := []int8{5, 4, 4, 2, bad, 0}
		require.ErrorIs(t, cpu.Take(dst, table, index), cpu.ErrOutOfRange)
		require.Equal(t, []int{15, 14, 14, 12, 0, 10}, dst)
		require.ErrorIs(t, cpu.Put(dst, index, table), cpu.ErrOutOfRange)
		require.Equal(t, []int{15, 14, 13, 12, 12, 10}, dst)
		require.EqualError(t, cpu.Histogram(dst, index), "cpu.Histogram: out of range: an index is negative or too large")
		require.Equal(t, []int{1, 0, 1, 0, 2, 1}, dst)
	}
}

func TestOrderedInputsAreReadFirst(t *testing.T) {
	a := []int{4, 3, 2, 1, 0}
	require.NoError(t, cpu.Take(a, a, a))
	require.Equal(t, []int{0, 1, 2, 3, 4}, a)
	require.NoError(t, cpu.Put(a, []int{1, 2, 3, 4, 0}, a))
	require.Equal(t, []int{4, 0, 1, 2, 3}, a)
	cpu.ArgSort(a, a)
	require.Equal(t, []int{1, 2, 3, 4, 0}, a)
	cpu.Sort(a[:4], a[1:])
	require.Equal(t, []int{0, 2, 3, 4, 0}, a)
	cpu.CumSum(a[1:], a[:4])
	require.Equal(t, []int{0, 0, 2, 5, 9}, a)
}

func TestOrdersPanicOnBadLengths(t *testing.T) {
	two, many := []int8{2, 1}, make([]int8, 129)
	for message, call := range map[string]func(){
		"cpu.Sort: wrong length: len(dst) = 2, len(a) = 129":                       func() { cpu.Sort(two, many) },
		"cpu.ArgSort: wrong length: int8 cannot hold every index for len(a) = 129": func() { cpu.ArgSort(many, many) },
		"cpu.TopK: wrong length: len(dst) = 129 is more than len(a) = 2":           func() { cpu.TopK(many, two) },
		"cpu.CumSum: wrong length: len(dst) = 2, len(a) = 129":                     func() { cpu.CumSum(two, many) },
		"cpu.Take: wrong length: len(dst) = 2, len(index) = 129":                   func() { _ = cpu.Take(two, many, many) },
		"cpu.Put: wrong length: len(index) = 129, len(a) = 2":                      func() { _ = cpu.Put(two, many, []int8{0, 0}) },
	} {
		require.PanicsWithError(t, message, call)
	}
	require.Equal(t, []int8{2, 1}, two)
}

// The conformance suite checks the same within a section.
func TestRunningSumsNeverFall(t *testing.T) {
	r, terms := rand.New(rand.NewPCG(1, 2)), make([]float64, 1<<20+5000)
	for i := range terms {
		if i%16 != 0 { // a zero starts each group, block and section, where another order could fall
			terms[i] = r.Float64()
		}
	}
	sums := make([]float64, len(terms))
	cpu.CumSum(sums, terms)
	require.True(t, slices.IsSorted(sums))
	fewer := terms[:1<<20+3]
	cpu.CumSum(fewer, fewer)
	require.True(t, slices.Equal(fewer, sums[:len(fewer)]), "a sum depends on the length")
}

func TestSortNeedsNoMemoryForItsLength(t *testing.T) {
	a := make([]float32, 300_000)
	for i := range a {
		a[i] = rand.Float32()
	}
	cpu.SetThreads(2)
	defer cpu.SetThreads(0)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	cpu.Sort(a, a)
	runtime.ReadMemStats(&after)
	require.True(t, slices.IsSorted(a))
	// The race detector makes pools forget, so that each part of the work may get a new tile.
	require.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(len(a)))
}
