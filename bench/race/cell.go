package race

import (
	"cmp"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/lanewise-go/lanewise/bench/peers"
	"github.com/lanewise-go/lanewise/bench/results"
	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

const (
	shortSample = 300 * time.Microsecond
	longSample  = time.Millisecond // from longLength up, so that it spans several calls
	longLength  = 500_000          // by which every peer has started its threads and left its overhead behind

	// A formula is compiled only once it has run for a while, which this is well past.
	compileTime = 20 * time.Millisecond

	// A call this long is timed only once, since noise is a small part of it.
	steadyNanos = 40e6
	// A peer this many times behind the best one leaves after two rounds, or after one of this length.
	hopeless, telling = 2, 3e6
)

// entrant is a peer in the cells of one case.
type entrant struct {
	peers.Peer
	pace *float64 // its nanoseconds for an element at the last long length, or 0

	call  peers.Call
	times int
	best  float64 // nanoseconds for a call in this cell
}

// sample times enough calls to fill about the given duration.
func (e *entrant) sample(duration time.Duration, warms bool) (times int, nanos float64, err error) {
	for {
		times = e.times
		warm := 0
		if warms || times > 1 {
			warm = 1 + times/8
		}
		elapsed, err := e.call.Time(warm, times)
		if err != nil {
			return 0, 0, fmt.Errorf("%s: %w", e.Name, err)
		}
		nanos = float64(max(elapsed, 1)) / float64(times)
		e.times = min(int(float64(duration)/nanos)+1, 100*times)
		if elapsed >= duration/2 {
			e.best = min(e.best, nanos)
			return times, nanos, nil
		}
	}
}

// outrun reports whether e cannot be the best peer of a cell, so need not be timed
// in this round. Lanewise and, in the first round, the plain loop always are.
func (e *entrant) outrun(round, n int, long bool, bestPeer float64) bool {
	switch {
	case round == 0:
		// No element gets quicker as long operands grow longer, bar noise.
		return e.Name != results.Ours && e.Name != results.Loop && *e.pace*float64(n) > 1.5*bestPeer
	case round == 1 && !long:
		return false // one slow sample of a short call may only mean that it was interrupted
	case e.best > steadyNanos:
		return true
	}
	return e.Name != results.Ours && e.best > hopeless*bestPeer && (round > 1 || e.best > telling)
}

func (r *Race) cell(c *workload.Case, key results.Key, args *workload.Args, copyNanos float64, entrants []*entrant) error {
	long, duration := key.Size >= longLength, shortSample
	if long {
		duration = longSample
	}
	for _, e := range entrants {
		e.call, e.times, e.best = e.Bind(c, args), 1, math.Inf(1)
	}
	if key.Group == results.Jobs || key.Group == results.Formulas {
		for start := time.Now(); time.Since(start) < compileTime; {
			c.Lanewise(args, 1)
		}
	}
	// The likely winners go first, and set the time that the others must come near.
	slices.SortStableFunc(entrants, func(a, b *entrant) int { return cmp.Compare(*a.pace, *b.pace) })
	bestPeer, start := math.Inf(1), time.Now()
	for round := 0; round < r.Rounds && (round < 2 || time.Since(start) < time.Duration(r.Rounds)*cellTimePerRound); round++ {
		for _, e := range entrants {
			if e.outrun(round, key.N, long, bestPeer) {
				continue
			}
			times, nanos, err := e.sample(duration, !long)
			if err != nil {
				return err
			}
			if e.Name != results.Ours {
				bestPeer = min(bestPeer, nanos)
			}
			r.Record(results.Sample{Key: key, Peer: e.Name, Times: times, Nanos: nanos, CopyShare: copyNanos / nanos}.String())
		}
	}
	for _, e := range entrants {
		if long && !results.TimesEveryPeer(key.Group) && !math.IsInf(e.best, 1) {
			*e.pace = e.best / float64(key.N)
		}
	}
	return nil
}

// cellTimePerRound limits the rounds after the second.
const cellTimePerRound = 20 * time.Millisecond

// bandwidth returns the bytes that copy reads and writes in a nanosecond, when
// they are as many as a case's. It is the better of one goroutine and all.
func (r *Race) bandwidth(size, traffic int) float64 {
	key := [2]int{size, traffic}
	if r.bandwidths == nil {
		r.bandwidths = map[[2]int]float64{}
	}
	if r.bandwidths[key] == 0 {
		half := max(size*traffic/2, 1)
		dst, src := r.Memory[:half], r.Memory[(half+4095)/4096*4096:][:half]
		times := 1 + 16<<20/(half+256)
		for range 4 {
			for _, workers := range []int{1, runtime.GOMAXPROCS(0)} {
				if workers == 1 || size >= longLength {
					r.bandwidths[key] = max(r.bandwidths[key], float64(2*half*times)/float64(timeCopy(dst, src, workers, times)))
				}
			}
		}
	}
	return r.bandwidths[key]
}

func timeCopy(dst, src []byte, workers, times int) time.Duration {
	var group sync.WaitGroup
	start := time.Now()
	for i := range workers {
		from, to := len(dst)*i/workers, len(dst)*(i+1)/workers
		group.Go(func() {
			for range times {
				copy(dst[from:to], src[from:to])
			}
		})
	}
	group.Wait()
	return time.Since(start)
}
