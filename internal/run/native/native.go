// Package native compiles lane programs to machine code at run time, and runs them.
//
// The code has no stack frame and calls nothing, so to Go's run time it looks like the
// start of an assembly function. It cannot be preempted, so callers run it in pieces.
package native

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync/atomic"
	"unsafe"

	"github.com/lanewise-go/lanewise/asm"
	"github.com/lanewise-go/lanewise/internal/compile/frame"
	"github.com/lanewise-go/lanewise/internal/compile/simd"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/templates/lane"
)

var (
	switchedOff = os.Getenv("LANEWISE_NATIVE") == "0"
	refused     atomic.Bool // the system has said that this process may not run code of its own making
)

// Available reports whether Compile is worth calling.
func Available() bool {
	return !switchedOff && asm.Level > 0 && asm.Level < len(targets) && !refused.Load() && mayExecute()
}

// Code is a compiled program. Its memory is given back once it is unreachable.
type Code struct {
	entry unsafe.Pointer
	words int
}

// Compile returns the code for a program, on the instruction set in use.
func Compile(p lane.Program) (*Code, error) {
	if !Available() {
		return nil, fmt.Errorf("%w: machine code cannot be made here", errors.ErrUnsupported)
	}
	return compileFor(targets[asm.Level], p)
}

func compileFor(t *simd.Target, p lane.Program) (*Code, error) {
	text, words, err := Assemble(t, p)
	if err != nil {
		return nil, err
	}
	memory, err := mapExecutable(text)
	if err != nil {
		if errors.Is(err, os.ErrPermission) {
			refused.Store(true)
		}
		return nil, fmt.Errorf("getting executable memory: %w", err)
	}
	c := &Code{unsafe.Pointer(&memory[0]), words}
	runtime.AddCleanup(c, unmap, memory)
	return c, nil
}

// Assemble returns the machine code of a program for any target, and the length of its frame.
func Assemble(t *simd.Target, p lane.Program) (text []byte, words int, err error) {
	f, err := t.Compile(p, simd.Options{Arguments: frame.Arguments(len(p.Operands))})
	if err != nil {
		return nil, 0, err
	}
	words = frame.Scalar(len(p.Operands), p.ScalarWords())
	if p.Shape == lane.Filter {
		words = frame.Scalar(len(p.Operands), 1) // for how many are kept
	}
	if f.SpillBytes == 0 {
		text, err = t.Encode(f, 0)
		return text, words, err
	}
	const lineWords = 8 // the code may skip up to a cache line, to align its spills
	words += words % 2
	text, err = t.Encode(f, 8*words)
	return text, words + lineWords + f.SpillBytes/8, err
}

// Words returns the length that a frame needs.
func (c *Code) Words() int { return c.words }

// Run runs the code on the arguments in a frame. The caller keeps alive the memory that they point to.
func (c *Code) Run(words []uint64) kernel.Words {
	_ = words[c.words-1]
	jump(c.entry, &words[0])
	runtime.KeepAlive(c)
	return kernel.Words{Lo: words[frame.Result], Hi: words[frame.Result+1]}
}
