package order

import (
	"fmt"
	"math"
	"sync"
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/fault"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/host"
)

// workspace is memory for one goroutine's part in a call. It is not on the stack because
// whatever is passed to a kernel escapes.
type workspace struct {
	tile [tileBytes / 8]uint64
	sums [3]complex128
	kept []byte
}

const (
	// tileBytes leaves most of the first-level cache to the operands.
	tileBytes = 8 << 10
	// mostKept is the most memory that a workspace keeps between calls.
	mostKept = 1 << 20
)

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func borrow() *workspace       { return workspaces.Get().(*workspace) }
func (w *workspace) giveBack() { workspaces.Put(w) }

// tileOf returns the tile as elements of some type.
func tileOf[T any](w *workspace) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(&w.tile)), tileBytes/sizeOf[T]())
}

// room returns n elements that hold anything. They may be the same memory as it returned before.
func room[T any](w *workspace, n int) (s []T, err error) {
	if n > math.MaxInt/2/sizeOf[T]() {
		return nil, fmt.Errorf("%w: %d elements of %d bytes cannot be addressed", fault.ErrOutOfMemory, n, sizeOf[T]())
	}
	memory := w.kept
	if bytes := n * sizeOf[T](); bytes > len(memory) {
		if memory, err = host.Memory(bytes); err != nil {
			return nil, err
		}
		if bytes <= mostKept {
			w.kept = memory
		}
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(memory))), n), nil
}

func sizeOf[T any]() int { return int(unsafe.Sizeof(*new(T))) }

// invoke calls a routine. Its prologue is where a goroutine that has been asked to stop
// does so, since assembly has no such place.
//
//go:noinline
func invoke(f kernel.Func, n int, p0, p1, p2 unsafe.Pointer, first, second uint64) int {
	return int(f(n, p0, p1, p2, nil, kernel.Words{Lo: first, Hi: second}, false).Lo)
}

// inPieces calls work for runs of n elements of a size, which are short enough
// for a kernel, on some number of goroutines.
func inPieces(n, size, workers int, work func(start, n int)) {
	piece := host.PieceLength(n, size, workers)
	if workers > 1 && n > piece {
		host.Share(n, piece, workers, work)
		return
	}
	for start := 0; start < n; start += piece {
		work(start, min(piece, n-start))
	}
}

// inStripes cuts n elements into one run for each worker, and calls work for them all at once.
// It returns how many runs there are.
func inStripes(n, workers int, work func(stripe, start, end int)) int {
	length := (n-1)/workers + 1
	host.Share(n, length, workers, func(start, n int) { work(start/length, start, start+n) })
	return (n-1)/length + 1
}
