// Package device has vectors, pointers and references that live on a [Place], and
// every kernel of package cpu for them, with the same bits on every place.
//
// Nothing here panics. Each failure is an error that [errors.Is] can match, and a
// call that refuses its arguments has written nothing. Different goroutines may
// work at once as long as none writes what another touches, as with slices.
//
// The places other than cpu and meta need their back end imported:
//
//	import _ "github.com/lanewise-go/lanewise/device/cuda"
//	import _ "github.com/lanewise-go/lanewise/device/sycl"
//
// Work on those places is queued, and runs in order. A call that returns data waits until the work is done.
package device

import (
	"github.com/lanewise-go/lanewise/internal/fault"
	"github.com/lanewise-go/lanewise/internal/run/store"
)

// The errors that calls wrap. What a vector or device cannot do at all is [errors.ErrUnsupported].
var (
	// ErrNoDevice means that a place, its driver or its back end is missing.
	ErrNoDevice = fault.ErrNoDevice
	// ErrClosed means that a vector, or the one that something points into, is closed or nil.
	ErrClosed = fault.ErrClosed
	// ErrOutOfRange means that an index, a pointer or a view is outside its vector.
	ErrOutOfRange = fault.ErrOutOfRange
	// ErrLength means that lengths differ, or that one is negative.
	ErrLength = fault.ErrLength
	// ErrPlaceMismatch means that the operands of a kernel are on different places.
	ErrPlaceMismatch = fault.ErrPlaceMismatch
	// ErrNoData means that a meta vector was read.
	ErrNoData = fault.ErrNoData
	// ErrOutOfMemory means that a size is more than the place can give.
	ErrOutOfMemory = fault.ErrOutOfMemory
	// ErrOverlap means that two outputs overlap in part.
	ErrOverlap = fault.ErrOverlap
	// ErrDivideByZero means that an integer division met a zero, and kept the dividend there.
	ErrDivideByZero = fault.ErrDivideByZero
	// ErrAlignment means that memory does not start where an element of the type may.
	ErrAlignment = fault.ErrAlignment
)

func failed(function string, err error) error { return store.Failed("device.", function, err) }

// inlined lets callers inline what short calls use; see the same in package cpu.
func inlined(v *Vector[int]) {
	_, _ = Div(v, v, v), v.At(0).Add(v.Len())
	_, _ = v.At(0).Load()
}

var _ = inlined
