//go:build race

package expr_test

import (
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/expr"
)

// inTurn runs two functions on goroutines that nothing orders, though they do not meet in time.
func inTurn(first, second func()) {
	var both sync.WaitGroup
	both.Go(first)
	both.Go(func() {
		time.Sleep(20 * time.Millisecond)
		second()
	})
	both.Wait()
}

func TestRaceDetectorSeesUnorderedRuns(t *testing.T) {
	const variable = "LANEWISE_TEST_RACE"
	if os.Getenv(variable) != "" {
		dst, x := device.Wrap(make([]float32, 100)), expr.From(make([]float32, 100))
		eval := func() { _ = expr.Eval(dst, x.Neg()) }
		inTurn(eval, eval)
		return
	}
	child := exec.Command(os.Args[0], "-test.run", "^"+t.Name()+"$")
	child.Env = append(os.Environ(), variable+"=1", "GORACE=atexit_sleep_ms=0")
	output, _ := child.CombinedOutput()
	require.True(t, strings.Contains(string(output), "DATA RACE"), "%s", output)
}

func TestColumnsOfOneBufferAreNoRace(t *testing.T) {
	bothWays(t, func(*testing.T) {
		pixels := expr.From(make([]uint8, 300)).Rows(3)
		column := func(c int) func() {
			return func() { _ = expr.Run(pixels.Columns(c, c+1).Assign(pixels.Columns(c, c+1).Not())) }
		}
		inTurn(column(0), column(1))
	})
}
