package evaluate

import (
	"runtime"
	"sync"
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/compile/frame"
	"github.com/lanewise-go/lanewise/internal/compile/graph"
	"github.com/lanewise-go/lanewise/internal/compile/planner"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/native"
	"github.com/lanewise-go/lanewise/internal/run/store"
)

// shortcut is the script of a small flat formula, in a form that needs nothing but the
// stack. It only ever says no, and leaves the work, or the reason, to the general way.
type shortcut struct {
	code    *native.Code
	longest uint
	// operands are the loop's first, in order. A reduction's result is the next.
	operands []shortOperand
	pairs    []shortPair
	scalars  []shortScalar
	divisors []int
	reduces  bool
}

// shortOperand is the position of a source's node, and the size of its elements.
type shortOperand struct{ position, size uint8 }

// shortPair is a destination and an earlier operand, which must not overlap.
type shortPair struct {
	first, second, firstSize, secondSize uint8
	mayCoincide                          bool
}

// shortScalar says which word of the frame comes from which node.
type shortScalar struct {
	word, position uint8
	high           bool
}

// What a shortcut has room for. Clearing more of the stack would take longer than a script does.
const (
	shortNodes    = 16
	shortOperands = 8
	shortFrame    = 32
)

// newShortcut returns the shortcut for a flat plan with a script, or nil if it has none.
func newShortcut(p *plan, from *script) *shortcut {
	pass, code := p.Passes[0], from.calls[0].code
	if len(p.form.Links) > shortNodes || len(pass.Operands) > shortOperands || max(code.Words(), frame.Scalar(len(pass.Operands), pass.Words)) > shortFrame {
		return nil
	}
	s := &shortcut{code: code, longest: uint(from.longest), divisors: p.Divisors, reduces: p.form.Op != nil}
	for i, place := range pass.Places {
		if place.Storage == planner.Nowhere {
			return nil // a search counts positions
		}
		if place.Storage == planner.InResult {
			break
		}
		o := shortOperand{uint8(p.form.Sources[place.Source].Position), uint8(pass.Operands[i].Bytes())}
		for j := 0; pass.Operands[i].Written && j < i; j++ { // the destinations come last
			size := s.operands[j].size
			s.pairs = append(s.pairs, shortPair{uint8(i), uint8(j), o.size, size, o.size == size && !pass.Operands[j].Written})
		}
		s.operands = append(s.operands, o)
	}
	for i, scalar := range pass.Scalars {
		s.scalars = append(s.scalars, shortScalar{uint8(frame.Scalar(len(pass.Operands), i)), uint8(scalar.Position), scalar.High})
	}
	return s
}

// results has memory for the results of reductions, since a stack may move.
var results = sync.Pool{New: func() any { return new(kernel.Words) }}

// quickly does a run by its form's shortcut, if that has one and nothing is amiss. Indexes
// are taken modulo the length of their arrays, which spares checking them.
func quickly(e graph.Ending, roots []*graph.Node) (total kernel.Words, raised flags, done bool) {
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
		if s == nil || len(f.Roots) != len(roots) || f.Kernel != e.Kernel || Compiling == Never {
			continue
		}
		// This is graph.Form.Match, which would move the nodes to the heap.
		var n *graph.Node
		for i, links := 0, f.Links; i < len(links); i++ {
			link := &links[i]
			switch {
			case link.Follows:
				n = n.Args[0]
			case i < len(roots):
				n = roots[i]
			default:
				n = nodes[uint(link.Parent)%shortNodes].Args[link.Arg]
			}
			if !link.Accepts(n) && (link.Op != nil || n != nodes[uint(link.Same)%shortNodes]) {
				continue candidates
			}
			nodes[uint(i)%shortNodes] = n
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
	var words [shortFrame]uint64
	var memory [shortOperands]unsafe.Pointer
	operands, n := s.operands, 0
	for i, o := range operands {
		source := nodes[o.position%shortNodes]
		p, length := source.Memory, int(source.Words.Lo)
		if source.Binding() == graph.ToVector {
			p, length = (*store.View)(p).Host()
		}
		if i > 0 && length != n {
			return total, 0, false
		}
		memory[uint(i)%shortOperands], words[uint(frame.Start(i))%shortFrame], n = p, uint64(uintptr(p)), length
	}
	if uint(n-1) >= s.longest { // as it is for a Var that is not set
		return total, 0, false
	}
	for _, pair := range s.pairs {
		distance := uintptr(memory[pair.second%shortOperands]) - uintptr(memory[pair.first%shortOperands])
		if (distance < uintptr(n)*uintptr(pair.firstSize) || -distance < uintptr(n)*uintptr(pair.secondSize)) && (distance != 0 || !pair.mayCoincide) {
			return total, 0, false
		}
	}
	words[frame.Width], words[frame.Rows] = uint64(n), 1
	for _, scalar := range s.scalars {
		from := &nodes[scalar.position%shortNodes].Words
		if words[scalar.word%shortFrame] = from.Lo; scalar.high {
			words[scalar.word%shortFrame] = from.Hi
		}
	}
	for _, position := range s.divisors {
		raised |= flagsOf(nodes[uint(position)%shortNodes].Words.Lo == 0, false)
	}
	var result *kernel.Words
	if s.reduces {
		result = results.Get().(*kernel.Words)
		*result, words[frame.Start(len(operands))] = kernel.Words{}, uint64(uintptr(unsafe.Pointer(result)))
	}
	set := s.code.Run(words[:])
	runtime.KeepAlive(&memory)
	if result != nil {
		total = *result
		results.Put(result)
	}
	return total, raised | flagsOf(set.Lo != 0, false), true
}
