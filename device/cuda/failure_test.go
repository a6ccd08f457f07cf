package cuda

import (
	"errors"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/internal/testkit/need"
	"github.com/lanewise-go/lanewise/internal/testkit/standin"
)

// CUresults to inject.
const (
	errorUnavailable    = 46
	errorNoDevice       = 100
	errorInvalidPTX     = 218
	errorOutOfResources = 701
	errorLaunchFailed   = 719
)

func vec[T num.Element](t *testing.T, p device.Place, elements ...T) *device.Vector[T] {
	t.Helper()
	v, err := device.FromSlice(p, elements)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, v.Close()) })
	return v
}

func holds[T num.Element](t *testing.T, v *device.Vector[T], want ...T) {
	t.Helper()
	got, err := v.ToSlice()
	require.NoError(t, err)
	require.Equal(t, want, got)
}

// settle frees what earlier tests have dropped, and returns how many allocations are left.
func settle(t *testing.T) int {
	require.NoError(t, errors.Join(Trim(gpu0), Trim(gpu1)))
	return standin.Live.Get()
}

func TestUnusableDrivers(t *testing.T) {
	for name, c := range map[string]struct {
		spoil   func(*testing.T)
		count   int
		message string
	}{
		"TooOld":   {func(t *testing.T) { standin.Version.Set(t, 12020) }, 0, "this one is for CUDA 12.2"},
		"NoDevice": {func(*testing.T) { standin.Fail("cuInit", errorNoDevice, 1) }, 0, "cuInit: CUDA_ERROR_NO_DEVICE"},
		"OldCard":  {func(t *testing.T) { standin.FirstCapability.Set(t, 70); standin.Capability.Set(t, 61) }, 0, "compute capability 7.0"},
	} {
		t.Run(name, func(t *testing.T) {
			if standin.Use(t, false); !need.OwnProcess(t, 1) {
				return
			}
			c.spoil(t)
			require.Equal(t, c.count, device.Count(device.KindCUDA))
			for _, p := range []device.Place{gpu0, device.Pinned()} {
				_, err := device.New[int8](p, 1)
				require.ErrorIs(t, err, device.ErrNoDevice)
				require.ErrorContains(t, err, c.message)
			}
		})
	}
}

func TestOutOfMemory(t *testing.T) {
	standin.Use(t, *source)
	const size = 1 << 20
	standin.Capacity.Set(t, 3*size+size/2)
	settle(t)
	data := make([]byte, size)
	for range 10 { // only a collection, and then a wait, can make room for these
		_, err := device.FromSlice(gpu0, data)
		require.NoError(t, err)
	}

	held := []*device.Vector[byte]{vec(t, gpu0, data...), vec(t, gpu0, data...), vec(t, gpu0, data...)}
	tries, trims := standin.Calls("cuMemAllocFromPoolAsync"), standin.Calls("cuMemPoolTrimTo")
	_, err := device.New[byte](gpu0, size)
	require.ErrorIs(t, err, device.ErrOutOfMemory)
	require.ErrorContains(t, err, "1048576 bytes: cuMemAllocFromPoolAsync: CUDA_ERROR_OUT_OF_MEMORY")
	require.Equal(t, tries+2, standin.Calls("cuMemAllocFromPoolAsync"))
	require.Equal(t, trims+1, standin.Calls("cuMemPoolTrimTo"))
	require.ErrorIs(t, held[0].Resize(2*size), device.ErrOutOfMemory)
	holds(t, held[0], data...)

	standin.Fail("cuMemAllocFromPoolAsync", errorOutOfMemory, 1) // for the records of a batch
	require.NoError(t, errors.Join(held[1].At(0).Inc(), held[1].At(1).Inc(), device.Synchronize(gpu0)))
	standin.Fail(cuMemHostRegister.Name, errorOutOfMemory, 2)
	_, err = device.New[byte](device.Pinned(), 1)
	require.ErrorIs(t, err, device.ErrOutOfMemory)
}

func TestFailedLaunch(t *testing.T) {
	standin.Use(t, *source)
	v := vec[int32](t, gpu0, 1, 2)
	require.NoError(t, errors.Join(device.Neg(v, v), errorOf(device.Sum[int](v))))
	live := settle(t)
	for name, work := range map[string]func() error{
		"kernel":    func() error { return device.Neg(v, v) },
		"reduction": func() error { _, err := device.Sum[int](v); return err },
		"new":       func() error { _, err := device.New[int32](gpu0, 2); return err },
		"batch":     func() error { return errors.Join(v.At(0).Inc(), v.At(1).Inc(), device.Synchronize(gpu0)) },
	} {
		standin.Fail("cuLaunchKernel", errorOutOfResources, 1)
		require.ErrorContains(t, work(), "cuLaunchKernel: CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES", name)
		holds(t, v, -1, -2)
	}
	require.Equal(t, live, settle(t))

	standin.Fail("cuEventSynchronize", errorLaunchFailed, 1)
	require.ErrorContains(t, device.Synchronize(gpu0), "CUDA_ERROR_LAUNCH_FAILED")
	standin.Fail("cuEventSynchronize", 9999, 1)
	require.ErrorContains(t, device.Synchronize(gpu0), "CUDA error 9999")
}

func TestFailedModuleIsTriedAgain(t *testing.T) {
	if standin.Use(t, false); !need.OwnProcess(t, 1) {
		return
	}
	v := vec[int32](t, gpu0, 1, 2)
	require.Zero(t, standin.Modules.Get())
	standin.Fail("cuModuleLoadDataEx", errorInvalidPTX, 1)
	require.ErrorContains(t, device.Neg(v, v), "CUDA_ERROR_INVALID_PTX")
	require.NoError(t, errors.Join(device.Neg(v, v), device.Add(v, v, v)))
	holds(t, v, -2, -4)
	require.LessOrEqual(t, standin.Modules.Get(), 2)
}

func TestManyGoroutines(t *testing.T) {
	standin.Use(t, *source)
	const goroutines, rounds = 64, 20
	shared := vec(t, gpu0, make([]int32, goroutines)...)
	var group errgroup.Group
	for g := range int32(goroutines) {
		group.Go(func() error {
			for range rounds {
				a, err := device.Full(device.CUDA(int(g%2)), 100, 6*g)
				divisors, divisorsErr := device.Full(a.Place(), 100, g%3)
				if byZero := device.Div(a, a, divisors); errors.Is(byZero, device.ErrDivideByZero) != (g%3 == 0) {
					t.Errorf("dividing by %d: %v", g%3, byZero)
				}
				runtime.Gosched()
				sum, sumErr := device.Sum[int32](a)
				assert.Equal(t, 600*g/max(g%3, 1), sum)
				if err := errors.Join(err, divisorsErr, sumErr, shared.At(int(g)).Add(g), a.Close()); err != nil {
					return err
				}
			}
			return nil
		})
	}
	require.NoError(t, group.Wait())
	want := make([]int32, goroutines)
	for g := range want {
		want[g] = int32(rounds * g)
	}
	holds(t, shared, want...)
}

func TestNoLeaks(t *testing.T) {
	standin.Use(t, *source)
	for _, closed := range []bool{true, false} {
		before := settle(t)
		for i := range 100_000 {
			p := gpu0
			if i%100 == 0 {
				p = device.Pinned()
			}
			v, err := device.FromSlice(p, []int{i, i})
			if err == nil && i%10 == 0 {
				err = v.At(0).Inc()
			}
			if closed {
				err = errors.Join(err, v.Close())
			}
			require.NoError(t, err)
		}
		// Without Trim, so that only the cleanups can do it.
		require.Eventually(t, func() bool {
			if !closed {
				runtime.GC()
			}
			return device.Synchronize(gpu0) == nil && standin.Live.Get() == before
		}, 20*time.Second, 10*time.Millisecond)
	}
}
