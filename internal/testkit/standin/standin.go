// Package standin is a CUDA driver for tests on machines with no GPU. It is built with
// g++ against the real cuda.h, and the binding cannot tell it from the real one.
//
// It has two devices, and does no queued work until something waits. It refuses a
// missing context, a handle or address of another device, a host pointer in place of a
// device's, and any access that is misaligned, out of bounds or to freed memory.
//
// It runs kernels by interpreting their PTX or, if told to, by compiling their C for the
// host under UBSan. Groups and their threads run in a shuffled order, with real barriers
// and shuffles. A race on shared memory faults the launch, as does a barrier or a shuffle
// that not every thread reaches.
package standin

import (
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/compile/toolkit"
	"github.com/lanewise-go/lanewise/internal/run/dynlib"
	"github.com/lanewise-go/lanewise/internal/testkit/need"
)

var (
	controls dynlib.Table

	useSources = controls.Add("standin_sources", "8")
	get        = controls.Add("standin_get", "8")
	set        = controls.Add("standin_set", "88")
	fail       = controls.Add("standin_fail", "848")
	take       = controls.Add("standin_take_formulas", "88")
	clearFault = controls.Add("standin_recover", "88")
	hold       = controls.Add("standin_hold", "88")
	reserve    = controls.Add("standin_reserve", "8")

	load    sync.Once
	library string
	loadErr error
)

// Use makes the stand-in this process's driver, and must come before any use of CUDA.
// With source set the first time, kernels run from their C.
func Use(t testing.TB, source bool) {
	t.Helper()
	if runtime.GOOS != "linux" || unsafe.Sizeof(uintptr(0)) != 8 {
		t.Skip("the stand-in runs only on 64-bit Linux")
	}
	header, headerErr := toolkit.File("include/cuda.h")
	_, compilerErr := exec.LookPath("g++")
	need.Have(t, errors.Join(headerErr, compilerErr))
	load.Do(func() {
		// The loader gives a later request for libcuda.so.1 the loaded library of that name.
		var modules string
		if library, loadErr = buildDriver(header); loadErr == nil {
			loadErr = controls.Load(library)
		}
		if loadErr == nil && source {
			modules, loadErr = buildModules()
			useSources.Call(uintptr(unsafe.Pointer(dynlib.CString(modules))))
		}
	})
	if loadErr != nil {
		t.Fatal(fmt.Errorf("building the stand-in: %w", loadErr))
	}
}

// Library returns the path of the stand-in, once it is in use.
func Library() string { return library }

// TakeFormulas returns the PTX, other than package cudasrc's, that has been loaded since
// the last call.
func TakeFormulas() string {
	var all strings.Builder
	piece := make([]byte, 1<<20)
	for {
		taken := take.Call(uintptr(unsafe.Pointer(&piece[0])), uintptr(len(piece)))
		if taken == 0 {
			return all.String()
		}
		all.Write(piece[:taken])
	}
}

// Setting is a number that the stand-in keeps.
type Setting string

// The settings.
const (
	Version         Setting = "version"          // of the driver, such as 12040
	Capability      Setting = "capability"       // of device 1, which starts at 90
	FirstCapability Setting = "first capability" // of device 0, which starts at 75
	FirstMode       Setting = "first mode"       // device 0's CUcomputemode
	Pools           Setting = "pools"            // 0 for cards that have no memory pools
	Seed            Setting = "seed"             // for the order of threads; each launch adds 1
	Waits           Setting = "waits"            // how many calls have found work to wait for
	Capacity        Setting = "capacity"         // bytes on each device
	Discard         Setting = "discard"          // if not 0, a launch is checked and dropped
	Live            Setting = "live"             // allocations and pins that have not been freed
	Modules         Setting = "modules"          // how many are loaded
)

// Get returns the setting's value.
func (s Setting) Get() int { return int(get.Call(uintptr(unsafe.Pointer(dynlib.CString(string(s)))))) }

// Set changes the setting for the length of a test.
func (s Setting) Set(t testing.TB, value int) {
	change := func(value int) { set.Call(uintptr(unsafe.Pointer(dynlib.CString(string(s)))), uintptr(value)) }
	old := s.Get()
	t.Cleanup(func() { change(old) })
	change(value)
}

// Calls returns how often a function of the driver has been called.
func Calls(function string) int { return Setting(function).Get() }

// Fail makes the next calls of a function give a CUresult.
func Fail(function string, result, times int) {
	fail.Call(uintptr(unsafe.Pointer(dynlib.CString(function))), uintptr(result), uintptr(times))
}

// Hold makes the next call of a function stop, without holding up other threads. It
// returns a function that says whether one has, and another that lets it go on.
func Hold(function string) (stopped func() bool, release func()) {
	const notHeld, holdNext, held, unchanged = 0, 1, 2, ^uintptr(0)
	change := func(to uintptr) uintptr { return hold.Call(uintptr(unsafe.Pointer(dynlib.CString(function))), to) }
	change(holdNext)
	return func() bool { return change(unchanged) == held }, func() { change(notHeld) }
}

// PieceBytes is the size of the pieces that Reserve maps.
const PieceBytes = 4096

// Reserve returns the first of 64 pieces of addresses on device 0. As with
// cuMemAddressReserve, only some have memory: those whose bit is set in a mask.
func Reserve(mapped uint32) uintptr { return reserve.Call(uintptr(mapped)) }

// Recover clears the error that a faulting kernel leaves, which on a GPU lasts for good.
// It returns the report of any race or unmet barrier that caused it.
func Recover() string {
	report := make([]byte, 1024)
	return string(report[:clearFault.Call(uintptr(unsafe.Pointer(&report[0])), uintptr(len(report)))])
}
