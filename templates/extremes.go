package templates

import "github.com/lanewise-go/lanewise/templates/lane"

// A float Min or Max that honours NaN and the sign of zero takes several slow instructions on
// most processors. The rules here rewrite a fold that finds an extreme to use integers instead.
// Each leaves any other fold as it is.

// floatExtreme returns the bits of the total and the term of a fold's step, if that is a float Min or Max.
func floatExtreme(f *lane.Fold) (total, term lane.Value, isMax, ok bool) {
	step := f.Step[0].Value()
	if step.Op() == lane.Bitcast {
		step = step.Args()[0].Value()
	}
	if step.Op() != lane.Max && step.Op() != lane.Min || step.Type().Kind != lane.Float || f.Step[1].Exists() {
		return total, term, false, false
	}
	total, term, _ = step.Operands()
	ok = total.Unsigned().Op() == lane.Carry && f.Identity[0].Op() == lane.Const
	return total.Unsigned(), term.Unsigned(), step.Op() == lane.Max, ok
}

// CompareMagnitudesAsIntegers rewrites the largest of some absolute values. Floats without
// a sign are in the order of their bits, with NaN on top.
func CompareMagnitudesAsIntegers(f *lane.Fold) {
	total, term, isMax, ok := floatExtreme(f)
	if !ok || !isMax || term.Op() != lane.AndNot || term.Args()[1] != term.TopBit().Node {
		return
	}
	carry := func(i int) lane.Value { return lane.Leaf(lane.Carry, total.Type(), i, 0).Signed() }
	f.Step[0], f.Join[0] = total.Signed().Max(term.Signed()).Node, carry(0).Max(carry(1)).Node
}

// CompareFloatsAsIntegers keeps two candidates, of which one is the answer.
//
// For a maximum, the first is the highest as a signed integer, which is right if any value
// is positive. The second is the lowest as an unsigned integer, after an addition that wraps
// the negative NaNs round to the bottom. That is a negative NaN if there is one, and the
// value nearest zero if all are negative. For a minimum, signed and unsigned change places.
func CompareFloatsAsIntegers(f *lane.Fold) {
	total, term, isMax, ok := floatExtreme(f)
	if !ok {
		return
	}
	nans := uint64(1)<<term.Float().Type().Mantissa() - 1 // how many have each sign
	carry := func(index, part int) lane.Value { return lane.Leaf(lane.Carry, term.Type(), index, part) }
	join := func(index int, first, second lane.Value) lane.Pair {
		return lane.Pair{carry(index, 0).WithSign(isMax).Max(first).Node, carry(index, 1).WithSign(!isMax).Min(second).Node}
	}
	first, second := carry(0, 0).Float(), carry(0, 1).Sub(term.Bits(nans)).Float()
	extreme := first.Min(second)
	if isMax {
		extreme = first.Max(second)
	}
	identity, _ := f.Identity[0].Constant()
	f.Identity[1] = term.Bits(identity + nans).Node
	f.Step, f.Join = join(total.Def().Index, term, term.Add(term.Bits(nans))), join(0, carry(1, 0), carry(1, 1))
	f.Finish = f.Finish.Map(lane.Substitute(func(leaf lane.Def) lane.Node {
		if leaf.Op == lane.Carry {
			return extreme.Unsigned().Node
		}
		return lane.Make(leaf)
	}))
}
