// Package ordertest checks Sort, ArgSort, TopK, CumSum, Take, Put and Histogram against plain Go,
// wherever they run. It is imported only by tests.
package ordertest

import (
	"cmp"
	"fmt"
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/internal/fault"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/order"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
	"github.com/lanewise-go/lanewise/internal/testkit/sample"
)

// Runner does a call whose operands are in host memory. Dst may be the same memory as A.
type Runner func(*order.Op, order.Call) error

// Suite tries each input on some runners, by name, so that the expected result is found only once.
type Suite struct {
	*testing.T
	Runners map[string]Runner
}

// In returns the suite for a subtest.
func (s Suite) In(t *testing.T) Suite { return Suite{t, s.Runners} }

// Vector is some values of a type.
type Vector struct {
	Type   kernel.Type
	Values []kernel.Words
}

func (v Vector) String() string { return fmt.Sprintf("%d of %v", len(v.Values), v.Type) }

// array returns a copy of v in memory.
func (v Vector) array() order.Array {
	return order.Array{Type: v.Type, Start: unsafe.Pointer(unsafe.SliceData(sample.Bytes(v.Type, v.Values))), N: len(v.Values)}
}

// Memory returns the bytes of an array.
func Memory(a order.Array) []byte { return unsafe.Slice((*byte)(a.Start), a.Bytes()) }

func valuesOf(a order.Array) []kernel.Words {
	values, memory := make([]kernel.Words, a.N), Memory(a)
	for i := range values {
		values[i] = sample.Load(a.Type, memory, i)
	}
	return values
}

// rubbish returns what a destination holds before a call.
func rubbish(t kernel.Type, n int) Vector {
	return Vector{t, slices.Repeat([]kernel.Words{oracle.Convert(t, kernel.Uint8, kernel.Words{Lo: 90})}, n)}
}

// trial is one call and what should come of it.
type trial struct {
	op            *order.Op
	dst, a, index Vector
	want          []kernel.Words
	badIndex      bool
	// settle takes away the freedom that a result has, if it has any.
	settle func([]kernel.Words)
}

func (s Suite) try(t trial) {
	s.Helper()
	if t.settle != nil {
		t.settle(t.want)
	}
	for name, run := range s.Runners {
		c := order.Call{Dst: t.dst.array(), A: t.a.array(), Index: t.index.array()}
		inPlace := t.op.InPlace && t.dst.Type.Size() == t.a.Type.Size() && c.A.N%3 == 0
		if inPlace {
			c.Dst.Start = c.A.Start
		}
		context := fmt.Sprintf("%s: %s of %v to %v", name, t.op.Name, t.a, t.dst)
		if err := run(t.op, c); t.badIndex {
			require.ErrorIs(s, err, fault.ErrOutOfRange, context)
		} else {
			require.NoError(s, err, context)
		}
		got := valuesOf(c.Dst)
		if t.settle != nil {
			t.settle(got)
		}
		for i, want := range t.want {
			if got[i] != want {
				s.Fatalf("%s: element %d is %x, not %x", context, i, got[i], want)
			}
		}
		require.True(s, inPlace || slices.Equal(valuesOf(c.A), t.a.Values), "%s: the input changed", context)
	}
}

// Sorts checks Sort and ArgSort.
func (s Suite) Sorts(index kernel.Type, a Vector) {
	s.Helper()
	ranking := oracle.Ranking(a.Type, a.Values, false)
	sorted := make([]kernel.Words, len(ranking))
	for i, from := range ranking {
		sorted[i] = a.Values[from]
	}
	// The NaNs must keep their bits, in any order.
	s.try(trial{op: &order.Sort, dst: rubbish(a.Type, len(sorted)), a: a, want: sorted, settle: func(values []kernel.Words) {
		nans := 0
		for nans < len(values) && oracle.IsNaN(a.Type, values[nans]) {
			nans++
		}
		slices.SortFunc(values[:nans], func(x, y kernel.Words) int { return cmp.Compare(x.Lo, y.Lo) })
	}})
	s.try(trial{op: &order.ArgSort, dst: rubbish(index, len(ranking)), a: a, want: Integers(index, ranking...).Values})
}

// TopK checks each of some counts, or all the elements where there are fewer.
func (s Suite) TopK(index kernel.Type, a Vector, counts ...int) {
	s.Helper()
	ranking := oracle.Ranking(a.Type, a.Values, true)
	for _, k := range counts {
		k = min(k, len(ranking))
		s.try(trial{op: &order.TopK, dst: rubbish(index, k), a: a, want: Integers(index, ranking[:k]...).Values})
	}
}

// CumSum checks the running sums of a in some type.
func (s Suite) CumSum(to kernel.Type, a Vector) {
	s.Helper()
	s.try(trial{op: &order.CumSum, dst: rubbish(to, len(a.Values)), a: a, want: oracle.RunningSums(to, a.Type, a.Values), settle: func(values []kernel.Words) {
		for i, x := range values {
			re, im := oracle.Parts(to, x)
			for _, part := range []*uint64{&re, &im} {
				if oracle.IsNaN(oracle.PartType(to), kernel.Words{Lo: *part}) {
					*part = 1<<(8*oracle.PartType(to).Size()) - 1
				}
			}
			values[i] = oracle.FromParts(to, re, im)
		}
	}})
}

// eachIndex visits the indexes that are below n, and reports whether there are others.
func eachIndex(index Vector, n int, visit func(i, at int)) (bad bool) {
	for i, x := range index.Values {
		if at := oracle.Extend(index.Type, x); at < uint64(n) {
			visit(i, int(at))
		} else {
			bad = true
		}
	}
	return bad
}

// Take checks a gather from a table.
func (s Suite) Take(table, index Vector) {
	s.Helper()
	want := make([]kernel.Words, len(index.Values))
	bad := eachIndex(index, len(table.Values), func(i, at int) { want[i] = table.Values[at] })
	s.try(trial{op: &order.Take, dst: rubbish(table.Type, len(want)), a: table, index: index, want: want, badIndex: bad})
}

// Put checks a scatter to n elements.
func (s Suite) Put(n int, index, a Vector) {
	s.Helper()
	want := rubbish(a.Type, n).Values
	bad := eachIndex(index, n, func(i, at int) { want[at] = a.Values[i] })
	s.try(trial{op: &order.Put, dst: rubbish(a.Type, n), a: a, index: index, want: want, badIndex: bad})
}

// Histogram checks a count in some bins.
func (s Suite) Histogram(count kernel.Type, bins int, a Vector) {
	s.Helper()
	counts := make([]int, bins)
	bad := eachIndex(a, bins, func(_, at int) { counts[at]++ })
	s.try(trial{op: &order.Histogram, dst: rubbish(count, bins), a: a, want: Integers(count, counts...).Values, badIndex: bad})
}
