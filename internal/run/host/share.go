package host

import (
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"time"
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
	processors       int64
	panicOnFault     bool // the caller's setting, which helpers take on

	joined   atomic.Int64        // helpers that have seen the job
	active   atomic.Int64        // helpers that may still call work
	stopped  atomic.Bool         // no more pieces are to be started
	panicked atomic.Pointer[any] // what the first helper to panic did so with
}

// Share calls work for each run of up to piece elements out of n, on the calling
// goroutine and others. It leaves processors to other calls that are under way,
// and never waits for a helper that has not started. A panic in work, on any
// goroutine, comes out of Share once every helper has stopped.
func Share(n, piece, workers int, work func(start, n int)) {
	j := &job{n: n, piece: piece, pieces: (n-1)/piece + 1, work: work, processors: int64(runtime.GOMAXPROCS(0))}
	helpers := max(min(int64(workers-1), j.processors-busy.Add(1)), 0)
	defer busy.Add(-1)
	j.claimed = make([]atomic.Int64, 1+helpers)
	if helpers > 0 {
		j.panicOnFault = debug.SetPanicOnFault(false) // the only way to read it
		debug.SetPanicOnFault(j.panicOnFault)
		posted.Store(j)
		defer posted.CompareAndSwap(j, nil)
		j.recruit(helpers - waiting.Load())
	}
	j.lead()
	if cause := j.panicked.Load(); cause != nil {
		panic(*cause)
	}
}

// lead is the caller's part. However that ends, no helper is at work afterwards.
func (j *job) lead() {
	defer func() {
		j.stopped.Store(true)
		// The wait is at most one piece, less than parking and waking would take.
		for looks := 0; j.active.Load() > 0; looks++ {
			if looks > linger {
				runtime.Gosched()
				yieldThread()
			}
		}
	}()
	j.take(0)
}

func (j *job) recruit(count int64) {
	if count <= 0 {
		return
	}
	waiting.Add(count)
	for range count {
		go help(j)
	}
	// The scheduler holds the newest goroutine back for this processor, and others
	// sleep before they take it. This one goes in that slot instead.
	go func() {}()
}

// help works on its first job, and then on posted ones until none comes or the
// processors are all in use.
func help(first *job) {
	defer waiting.Add(-1)
	first.assist()
	if inBubble() {
		return // the bubble cannot end, or move its clock, while this serves other callers
	}
	last, processors := first, first.processors
	for looks := 0; looks < linger && busy.Load() < processors; looks++ {
		if j := posted.Load(); j != nil && j != last {
			if last = j; j.assist() {
				looks = 0
			}
		} else if looks%patience == patience-1 {
			yieldThread()
		}
	}
}

// inBubble reports whether this goroutine belongs to a testing/synctest bubble,
// whose clock is the only one with no monotonic reading for Round to strip.
func inBubble() bool {
	now := time.Now()
	return now == now.Round(0) //nolint:staticcheck // Equal would not see the difference
}

// assist is a helper's part in a job. It reports whether the job had room for one more.
func (j *job) assist() (joined bool) {
	stripe := int(j.joined.Add(1))
	if stripe >= len(j.claimed) {
		return false
	}
	busy.Add(1)
	waiting.Add(-1)
	j.active.Add(1)
	defer func() {
		if cause := recover(); cause != nil {
			j.fail(cause)
		}
		// A helper is free again before the caller can return and look for one.
		waiting.Add(1)
		busy.Add(-1)
		j.active.Add(-1)
	}()
	debug.SetPanicOnFault(j.panicOnFault)
	j.take(stripe)
	return true
}

func (j *job) fail(cause any) {
	j.panicked.CompareAndSwap(nil, &cause)
	j.stopped.Store(true)
}

// take works through pieces, from its own stripe on. A helper gives way to other callers.
func (j *job) take(own int) {
	stripes := len(j.claimed)
	for turn := range stripes {
		stripe := (own + turn) % stripes
		first, end := stripe*j.pieces/stripes, (stripe+1)*j.pieces/stripes
		for !j.stopped.Load() && (own == 0 || busy.Load() <= j.processors) {
			i := first + int(j.claimed[stripe].Add(1)) - 1
			if i >= end {
				break
			}
			j.work(i*j.piece, min(j.piece, j.n-i*j.piece))
		}
	}
}
