package backend

import (
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// Looper is the part of a Device that runs formulas. The planner turns a formula into
// loops, and each call to Launch runs one of them.
type Looper interface {
	// Launch queues a loop. It waits only for a result, or if the program has flags. It
	// returns whether each was set, indexed by lane.ZeroDivisor and lane.BadIndex.
	Launch(l *Launch) (flags [2]bool, err error)
	// Room returns how many 64-bit words of arguments a loop may have, counting
	// OperandWords for each operand and one for each word of scalars. It is at least 64.
	Room() int
}

// OperandWords is what one operand counts for against a device's Room.
const OperandWords = 5

// Launch is a loop with its arguments. It runs on Layers*Rows rows of Width elements,
// in any order. The device keeps nothing of it but Key and Program.
//
// No element is written twice, and memory that one element writes is read by no other.
type Launch struct {
	// Key is equal for equal programs, and so finds their compiled code.
	Key string
	// Program has the shape lane.Map, and never changes. Each of its folds covers a
	// whole row of any length: in blocks of kernel.SumBlock, whose results are combined
	// as by host.Fold.
	Program *lane.Program

	// These are above 0. Unless the program has Rows, the first two are 1.
	Layers, Rows, Width int

	Operands []Operand
	Scalars  []uint64

	// Returns is for a program with one fold, on one row. If it is set, the fold's operand
	// needs no Span: the device waits, and sets Result.
	Returns Returning
	Result  kernel.Words
}

// Returning is what a launch gives back.
type Returning uint8

// The choices.
const (
	ReturnsNothing  Returning = iota
	ReturnsTotal              // the fold's result
	ReturnsPosition           // in Lo, where a minimum or a maximum first occurs
)

// Operand says where a loop finds the elements of one lane.Operand. Element c of row r
// of layer l is l*Stride + r*Pitch + c*Step bytes after Span. None of the three is
// negative. A Counting operand has no Span, and adds that sum to First instead.
type Operand struct {
	Span
	First, Stride, Pitch, Step int
}
