package planner

import (
	"encoding/binary"

	"github.com/lanewise-go/lanewise/internal/compile/graph"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// Loop is the body of a pass, with nothing of its memory and few of its sizes. It runs
// either as one lane program, or as its steps' kernels one after another.
type Loop struct {
	// Key is equal for equal loops.
	Key      string
	Operands []Operand
	// Steps come after their arguments, and stores come last.
	Steps []Step
	// Folds has the index of each step that folds.
	Folds []int
	// Words is the length of the scalars.
	Words int
	// Rows and Width are as in lane.Program.
	Rows  bool
	Width int

	// For one element: the work as kernel.Kernel.Cost counts it, and the most bytes in an operand.
	Cost, Widest int
	// Packs is set if some operand is Packed.
	Packs bool
}

// Operand is a lane.Operand, less what is stored in it.
type Operand struct {
	lane.Layout
	Access  lane.Access
	Entries int
	Written bool
	// Streams is set for a destination that is written whole, and so may bypass the caches.
	Streams bool
	// Packed is set for a bitmap. The loop sees a copy of it with a bool for each bit.
	Packed bool
}

// StepKind says what a step does.
type StepKind uint8

// The kinds of step.
const (
	Load        StepKind = iota // reads a Part of an Operand
	Uniform                     // is the scalar at Word, or zero if it has no Words
	Apply                       // runs an elementwise Kernel
	Reinterpret                 // gives bits another type
	Lookup                      // reads the Operand at its argument, if that is below the scalar at Word
	Fold                        // reduces each row with a Kernel, into an Operand
	Locate                      // is the Fold that finds where its first argument equals its second; the third counts
	Store                       // writes a Part of an Operand
)

// Folds reports whether a step has a result for each row rather than each element.
func (k StepKind) Folds() bool { return k == Fold || k == Locate }

// Step is one value of a loop, or a store.
type Step struct {
	Kind   StepKind
	Result kernel.Type
	Op     *graph.Op
	Kernel *kernel.Kernel
	Output int
	Args   []int // indexes of steps

	// Part counts the parts of the operand's layout. Word is the first of Words scalars.
	Operand, Part int
	Word, Words   int
	// Flags is set if the step reports zero divisors or bad indexes, and Checked if a
	// Lookup's index can be out of range.
	Flags, Checked bool
}

// least combines the results of a Locate.
var least = kernel.Kernel{Result: kernel.Int64, Combine: func(x, y kernel.Words) kernel.Words {
	return kernel.Words{Lo: min(x.Lo, y.Lo)}
}}

// Combiner returns the kernel that joins the results of a fold's blocks.
func (s *Step) Combiner() *kernel.Kernel {
	if s.Kind == Locate {
		return &least
	}
	return s.Kernel
}

func (l *Loop) key() string {
	key := make([]byte, 0, 16*(len(l.Steps)+len(l.Operands)))
	add := func(numbers ...int) {
		for _, n := range numbers {
			key = binary.AppendUvarint(key, uint64(n))
		}
	}
	add(l.Width, bitsOf(l.Rows), len(l.Operands))
	for _, o := range l.Operands {
		add(o.Bits, o.Parts, int(o.Access), o.Entries, bitsOf(o.Written, o.Streams, o.Packed))
	}
	for _, s := range l.Steps {
		add(int(s.Kind), int(s.Result), s.Output, s.Operand, s.Part, s.Word, s.Words, bitsOf(s.Flags, s.Checked), len(s.Args))
		add(s.Args...)
		if s.Op != nil {
			add(int(s.Op.Kind), len(s.Op.Name))
			key = append(key, s.Op.Name...)
		}
	}
	return string(key)
}

func bitsOf(flags ...bool) (bits int) {
	for _, set := range flags {
		if bits *= 2; set {
			bits++
		}
	}
	return bits
}
