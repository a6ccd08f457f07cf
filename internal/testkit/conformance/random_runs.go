package conformance

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/cpu"
	"github.com/lanewise-go/lanewise/device/expr"
	"github.com/lanewise-go/lanewise/device/num"
)

// RandomRuns checks seeded runs over rows, columns, lookups and bitmaps against plain Go,
// for the seeds from first on.
func RandomRuns(t *testing.T, p device.Place, first, count int) {
	for seed := first; seed < first+count; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			RandomRun(t, p, rand.New(rand.NewPCG(uint64(seed), 1)).IntN)
		})
	}
}

// RandomRun checks the run that pick describes, by choosing among n options each time it is called.
func RandomRun(t *testing.T, p device.Place, pick func(n int) int) {
	g := &grower{suite: suite{t, require.New(t), p}, pick: pick, made: map[madeKey][]any{}, buffers: map[num.Type][]any{}}
	g.random = rand.New(rand.NewPCG(uint64(pick(256)), 2))
	g.most = []int{40, 300, 3000, 3000, 30_000, 120_000}[pick(6)]
	g.budget = 2 + pick(30)
	if pick(5) == 0 {
		[]func(*grower){checkTotal[float32], checkTotal[int32], checkTotal[uint8]}[pick(3)](g)
		return
	}
	s := g.shape()
	for range 1 + pick(3) {
		if pick(4) == 0 {
			s = g.shape()
		}
		[]func(*grower, shape){
			assign[float32], assign[float32], assign[int32], assign[uint8], assign[float64], assign[complex64], assign[bool], assignBits,
		}[pick(8)](g, s)
	}
	g.run()
}

// grower makes formulas from the top down, so that their shapes fit.
type grower struct {
	suite
	pick   func(n int) int
	random *rand.Rand // for elements
	most   int        // about the most elements in a formula
	budget int        // of operations

	made    map[madeKey][]any // models
	buffers map[num.Type][]any
	checks  []func(written bool) // of each buffer; they also restore it

	assignments []expr.Assignment
	faults      faults
	overlaps    bool
}

type madeKey struct {
	num.Type
	shape
}

func oneOf[T any](g *grower, choices ...T) T { return choices[g.pick(len(choices))] }

// width returns a width that leaves room for some rows.
func (g *grower) width(rows int) int {
	width := oneOf(g, 1, 2, 2, 3, 3, 4, 5, 7, 8, 12, 16, 17, 32, 63, 64, 100, 129, 1000, 4096, 4097, 9000, 70_000)
	return min(width, max(g.most/rows, 1+g.pick(4)))
}

func (g *grower) shape() shape {
	width := g.width(1)
	if g.pick(5) == 0 {
		return flatOf(width)
	}
	return shape{rows: max(min(oneOf(g, 1, 2, 6, 12, 35, 64, 240, 1001, 12_000), g.most/width), 1), width: width}
}

func (g *grower) run() {
	defer func() {
		if g.Failed() {
			g.Log(g.assignments)
		}
	}()
	for range g.turns() {
		err := expr.Run(g.assignments...)
		if g.overlaps {
			g.must.ErrorIs(err, device.ErrOverlap)
		} else {
			g.reports(err, g.faults)
		}
		for _, check := range g.checks {
			check(!g.overlaps)
		}
	}
}

// turns returns how often to run a formula. On the CPU a second run goes a quicker way.
func (s suite) turns() int {
	if s.place == device.CPU() {
		return 2
	}
	return 1
}

// reports requires an error for just the given faults.
func (g *grower) reports(err error, want faults) {
	g.Helper()
	if want == 0 {
		g.must.NoError(err)
	}
	g.must.Equal(want&zeroDivisor != 0, errors.Is(err, device.ErrDivideByZero), "zero divisor: %v", err)
	g.must.Equal(want&badIndex != 0, errors.Is(err, device.ErrOutOfRange), "bad index: %v", err)
}

// checkTotal checks a reduction that sees rows flattened.
func checkTotal[T ordered](g *grower) {
	s := g.shape()
	a := grow[T](g, s)
	defer func() {
		if g.Failed() {
			g.Log(a.formula)
		}
	}()
	ending, b := g.pick(3), fitting[T](g, s)
	for range g.turns() {
		checkEnding(g, ending, a, b)
	}
}

func checkEnding[T ordered](g *grower, ending int, a, b model[T]) {
	switch s := a.shape; ending {
	case 0:
		got, err := expr.Sum[float64](a.formula)
		g.reports(err, faultsOf(a.cells))
		same(g.suite, got, cpu.Sum[float64](a.values()))
	case 1:
		spread := modelOf(nil, s, func(i int) cell[T] { return b.at(s, i) })
		got, err := expr.Dot[float64](a.formula, b.formula)
		g.reports(err, faultsOf(a.cells)|faultsOf(b.cells))
		same(g.suite, got, cpu.Dot[float64](a.values(), spread.values()))
	default:
		got, err := expr.ArgMax(a.formula)
		g.reports(err, faultsOf(a.cells))
		g.must.Equal(firstIdentical(a.values(), slices.Max(a.values())), got)
	}
}
