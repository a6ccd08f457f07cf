package backend

import "github.com/lanewise-go/lanewise/internal/kernel"

// Formula is a straight line of kernels over numbered values: first the input
// vectors, then the outputs of each step in turn. Every step but the last is a
// map. The last is a map with one output, which goes to the destination, or a
// reduction, or a search. A Formula never changes once made.
type Formula struct {
	Inputs []kernel.Type
	Steps  []Step
	// Key is equal for formulas of one shape, whatever their vectors and scalars.
	Key string
}

// Step applies a kernel.
type Step struct {
	Kernel *kernel.Kernel
	// Values has the number of each vector operand, outputs included.
	Values [kernel.MaxOperands]int
}

// Evaluation is a formula with its arguments. N is above 0, and the destination is
// either the same elements as an input or apart from it.
type Evaluation struct {
	Formula *Formula
	N       int
	Dst     Span // if the last step is a map
	Inputs  []Span
	Scalars []kernel.Words // of each step
}
