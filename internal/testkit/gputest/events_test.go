package gputest

import (
	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/expr"
	"github.com/lanewise-go/lanewise/device/num"
)

// rowWidth is for the events that work on rows.
const rowWidth = 1000

// events are the rows of the race, and the copy comes first. Each returns the bytes that
// must be read and written for an element, and the work. The peers know them by name.
var events = []struct {
	name    string
	prepare func(*track) (bytesEach int, work func() error)
}{
	{"Copy", func(t *track) (int, func() error) {
		dst := output[float32](t)
		return 8, func() error { return device.Copy(dst, t.x) }
	}},
	{"Add/int8", add[int8]},
	{"Add/Float8E4M3", add[num.Float8E4M3]},
	{"Add/Float16", add[num.Float16]},
	{"Add/BFloat16", add[num.BFloat16]},
	{"Add/float32", add[float32]},
	{"Add/float64", add[float64]},
	{"Add/complex128", add[complex128]},
	{"Exp/float32", func(t *track) (int, func() error) {
		dst := output[float32](t)
		return 8, func() error { return device.Exp(dst, t.x) }
	}},
	{"Convert/Float8E4M3/float32", convert[num.Float8E4M3, float32]},
	{"Convert/Float16/float32", convert[num.Float16, float32]},
	{"Convert/BFloat16/float32", convert[num.BFloat16, float32]},
	{"Convert/float32/int8", convert[float32, int8]},
	{"Sum/BFloat16", sum[float32, num.BFloat16]},
	{"Sum/float32", sum[float32, float32]},
	{"Sum/int32", sum[int64, int32]},
	{"Dot/float32", func(t *track) (int, func() error) {
		return 8, func() error { return errorOf(device.Dot[float32](t.x, t.y)) }
	}},
	{"MaxOf/float32", func(t *track) (int, func() error) {
		return 4, func() error { _, _, err := device.MaxOf(t.x); return err }
	}},
	{"ArgMax/float32", func(t *track) (int, func() error) {
		return 4, func() error { return errorOf(device.ArgMax(t.x)) }
	}},
	{"Filter/float32", func(t *track) (int, func() error) {
		dst, half := output[float32](t), output[bool](t)
		require.NoError(t, device.GtScalar(half, t.y, 0))
		return 1 + 4 + 2, func() error { return errorOf(device.Filter(dst, half, t.x)) }
	}},
	{"Sort/float32", sort[float32]},
	{"Sort/float64", sort[float64]},
	{"ArgSort/float32", func(t *track) (int, func() error) {
		dst := output[int32](t)
		return 8, func() error { return device.ArgSort(dst, t.x) }
	}},
	{"TopK/float32", func(t *track) (int, func() error) {
		dst, err := device.New[int32](t.place, 40)
		made(t.B, dst, err)
		return 4, func() error { return device.TopK(dst, t.x) }
	}},
	{"CumSum/float32", cumSum[float32]},
	{"CumSum/int32", cumSum[int32]},
	{"Take/float32", func(t *track) (int, func() error) {
		dst, index := output[float32](t), shuffled(t)
		return 12, func() error { return device.Take(dst, t.x, index) }
	}},
	{"Put/float32", func(t *track) (int, func() error) {
		dst, index := output[float32](t), shuffled(t)
		return 12, func() error { return device.Put(dst, index, t.x) }
	}},
	{"Histogram/uint8", func(t *track) (int, func() error) {
		counts, err := device.New[int32](t.place, 256)
		made(t.B, counts, err)
		bytes := output[uint8](t)
		require.NoError(t, device.Convert(bytes, shuffled(t)))
		return 1, func() error { return device.Histogram(counts, bytes) }
	}},
	{"Formula/clamp", func(t *track) (int, func() error) {
		dst, formula := output[float32](t), expr.Of(t.x).MulScalar(3).Add(expr.Of(t.y)).Clamp(-1, 1)
		return 12, func() error { return expr.Eval(dst, formula) }
	}},
	{"Formula/distance", func(t *track) (int, func() error) {
		difference := expr.Of(t.x).Sub(expr.Of(t.y))
		return 8, func() error { return errorOf(expr.Dot[float32](difference, difference)) }
	}},
	{"Formula/rowsums", func(t *track) (int, func() error) {
		dst, err := device.New[float32](t.place, t.n/rowWidth)
		made(t.B, dst, err)
		formula := expr.Of(t.x).Rows(rowWidth).RowSum()
		return 4, func() error { return expr.Eval(dst, formula) }
	}},
	{"Formula/softmax", func(t *track) (int, func() error) {
		x := expr.Of(t.x).Rows(rowWidth)
		e := x.Sub(x.RowMax()).Exp()
		dst, formula := output[float32](t), e.Div(e.RowSum())
		return 8, func() error { return expr.Eval(dst, formula) }
	}},
	{"Reference/add", func(t *track) (int, func() error) {
		v, i := output[int32](t), 0
		return 0, func() error { i++; return v.At(i % 256).Add(3) }
	}},
}

func errorOf[T any](_ T, err error) error { return err }

func add[T num.Number](t *track) (int, func() error) {
	dst, x, y := output[T](t), input[T](t, t.x), input[T](t, t.y)
	return 3 * num.TypeOf[T]().Size(), func() error { return device.Add(dst, x, y) }
}

func convert[D, S num.Number](t *track) (int, func() error) {
	dst, x := output[D](t), input[S](t, t.x)
	return num.TypeOf[D]().Size() + num.TypeOf[S]().Size(), func() error { return device.Convert(dst, x) }
}

func sort[T num.Real](t *track) (int, func() error) {
	dst, x := output[T](t), input[T](t, t.x)
	return 2 * num.TypeOf[T]().Size(), func() error { return device.Sort(dst, x) }
}

func cumSum[T num.Real](t *track) (int, func() error) {
	dst, x := output[T](t), input[T](t, t.x)
	return 2 * num.TypeOf[T]().Size(), func() error { return device.CumSum(dst, x) }
}

// shuffled returns every index once, in a random order.
func shuffled(t *track) *device.Vector[int32] {
	index := output[int32](t)
	require.NoError(t, device.ArgSort(index, t.y))
	return index
}

func sum[A, T num.Number](t *track) (int, func() error) {
	x := input[T](t, t.x)
	return num.TypeOf[T]().Size(), func() error { return errorOf(device.Sum[A](x)) }
}
