package host

import (
	"runtime"
	"sync/atomic"
)

// linger is how many times a helper looks for another call before it ends: about
// 60 µs, which is what waking a thread takes, and what a call on a few megabytes
// takes. It is a count because the clock stands still under testing/synctest.
const linger = 100_000

// patience is how many looks a helper takes between offers of its core. The system
// may have woken it on the caller's, and spinning there would stall the caller.
const patience = linger / 16

var (
	busy    atomic.Int64 // goroutines that are working through pieces
	waiting atomic.Int64 // helpers that are starting or lingering
	posted  atomic.Pointer[job]
)

// job is a call's pieces, dealt in stripes. Each worker starts on its own, so that
// it meets the same memory in the next call, and then takes from the others.
type job struct {
	n, piece, pieces int
	work             func(start, n int)
	claimed          []atomic.Int64 // pieces of each stripe
	joined, finished atomic.Int64
	processors       int64
}

// Share calls work for each run of up to piece elements out of n, on the calling
// goroutine and others. It leaves processors to other calls that are under way,
// and never waits for a helper that has not started.
func Share(n, piece, workers int, work func(start, n int)) {
	j := &job{n: n, piece: piece, pieces: (n-1)/piece + 1, work: work, processors: int64(runtime.GOMAXPROCS(0))}
	helpers := max(min(int64(workers-1), j.processors-busy.Add(1)), 0)
	defer busy.Add(-1)
	j.claimed = make([]atomic.Int64, 1+helpers)
	if helpers > 0 {
		posted.Store(j)
		defer posted.CompareAndSwap(j, nil)
		recruit(helpers-waiting.Load(), j.processors)
	}
	j.take(0)
	// The wait is at most one piece, less than parking and waking would take.
	for looks := 0; j.finished.Load() < int64(j.pieces); looks++ {
		if looks > linger {
			runtime.Gosched()
			yieldThread()
		}
	}
}

func recruit(count, processors int64) {
	if count <= 0 {
		return
	}
	waiting.Add(count)
	for range count {
		go help(processors)
	}
	// The scheduler holds the newest goroutine back for this processor, and others
	// sleep before they take it. This one goes in that slot instead.
	go func() {}()
}

// help works on posted jobs until none comes or the processors are all in use.
func help(processors int64) {
	defer waiting.Add(-1)
	var last *job
	for looks := 0; looks < linger && busy.Load() < processors; looks++ {
		j := posted.Load()
		if j == nil || j == last {
			if looks%patience == patience-1 {
				yieldThread()
			}
			continue
		}
		last = j
		if stripe := int(j.joined.Add(1)); stripe < len(j.claimed) {
			busy.Add(1)
			waiting.Add(-1)
			j.take(stripe)
			looks = 0
		}
	}
}

// take works through pieces, from its own stripe on. A helper gives way to other callers.
func (j *job) take(own int) {
	stripes, done := len(j.claimed), int64(0)
	for turn := range stripes {
		stripe := (own + turn) % stripes
		first, end := stripe*j.pieces/stripes, (stripe+1)*j.pieces/stripes
		for own == 0 || busy.Load() <= j.processors {
			i := first + int(j.claimed[stripe].Add(1)) - 1
			if i >= end {
				break
			}
			j.work(i*j.piece, min(j.piece, j.n-i*j.piece))
			done++
		}
	}
	// A helper is free again before the caller can return and look for one.
	if own != 0 {
		waiting.Add(1)
		busy.Add(-1)
	}
	j.finished.Add(done)
}
