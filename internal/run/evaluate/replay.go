package evaluate

import (
	"slices"
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/compile/frame"
	"github.com/lanewise-go/lanewise/internal/compile/graph"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/store"
)

// hostMemory returns a source's memory and length if it is set, open and on the host. Otherwise the length is -1.
func hostMemory(n *graph.Node) (p unsafe.Pointer, length int) {
	switch n.Binding() {
	case graph.ToSlice:
		return n.Memory, int(n.Words.Lo)
	case graph.ToVector:
		return (*store.View)(n.Memory).Host()
	}
	return nil, -1
}

// replay does a run by its plan's script, if it has one and nothing is amiss.
func (r *run) replay() (total kernel.Words, raised flags, done bool) {
	if !r.form.scripted.Load() || Compiling == Never {
		return total, 0, false
	}
	sources := r.form.Sources
	r.bases, r.sizes = slices.Grow(r.bases, areas+len(sources))[:areas+len(sources)], slices.Grow(r.sizes, len(sources))[:len(sources)]
	memory := r.bases[areas:]
	for i, t := range sources {
		if memory[i], r.sizes[i] = hostMemory(r.nodes[t.Position]); r.sizes[i] < 0 {
			return total, 0, false
		}
	}
	if r.lookUpPlan(onCPU); r.plan == nil {
		return total, 0, false
	}
	s, length := r.plan.script.Load(), 1
	if s == nil || s.revision == unscripted {
		return total, 0, false
	}
	if r.plan.flat {
		if length = r.length; length < 1 || length > s.longest {
			return total, 0, false
		}
	}
	for i := range s.pairs {
		if p := &s.pairs[i]; !p.safe(memory[p.first], memory[p.second], uintptr(length)) {
			return total, 0, false
		}
	}

	w := &r.leader
	r.bases[resultArea], w.result = unsafe.Pointer(&w.result), kernel.Words{}
	if s.sizes != [areas]int{} {
		r.bases[scratchArea] = r.scratch.take(s.sizes[scratchArea] + recordSlack)
		r.bases[batchArea] = w.temporaries.take(s.sizes[batchArea] + recordSlack)
		r.bases[boolsArea] = w.bitmaps.bools.take(s.sizes[boolsArea])
	}
	for i := range s.calls {
		raised |= r.repeat(&s.calls[i])
	}
	return w.result, raised | r.scalarDivisors(), true
}

func (r *run) repeat(call *scriptedCall) flags {
	if call.code == nil {
		e := &call.edge
		setBits(r.bases[e.base], e.first, 1, bytesAt(unsafe.Add(r.bases[boolsArea], e.bools), e.count))
		return 0
	}
	words := r.leader.frame
	if !call.again {
		words = r.leader.frameOf(max(call.code.Words(), len(call.frame)+len(call.scalars)))
		copy(words, call.frame)
		for i, scalar := range call.scalars {
			words[len(call.frame)+i] = scalar.Word(r.nodes)
		}
	}
	for _, a := range call.addresses {
		words[a.word] = call.frame[a.word] + uint64(uintptr(r.bases[a.base]))
	}
	if r.plan.flat {
		words[frame.Width] = uint64(r.length)
	}
	return runCode(call.code, words)
}
