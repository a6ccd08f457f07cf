package conformance

import (
	"bytes"
	"errors"
	"fmt"
	"unsafe"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/expr"
	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/internal/testkit/sample"
)

// asBools returns bytes as a mask from C or a file is: not all of them 0 or 1.
func asBools(raw ...byte) []bool {
	return unsafe.Slice((*bool)(unsafe.Pointer(unsafe.SliceData(raw))), len(raw))
}

func holdsBytes(s suite, v *device.Vector[bool], want ...byte) {
	s.Helper()
	got := contents(s, v)
	s.must.Equal(want, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(got))), len(got)))
}

// boolBytes checks that any byte but 0 is true, that results are 0 or 1, and that moves keep bytes.
func boolBytes(s suite) {
	for _, repeats := range []int{1, 10_001} {
		long := func(pattern ...byte) []byte { return bytes.Repeat(pattern, repeats) }
		a, b := vec(s, asBools(long(0, 0, 2, 255, 128, 1, 6)...)...), vec(s, asBools(long(0, 4, 0, 255, 1, 2, 9)...)...)
		two, dst := asBools(2)[0], zeros[bool](s, a.Len())
		gives := func(err error, want ...byte) {
			s.Helper()
			s.must.NoError(err)
			holdsBytes(s, dst, long(want...)...)
		}
		gives(device.And(dst, a, b), 0, 0, 0, 1, 1, 1, 1)
		gives(device.Or(dst, a, b), 0, 1, 1, 1, 1, 1, 1)
		gives(device.Xor(dst, a, b), 0, 1, 1, 0, 0, 0, 0)
		gives(device.AndNot(dst, a, b), 0, 0, 1, 0, 0, 0, 0)
		gives(device.Eq(dst, a, b), 1, 0, 0, 1, 1, 1, 1)
		gives(device.Not(dst, a), 1, 1, 0, 0, 0, 0, 0)
		gives(device.AndScalar(dst, a, two), 0, 0, 1, 1, 1, 1, 1)
		gives(device.NeScalar(dst, a, two), 1, 1, 0, 0, 0, 0, 0)
		gives(expr.Eval(dst, expr.Not(expr.And(expr.Of(a), expr.Of(b)))), 1, 1, 1, 0, 0, 0, 0)
		gives(device.Select(dst, a, b, a), 0, 0, 0, 255, 1, 2, 9)
		gives(device.Copy(dst, a), 0, 0, 2, 255, 128, 1, 6)

		s.must.NoError(device.Or(dst, a, a))
		equal, err := device.Equal(dst, a)
		s.must.True(equal, err)
		count, err := device.Sum[int](a)
		s.must.Equal(5*repeats, count, err)
		both, err := device.Dot[float32](a, b)
		s.must.Equal(float32(4*repeats), both, err)
		whole := zeros[uint8](s, a.Len())
		s.must.NoError(device.Convert(whole, a))
		holds(s, whole, long(0, 0, 1, 1, 1, 1, 1)...)

		s.must.NoError(device.Fill(dst, false))
		kept, err := device.Filter(view(s, dst, 0, count), a, b)
		s.must.Equal(count, kept, err)
		holdsBytes(s, dst, append(long(0, 255, 1, 2, 9), long(0, 0)...)...)
	}
	filterByFullBytes(s)
	boolBytesOneByOne(s)
}

func boolBytesOneByOne(s suite) {
	v, whole, here := vec(s, asBools(2, 254, 0)...), zeros[int16](s, 1), asBools(4)
	s.must.Equal(fmt.Sprintf("bool[3] on %v: [true true false]", v.Place()), v.String())
	s.must.Equal(int8(1), num.Cast[int8](here[0]))
	reads(s, v.At(1), true)
	s.must.NoError(errors.Join(device.Assign(whole.At(0), v.At(1)), v.At(0).Swap(device.Wrap(here).At(0))))
	holds(s, whole, 1)
	holdsBytes(s, v, 4, 254, 0)
	holdsBytes(s, device.Wrap(here), 2)
}

// filterByFullBytes has a mask whose bytes, if they were added up, would count far past dst.
func filterByFullBytes(s suite) {
	const n = 70_000
	values, dst := draw[float32](sample.New(4).Ordinary, n), zeros[float32](s, n+64)
	kept, err := device.Filter(view(s, dst, 0, n), vec(s, asBools(bytes.Repeat([]byte{255}, n)...)...), vec(s, values...))
	s.must.Equal(n, kept, err)
	holds(s, dst, append(values, make([]float32, 64)...)...)
}
