package host

import (
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/fault"
)

const (
	// arena is the most address space that Go's heap takes from the system in one step.
	arena = 64 << 20
	// leastGrowth is the least by which the heap grows within an arena.
	leastGrowth = 4 << 20
	// allowance is how much may be allocated between two checks that there is room.
	allowance = 16 << 20
	// grain is the unit in which free room in the heap is measured.
	grain = 256 << 10
	// slack is left for small objects that move into free room between finding and taking it.
	slack = 2 * grain
)

var (
	unchecked atomic.Int64 // bytes allocated since the last check
	promised  atomic.Int64 // bytes that are being checked or allocated now
	scraps    atomic.Int64 // free bytes to leave alone, since a search found them to be in small pieces
	searching sync.Mutex   // held from a search for free room until that room is taken
)

// Allocate returns zeroed memory that starts on a cache line. It is for small sizes:
// one that follows the length of a vector needs [Memory].
func Allocate(bytes int) []byte { return allocate(bytes, 0) }

func allocate(bytes, spare int) []byte {
	memory := make([]byte, bytes+spare+63)
	skip := int(-uintptr(unsafe.Pointer(&memory[0])) % 64)
	return slices.Clip(memory[skip : skip+bytes])
}

// Memory is [Allocate], but returns ErrOutOfMemory where that would end the program.
func Memory(bytes int) ([]byte, error) {
	if bytes < allowance && unchecked.Add(int64(bytes)) < allowance {
		return Allocate(bytes), nil
	}
	// The rest of the program needs room too, and small vectors should outlast large ones.
	// A large block has some to spare, so that the hole it leaves can take the same size
	// again after small objects have moved in.
	reserve, spare := int64(allowance/2), 0
	if bytes >= allowance {
		reserve, spare = arena+allowance, bytes/32+4*slack
	}
	size := int64(bytes) + int64(spare)
	wanted := promised.Add(size)
	defer promised.Add(-size)
	allowed := allowance
	// The heap grows by whole arenas, and its own records take a little more.
	if refusal := probe(int(min((wanted/arena+1)*arena+wanted/256+reserve, math.MaxInt))); refusal != nil {
		searching.Lock()
		defer searching.Unlock()
		room := heapRoom(bytes+slack, max(bytes+spare+slack, allowance)) - slack
		if room < bytes {
			return nil, fmt.Errorf("%w: the system refuses %d bytes: %w", fault.ErrOutOfMemory, bytes, refusal)
		}
		debug.FreeOSMemory() // to free what the search took
		spare = min(spare, room-bytes)
		allowed = min(room-bytes-spare, allowance) / 2 // small sizes are rounded up
	} else {
		scraps.Store(0)
	}
	unchecked.Store(int64(allowance - allowed))
	return allocate(bytes, spare), nil
}

// heapRoom returns the longest free stretch of Go's heap, which never gives address space
// back. It stops at one that is ample, or once none of the least size can be left. The
// runtime tells how much is free, but not where, so this takes it and looks at the addresses.
func heapRoom(least, ample int) (longest int) {
	// This collects, and leaves nothing to the background scavenger, which holds pages while it works.
	debug.FreeOSMemory()
	// Anything else that is allocated now, by the collector too, would cut a stretch in two.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	free, before := heapSize()
	taken := make([]*[grain]byte, 0, free/grain)
	margin := grain
	if least < allowance {
		margin += leastGrowth // scraps accumulate as small sizes come and go
	}
	var next uintptr
	for run := 0; longest < ample && free-scraps.Load() >= int64(max(least-run, margin)); {
		taken = append(taken, new([grain]byte))
		left, total := heapSize()
		// The reserve allows for the heap growing here a few times, but not at every search.
		if total >= before+leastGrowth {
			scraps.Store(free)
			break
		}
		start := uintptr(unsafe.Pointer(taken[len(taken)-1]))
		if start != next {
			run = 0
		}
		run, next, free = run+grain, start+grain, left
		longest = max(longest, run)
	}
	runtime.KeepAlive(taken)
	return longest
}

// heapSize returns the bytes that the runtime has free, and has in all.
func heapSize() (free, total int64) {
	metrics.Read(sizes[:])
	return int64(sizes[0].Value.Uint64() + sizes[1].Value.Uint64()), int64(sizes[2].Value.Uint64())
}

// sizes is guarded by searching. It is here so that reading it allocates nothing.
var sizes = [...]metrics.Sample{
	{Name: "/memory/classes/heap/free:bytes"}, {Name: "/memory/classes/heap/released:bytes"}, {Name: "/memory/classes/total:bytes"},
}
