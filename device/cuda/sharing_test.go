package cuda

import (
	"errors"
	"runtime"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/cudasrc"
	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/internal/testkit/standin"
)

// copyRaw queues a copy as another library would.
func copyRaw(p device.Place, dst, src uintptr, bytes int) error {
	return Do(p, func(h Handles) error { return call(cuMemcpyDtoDAsync, dst, src, uintptr(bytes), uintptr(h.Stream)) })
}

func TestOthersWorkIsInOrder(t *testing.T) {
	standin.Use(t, *source)
	a, b := vec[int32](t, gpu1, 1, 2), vec[int32](t, gpu1, 0, 0)
	require.NoError(t, errors.Join(a.At(0).Inc(), a.At(1).Inc(), copyRaw(gpu1, b.Ptr(0).Addr(), a.Ptr(0).Addr(), 8), device.Neg(b, b)))
	holds(t, b, -2, -3)

	// Work on one device leaves another's context current.
	c := vec[int32](t, gpu0, 1, 2)
	require.NoError(t, Do(gpu0, func(h Handles) error {
		return errors.Join(device.Neg(b, b), call(cuMemcpyDtoDAsync, c.Ptr(0).Addr(), c.Ptr(1).Addr(), 4, uintptr(h.Stream)))
	}))
	require.ErrorIs(t, Do(device.CPU(), nil), device.ErrPlaceMismatch)
	require.ErrorIs(t, Trim(device.CUDA(2)), device.ErrNoDevice)
}

func TestFromAddr(t *testing.T) {
	standin.Use(t, *source)
	owner := vec[int32](t, gpu1, 1, 2, 3)
	addr := owner.Ptr(1).Addr()
	borrowed, err := device.FromAddr[int32](gpu1, addr, 2)
	require.NoError(t, errors.Join(err, borrowed.At(0).Inc(), borrowed.At(1).Dec(), borrowed.Close()))
	holds(t, owner, 1, 3, 2)

	for _, c := range []struct {
		place device.Place
		addr  uintptr
		n     int
		want  error
	}{
		{gpu1, addr, 3, device.ErrOutOfRange},
		{gpu0, addr, 1, device.ErrPlaceMismatch},
		{gpu0, vec[int32](t, device.CPU(), 1).Ptr(0).Addr(), 1, device.ErrPlaceMismatch},
		{gpu0, vec[int32](t, device.Pinned(), 1).Ptr(0).Addr(), 1, device.ErrPlaceMismatch},
	} {
		_, err := device.FromAddr[int32](c.place, c.addr, c.n)
		require.ErrorIs(t, err, c.want)
	}
}

func TestFromAddrNeedsMappedMemory(t *testing.T) {
	standin.Use(t, *source)
	require.NoError(t, device.Synchronize(gpu0))
	const piece = standin.PieceBytes
	start := standin.Reserve(0b1011)
	for _, c := range []struct {
		offset, bytes int
		want          error
	}{
		{0, piece, nil}, {1, 2*piece - 1, nil}, {3 * piece, piece, nil},
		{1, 2 * piece, device.ErrOutOfRange}, {0, 4 * piece, device.ErrOutOfRange}, {2 * piece, 1, device.ErrPlaceMismatch},
	} {
		_, err := device.FromAddr[byte](gpu0, start+uintptr(c.offset), c.bytes)
		require.ErrorIs(t, err, c.want, "%+v", c)
	}
}

// The other tests mean little unless the stand-in refuses what a GPU would.
func TestStandInIsStrict(t *testing.T) {
	standin.Use(t, *source)
	v, other := vec[int32](t, gpu0, 1, 2), vec[int32](t, gpu1, 1, 2)
	addr, onHost := v.Ptr(0).Addr(), vec[int32](t, device.CPU(), 1, 2).Ptr(0).Addr()
	c, err := cardOf(gpu0)
	require.NoError(t, err)

	require.ErrorContains(t, call(cuMemPoolTrimTo, c.driver.pool, 0), "INVALID_CONTEXT")
	require.ErrorContains(t, Do(gpu1, func(Handles) error { return call(cuMemPoolTrimTo, c.driver.pool, 0) }), "INVALID_HANDLE")
	require.ErrorContains(t, copyRaw(gpu0, addr, onHost, 8), "INVALID_VALUE")

	early := new(int32)
	require.NoError(t, Do(gpu0, func(h Handles) error {
		return call(cuMemcpyDtoHAsync, uintptr(unsafe.Pointer(early)), addr, 4, uintptr(h.Stream))
	}))
	require.Zero(t, *early, "work ran before anything waited")
	require.NoError(t, device.Synchronize(gpu0))
	require.EqualValues(t, 1, *early)
	runtime.KeepAlive(early)

	freed := vec[int32](t, gpu0, 1, 2)
	freedAddr := freed.Ptr(0).Addr()
	require.NoError(t, freed.Close())
	not := cudasrc.Find("NotInt32")
	ptx, err := cudasrc.PTX(not.Module)
	require.NoError(t, err)
	for name, bad := range map[string]uintptr{
		"out of bounds": addr + 4, "misaligned": addr + 1, "freed": freedAddr, "host": onHost, "other device": other.Ptr(0).Addr(),
	} {
		require.NoError(t, launchRaw(c, ptx, not.Body, uint64(bad), 0, uint64(addr), 0, 1, 2, 2048, 1, 0, 0), name)
		require.ErrorContains(t, device.Synchronize(gpu0), "_ADDRESS", name)
		require.ErrorContains(t, device.Neg(v, v), "_ADDRESS", "a fault lasts")
		standin.Recover()
	}
}

// launchRaw runs one block of a kernel with no checks.
func launchRaw(c *card, ptx, name string, parameters ...uint64) error {
	return c.Do(func() error {
		m, err := c.driver.assemble(ptx)
		if err != nil {
			return err
		}
		f, err := c.driver.Function(m, name)
		return errors.Join(err, c.driver.Launch(f, 1, nil, parameters))
	})
}
