//go:build !purego && (amd64 || arm64)

package native

import (
	"errors"
	"io"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
	"sync"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/internal/compile/frame"
	"github.com/lanewise-go/lanewise/internal/testkit/need"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// adding returns the program that adds a constant to each element in place.
func adding(k uint64) lane.Program {
	x := lane.Leaf(lane.Load, lane.IntOf(32), 0, 0)
	return lane.Program{Operands: []lane.Operand{{Layout: lane.Layout{Bits: 32, Parts: 1}, Store: []lane.Node{x.Add(x.Bits(k)).Node}}}}
}

// onHeap makes the tests' slices escape, since a frame holds their addresses as plain numbers.
var onHeap sync.Map

func newSlice(t *testing.T, n int) []uint32 {
	s := make([]uint32, n)
	onHeap.Store(t, s)
	return s
}

func runOn(c *Code, s []uint32) {
	words := make([]uint64, c.Words())
	words[frame.Width], words[frame.Start(0)] = uint64(len(s)), uint64(uintptr(unsafe.Pointer(&s[0])))
	c.Run(words)
	runtime.KeepAlive(s)
}

func needNative(t *testing.T) {
	if !Available() {
		t.Skip("native code is switched off, or the processor has no vector instructions that we use")
	}
}

func TestCodeSurvivesTheRunTimesInterruptions(t *testing.T) {
	needNative(t)
	require.NoError(t, pprof.StartCPUProfile(io.Discard))
	defer pprof.StopCPUProfile()
	require.NoError(t, trace.Start(io.Discard))
	defer trace.Stop()
	var group sync.WaitGroup
	for range 3 {
		s := newSlice(t, 1<<14)
		group.Go(func() {
			for round := range uint32(20) {
				// Earlier code becomes unreachable, and is unmapped, while this runs.
				c, err := Compile(adding(uint64(round)))
				if !assert.NoError(t, err) {
					return
				}
				for range 100 {
					runOn(c, s)
				}
				runtime.Stack(make([]byte, 1<<14), true)
				runtime.GC()
			}
			assert.EqualValues(t, 100*19*20/2, s[len(s)-1])
		})
	}
	group.Wait()
}

func TestAShortFrameIsRefused(t *testing.T) {
	needNative(t)
	c, err := Compile(adding(1))
	require.NoError(t, err)
	require.Panics(t, func() { c.Run(make([]uint64, c.Words()-1)) })
}

func TestTheEnvironmentSwitchesItOff(t *testing.T) {
	if need.OwnProcess(t, 1, "LANEWISE_NATIVE=0") {
		require.False(t, Available())
		_, err := Compile(adding(1))
		require.ErrorIs(t, err, errors.ErrUnsupported)
	}
}
