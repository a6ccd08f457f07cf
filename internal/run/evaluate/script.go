package evaluate

import (
	"math"
	"slices"
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/compile/frame"
	"github.com/lanewise-go/lanewise/internal/compile/planner"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/host"
	"github.com/lanewise-go/lanewise/internal/run/native"
)

// A short run would spend longer on working out its calls than on making them. So once a
// plan's loops are all machine code, the calls of one run are written down, and later
// runs repeat them with other addresses and scalars.

// script is the calls of a run on one goroutine. It never changes once it is finished.
type script struct {
	calls []scriptedCall
	// pairs has each destination with each other source.
	pairs []sourcePair
	// sizes has the bytes that the calls need in each of the run's own areas.
	sizes [areas]int
	// longest is the most elements that the one call of a flat plan may be given.
	longest  int
	revision int
}

// The areas of memory that a run has besides its sources.
const (
	resultArea = iota
	scratchArea
	batchArea
	boolsArea
	areas
)

// scriptedCall runs code or, if it has none, packs the edge of a bitmap.
type scriptedCall struct {
	code *native.Code
	edge struct{ base, first, bools, count int }
	// frame has an offset in place of each address.
	frame     []uint64
	addresses []scriptedAddress
	scalars   []planner.Scalar
	// again is set if the call before leaves all but the addresses in the frame.
	again bool
}

// scriptedAddress says which word of a frame is relative to an area or, after those, a source.
type scriptedAddress struct{ word, base int }

// sourcePair is two sources that are safe if apart, or at the distance that they had when
// the script was written, if they overlapped then.
type sourcePair struct {
	first, second           int
	firstBytes, secondBytes uintptr // for one element, if the plan is flat
	overlapped              bool
	distance                uintptr
}

// What a script has room for.
const (
	mostCalls     = 48
	mostPairs     = 512
	mostRevisions = 4
	// unscripted is the revision of a script that stands for a plan which can have none.
	unscripted = math.MaxInt32
)

// startScript returns an empty script, to follow any that the plan has.
func (r *run) startScript() *script {
	s := &script{}
	if known := r.plan.script.Load(); known != nil {
		s.revision = known.revision + 1
	}
	return s
}

// wantsScript reports whether this run could be repeated, and no script could repeat it yet.
func (r *run) wantsScript() bool {
	if known := r.plan.script.Load(); host.Racing || known != nil && known.revision >= mostRevisions || slices.Contains(r.codes, nil) {
		return false
	}
	if r.plan.flat && (len(r.plan.Passes) > 1 || r.length > longestFlat(r.plan)) {
		return false
	}
	return !slices.ContainsFunc(r.sources, func(s source) bool { return s.copied })
}

// longestFlat returns the most elements that a flat plan of one loop does in one call, on one goroutine.
func longestFlat(p *plan) int {
	s, longest := &p.Stages[0], callLength(p.Passes[0].Loop)
	if s.Total != nil {
		return kernel.SumBlock
	}
	for host.Workers(longest, s.Traffic, s.Cost, 2) > 1 {
		longest /= 2
	}
	return longest
}

// area returns the start of one of the run's areas, or of a source.
func (r *run) area(base int) unsafe.Pointer {
	switch base {
	case resultArea:
		return unsafe.Pointer(&r.leader.result)
	case scratchArea:
		return r.scratch.start()
	case batchArea:
		return r.leader.temporaries.start()
	case boolsArea:
		return r.leader.bitmaps.bools.start()
	}
	return r.sources[base-areas].read
}

// baseOf returns the area or source in which a place is, or -1.
func baseOf(p *planner.Place) int {
	return [...]int{
		planner.InSource: areas + p.Source, planner.InBatch: batchArea, planner.InScratch: scratchArea,
		planner.InResult: resultArea, planner.Nowhere: -1,
	}[p.Storage]
}

// note adds a call to the script being written, given the base of each operand.
func (w *worker) note(code *native.Code, words []uint64, scalars []planner.Scalar, bases ...int) {
	call := scriptedCall{code: code, frame: slices.Clone(words[:frame.Scalar(len(bases), 0)]), scalars: scalars}
	call.frame[frame.Result], call.frame[frame.Result+1] = 0, 0
	for i, base := range bases {
		if base >= 0 {
			call.frame[frame.Start(i)] -= uint64(uintptr(w.run.area(base)))
			call.addresses = append(call.addresses, scriptedAddress{frame.Start(i), base})
		}
	}
	if calls := w.script.calls; len(calls) > 0 {
		call.again = call.resembles(&calls[len(calls)-1])
	}
	w.add(call)
}

// resembles reports whether two calls differ only in their addresses.
func (c *scriptedCall) resembles(other *scriptedCall) bool {
	if c.code != other.code || !slices.Equal(c.scalars, other.scalars) {
		return false
	}
	moved := slices.Clone(other.frame)
	for _, a := range c.addresses {
		moved[a.word] = c.frame[a.word]
	}
	return slices.Equal(moved, c.frame)
}

func (w *worker) add(call scriptedCall) {
	if w.script.calls = append(w.script.calls, call); len(w.script.calls) > mostCalls {
		w.script = nil
	}
}

// noteEdge is note for some bools that are packed one at a time, from a bit of a source on.
func (w *worker) noteEdge(base, first int, bools []byte) {
	var call scriptedCall
	call.edge.base, call.edge.first, call.edge.count = base, first, len(bools)
	call.edge.bools = int(uintptr(unsafe.Pointer(&bools[0])) - uintptr(w.run.area(boolsArea)))
	w.add(call)
}

// noteLoop is note for the call of a pass.
func (w *worker) noteLoop(pass *planner.Pass, code *native.Code, words []uint64) {
	bases := make([]int, len(pass.Places))
	for i := range bases {
		if bases[i] = baseOf(&pass.Places[i]); pass.Operands[i].Packed {
			bases[i] = boolsArea
		}
	}
	w.note(code, words, pass.Scalars, bases...)
}

// finishScript gives the plan the script that the leader has written, or notes that it gave up.
func (r *run) finishScript() {
	s := r.leader.script
	if r.leader.script = nil; s == nil || s.sizes[batchArea]+r.plan.Scratch > mostPooled || !r.addPairs(s) {
		r.plan.script.Store(&script{revision: unscripted})
		return
	}
	if s.sizes[scratchArea] = r.plan.Scratch; r.plan.flat {
		s.longest = longestFlat(r.plan)
		r.form.shortcut.Store(newShortcut(r.plan, s))
	}
	r.plan.script.Store(s)
	r.form.scripted.Store(true)
}

// addPairs reports whether there is room for them.
func (r *run) addPairs(s *script) bool {
	written := make([]bool, len(r.sources))
	for _, t := range r.plan.Touches {
		written[t.Source] = written[t.Source] || t.Writes
	}
	for i, a := range r.sources {
		for j := 0; written[i] && j < len(r.sources) && len(s.pairs) <= mostPairs; j++ {
			if written[j] && j <= i {
				continue
			}
			b := r.sources[j]
			pair := sourcePair{first: i, second: j, firstBytes: uintptr(a.bytes), secondBytes: uintptr(b.bytes)}
			if r.plan.flat {
				pair.firstBytes, pair.secondBytes = uintptr(a.bytes/r.length), uintptr(b.bytes/r.length)
				pair.overlapped = !written[j] && pair.firstBytes == pair.secondBytes
			} else if kernel.Collide(a.address, a.bytes, b.address, b.bytes) {
				pair.overlapped, pair.distance = true, uintptr(b.address-a.address)
			}
			s.pairs = append(s.pairs, pair)
		}
	}
	return len(s.pairs) <= mostPairs
}

// safe reports whether the pair's sources may start at two addresses, given the length of a flat plan, or 1.
func (p *sourcePair) safe(first, second unsafe.Pointer, length uintptr) bool {
	distance := uintptr(second) - uintptr(first)
	return distance >= p.firstBytes*length && -distance >= p.secondBytes*length || p.overlapped && distance == p.distance
}
