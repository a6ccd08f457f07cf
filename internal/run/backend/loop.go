package backend

import "github.com/lanewise-go/lanewise/templates/lane"

// Looper is the part of a Device that runs formulas. The planner turns a formula into
// loops, and each call to Launch runs one of them.
type Looper interface {
	// Launch queues a loop. It waits only if the program has flags, and then returns
	// whether each was set, indexed by lane.ZeroDivisor and lane.BadIndex.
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
}

// Operand says where a loop finds the elements of one lane.Operand. Element c of row r
// of layer l is l*Stride + r*Pitch + c*Step bytes after Span. None of the three is
// negative. A Counting operand has no Span, and adds that sum to First instead.
type Operand struct {
	Span
	First, Stride, Pitch, Step int
}
