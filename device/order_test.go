package device_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device"
)

func TestOrdersOnMetaOnlyCheck(t *testing.T) {
	long, longErr := device.New[int32](device.Meta(), 1<<20)
	short, shortErr := device.New[int32](device.Meta(), 3)
	onHost, hostErr := device.New[int32](device.CPU(), 3)
	require.NoError(t, errors.Join(longErr, shortErr, hostErr))

	require.NoError(t, errors.Join(device.Sort(long, long), device.ArgSort(long, long), device.TopK(short, long), device.CumSum(long, long),
		device.Take(short, long, short), device.Put(long, short, short), device.Histogram(short, long)))
	require.ErrorIs(t, device.TopK(long, short), device.ErrLength)
	require.ErrorIs(t, device.Take(short, onHost, short), device.ErrPlaceMismatch)
}
