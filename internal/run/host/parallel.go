package host

import (
	"math/bits"
	"runtime"
	"sync/atomic"

	"github.com/lanewise-go/lanewise/internal/kernel"
)

var threads atomic.Int64 // the limit for one call, or 0

// SetThreads sets the most goroutines that one call may use; 0 means GOMAXPROCS.
func SetThreads(n int) { threads.Store(int64(n)) }

// Workers returns how many goroutines are worth using on n elements, each of which
// moves some bytes and has a kernel.Kernel.Cost. A limit of 0 is the process's.
func Workers(n, bytes, cost, limit int) int {
	// A core does about six times as much arithmetic as its own cache can feed it.
	// Waking another pays once each has about that cache's worth of work.
	work := int64(n) * int64(bytes+cost/6)
	if work < 2*int64(privateCache) {
		return 1
	}
	worth := int(work / int64(privateCache))
	if limit == 0 {
		limit = int(threads.Load())
	}
	if limit > 0 {
		worth = min(worth, limit)
	}
	return min(worth, runtime.GOMAXPROCS(0))
}

// PieceLength returns how many of n elements of a size go in a piece: a power of
// two, and few enough that several workers finish at about the same time.
func PieceLength(n, size, workers int) int {
	length := min(PieceBytes/size, kernel.MaxBlock)
	if workers > 1 {
		const piecesEach = 8
		length = min(length, max(1<<bits.Len(uint(n/(2*piecesEach*workers))), kernel.SumBlock))
	}
	return length
}
