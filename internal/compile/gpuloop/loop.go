// Package gpuloop writes the GPU's loops in the statements of package gpucode: maps and
// folds over rows, and filters. The generator uses it for the catalogue, whose kernels
// are the simplest case, and the back ends use it at run time for everything else.
//
// A row is cut into pieces, and a team of threads takes each: one thread, part of a
// warp or a whole group, by the row's width. A team first takes whole tiles, with wide
// accesses, if the operands are aligned for them; then the rest, an element at a time.
package gpuloop

import (
	"fmt"
	"math"
	"slices"

	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/templates/lane"
)

type value = gpucode.Value

// Pass is one kernel of a loop. Nearly every loop has only one.
type Pass struct {
	Traits
	Kernel *gpucode.Kernel
	// Steps estimates the size of the kernel's code, and so the time to compile it.
	Steps int
	// Folds are those of the program that this pass does.
	Folds []lane.Fold
}

// Build returns the passes that run a Map program. They all take the same arguments.
func Build(name string, p lane.Program, class Class, target gpucode.Target) []Pass {
	groups := groupFolds(p.Folds)
	passes := make([]Pass, len(groups))
	for i, folds := range groups {
		b := newBuilder(name, p, target)
		if i > 0 {
			b.Name += fmt.Sprint("Pass", i)
		}
		// An operand may be both read and written, so the stores wait for the last pass.
		b.class, b.folds, b.stores = class, folds, i == len(groups)-1
		b.build()
		b.traits.Needs, b.traits.Better = b.Needs, b.Better
		passes[i] = Pass{Traits: b.traits, Kernel: b.Kernel, Steps: b.steps}
		for _, f := range folds {
			passes[i].Folds = append(passes[i].Folds, f.Fold)
		}
	}
	return passes
}

// position is the index of an element in its row, read as if from one more operand.
var position = lane.Leaf(lane.Load, gpucode.U64, math.MaxInt32, 0)

// AsMap returns the program of a catalogue kernel as a Map. A reduction or a search gets
// one more operand, for its result; a search that finds nothing gives all ones.
func AsMap(p lane.Program) lane.Program {
	switch {
	case p.Shape == lane.Search:
		first, other := lane.Leaf(lane.Carry, gpucode.U64, 0, 0), lane.Leaf(lane.Carry, gpucode.U64, 1, 0)
		none, earlier := position.Const(-1), lane.Pair{first.Min(other).Node}
		p.Folds = []lane.Fold{{
			Identity: lane.Pair{none.Node}, Join: earlier, Finish: lane.Pair{first.Node}, Combine: earlier,
			Step: lane.Pair{first.Min(p.Flags[0].Value().Select(position, none)).Node},
		}}
		p.Flags = [2]lane.Node{}
	case p.Flags[lane.ZeroDivisor].Exists() && p.Flags[lane.ZeroDivisor].Uniform():
		p.Flags[lane.ZeroDivisor] = lane.Node{} // the caller can see a scalar zero without waiting
	}
	if p.Shape != lane.Map {
		f := p.Folds[0]
		f.Into = len(p.Operands)
		p.Operands = append(slices.Clone(p.Operands), lane.Operand{Layout: LayoutOf(f.Finish), Access: lane.PerRow})
		p.Shape, p.Folds = lane.Map, []lane.Fold{f}
	}
	return p
}

// LayoutOf returns the layout of an element with some parts.
func LayoutOf(pair lane.Pair) lane.Layout {
	return lane.Layout{Bits: pair[0].Type().Bits, Parts: len(pair.Parts())}
}

// builder writes one pass.
type builder struct {
	*gpucode.Kernel
	program lane.Program
	class   Class
	folds   []fold
	stores  bool // this pass does the program's stores and flags
	traits  Traits

	parameters
	body
	piece
	// A thread moves across elements with each access, and has depth accesses in flight.
	across, depth int
	steps         int // as in Pass
}

func newBuilder(name string, p lane.Program, target gpucode.Target) *builder {
	return &builder{Kernel: gpucode.New(name, target), program: p}
}

func (b *builder) build() {
	b.declareParameters()
	b.chooseTile()
	b.findPiece()
	b.moveToRow()
	b.prepareBody()
	if b.traits.Ordered {
		b.foldInOrder()
	} else {
		b.runInAnyOrder()
	}
	for i, flagged := range b.flagged {
		if flagged.Exists() {
			b.If(flagged.Ne(flagged.Bits(0)), func() { b.Set(b.flags.At(gpucode.Uint32(i)), b.stamp) })
		}
	}
}

// runInAnyOrder gives each thread one partial result for each fold.
func (b *builder) runInAnyOrder() {
	carries := b.Vars(b.identities())
	next := b.tiles(func(value) []value { return carries })
	b.For(next.Add(b.rank.Resize(64)), b.end, b.traits.Team, func(i value) { b.single(i, carries) })
	if len(b.folds) == 0 {
		return
	}
	team := gpucode.Team{Rank: b.rank, Count: gpucode.Uint32(b.traits.Team)}
	if b.traits.Team > 1 {
		carries = b.Reduce(carries, b.traits.Team, team, b.joining(func(f lane.Fold) lane.Pair { return f.Join }))
	}
	b.storeResults(b.rank.IsZero(), b.finish(carries))
}

// ReferenceBuffers is how many buffers one batch of Single kernels may touch.
const ReferenceBuffers = 8

// Single returns a kernel that does a catalogue map for one element. Its parameters are
// a buffer for each operand, and two words of scalars.
func Single(name string, p lane.Program) *gpucode.Kernel {
	b := newBuilder(name, AsMap(p), gpucode.Portable)
	b.stores = true
	b.declareOperands()
	b.scalars = []value{b.Word(), b.Word()}
	b.prepareBody()
	b.single(gpucode.Uint64(0), nil)
	return b.Kernel
}
