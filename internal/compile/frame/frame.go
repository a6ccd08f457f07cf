// Package frame says where code that is compiled at run time finds its arguments.
// They are in one array of 64-bit words, and this package names the positions. The
// words after the last scalar are the code's own, for values that do not fit in registers.
package frame

// The first words.
const (
	// Width is the number of elements in a row, unless the program fixes that. It is above 0.
	Width = iota
	// Rows is the number of rows, if the program has rows. It is above 0.
	Rows
	// Stream is 1 if stores to operands that allow it should bypass the caches, and else 0.
	// Each row of those must then start on a 64-byte line.
	Stream
	// Result and the word after it are written by the code. They hold what a kernel
	// returns: a map's two flags, each non-zero if it was set, or the result of a reduction or search.
	Result

	firstOperand = Result + 2
)

// Start returns the position of an operand's address, or of its first value if it is Counting.
func Start(operand int) int { return firstOperand + 3*operand }

// Pitch returns the position of the distance between an operand's rows. Only a program with rows reads it.
func Pitch(operand int) int { return Start(operand) + 1 }

// Step returns the position of the distance between the elements of a Strided or Counting operand.
func Step(operand int) int { return Start(operand) + 2 }

// Scalar returns the position of a word of the scalars, given the number of operands.
func Scalar(operands, word int) int { return Start(operands) + word }

// Offsets says how many bytes into its arguments a function finds each of them. The
// catalogue's kernels are Go functions, and so have other offsets than a frame.
type Offsets struct {
	Width, Rows, Stream, Result, Scalars int
	Start, Pitch, Step                   func(operand int) int
}

// Arguments returns the offsets in the frame of a program with some number of operands.
func Arguments(operands int) Offsets {
	inBytes := func(word func(int) int) func(int) int { return func(operand int) int { return 8 * word(operand) } }
	return Offsets{
		Width: 8 * Width, Rows: 8 * Rows, Stream: 8 * Stream, Result: 8 * Result, Scalars: 8 * Scalar(operands, 0),
		Start: inBytes(Start), Pitch: inBytes(Pitch), Step: inBytes(Step),
	}
}
