package conformance

import (
	"errors"
	"math"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/num"
)

func references(s suite) {
	for _, test := range []func(suite){
		integerRefs[int8], integerRefs[int16], integerRefs[int32], integerRefs[int64], integerRefs[int],
		integerRefs[uint8], integerRefs[uint16], integerRefs[uint32], integerRefs[uint64], integerRefs[uint],
		numberRefs[num.Float8E4M3], numberRefs[num.Float8E5M2], numberRefs[num.Float16], numberRefs[num.BFloat16],
		numberRefs[float32], numberRefs[float64], numberRefs[num.Complex32], numberRefs[complex64], numberRefs[complex128],
		boolRefs, assignment,
	} {
		test(s)
	}
}

// numberRefs uses only values that every number type holds exactly.
func numberRefs[T num.Number](s suite) {
	n := num.Cast[T, int]
	v := vec(s, n(0), n(1), n(2))
	r, p := v.At(1), v.Ptr(1)
	s.must.True(r == p.Ref() && r.Ptr() == p && r != v.At(0))
	s.must.Equal(p.Addr(), r.Const().Addr())

	s.must.NoError(r.Store(n(3)))
	reads(s, p.Ref(), n(3))
	s.must.NoError(p.Ref().Store(n(5)))
	reads(s, r.Const(), n(5))
	s.must.NoError(device.Fill(view(s, v, 1, 2), n(4)))
	reads(s, r, n(4))

	for _, step := range []struct {
		apply func() error
		want  int
	}{
		{r.Inc, 5}, {r.Dec, 4},
		{func() error { return r.Add(n(2)) }, 6}, {func() error { return r.Sub(n(3)) }, 3},
		{func() error { return r.Mul(n(4)) }, 12}, {func() error { return r.Div(n(2)) }, 6},
	} {
		s.must.NoError(step.apply())
		reads(s, r, n(step.want))
	}
	old, err := r.FetchAdd(n(1))
	s.must.NoError(err)
	same(s, old, n(6))

	s.must.NoError(v.Front().Swap(v.Back()))
	s.must.NoError(r.Swap(r))
	holds(s, v, n(2), n(7), n(0))
	s.must.NoError(device.Assign(v.Back(), r))
	holds(s, v, n(2), n(7), n(7))
}

func integerRefs[T num.Integer](s suite) {
	numberRefs[T](s)
	v := vec[T](s, 0, 29)
	s.must.NoError(v.At(0).Dec())
	reads(s, v.At(0), ^T(0))

	// Nothing reads in between, so a device has these queued together.
	r := device.Int(v.At(1))
	s.must.NoError(errors.Join(r.Mod(8), r.Shl(3), r.Shr(1), r.Or(3), r.Xor(9), r.And(27)))
	reads(s, r, (29%8<<3>>1|3^9)&27)
	s.must.ErrorIs(r.Div(0), device.ErrDivideByZero)
	s.must.ErrorIs(r.Mod(0), device.ErrDivideByZero)
	reads(s, r, 26)
	s.must.NoError(r.Shl(64))
	reads(s, r, 0)
}

func boolRefs(s suite) {
	v := vec(s, true, false)
	s.must.NoError(v.Front().Swap(v.Back()))
	s.must.ErrorIs(v.At(0).Add(true), errors.ErrUnsupported)
	s.must.ErrorIs(v.At(0).Inc(), errors.ErrUnsupported)
	_, err := v.At(0).FetchAdd(true)
	s.must.ErrorIs(err, errors.ErrUnsupported)
	holds(s, v, false, true)
}

func assignment(s suite) {
	whole, single, here := vec[int32](s, 13), vec[float32](s, 0, 300.5), []uint8{0, 7}
	s.must.NoError(device.Assign(single.At(0), whole.At(0)))
	s.must.NoError(device.Assign(device.Wrap(here).At(0), single.At(1)))
	s.must.NoError(device.Assign(whole.At(0), device.Wrap(here).At(1)))
	holds(s, single, 13, 300.5)
	holds(s, whole, 7)
	s.must.Equal([]uint8{255, 7}, here)

	mine := []int32{-1}
	s.must.NoError(whole.At(0).Swap(device.Wrap(mine).At(0)))
	holds(s, whole, -1)
	s.must.ErrorIs(device.Wrap(mine).At(0).Swap(whole.At(1)), device.ErrOutOfRange)
	s.must.Equal([]int32{7}, mine)
}

func pointers(s suite) {
	v := vec[int32](s, 10, 11, 12, 13)
	begin, end := v.Ptr(0), v.Ptr(4)
	s.must.True(begin.Add(4) == end && end.Add(-4) == begin && view(s, v, 1, 3).Ptr(1) == v.Ptr(2))
	distance, err := begin.Sub(end)
	s.must.NoError(err)
	s.must.Equal(-4, distance)
	reads(s, begin.Add(9).Add(-7).Ref(), 12)
	_, err = begin.Sub(vec[int32](s, 1).Ptr(0))
	s.must.ErrorIs(err, device.ErrOutOfRange)

	var null device.Ptr[int32]
	s.must.True(null.IsNil() && !begin.IsNil())
	s.must.Zero(null.Addr())

	s.must.EqualValues(16, end.Addr()-begin.Addr())
	back, err := v.PtrAt(begin.Addr() + 8)
	s.must.NoError(err)
	s.must.True(back == v.Ptr(2))
	_, err = v.PtrAt(begin.Addr() + 2)
	s.must.ErrorIs(err, device.ErrAlignment)
	_, err = v.PtrAt(begin.Addr() - 4)
	s.must.ErrorIs(err, device.ErrOutOfRange)

	// Indexes whose byte offsets would wrap round to 0 must stay out of range.
	for _, r := range []device.Ref[int32]{
		null.Ref(), {}, end.Ref(), v.At(-1), v.At(4), v.At(math.MinInt), v.At(math.MaxInt), v.At(math.MaxInt/2 + 1),
		begin.Add(math.MinInt).Add(math.MinInt).Ref(), view(s, v, 1, 3).At(2), view(s, v, 1, 3).At(-1), zeros[int32](s, 0).Back(),
	} {
		_, err := r.Load()
		for _, err := range []error{err, r.Store(1), r.Add(1), r.Swap(v.At(0)), v.At(0).Swap(r), device.Assign(v.At(0), r)} {
			s.must.ErrorIs(err, device.ErrOutOfRange)
		}
	}
	holds(s, v, 10, 11, 12, 13)
}
