package cpu_test

import (
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device/cpu"
)

func TestFaultInAMappedFileCanBeRecovered(t *testing.T) {
	const size = 64 << 20
	file, err := os.Create(filepath.Join(t.TempDir(), "truncated"))
	require.NoError(t, err)
	require.NoError(t, file.Truncate(size))
	mapped, err := syscall.Mmap(int(file.Fd()), 0, size, syscall.PROT_READ, syscall.MAP_SHARED)
	require.NoError(t, err)
	require.NoError(t, file.Truncate(size/4)) // the caller starts in what is left, and helpers past it
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	for range 10 {
		func() {
			defer func() { require.Implements(t, (*runtime.Error)(nil), recover()) }()
			cpu.Sum[int](mapped)
		}()
	}
	require.NoError(t, syscall.Munmap(mapped))
	require.NoError(t, file.Close())
}
