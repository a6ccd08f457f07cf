package sycl

import (
	"errors"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/internal/testkit/need"
)

var nowhere *int

func TestSignalsSurvive(t *testing.T) {
	runs, environment := 1, []string(nil)
	if *full {
		// With no cache, each run goes through the whole of the compiler.
		runs, environment = 5, []string{"POCL_KERNEL_CACHE=0"}
	}
	if !need.IsChild(t) {
		needDevice(t)
	}
	if !need.OwnProcess(t, runs, environment...) {
		return
	}
	heard := make(chan os.Signal, 1)
	signals := []os.Signal{syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM}
	signal.Notify(heard, signals...)
	handlers := func() (all [31]signalState) {
		for i := range all {
			sigaction(i+1, nil, &all[i])
		}
		return all
	}
	before := handlers()

	v, err := device.Full[int32](place, 1000, 7)
	require.NoError(t, errors.Join(err, device.Synchronize(place), v.Close()))
	// LLVM's handlers remove themselves at the first signal, so what follows can pass by luck.
	require.True(t, before == handlers(), "a signal handler has changed")

	var group sync.WaitGroup
	for range 64 {
		group.Go(func() {
			for range 200 {
				require.Panics(t, func() { *nowhere++ })
			}
		})
	}
	group.Wait()
	for _, s := range signals {
		require.NoError(t, syscall.Kill(os.Getpid(), s.(syscall.Signal)))
		select {
		case got := <-heard:
			require.Equal(t, s, got)
		case <-time.After(10 * time.Second):
			t.Fatalf("%v was lost", s)
		}
	}
}

func TestFirstBuildAmidSignals(t *testing.T) {
	if !need.IsChild(t) {
		needDevice(t)
	}
	if !need.OwnProcess(t, 1, "POCL_CACHE_DIR="+t.TempDir()) {
		return
	}
	heard := make(chan os.Signal, 1)
	signal.Notify(heard, syscall.SIGHUP)
	var built atomic.Bool
	var group sync.WaitGroup
	group.Go(func() {
		for ; !built.Load(); time.Sleep(200 * time.Microsecond) {
			assert.Panics(t, func() { *nowhere++ })
			assert.NoError(t, syscall.Kill(os.Getpid(), syscall.SIGHUP))
			<-heard
		}
	})
	v, err := device.Full[int32](place, 1000, 7)
	last, loadErr := v.Back().Load()
	built.Store(true)
	require.NoError(t, errors.Join(err, loadErr))
	require.EqualValues(t, 7, last)
	group.Wait()
}
