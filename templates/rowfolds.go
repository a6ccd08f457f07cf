package templates

import "github.com/lanewise-go/lanewise/templates/lane"

// These reductions occur only in formulas, and so have no row in the operation table.

// RowSumBytes is how many bytes of partial sums RowSum keeps side by side. It is part of
// the documented order of additions.
const RowSumBytes = 256

// RowSum returns the program that adds elements in their own type.
func RowSum(x Value) lane.Program {
	p := sumOf(x.Type, x)
	if !x.Type.integer() {
		p.Folds[0].Lanes = RowSumBytes / x.Type.Layout().Bytes()
	}
	return p
}

// FirstMatch returns the program that finds the least position at which x is identical
// to target. If there is none, the result is the highest value of the position's type.
func FirstMatch(x, target, position Value) lane.Program {
	none := constant(position.Type, position.Type.Highest())
	return minOf(nil, []Value{choose(identical(x, target), position, none)})
}
