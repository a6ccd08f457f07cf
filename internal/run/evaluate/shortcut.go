package evaluate

import (
	"runtime"
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/compile/frame"
	"github.com/lanewise-go/lanewise/internal/compile/graph"
	"github.com/lanewise-go/lanewise/internal/run/native"
)

// shortcut is the script of a few flat assignments, in a form that needs nothing but the
// stack. It only ever says no, and leaves the work, or the reason, to the general way.
type shortcut struct {
	code    *native.Code
	longest int
	// operands are in order, so the destinations come last.
	operands []shortOperand
	// scalars has the position of the node of each word. The first follows the operands.
	scalars  []shortScalar
	divisors []int
}

type shortOperand struct {
	position uint8
	size     uint8
	written  bool
}

type shortScalar struct {
	position uint8
	high     bool
}

// What a shortcut has room for. Clearing more of the stack would take longer than a script does.
const (
	shortNodes    = 16
	shortOperands = 6
	shortFrame    = 32
)

// newShortcut returns the shortcut for a flat plan with a script, or nil if it has none.
func newShortcut(p *plan, from *script) *shortcut {
	pass, call := p.Passes[0], from.calls[0]
	words := max(call.code.Words(), frame.Scalar(len(pass.Operands), pass.Words))
	if p.form.Op != nil || len(p.form.Links) > shortNodes || len(pass.Operands) > shortOperands || words > shortFrame {
		return nil
	}
	s := &shortcut{code: call.code, longest: from.longest, divisors: p.Divisors}
	for i, o := range pass.Operands {
		s.operands = append(s.operands, shortOperand{uint8(p.form.Sources[pass.Places[i].Source].Position), uint8(o.Bytes()), o.Written})
	}
	for _, scalar := range pass.Scalars {
		s.scalars = append(s.scalars, shortScalar{uint8(scalar.Position), scalar.High})
	}
	return s
}

// quickly does assignments by their form's shortcut, if that has one and nothing is amiss.
func quickly(roots []*graph.Node) (raised flags, done bool) {
	hash := graph.Ending{}.Hash(roots)
	set := forms.set(hash)
candidates:
	for way := range set {
		known := set[way].Load()
		if known == nil || known.hash != hash {
			continue
		}
		s, links := known.value.shortcut.Load(), known.value.Links
		if s == nil || len(known.value.Roots) != len(roots) || Compiling == Never {
			continue
		}
		// This is graph.Form.Match, which would move the nodes to the heap.
		var nodes [shortNodes]*graph.Node
		for i := range links {
			link := &links[i]
			var n *graph.Node
			if i < len(roots) {
				n = roots[i]
			} else {
				n = nodes[uint(link.Parent)%shortNodes].Args[link.Arg]
			}
			if !link.Accepts(n) && (link.Op != nil || n != nodes[uint(link.Same)%shortNodes]) {
				continue candidates
			}
			nodes[uint(i)%shortNodes] = n
		}
		for _, pair := range known.value.Equal {
			if !graph.Alike(nodes[pair[0]], nodes[pair[1]]) {
				continue candidates
			}
		}
		known.use()
		return s.run(&nodes)
	}
	return 0, false
}

func (s *shortcut) run(nodes *[shortNodes]*graph.Node) (raised flags, done bool) {
	var words [shortFrame]uint64
	var memory [shortOperands]unsafe.Pointer
	operands, n := s.operands, 0
	for i, o := range operands {
		source := nodes[o.position%shortNodes]
		p, length := source.Memory, int(source.Words.Lo)
		if source.Binding() != graph.ToSlice {
			p, length = hostMemory(source)
		}
		if i > 0 && length != n {
			return 0, false
		}
		memory[i], words[frame.Start(i)], n = p, uint64(uintptr(p)), length
		for j := 0; o.written && j < i; j++ {
			other := operands[j]
			distance := uintptr(memory[j]) - uintptr(p)
			apart := distance >= uintptr(n)*uintptr(o.size) && -distance >= uintptr(n)*uintptr(other.size)
			if !apart && (distance != 0 || other.size != o.size || other.written) {
				return 0, false
			}
		}
	}
	if n < 1 || n > s.longest {
		return 0, false
	}
	words[frame.Width] = uint64(n)
	scalars := words[frame.Scalar(len(operands), 0):]
	for i, scalar := range s.scalars {
		from := &nodes[scalar.position%shortNodes].Words
		if scalars[i] = from.Lo; scalar.high {
			scalars[i] = from.Hi
		}
	}
	for _, position := range s.divisors {
		raised |= flagsOf(nodes[position].Words.Lo == 0, false)
	}
	set := s.code.Run(words[:])
	runtime.KeepAlive(&memory)
	return raised | flagsOf(set.Lo != 0, false), true
}
