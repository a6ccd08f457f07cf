// Package conformance is the test suite that every place must pass. It uses the
// public API, and is imported only by tests.
package conformance

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
	"github.com/lanewise-go/lanewise/internal/testkit/sample"
)

// Run checks vectors, references, the documented numeric examples, reductions, sorts and
// formulas on a place that holds data.
func Run(t *testing.T, p device.Place) {
	for _, test := range []struct {
		name string
		run  func(suite)
	}{
		{"References", references}, {"Pointers", pointers}, {"Vectors", vectors}, {"Views", views},
		{"Closing", closing}, {"BadArguments", badArguments}, {"Overlap", overlap},
		{"Integers", integers}, {"Floats", floats}, {"Conversions", conversions}, {"Complex", complexNumbers},
		{"Functions", functions},
		{"Reductions", reductions}, {"Filters", filters}, {"BoolBytes", boolBytes}, {"Formulas", formulas},
		{"OrderExamples", orderExamples}, {"RunningSums", runningSumProperties}, {"Orders", func(s suite) { orders(s.T, s.place) }},
		{"RandomFormulas", func(s suite) { RandomFormulas(s.T, s.place, 12) }},
		{"Rows", rows}, {"Destinations", destinations},
		{"RandomRuns", func(s suite) { RandomRuns(s.T, s.place, 0, 6) }},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(suite{t, require.New(t), p}) })
	}
}

type suite struct {
	*testing.T
	must  *require.Assertions
	place device.Place
}

// made checks the result of a constructor, and closes it with the test.
func made[T num.Element](s suite, v *device.Vector[T], err error) *device.Vector[T] {
	s.Helper()
	s.must.NoError(err)
	s.Cleanup(func() { s.must.NoError(v.Close()) })
	return v
}

func vec[T num.Element](s suite, elements ...T) *device.Vector[T] {
	s.Helper()
	v, err := device.FromSlice(s.place, elements)
	return made(s, v, err)
}

func zeros[T num.Element](s suite, n int) *device.Vector[T] {
	s.Helper()
	v, err := device.New[T](s.place, n)
	return made(s, v, err)
}

func view[T num.Element](s suite, of *device.Vector[T], lo, hi int) *device.Vector[T] {
	s.Helper()
	v, err := of.Slice(lo, hi)
	return made(s, v, err)
}

func contents[T num.Element](s suite, v *device.Vector[T]) []T {
	s.Helper()
	elements, err := v.ToSlice()
	s.must.NoError(err)
	return elements
}

// same requires equal bits, except that any NaN equals any other.
func same[T num.Element](s suite, got, want T, context ...any) {
	s.Helper()
	t := num.TypeOf[T]()
	s.must.NoError(sample.Compare(t, kernel.Pack(got), oracle.Exactly(kernel.Pack(want))), context...)
}

func holds[T num.Element](s suite, v *device.Vector[T], want ...T) {
	s.Helper()
	got := contents(s, v)
	s.must.Len(got, len(want))
	for i := range want {
		if kernel.Pack(got[i]) != kernel.Pack(want[i]) {
			same(s, got[i], want[i], "element %d of %d", i, len(want))
		}
	}
}

func reads[T num.Element](s suite, r interface{ Load() (T, error) }, want T) {
	s.Helper()
	got, err := r.Load()
	s.must.NoError(err)
	same(s, got, want)
}

// unary returns what a kernel makes of one value.
func unary[D, S num.Element](s suite, f func(*device.Vector[D], *device.Vector[S]) error, x S) D {
	s.Helper()
	dst := zeros[D](s, 1)
	s.must.NoError(f(dst, vec(s, x)))
	return contents(s, dst)[0]
}

// binary returns what a kernel makes of two values.
func binary[D, S num.Element](s suite, f func(dst *device.Vector[D], a, b *device.Vector[S]) error, a, b S) D {
	s.Helper()
	return unary(s, func(dst *device.Vector[D], a *device.Vector[S]) error { return f(dst, a, vec(s, b)) }, a)
}

// draw returns n values made by one of a source's methods.
func draw[T num.Element](next func(kernel.Type) kernel.Words, n int) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = kernel.Unpack[T](next(num.TypeOf[T]()))
	}
	return values
}

var (
	inf, nan  = math.Inf(1), math.NaN()
	minusZero = math.Copysign(0, -1)
)
