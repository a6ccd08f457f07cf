// Package simd compiles a lane program for a vector instruction set. It has what the
// targets share: the shape of each loop, the order of instructions in it, and how
// operands are reached. A target adds a rule that selects instructions, and a Machine
// that appends them to a list.
//
// The generator uses it for the catalogue, and formulas use it at run time.
package simd

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/internal/compile/frame"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// Target is an instruction set.
type Target struct {
	Name          string
	RegisterBytes int
	// Streams is set if stores can bypass the caches.
	Streams bool
	// SlowFloatExtremes is set if a float32 Min or Max takes longer than three integer instructions.
	SlowFloatExtremes bool
	// LoadsOutrunJoins is set if over four loads can start while one addition runs.
	LoadsOutrunJoins bool

	// Select rewrites each primitive to Native nodes, or to other primitives.
	Select lane.Rule
	// TableBytes is how much of a table with entries of a width Permute takes at once.
	TableBytes func(bits int) int
	// Permute returns the entries at some positions of a table that is in one register.
	// A table of one block is repeated in every block.
	Permute func(table, position lane.Value) lane.Value
	// AddProducts, if the target has it, multiplies 16-bit lanes and adds each two
	// neighbouring products to a 32-bit total. All three pose as 16-bit lanes.
	AddProducts func(total, a, b lane.Value) lane.Value

	NewMachine func(*code.Function) Machine
	// Encode returns the machine code of a function. It starts at the first byte, and reads
	// its arguments from a frame that has room for its spills, and a cache line more, some bytes in.
	Encode func(f *code.Function, spillOffset int) ([]byte, error)
	// Print returns a function's body in the syntax of Go's assembler, and the size of its stack frame.
	Print func(f *code.Function, names Names) (text string, frameBytes int)
}

// Names gives the assembler's names for memory.
type Names struct {
	Argument func(offset int) string
	Constant func(data string) string
}

// Options are the choices that differ between the catalogue and formulas.
type Options struct {
	Arguments frame.Offsets
	// Compact repeats long bodies less, for code that is linked into every program that might use it.
	Compact bool
}

// MaxChain is the longest chain of dependent primitives that a program may have. The compiler recurses along it.
const MaxChain = 1 << 15

// maxInstructions bounds the time and memory that one function takes.
const maxInstructions = 1 << 19

// ErrTooLong means that a program is past what the compiler takes.
var ErrTooLong = errors.New("the program is too long to compile")

// Compile returns the instructions of a program, with their registers allocated.
func (t *Target) Compile(p lane.Program, options Options) (f *code.Function, err error) {
	if slices.ContainsFunc(p.Body(), func(n lane.Node) bool { return n.Height() > MaxChain }) {
		return nil, ErrTooLong
	}
	// Nodes refuse a mismatch of types by panicking, and so does a target that lacks a primitive.
	defer func() {
		if cause := recover(); cause == ErrTooLong { //nolint:errorlint // it is a panic's value, and never wrapped
			f, err = nil, ErrTooLong
		} else if cause != nil {
			f, err = nil, fmt.Errorf("cannot compile for %s: %v", t.Name, cause)
		}
	}()
	if err := p.Check(); err != nil {
		return nil, fmt.Errorf("invalid program: %w", err)
	}
	b := &builder{target: t, Options: options, f: code.NewFunction(), hoisted: map[lane.Node]code.Reg{}}
	b.Machine = t.NewMachine(b.f)
	b.lower(p)
	b.chooseUnrolling()
	b.function()
	return b.f, b.f.Allocate(b.Machine)
}

// builder writes the function for one program.
type builder struct {
	Machine
	Options
	target *Target
	f      *code.Function

	program lane.Program // lowered
	spread  int          // how many of its elements make one of the caller's
	folds   []fold
	// usual is the body without its rare paths, followed by the mask that asks for them.
	// It is empty unless the main loop leaves those paths to a later one.
	usual []lane.Node
	// shortcut is for the loop that takes over from such a main loop, and may be nil.
	shortcut *shortcut
	// packed has, for each operand that a Packer narrows, the wider value that the body gives it.
	packed []lane.Node

	unrolling
	position
	hoisted map[lane.Node]code.Reg
	body    *recipe
	results [2]code.Reg
	filter  Filter
	done    code.Label
}
