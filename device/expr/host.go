package expr

import (
	"sync/atomic"

	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/host"
)

// onHost evaluates on the CPU.
func (r *run) onHost(inPlace bool) (result host.Partial, err error) {
	for i, input := range r.inputs {
		host.Touch(input.Pointer(), r.n*r.Inputs[i].Size(), false)
	}
	t, head := r.prepare(&r.tiler), 0
	if r.kernel == nil {
		size := r.args[0].t.Size()
		host.Touch(r.dst.Pointer(), r.n*size, true)
		var aligns bool
		head, aligns = host.Unaligned(r.dst.Pointer(), size, r.n-1)
		t.piece(0, head)
		t.streams = aligns && !inPlace && host.Streams(r.n, r.traffic)
	}
	switch workers := host.Workers(r.n, r.traffic, r.cost, r.site.Threads); {
	case r.searches():
		result = t.search(r.n, r.request)
	case workers > 1:
		result = r.shared(head, workers)
	default:
		result = t.piece(head, r.n-head)
	}
	return result, t.end()
}

// prepare points a tiler at the run's vectors.
func (r *run) prepare(t *tiler) *tiler {
	if t.begin(r.plan); host.Streams(r.n, r.traffic) {
		t.distant = r.n
	}
	for i, input := range r.inputs {
		t.starts[i] = input.Pointer()
	}
	if r.kernel == nil {
		t.starts[len(t.starts)-1] = r.dst.Pointer()
	}
	return t
}

// shared evaluates the elements from head on with several goroutines.
func (r *run) shared(head, workers int) (result host.Partial) {
	var flags atomic.Uint64
	piece := func(start, n int) host.Partial {
		spare := runs.Get().(*run)
		defer runs.Put(spare)
		t := r.prepare(&spare.tiler)
		t.streams = r.tiler.streams
		result := t.piece(head+start, n)
		if t.end() != nil {
			flags.Store(1)
		}
		return result
	}
	if length := host.PieceLength(r.n, r.widest, workers); r.kernel == nil {
		host.Share(r.n-head, length, workers, func(start, n int) { piece(start, n) })
	} else {
		result = host.FoldShared(r.kernel, r.n, length, workers, piece)
	}
	r.tiler.flags |= flags.Load()
	return result
}

func (p *plan) searches() bool { return p.kernel != nil && p.kernel.Op.Shape == kernel.Search }
