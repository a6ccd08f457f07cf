package conformance

import (
	"errors"
	"math"
	"slices"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/cpu"
	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/internal/testkit/sample"
)

func vectors(s suite) {
	holds(s, zeros[int16](s, 3), 0, 0, 0)
	v, err := device.Full[int16](s.place, 3, 7)
	holds(s, made(s, v, err), 7, 7, 7)
	s.must.Equal(s.place.Kind(), v.Place().Kind())
	s.must.Equal(v.Place(), vec(s, true).Place())

	// Copies are deep, whichever way they go.
	here, err := v.To(device.CPU())
	s.must.NoError(err)
	twin, err := here.To(s.place)
	equal, equalErr := device.Equal(v, made(s, twin, err))
	s.must.True(equal, equalErr)
	s.must.NoError(errors.Join(here.At(0).Store(1), twin.At(1).Store(2)))
	holds(s, v, 7, 7, 7)
	equal, err = device.Equal(v, twin)
	s.must.False(equal || err != nil)
	s.must.NoError(errors.Join(device.Copy(v, here), device.Copy(here, twin)))
	holds(s, v, 1, 7, 7)
	holds(s, here, 7, 2, 7)

	s.must.NoError(errors.Join(v.Resize(1), v.Resize(2), v.Append(), v.Append(5, 6)))
	holds(s, v, 1, 0, 5, 6)
	want := contents(s, v)
	for i := range int16(300) {
		s.must.NoError(v.Append(i))
		want = append(want, i)
	}
	s.must.NoError(v.Resize(5000))
	holds(s, v, append(want, make([]int16, 5000-len(want))...)...)
	s.must.Equal("int16[5000] on "+v.Place().String()+": [1 0 5 6 0 ... 0 0 0 0 0]", v.String())

	empty := zeros[float64](s, 0)
	s.must.NoError(errors.Join(device.Add(empty, empty, empty), device.Copy(empty, device.Wrap[float64](nil)), empty.Append(1)))
	holds(s, empty, 1)

	random, err := device.Randn[float32](s.place, 101, 5)
	expected, expectedErr := device.Randn[float32](device.CPU(), 101, 5)
	holds(s, made(s, random, err), contents(s, made(s, expected, expectedErr))...)
	s.must.NoError(device.Synchronize(s.place))
}

func views(s suite) {
	v := vec[float32](s, 1, 2, 3, 4, 5)
	middle, last := view(s, v, 1, 5), v.Back()
	s.must.NoError(device.MulScalar(view(s, middle, 1, 3), view(s, middle, 1, 3), 10))
	holds(s, v, 1, 2, 30, 40, 5)

	// An odd float is aligned enough for a complex64.
	pairs, err := device.Reinterpret[complex64](middle)
	s.must.NoError(device.Conj(made(s, pairs, err), pairs))
	holds(s, pairs, 2-30i, 40-5i)
	_, err = device.Reinterpret[complex64](v)
	s.must.ErrorIs(err, device.ErrLength)
	bytes, err := device.Reinterpret[uint8](v)
	_, err = device.Reinterpret[num.Float16](view(s, made(s, bytes, err), 1, 3))
	s.must.ErrorIs(err, device.ErrAlignment)

	s.must.NoError(errors.Join(v.Resize(100_000), last.Store(9)))
	holds(s, middle, 2, -30, 40, 9)
	s.must.NoError(v.Resize(4))
	s.must.ErrorIs(last.Inc(), device.ErrOutOfRange)
	s.must.ErrorIs(device.Fill(middle, 0), device.ErrOutOfRange)
	s.must.NoError(v.Append(6))
	reads(s, last, 6)

	s.must.ErrorIs(middle.Resize(2), errors.ErrUnsupported)
	s.must.ErrorIs(middle.Append(2), errors.ErrUnsupported)
	holds(s, view(s, v, 5, 5))
	for _, bounds := range [][2]int{{-1, 2}, {3, 2}, {0, 6}} {
		_, err := v.Slice(bounds[0], bounds[1])
		s.must.ErrorIs(err, device.ErrOutOfRange)
	}
}

func closing(s suite) {
	v, other := vec[int64](s, 1, 2, 3), vec[int64](s, 4, 5, 6)
	whole, spare, r := view(s, v, 0, 3), view(s, v, 0, 3), v.At(0)
	s.must.NoError(spare.Close())
	holds(s, whole, 1, 2, 3)
	s.must.NoError(errors.Join(device.Add(other, other, v), v.Close(), v.Close()))
	s.must.ErrorIs(r.Inc(), device.ErrClosed)

	for _, closed := range []*device.Vector[int64]{v, whole, spare, nil, {}} {
		s.must.Zero(closed.Len())
		s.must.Contains(closed.String(), "closed")
		for i, err := range []error{
			device.Add(other, other, closed), device.Fill(closed, 1), device.Copy(other, closed), device.Copy(closed, other),
			closed.At(0).Store(1), closed.Ptr(0).Ref().Inc(), closed.Resize(1), closed.Append(1),
			failure(closed.ToSlice()), failure(closed.Host()), failure(closed.Slice(0, 0)), failure(closed.To(s.place)),
			failure(closed.Back().Load()), failure(device.Sum[int64](closed)), failure(device.ArgMin(closed)),
			failure(device.Equal(other, closed)), failure(device.Reinterpret[uint8](closed)),
		} {
			s.must.ErrorIs(err, device.ErrClosed, "use %d", i)
		}
	}
	holds(s, other, 5, 7, 9)
}

func failure[T any](_ T, err error) error { return err }

func badArguments(s suite) {
	v, short := vec[uint32](s, 1, 2, 3), vec[uint32](s, 1, 2)
	err := device.Add(v, v, short)
	s.must.ErrorIs(err, device.ErrLength)
	s.must.EqualError(err, "device.Add: wrong length: len(dst) = 3, len(a) = 3, len(b) = 2")
	s.must.ErrorIs(device.Copy(v, short), device.ErrLength)
	meta, err := device.New[uint32](device.Meta(), 3)
	s.must.ErrorIs(device.Add(v, v, made(s, meta, err)), device.ErrPlaceMismatch)
	s.must.ErrorIs(device.Copy(v, meta), device.ErrNoData)
	if _, onHost := s.place.AsCPU(); onHost {
		s.must.NoError(device.AndNot(v, v, device.Wrap(make([]uint32, 3))))
	} else {
		s.must.ErrorIs(device.Add(v, v, device.Wrap(make([]uint32, 3))), device.ErrPlaceMismatch)
		s.must.ErrorIs(failure(v.Host()), device.ErrPlaceMismatch)
	}

	s.must.ErrorIs(failure(device.New[uint32](s.place, -1)), device.ErrLength)
	s.must.ErrorIs(v.Resize(-1), device.ErrLength)
	for _, n := range []int{math.MaxInt, math.MaxInt / 4, min(1<<44, math.MaxInt)} {
		s.must.ErrorIs(failure(device.New[uint32](s.place, n)), device.ErrOutOfMemory)
		s.must.ErrorIs(v.Resize(n), device.ErrOutOfMemory)
	}
	holds(s, v, 1, 2, 3)
}

func overlap(s suite) {
	ones := vec[int32](s, 1, 1, 1, 1)
	s.must.NoError(device.Add(view(s, ones, 1, 4), view(s, ones, 1, 4), view(s, ones, 0, 3)))
	holds(s, ones, 1, 2, 2, 2)
	s.must.ErrorIs(device.Swap(view(s, ones, 1, 4), view(s, ones, 0, 3)), device.ErrOverlap)
	s.must.NoError(device.Swap(ones, ones))
	holds(s, ones, 1, 2, 2, 2)
	parts := zeros[float32](s, 3)
	s.must.ErrorIs(device.Split(view(s, parts, 0, 2), view(s, parts, 1, 3), vec[complex64](s, 1, 2)), device.ErrOverlap)

	const n, slack = 20_011, 70
	start := draw[int32](sample.New(1).Bits, n+slack)
	for _, at := range [][3]int{{0, 1, 70}, {70, 0, 3}, {5, 0, 9}, {5, 5, 6}} {
		want, v := slices.Clone(start), vec(s, start...)
		part := func(i int) *device.Vector[int32] { return view(s, v, at[i], at[i]+n) }
		for i := range n {
			want[at[0]+i] = start[at[1]+i] - start[at[2]+i]
		}
		s.must.NoError(device.Sub(part(0), part(1), part(2)))
		holds(s, v, want...)
		copy(want[at[0]:], want[at[2]:at[2]+n])
		s.must.NoError(device.Copy(part(0), part(2)))
		holds(s, v, want...)
	}

	// Widening in place, from the front and from the back of the same memory.
	for _, from := range []int{0, 3 * n} {
		wide := vec(s, start[:n]...)
		bytes, err := device.Reinterpret[int8](wide)
		narrow := view(s, made(s, bytes, err), from, from+n)
		want := make([]int32, n)
		cpu.Convert(want, contents(s, narrow))
		s.must.NoError(device.Convert(wide, narrow))
		holds(s, wide, want...)
	}
}
