// Package gpucode turns lane programs into GPU kernels: C for nvcc and OpenCL, and
// PTX for the CUDA driver. The generator uses it for the catalogue, and the back
// ends use it at run time for formulas, so it imports only package templates.
//
// Every parameter of a kernel has eight bytes. First come the vectors, each as a
// buffer and an offset in bytes: the operands, then a reduction's partial results,
// then the flag. The words follow: the length, the span of elements that one team
// of threads covers, the stamp to leave in the flag, and the scalars.
//
// No kernel has a barrier or an atomic. Threads meet only in a later launch.
package gpucode

import (
	"math"
	"slices"

	"github.com/lanewise-go/lanewise/templates/lane"
)

// The geometry that kernels and their callers agree on.
const (
	GroupSize   = 256 // threads in a block
	AccessBytes = 16  // the widest load or store
	FoldWidth   = 16  // values that one thread of a fold or scan takes
	MarkWidth   = 32  // flags that one thread of a filter counts
	LoopWords   = 3   // words that come before the scalars

	// ReferenceBuffers is how many buffers one batch of references may touch.
	ReferenceBuffers = 8
)

// Traits is what a caller must know to launch a kernel.
type Traits struct {
	Tile    int  // elements that a thread has in flight
	Lanes   int  // as in lane.Program
	Flags   bool // the kernel takes a flag, which it stamps at a zero divisor
	Doubled bool // the length counts parts, not elements
	Needs   Features
}

// Team returns how many threads share a span.
func (t Traits) Team() int {
	if t.Lanes > 0 {
		return t.Lanes
	}
	return GroupSize
}

// Program is a map or a reduction, in the primitives that a GPU has.
type Program struct {
	Traits
	Name string
	// Vectors and Scalars count the parameters of those kinds.
	Vectors, Scalars int

	operands               []operand
	flag                   lane.Node
	identity, step, finish lane.Pair
	width, depth           int // elements in one access, and accesses in flight
}

type operand struct {
	layout lane.Layout
	store  lane.Pair
	read   bool
}

func (o operand) written() bool { return o.store[0].Exists() }

// position is the index of the element, read as if from one more operand.
var position = lane.Leaf(lane.Load, lane.IntOf(64), math.MaxInt32, 0)

// New returns the program for one kernel, whose scalars are a kernel.Words.
func New(name string, source lane.Program) *Program {
	p := &Program{Name: name, Scalars: 2, Traits: Traits{Doubled: source.Doubled}}
	for _, o := range source.Operands {
		p.operands = append(p.operands, operand{layout: o.Layout})
	}
	for i, store := range p.add(source, lane.Make, 0) {
		if store[0].Exists() {
			p.operands[i].store = store
		}
	}
	p.complete()
	return p
}

// add takes in a kernel whose loads are given by load and whose scalars start at a
// word, and returns what it stores.
func (p *Program) add(source lane.Program, load func(lane.Def) lane.Node, word int) (stores [2]lane.Pair) {
	bind := lane.Substitute(func(leaf lane.Def) lane.Node {
		switch leaf.Op {
		case lane.Load:
			return load(leaf)
		case lane.Param:
			return scalar(leaf, word)
		}
		return lane.Make(leaf)
	})
	switch flag := bind(source.Flags[0]); {
	case source.Shape == lane.Reduce:
		f := source.Folds[0]
		p.identity, p.step, p.finish, p.Lanes = f.Identity, f.Step.Map(bind), f.Finish, f.Lanes
	case source.Shape == lane.Search:
		// A search is the least position that matches.
		least, none := lane.Leaf(lane.Carry, position.Type(), 0, 0), position.Const(-1)
		p.identity[0], p.finish[0] = none.Node, least.Node
		p.step[0] = flag.Value().Select(least.Min(position), least).Node
	case !flag.Exists() || source.Flags[0].Uniform(): // the caller can see a scalar zero without waiting
	case p.flag.Exists():
		p.flag = p.flag.Value().Or(flag.Value()).Node
	default:
		p.flag = flag
	}
	for i, o := range source.Operands {
		for part, n := range o.Store {
			stores[i][part] = bind(n)
		}
	}
	return stores
}

// scalar returns a Param as a piece of a whole word, whose number is its Index.
func scalar(leaf lane.Def, firstWord int) lane.Node {
	bit := leaf.Part * leaf.Type.Bits
	word := lane.Leaf(lane.Param, lane.IntOf(64), firstWord+bit/64+leaf.Index, 0)
	if bit%64 > 0 {
		word = word.ShrBy(bit)
	}
	return word.Resize(leaf.Type.Bits).Node
}

func layoutOf(pair lane.Pair) lane.Layout {
	return lane.Layout{Bits: pair[0].Type().Bits, Parts: len(pair.Parts())}
}

func (p *Program) reduces() bool { return p.step[0].Exists() }

// roots returns the nodes that are computed for each element.
func (p *Program) roots() []lane.Node {
	roots := slices.Concat(p.step.Parts(), lane.Pair{p.flag}.Parts())
	for _, o := range p.operands {
		roots = append(roots, o.store.Parts()...)
	}
	return roots
}

// complete lowers the program and chooses its tile.
func (p *Program) complete() {
	rewrite := lower.Rewriter()
	p.flag, p.step, p.finish = rewrite(p.flag), p.step.Map(rewrite), p.finish.Map(rewrite)
	widest := 1
	for i, o := range p.operands {
		p.operands[i].store, widest = o.store.Map(rewrite), max(widest, o.layout.Bytes())
	}
	size := 0
	lane.Walk(p.roots(), func(n lane.Node) bool {
		if n.Op() == lane.Load && n != position.Node {
			p.operands[n.Def().Index].read = true
		}
		if !n.Uniform() && n.Op() != lane.Bitcast && n.Op() != lane.Resize {
			size++
		}
		p.Needs |= featuresOf(n)
		return true
	})

	p.width, p.depth = AccessBytes/widest, 2
	if p.Lanes > 0 { // a thread's elements are not neighbours
		p.width, p.depth = 1, 8
	}
	// A long body waits for arithmetic, so more copies of it would only slow compiling.
	const mostSteps = 200
	for p.depth > 1 && p.width*p.depth*size > mostSteps {
		p.depth /= 2
	}
	for p.width > 1 && p.width*size > mostSteps {
		p.width /= 2
	}
	p.Tile, p.Flags, p.Vectors = p.width*p.depth, p.flag.Exists(), len(p.operands)
	if p.reduces() {
		p.Vectors++
	}
	if p.Flags {
		p.Vectors++
	}
}

// Parameters returns how many parameters the kernel has.
func (p *Program) Parameters() int { return 2*p.Vectors + LoopWords + p.Scalars }
