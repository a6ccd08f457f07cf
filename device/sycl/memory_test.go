//go:build linux && (amd64 || arm64)

package sycl

import (
	"runtime/debug"
	"testing"

	"github.com/ebitengine/purego"
	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/internal/run/gpu"
)

// ownDevice returns a second connection to the first device, with its driver.
func ownDevice(t *testing.T) (*gpu.Device, *driver) {
	needDevice(t)
	platforms, err := list(clGetPlatformIDs)
	require.NoError(t, err)
	ids, err := list(clGetDeviceIDs, platforms[0], typeAll)
	require.NoError(t, err)
	d, err := connect(ids[0], 0)
	require.NoError(t, err)
	return gpu.New(d, gpu.Limits{}), d
}

func TestDroppedVectorsDoNotPileUp(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	own, d := ownDevice(t)
	for range 40 {
		_, err := own.Alloc(32 << 20)
		require.NoError(t, err)
		require.NoError(t, own.Do(func() error {
			require.LessOrEqual(t, d.used+d.released.Load(), uint64(320<<20))
			return nil
		}))
	}
}

func TestTooLargeAVectorNamesTheLimit(t *testing.T) {
	own, d := ownDevice(t)
	_, err := own.Alloc(int(d.largest) + 1)
	require.ErrorIs(t, err, device.ErrOutOfMemory)
	require.ErrorContains(t, err, "CL_DEVICE_MAX_MEM_ALLOC_SIZE")
}

// The runtime here is made to act as one that allocates at first use, and has room for one buffer.
func TestRefusalAtFirstUseIsRetried(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	const size = 1 << 20
	own, d := ownDevice(t)
	defer clEnqueueFillBuffer.Redirect(purego.NewCallback(func() int32 {
		if d.used > size {
			return errorAllocation
		}
		return 0
	}))()
	_, err := own.Alloc(size)
	require.NoError(t, err)
	kept, err := own.Alloc(size)
	require.NoError(t, err, "the first one is forgotten")
	_, err = own.Alloc(size)
	require.ErrorIs(t, err, device.ErrOutOfMemory)
	require.NoError(t, kept.Free())
	require.Zero(t, d.used)
}
