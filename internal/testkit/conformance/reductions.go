package conformance

import (
	"bytes"
	"slices"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/generated"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
	"github.com/lanewise-go/lanewise/internal/testkit/sample"
)

// lengths lie on both sides of a row, a block and a piece. The last is long enough to be threaded.
var lengths = []int{0, 1, 31, 33, 4096, 4097, 3*4096 + 17, 65536 + 4096 + 5, 9*65536 + 77}

func reductions(s suite) {
	sums[float64, float32](s)
	sums[complex64, complex64](s)
	sums[int32, int16](s)
	sums[int8, int8](s)
	sums[uint32, uint32](s)
	sums[num.Float16, num.BFloat16](s)
	extremes[float32](s)
	extremes[uint8](s)

	for _, c := range []struct {
		values   []float64
		min, max int
	}{{nil, -1, -1}, {[]float64{0, minusZero, 0, minusZero}, 1, 0}, {[]float64{-inf, nan, inf, -nan}, 1, 1}} {
		at, err := device.ArgMin(vec(s, c.values...))
		s.must.Equal(c.min, at, err)
		at, err = device.ArgMax(vec(s, c.values...))
		s.must.Equal(c.max, at, err)
	}
	for want, pair := range map[bool][][2][]float64{true: {{nil, nil}, {{0}, {minusZero}}}, false: {{{nan}, {nan}}, {{1}, {1, 1}}}} {
		for _, p := range pair {
			equal, err := device.Equal(vec(s, p[0]...), vec(s, p[1]...))
			s.must.NoError(err)
			s.must.Equal(want, equal, "%v", p)
		}
	}
}

// sums compares with the documented order, from an odd start.
func sums[A num.Number, T num.Element](s suite) {
	all := draw[T](sample.New(2).Ordinary, slices.Max(lengths)+2)
	v, to := vec(s, all...), num.TypeOf[A]()
	rows := make([]oracle.Row, len(all)-2)
	for i := range rows {
		rows[i] = oracle.Row{kernel.Pack(all[1+i]), kernel.Pack(all[2+i])}
	}
	want := func(k *kernel.Kernel, n int) A {
		meaning, err := oracle.For(k)
		s.must.NoError(err)
		return kernel.Unpack[A](oracle.Convert(to, k.Result, meaning.Reduce(rows[:n])))
	}
	for _, n := range lengths {
		got, err := device.Sum[A](view(s, v, 1, 1+n))
		s.must.NoError(err)
		same(s, got, want(&generated.Sum[kernel.Wide(to)][num.TypeOf[T]()], n), "sum of %d", n)
		got, err = device.Dot[A](view(s, v, 1, 1+n), view(s, v, 2, 2+n))
		s.must.NoError(err)
		same(s, got, want(&generated.Dot[kernel.Wide(to)][num.TypeOf[T]()], n), "dot of %d", n)
	}
}

// extremes plants the lowest and highest values twice each, and wants the first.
func extremes[T float32 | uint8](s suite) {
	for _, n := range lengths[2:] {
		values := make([]T, n)
		for i := range values {
			values[i] = T(10 + i*7%100)
		}
		low, high := n*2/3, n-3
		values[low], values[n-1], values[high], values[n-2] = 1, 1, 200, 200
		v := vec(s, values...)
		x, ok, err := device.MinOf(v)
		s.must.True(ok && x == 1, err)
		x, ok, err = device.MaxOf(v)
		s.must.True(ok && x == 200, err)
		at, err := device.ArgMin(v)
		s.must.Equal(low, at, err)
		at, err = device.ArgMax(v)
		s.must.Equal(high, at, err)

		twin := vec(s, values...)
		equal, err := device.Equal(v, twin)
		s.must.True(equal, err)
		s.must.NoError(twin.At(low).Inc())
		equal, err = device.Equal(v, twin)
		s.must.False(equal || err != nil)
	}
	_, ok, err := device.MinOf(zeros[T](s, 0))
	s.must.False(ok || err != nil)
}

func filters(s suite) {
	source := sample.New(3)
	for _, n := range lengths {
		values, flags := draw[int32](source.Bits, n+1), draw[bool](source.Bits, n)
		var want []int32
		for i, flag := range flags {
			if flag {
				want = append(want, values[i])
			}
		}
		mask := vec(s, flags...)
		// Apart with just enough room, in place, and overlapping from behind.
		for _, shift := range []int{-1, 0, 1} {
			v := vec(s, values...)
			dst := zeros[int32](s, len(want))
			if shift >= 0 {
				dst = view(s, v, shift, n+shift)
			}
			before := contents(s, dst)
			kept, err := device.Filter(dst, mask, view(s, v, 0, n))
			s.must.NoError(err)
			s.must.Equal(len(want), kept)
			holds(s, dst, slices.Concat(want, before[kept:])...)
		}
	}
	small := vec[int8](s, 9)
	s.must.ErrorIs(failure(device.Filter(small, vec(s, true, true), vec[int8](s, 1, 2))), device.ErrLength)
	s.must.ErrorIs(failure(device.Filter(small, vec(s, true), vec[int8](s, 1, 2))), device.ErrLength)
	holds(s, small, 9)
	s.must.ErrorIs(failure(device.Filter(zeros[int8](s, 0), vec(s, true), small)), device.ErrLength)
	kept, err := device.Filter(zeros[int8](s, 0), vec(s, false), small)
	s.must.Zero(kept, err)
	s.must.NoError(err)

	// Any byte but 0 is true, and one element too many changes nothing.
	const n = 70_000
	mask, values := vec(s, asBools(bytes.Repeat([]byte{255, 0, 2, 128}, n/4)...)...), vec(s, slices.Repeat([]int16{1, 2, 3, 4}, n/4)...)
	dst := zeros[int16](s, n/4*3+1)
	s.must.ErrorIs(failure(device.Filter(view(s, dst, 2, dst.Len()), mask, values)), device.ErrLength)
	holds(s, dst, make([]int16, dst.Len())...)
	kept, err = device.Filter(dst, mask, values)
	s.must.Equal(n/4*3, kept, err)
	holds(s, dst, append(slices.Repeat([]int16{1, 3, 4}, n/4), 0)...)
}
