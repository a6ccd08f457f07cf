package x86

import (
	"github.com/lanewise-go/lanewise/internal/compile/simd"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// improveFold finds the extreme of some float32 values with three quick integer instructions
// on AVX2, where a Max that honours NaN and the sign of zero takes five slower ones.
//
// It keeps two candidates, and one of them is the answer. For a maximum, the first is the
// highest as a signed integer, which is right if any value is positive. The second is the
// lowest as an unsigned integer after a shift that wraps the negative NaNs round to the bottom.
// That is a negative NaN if there is one, and the value nearest zero if all are negative.
// For a minimum the signs change places.
func (x isa) improveFold(f *lane.Fold) {
	op, total, term, ok := simd.FloatExtreme(f)
	if x.avx512 || !ok || term.Type().Bits != 32 {
		return
	}
	isMax, shift := op == lane.Max, term.Bits(1<<lane.F32.Mantissa()-1)
	carry := func(index, part int) lane.Value { return lane.Leaf(lane.Carry, term.Type(), index, part) }
	join := func(index int, first, second lane.Value) lane.Pair {
		return lane.Pair{carry(index, 0).WithSign(isMax).Max(first).Node, carry(index, 1).WithSign(!isMax).Min(second).Node}
	}
	first, second := carry(0, 0).Float(), carry(0, 1).Sub(shift).Float()
	extreme := first.Min(second)
	if isMax {
		extreme = first.Max(second)
	}
	identity, _ := f.Identity[0].Constant()
	f.Identity[1] = term.Bits(identity + 1<<lane.F32.Mantissa() - 1).Node
	f.Step, f.Join = join(total.Def().Index, term, term.Add(shift)), join(0, carry(1, 0), carry(1, 1))
	f.Finish = f.Finish.Map(lane.Substitute(func(leaf lane.Def) lane.Node {
		if leaf.Op == lane.Carry {
			return extreme.Unsigned().Node
		}
		return lane.Make(leaf)
	}))
}
