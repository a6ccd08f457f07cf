//go:build !purego && (amd64 || arm64)

package native

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/lanewise-go/lanewise/internal/testkit/need"
)

// permissions returns those of the mapping that holds an address, or "" if there is none.
func permissions(t *testing.T, address uintptr) string {
	maps, err := os.ReadFile("/proc/self/maps")
	require.NoError(t, err)
	for line := range strings.Lines(string(maps)) {
		var start, end uintptr
		var allowed string
		if _, err := fmt.Sscanf(line, "%x-%x %s", &start, &end, &allowed); err == nil && start <= address && address < end {
			return allowed
		}
	}
	return ""
}

func TestCodeIsNeverWritableAndIsGivenBack(t *testing.T) {
	needNative(t)
	c, err := Compile(adding(1))
	require.NoError(t, err)
	address := uintptr(c.entry)
	runtime.GC()
	require.Equal(t, "r-xp", permissions(t, address))
	runtime.KeepAlive(c)
	require.Eventually(t, func() bool {
		runtime.GC()
		return permissions(t, address) != "r-xp"
	}, time.Minute, time.Millisecond)
}

func TestARefusalIsRemembered(t *testing.T) {
	needNative(t)
	if _, err := unix.PrctlRetInt(unix.PR_GET_MDWE, 0, 0, 0, 0); err != nil {
		t.Skip("only Linux 6.3 and later can be told to refuse executable memory")
	}
	if !need.OwnProcess(t, 1) {
		return
	}
	require.NoError(t, unix.Prctl(unix.PR_SET_MDWE, unix.PR_MDWE_REFUSE_EXEC_GAIN, 0, 0, 0))
	_, err := Compile(adding(1))
	require.ErrorIs(t, err, os.ErrPermission)
	require.False(t, Available())
}
