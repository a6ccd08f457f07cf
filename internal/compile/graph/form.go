package graph

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/kernel"
)

// MaxNodes is the most distinct nodes in the values of one run, and in its destinations.
const MaxNodes = 4096

// Package expr documents these.
var (
	ErrTooLarge = errors.New("formula is too large")
	ErrNil      = errors.New("formula is nil")
)

// Ending says what becomes of the roots of a run. With no Op they are pairs of a
// destination and its value. Otherwise they are the arguments of that reduction or search.
type Ending struct {
	Op     *Op
	Kernel *kernel.Kernel
}

// Hash returns the hash by which the form of a run is found.
func (e Ending) Hash(roots []*Node) uint32 {
	h := uint32(uintptr(unsafe.Pointer(e.Kernel)))
	for _, root := range roots {
		h = 33*h + root.Hash()
	}
	return Mix(h, 0)
}

// Form is the structure of a run. It holds no node, and so none of a user's memory.
//
// Its links list a formula's nodes without searching: the roots first, then an argument
// of some earlier node for each link. A position is an index into that list.
type Form struct {
	Ending
	Roots []*Term
	Links []Link
	// Equal has the positions of distinct nodes that were taken to be one, because they
	// had the same memory, scalars or sizes.
	Equal [][2]int32

	// Terms come after their arguments. Sources and Sized are those with memory and sizes.
	Terms, Sources, Sized []*Term
	// Flat is set if every term is elementwise, so that one plan serves any length.
	Flat bool
}

// Link leads to a node, and says what it must be.
type Link struct {
	Op *Op // or nil, if the node is the one at the position Same
	Types
	Parent, Same int32
	Arg          uint8
	// Follows is set for the first argument of the node just before, which need not be fetched again.
	Follows bool
}

// Term is a node of a form.
type Term struct {
	Op *Op
	Types
	Args [3]*Term
	// ID is the index in Terms, Slot that in Sources or Sized, and Position that of the node.
	ID, Slot, Position int
	// Bounds is set for the mask or shift of an index, whose scalar counts as a size: it
	// may show that the index needs no check.
	Bounds bool
}

// Accepts reports whether n has the operation and types that the link leads to.
func (l *Link) Accepts(n *Node) bool { return n != nil && n.Op == l.Op && n.word() == l.word() }

// Alike reports whether two nodes have the same memory, scalars and sizes.
func Alike(a, b *Node) bool { return a.Memory == b.Memory && a.Words == b.Words }

// Match lists the nodes under some roots, with which nodes starts. It reports whether they
// are built as the form is, and whether those that it takes to be equal are so too.
func (f *Form) Match(nodes []*Node) (built, equal bool) {
	var n *Node
	for i, links, roots := 0, f.Links, len(f.Roots); i < len(links); i++ {
		link := &links[i]
		switch {
		case link.Follows:
			n = n.Args[0]
		case i < roots:
			n = nodes[i]
		default:
			n = nodes[link.Parent].Args[link.Arg]
		}
		if !link.Accepts(n) && (link.Op != nil || n != nodes[link.Same]) {
			return false, false
		}
		nodes[i] = n
	}
	for _, pair := range f.Equal {
		if !Alike(nodes[pair[0]], nodes[pair[1]]) {
			return true, false
		}
	}
	return true, true
}

// Merging says which nodes count as one if they happen to hold the same.
type Merging uint8

// The choices.
const (
	MergeAll Merging = iota
	// MergeLess is for code whose scalars or slices have turned out to be equal only by
	// chance. It merges just the sources of rows, whose columns may make up a record.
	MergeLess
)

// NewForm returns the form of a run.
func NewForm(e Ending, roots []*Node, merging Merging) (*Form, error) {
	b := formBuilder{
		Form:      &Form{Ending: e, Links: make([]Link, len(roots)), Flat: true},
		nodes:     append([]*Node(nil), roots...),
		positions: map[*Node]int32{},
	}
	// Destinations have a limit of their own, and so does the value that a search looks for.
	for _, values := range []bool{true, false} {
		b.count = 0
		for i := range roots {
			if b.isValue(i) != values {
				continue
			}
			if err := b.visit(int32(i)); err != nil {
				return nil, err
			}
		}
	}
	b.merging, b.terms, b.known = merging, map[*Node]*Term{}, map[termKey]*Term{}
	for _, root := range roots {
		b.Roots = append(b.Roots, b.term(root))
	}
	return b.Form, nil
}

type formBuilder struct {
	*Form
	nodes     []*Node // by position
	positions map[*Node]int32
	count     int

	merging Merging
	terms   map[*Node]*Term
	known   map[termKey]*Term
}

// termKey is what makes two nodes one term.
type termKey struct {
	op *Op
	Types
	args   [3]*Term
	memory unsafe.Pointer
	words  kernel.Words
	alone  *Node // set if the node is merged with no other
}

func (b *formBuilder) isValue(root int) bool {
	if b.Op == nil {
		return root%2 == 1
	}
	return root < b.Kernel.Op.Vectors
}

// visit completes the link at a position, and adds those of the node's arguments.
func (b *formBuilder) visit(position int32) error {
	n := b.nodes[position]
	if earlier, seen := b.positions[n]; seen {
		// Match lists the nodes in order, so the later of two links is the one to compare.
		first, second := min(earlier, position), max(earlier, position)
		b.Links[first].Op, b.Links[first].Types = n.Op, n.Types
		b.Links[second].Op, b.Links[second].Same = nil, first
		b.positions[n] = first
		return nil
	}
	switch b.count++; {
	case n == nil:
		return fmt.Errorf("%w, or holds an operand that is nil or was not made by package expr", ErrNil)
	case b.count > MaxNodes:
		return fmt.Errorf("%w: the limit is %d nodes", ErrTooLarge, MaxNodes)
	}
	b.positions[n] = position
	b.Links[position].Op, b.Links[position].Types = n.Op, n.Types
	b.Flat = b.Flat && n.Op.Kind < KindRows
	for i, arg := range n.Args[:n.Op.Inputs] {
		b.Links = append(b.Links, Link{Parent: position, Arg: uint8(i), Follows: int(position) == len(b.nodes)-1})
		b.nodes = append(b.nodes, arg)
		if err := b.visit(int32(len(b.nodes) - 1)); err != nil {
			return err
		}
	}
	return nil
}

func (b *formBuilder) term(n *Node) *Term {
	if t := b.terms[n]; t != nil {
		return t
	}
	key := termKey{op: n.Op, Types: n.Types, memory: n.Memory, words: n.Words}
	for i, arg := range n.Args[:n.Op.Inputs] {
		key.args[i] = b.term(arg)
	}
	source := n.Op.Kind == KindSource
	holds := source || n.Op.Words
	if n.Op.Changes || holds && b.merging == MergeLess && (b.Flat || !source) {
		key.alone = n
	}
	t := b.known[key]
	switch {
	case t == nil:
		t = b.add(n, key.args)
		b.known[key] = t
	case holds:
		b.Equal = append(b.Equal, [2]int32{int32(t.Position), b.positions[n]})
	}
	b.terms[n] = t
	return t
}

func (b *formBuilder) add(n *Node, args [3]*Term) *Term {
	t := &Term{Op: n.Op, Types: n.Types, Args: args, ID: len(b.Terms), Position: int(b.positions[n])}
	b.Terms = append(b.Terms, t)
	switch {
	case n.Op.Kind == KindSource:
		t.Slot, b.Sources = len(b.Sources), append(b.Sources, t)
	case n.Op.Kind >= KindRows && n.Op.Words:
		t.Slot, b.Sized = len(b.Sized), append(b.Sized, t)
	case n.Op.Kind == KindTake:
		// The scalar of a wider type might not fit in a size.
		if i := args[1]; !i.Bounds && i.Result.Size() <= 4 && (i.Op.Name == "AndScalar" || i.Op.Name == "ShrScalar") {
			i.Bounds, i.Slot, b.Sized = true, len(b.Sized), append(b.Sized, i)
		}
	}
	return t
}
