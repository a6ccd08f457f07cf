//go:build !race

// These tests are for one architecture because the others run under an emulator, which ignores the limit.

package device_test

import (
	"fmt"
	"os"
	"runtime"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/internal/testkit/need"
)

// limitAddressSpace lets a process of the test's own map only some more bytes. It
// reports whether this is that process.
func limitAddressSpace(t *testing.T, more uint64) bool {
	// The C library would reserve 64 MB for each new thread.
	if !need.OwnProcess(t, 1, "MALLOC_ARENA_MAX=1", "GOMAXPROCS=2") {
		return false
	}
	usage, err := os.ReadFile("/proc/self/statm")
	require.NoError(t, err)
	var pages uint64
	_, err = fmt.Sscan(string(usage), &pages)
	require.NoError(t, err)
	limit := pages*uint64(os.Getpagesize()) + more
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: limit, Max: limit}))
	return true
}

// exhaust returns as many vectors of a size as there is room for.
func exhaust(t *testing.T, size int) (all []*device.Vector[uint8]) {
	for {
		v, err := device.New[uint8](device.CPU(), size)
		if err != nil {
			require.ErrorIs(t, err, device.ErrOutOfMemory)
			return all
		}
		all = append(all, v)
	}
}

func TestExhaustedMemoryIsAnErrorAndComesBack(t *testing.T) {
	for _, size := range []int{100_000, 60 << 20, 200 << 20} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			if !limitAddressSpace(t, 480<<20) {
				return
			}
			all := exhaust(t, size)
			require.GreaterOrEqual(t, len(all)*size, 200<<20)
			for round := range 3 {
				// Room is found in larger pieces, so a few more small vectors go than come back.
				again := all[:max(1, (40<<20)/size)]
				for _, v := range all[:max(1, (56<<20)/size)] {
					require.NoError(t, v.Close())
				}
				for range round {
					runtime.GC()
				}
				for i := range again {
					var err error
					again[i], err = device.New[uint8](device.CPU(), size)
					require.NoError(t, err, "round %d, vector %d", round, i)
				}
			}
			runtime.KeepAlive(all)
		})
	}
}

func TestNoRoomToCopyAnOverlapIsAnError(t *testing.T) {
	const n = 200 << 20
	if !limitAddressSpace(t, 480<<20) {
		return
	}
	v, err := device.New[uint8](device.CPU(), n+2)
	require.NoError(t, err)
	require.NoError(t, v.At(0).Store(7))
	behind, _ := v.Slice(0, n)
	dst, _ := v.Slice(1, n+1)
	ahead, _ := v.Slice(2, n+2)
	require.ErrorIs(t, device.Add(dst, behind, ahead), device.ErrOutOfMemory)
	first, err := dst.At(0).Load()
	require.NoError(t, err)
	require.Zero(t, first)
}
