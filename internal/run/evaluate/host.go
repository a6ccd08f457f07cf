package evaluate

import (
	"math"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/compile/planner"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/host"
	"github.com/lanewise-go/lanewise/internal/run/native"
)

// onHost is the part of a run that only the CPU needs.
type onHost struct {
	codes   []*native.Code // of each pass; nil means tiles
	scratch buffer         // for temporaries that outlive a stage
	streams bool           // the present stage's destinations bypass the caches
	distant bool           // and its sources outgrow them
	raised  atomic.Uint32
	// bitmaps is held while bits are packed, as two goroutines' parts may share a byte.
	bitmaps sync.Mutex
	leader  worker
}

func (h *onHost) reset() {
	clear(h.codes)
	h.codes = h.codes[:0]
	h.scratch.trim()
	h.leader.reset()
}

func (r *run) runOnHost() (total host.Partial, raised flags, err error) {
	if err := r.reserve(); err != nil {
		return total, 0, err
	}
	r.raised.Store(0)
	r.leader.run = r
	scripting := r.wantsScript()
	if scripting {
		r.leader.script = r.startScript()
	}
	for i := range r.plan.Stages {
		s := &r.plan.Stages[i]
		groups := r.groups(s)
		r.distant = host.Streams(groups, s.Traffic)
		r.streams = r.distant && !r.inPlace
		workers := host.Workers(groups, s.Traffic, s.Cost, r.site.Threads)
		// A script is for work that is never worth threads.
		if r.leader.script != nil && (r.distant || host.Workers(groups, s.Traffic, s.Cost, 2) > 1 || workers > 1) {
			r.leader.script = nil
		}
		if s.Total != nil {
			total, err = r.total(s, groups, workers)
		} else {
			err = r.stage(s, groups, workers)
		}
		if err != nil {
			return total, 0, err
		}
	}
	if scripting {
		r.finishScript()
	}
	return total, flags(r.raised.Load()), nil
}

// reserve gets the code and the memory that the stages need, so that a lack of either is found before any work.
func (r *run) reserve() error {
	for range r.plan.Passes {
		r.codes = append(r.codes, nil)
	}
	largest := 0
	for i := range r.plan.Stages {
		s := &r.plan.Stages[i]
		largest = max(largest, s.Scratch)
		for _, pass := range s.Passes {
			if err := r.chooseCode(pass, r.groups(s)); err != nil {
				return err
			}
		}
		if s.Total != nil {
			if err := r.chooseCode(s.Total, r.groups(s)); err != nil {
				return err
			}
		}
	}
	if err := r.leader.temporaries.reserve(largest); err != nil {
		return err
	}
	return r.scratch.reserve(r.plan.Scratch)
}

func (r *run) chooseCode(pass *planner.Pass, groups int) (err error) {
	x := batch{groups: groups}.whole(pass)
	if pass.Steps[len(pass.Steps)-1].Kind == planner.Locate && r.form.Op != nil {
		x.width = min(x.width, kernel.SumBlock) // the search knows its block
	}
	r.codes[pass.Index], err = r.plan.routines[pass.Index].codeFor(x.layers*x.rows, x.width)
	return err
}

// batchLength returns how many groups go in a batch: as many as stay in the cache from
// one pass to the next, and few enough for several workers to finish together.
func batchLength(s *planner.Stage, groups, workers int) int {
	const batchesEach = 8
	length := groups
	if s.Footprint > 0 && int64(groups)*int64(s.Footprint) > int64(batchBytes) {
		length = batchBytes / s.Footprint
	}
	if workers > 1 {
		length = min(length, groups/(batchesEach*workers), 4*host.PieceBytes/max(s.Traffic, 1))
	}
	// Whole registers and lines make the last step of each loop, and of each bitmap, quick.
	for _, multiple := range [...]int{64, 16} {
		if length > multiple && length < groups {
			return length / multiple * multiple
		}
	}
	return max(length, 1)
}

// batchBytes is about how much of a batch is to stay in the cache. The second level feeds
// a loop nearly as fast as the first, and longer batches make fewer calls.
var batchBytes = 4 * host.FirstCache

// stage runs a stage a batch at a time. Threads take batches, unless the groups are so few
// and large that more of them are kept busy by sharing each pass.
func (r *run) stage(s *planner.Stage, groups, workers int) error {
	const piecesEach = 8
	length := batchLength(s, groups, workers)
	if workers == 1 {
		return r.leader.batches(s, 0, groups, length, 1)
	}
	rounds := (groups-1)/workers + 1
	if within := host.Workers(1, s.Traffic, s.Cost, workers); rounds < piecesEach && within*rounds > groups || s.Scratch > mostPooled {
		return r.leader.batches(s, 0, groups, 1, within)
	}
	var failure firstError
	piece := length * max(1, min(groups/length/(piecesEach*workers), host.PieceBytes/max(length*s.Traffic, 1)))
	host.Share(groups, piece, workers, func(first, count int) {
		w := r.hire()
		failure.note(w.batches(s, first, count, length, 1))
		w.dismiss()
	})
	return failure.get()
}

// batches runs some groups of a stage, a number at a time.
func (w *worker) batches(s *planner.Stage, first, count, length, workers int) error {
	if err := w.reserve(length * s.Scratch); err != nil {
		return err
	}
	for end := first + count; first < end; first += length {
		w.batch(s, batch{first, min(length, end-first), length}, workers)
	}
	return nil
}

func (w *worker) batch(s *planner.Stage, b batch, workers int) {
	for _, pass := range s.Passes {
		x := b.whole(pass)
		w.cover(&x, workers)
	}
}

// total runs the stage that has the run's ending.
func (r *run) total(s *planner.Stage, groups, workers int) (total host.Partial, err error) {
	p := piecesOf(s, groups, batchLength(s, groups, workers))
	if len(s.Passes) == 0 && workers > 1 {
		p.length = host.PieceLength(p.elements, s.Total.Widest, workers)
	}
	fold := &s.Total.Steps[s.Total.Folds[0]]
	if fold.Kind != planner.Locate && workers > 1 && p.elements > p.length && p.capacity*s.Scratch <= mostPooled {
		return r.totalShared(s, p, workers)
	}
	w := &r.leader
	if err := w.reserve(p.capacity * s.Scratch); err != nil {
		return total, err
	}
	if p.elements > kernel.SumBlock {
		w.script = nil
	}
	if fold.Kind == planner.Locate {
		return w.search(s, p), nil
	}
	return host.Fold(fold.Kernel, 0, p.elements, p.length, func(start, n int) host.Partial { return w.piece(s, p, start, n, workers) }), nil
}

func (r *run) totalShared(s *planner.Stage, p pieces, workers int) (host.Partial, error) {
	var failure firstError
	total := host.FoldShared(r.form.Kernel, p.elements, p.length, workers, func(start, n int) (partial host.Partial) {
		w := r.hire()
		if err := w.reserve(p.capacity * s.Scratch); err != nil {
			failure.note(err)
		} else {
			partial = w.piece(s, p, start, n, 1)
		}
		w.dismiss()
		return partial
	})
	return total, failure.get()
}

// piece reduces some elements of the run's ending.
func (w *worker) piece(s *planner.Stage, p pieces, start, n, workers int) host.Partial {
	b := p.batchFor(start, n)
	w.batch(s, b, workers)
	k, block := w.run.form.Kernel, w.blockOf(s.Total)
	if len(k.Op.TypeOperands) == 1 {
		block = kernel.SumBlock // a minimum or maximum may be searched for afterwards
	}
	return host.Fold(k, start, n, block, func(start, n int) host.Partial {
		return host.Partial{Total: w.block(s.Total, b, start, n), At: start}
	})
}

// search returns in Total the first element that the run's ending finds.
func (w *worker) search(s *planner.Stage, p pieces) (found host.Partial) {
	for start := w.run.from; start < p.elements; start += kernel.SumBlock {
		n := min(kernel.SumBlock, p.elements-start)
		b := p.batchFor(start, n)
		w.batch(s, b, 1)
		if found.Total = w.block(s.Total, b, start, n); found.Total.Lo != math.MaxInt64 {
			break
		}
	}
	return found
}

// block returns the result of the run's ending on some elements.
func (w *worker) block(pass *planner.Pass, b batch, start, n int) kernel.Words {
	x := b.boxOf(pass, start, n)
	w.aim(&x, w.temporaries.start(), 0, 0, 0)
	w.call(pass, 1, n)
	return load(unsafe.Pointer(&w.result), pass.Steps[pass.Folds[0]].Result.Size())
}

// firstError keeps one of the errors that goroutines meet.
type firstError struct{ err atomic.Pointer[error] }

func (f *firstError) note(err error) {
	if err != nil {
		kept := err
		f.err.CompareAndSwap(nil, &kept)
	}
}

func (f *firstError) get() error {
	if err := f.err.Load(); err != nil {
		return *err
	}
	return nil
}
