package host_test

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/internal/run/host"
)

// withHelpers gives the test processors enough for helpers.
func withHelpers(t *testing.T) {
	if runtime.GOARCH == "wasm" {
		t.Skip("there is only one thread")
	}
	old := runtime.GOMAXPROCS(4)
	t.Cleanup(func() { runtime.GOMAXPROCS(old) })
}

// together shares two pieces so that the caller has the first and a helper the second, both
// at once. A helper may be on its way out and miss a call, so it tries until one comes.
func together(caller, helper func()) {
	for met := false; !met; {
		var begun, helped, waited atomic.Bool
		host.Share(2, 1, 2, func(start, _ int) {
			if start == 1 && !waited.Load() {
				helped.Store(true)
				for !begun.Load() {
					runtime.Gosched()
				}
				helper()
			} else if start == 0 {
				begun.Store(true)
				for looks := 0; looks < 1e6 && !helped.Load(); looks++ {
					runtime.Gosched()
				}
				if met = helped.Load(); met {
					caller()
				}
				waited.Store(true)
			}
		})
	}
}

func TestHelpersPanicReachesTheCaller(t *testing.T) {
	withHelpers(t)
	require.PanicsWithValue(t, "in a helper", func() { together(func() {}, func() { panic("in a helper") }) })
	together(func() {}, func() {}) // helpers still come afterwards
}

func TestHelpersStopBeforeTheCallersPanicGoesOn(t *testing.T) {
	withHelpers(t)
	var finished atomic.Bool
	require.PanicsWithValue(t, "in the caller", func() {
		together(func() { panic("in the caller") }, func() {
			time.Sleep(20 * time.Millisecond)
			finished.Store(true)
		})
	})
	require.True(t, finished.Load())
}

// A helper from a bubble would keep it open for as long as it found calls from outside to
// work on. Such a helper is known by its clock, which starts in the year 2000.
func TestHelperFromABubbleServesNoOtherCaller(t *testing.T) {
	withHelpers(t)
	var stop, strayed atomic.Bool
	var outside sync.WaitGroup
	began := time.Now()
	for range 20 {
		time.Sleep(2 * time.Millisecond) // for earlier helpers to end
		var calling atomic.Bool
		stop.Store(false)
		outside.Go(func() {
			for !stop.Load() {
				if runtime.Gosched(); calling.Load() {
					together(func() {}, func() {
						if time.Now().Before(began) {
							strayed.Store(true)
							stop.Store(true)
						}
					})
				}
			}
		})
		synctest.Test(t, func(*testing.T) {
			together(func() {}, func() {})
			calling.Store(true)
		})
		stop.Store(true)
		outside.Wait()
	}
	require.False(t, strayed.Load())
}
