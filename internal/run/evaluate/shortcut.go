package evaluate

import (
	"runtime"
	"sync"
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/compile/frame"
	"github.com/lanewise-go/lanewise/internal/compile/graph"
	"github.com/lanewise-go/lanewise/internal/compile/planner"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/host"
	"github.com/lanewise-go/lanewise/internal/run/store"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// shortcut takes a short, flat run straight to its machine code, with everything on the
// stack. It only ever says no, and leaves the work, or the reason, to the general way.
type shortcut struct {
	routine  *routine
	operands []directOperand // of memory
	scalars  []planner.Scalar
	divisors []int
	// result and counter are the operands of a reduction's result and a search's positions, or -1.
	result, counter int
	longest         int
}

type directOperand struct {
	position, start uint8 // of the node, and in the frame
	size            uint8
	written         bool
}

// What a shortcut has room for.
const (
	shortNodes    = 32
	shortOperands = 8
	shortFrame    = 64
)

// newShortcut returns the shortcut for a flat plan, or nil if it has none.
func newShortcut(p *plan) *shortcut {
	if len(p.Passes) != 1 || len(p.form.Links) > shortNodes || len(p.Passes[0].Operands) > shortOperands {
		return nil
	}
	pass := p.Passes[0]
	if frame.Scalar(len(pass.Operands), pass.Words) > shortFrame {
		return nil
	}
	s := &shortcut{routine: p.routines[0], scalars: pass.Scalars, divisors: p.Divisors, result: -1, counter: -1, longest: kernel.SumBlock}
	for i, place := range pass.Places {
		switch o := pass.Operands[i]; {
		case place.Storage == planner.InResult:
			s.result = i
		case o.Access == lane.Counting:
			s.counter = i
		default:
			s.operands = append(s.operands, directOperand{uint8(p.form.Sources[place.Source].Position), uint8(frame.Start(i)), uint8(o.Bytes()), o.Written})
		}
	}
	return s
}

// results has memory for the results of reductions, since a stack may move.
var results = sync.Pool{New: func() any { return new(kernel.Words) }}

// quickly does a run by its form's shortcut, if that has one and nothing is amiss.
func quickly(e graph.Ending, roots []*graph.Node) (total kernel.Words, raised flags, done bool) {
	if host.Racing || Compiling == Never {
		return total, 0, false
	}
	hash := e.Hash(roots)
	set := forms.set(hash)
	var nodes [shortNodes]*graph.Node
candidates:
	for way := range set {
		known := set[way].Load()
		if known == nil || known.hash != hash {
			continue
		}
		f := &known.value
		s := f.shortcut.Load()
		if s == nil || f.Ending != e || len(f.Roots) != len(roots) {
			continue
		}
		// This is graph.Form.Match, which would move the nodes to the heap.
		for i := range f.Links {
			link := &f.Links[i]
			var n *graph.Node
			if i < len(roots) {
				n = roots[i]
			} else {
				n = nodes[link.Parent%shortNodes].Args[link.Arg]
			}
			if !link.Accepts(n) && (link.Op != nil || n != nodes[link.Same%shortNodes]) {
				continue candidates
			}
			nodes[i%shortNodes] = n
		}
		for _, pair := range f.Equal {
			if !graph.Alike(nodes[pair[0]], nodes[pair[1]]) {
				continue candidates
			}
		}
		known.use()
		return s.run(&nodes)
	}
	return total, 0, false
}

func (s *shortcut) run(nodes *[shortNodes]*graph.Node) (total kernel.Words, raised flags, done bool) {
	code := s.routine.code.Load()
	if code == nil || code.Words() > shortFrame {
		return total, 0, false
	}
	var words [shortFrame]uint64
	var memory [shortOperands]unsafe.Pointer
	n := 0
	for i, o := range s.operands {
		source := nodes[o.position%shortNodes]
		p, length := source.Memory, int(source.Words.Lo)
		if source.Binding() == graph.ToVector {
			p, length = (*store.View)(p).Host()
		}
		if i == 0 {
			n = length
		}
		if length != n || uint(n-1) >= uint(s.longest) {
			return total, 0, false
		}
		// The destinations come last.
		for j := 0; o.written && j < i; j++ {
			q, other := memory[j%shortOperands], s.operands[j]
			if !host.Safe(n, p, uintptr(o.size), q, uintptr(other.size)) || other.written && p == q {
				return total, 0, false
			}
		}
		memory[i%shortOperands], words[o.start%shortFrame] = p, uint64(uintptr(p))
	}
	words[frame.Width], words[frame.Rows] = uint64(n), 1
	scalars := words[frame.Scalar(len(s.routine.Operands), 0):]
	for i, scalar := range s.scalars {
		scalars[i] = scalar.Word(nodes[:])
	}
	for _, position := range s.divisors {
		raised |= flagsOf(nodes[position].Words.Lo == 0, false)
	}

	var result *kernel.Words
	if s.result >= 0 {
		result = results.Get().(*kernel.Words)
		*result, words[frame.Start(s.result)] = kernel.Words{}, uint64(uintptr(unsafe.Pointer(result)))
		if s.counter >= 0 {
			words[frame.Step(s.counter)] = 1
		}
	}
	set := code.Run(words[:])
	runtime.KeepAlive(&memory)
	if result != nil {
		total = *result
		results.Put(result)
	}
	return total, raised | flagsOf(set.Lo != 0, false), true
}
