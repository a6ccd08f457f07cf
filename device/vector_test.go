package device_test

import (
	"errors"
	"hash/crc32"
	"math"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/internal/testkit/conformance"
)

func TestCPUConforms(t *testing.T) { conformance.Run(t, device.CPU()) }

func TestMeta(t *testing.T) {
	const huge = math.MaxInt / 16
	v, err := device.Randn[float32](device.Meta(), huge, 1)
	require.NoError(t, err)
	require.Equal(t, huge, v.Len())
	require.Equal(t, device.Meta(), v.Place())
	require.Contains(t, v.String(), "META")
	part, err := v.Slice(1, 3)
	require.NoError(t, err)
	require.NoError(t, errors.Join(device.Add(v, v, v), v.At(5).Add(1), v.Append(1), device.Copy(part, device.Wrap([]float32{1, 2}))))
	require.ErrorIs(t, device.Add(v, v, part), device.ErrLength)
	shifted, _ := v.Slice(2, 4)
	require.ErrorIs(t, device.Swap(part, shifted), device.ErrOverlap)
	require.ErrorIs(t, v.At(huge+1).Store(1), device.ErrOutOfRange)

	failure := func(_ any, err error) error { return err }
	for _, err := range []error{
		failure(v.ToSlice()), failure(v.Host()), failure(v.At(0).Load()), failure(part.To(device.CPU())),
		failure(device.Sum[float64](v)), failure(device.ArgMax(v)), device.Assign(device.Wrap([]int{0}).At(0), v.At(0)),
	} {
		require.ErrorIs(t, err, device.ErrNoData)
	}
}

func TestHostMemoryIsSharedAndOutlivesClose(t *testing.T) {
	type celsius float32
	mine := []celsius{1, 2}
	wrapped := device.Wrap(mine)
	require.NoError(t, device.AddScalar(wrapped, wrapped, 1))
	require.Equal(t, []celsius{2, 3}, mine)
	require.ErrorIs(t, wrapped.Resize(1), errors.ErrUnsupported)

	indexed, _ := device.Parse("cpu:0")
	v, err := device.FromSlice(indexed, mine)
	require.NoError(t, err)
	require.Equal(t, device.CPU(), v.Place())
	memory, err := v.Host()
	require.NoError(t, err)
	require.NoError(t, errors.Join(v.At(0).Store(9), v.Append(memory...)))
	require.Equal(t, "float32[4] on cpu: [9 3 9 3]", v.String())
	require.NoError(t, v.Close())
	runtime.GC()
	require.Equal(t, []celsius{9, 3}, memory)
}

func TestClosingDuringWorkIsSafe(t *testing.T) {
	v, err := device.New[int32](device.CPU(), 1<<18)
	require.NoError(t, err)
	var worker sync.WaitGroup
	worker.Go(func() {
		for err == nil {
			err = errors.Join(device.AddScalar(v, v, 1), v.At(0).Inc())
		}
	})
	runtime.Gosched()
	require.NoError(t, v.Close())
	worker.Wait()
	require.ErrorIs(t, err, device.ErrClosed)
}

func TestRandnIsNormalAndRepeatable(t *testing.T) {
	const n = 200_001
	v, err := device.Randn[float64](device.CPU(), n, 7)
	require.NoError(t, err)
	samples, _ := v.ToSlice()

	// The same on every architecture.
	bytes, _ := num.Reinterpret[uint8](samples)
	require.Equal(t, uint32(0x6c1e4e6d), crc32.ChecksumIEEE(bytes))
	shorter, _ := device.Randn[float64](device.CPU(), 5, 7)
	prefix, _ := shorter.ToSlice()
	require.Equal(t, samples[:5], prefix)

	// Kolmogorov and Smirnov's test, at a level of 0.001.
	slices.Sort(samples)
	distance := 0.0
	for i, x := range samples {
		distance = max(distance, math.Abs(math.Erfc(-x/math.Sqrt2)/2-float64(i)/n))
	}
	require.Less(t, distance, 1.95/math.Sqrt(n))
}

func TestCallsDoNotAllocate(t *testing.T) {
	for _, n := range []int{16, 1 << 20} {
		v, err := device.Full[int32](device.Config{Threads: 1}, n, 1)
		require.NoError(t, err)
		require.Zero(t, testing.AllocsPerRun(5, func() {
			_, loadErr := v.At(1).Load()
			_, sumErr := device.Sum[int64](v)
			err = errors.Join(device.Add(v, v, v), device.DivScalar(v, v, 3), v.At(3).Add(5), v.At(2).Inc(), loadErr, sumErr)
		}))
		require.NoError(t, err)
	}
}

func TestResizeByOneSeldomMoves(t *testing.T) {
	v, err := device.Full[int32](device.CPU(), 1, 7)
	require.NoError(t, err)
	moves := 0
	for n := 2; n <= 10_000; n++ {
		before := v.Ptr(0).Addr()
		require.NoError(t, v.Resize(n))
		if v.Ptr(0).Addr() != before {
			moves++
		}
	}
	require.Less(t, moves, 30)
	total, err := device.Sum[int](v)
	require.NoError(t, err)
	require.Equal(t, 7, total)
}
