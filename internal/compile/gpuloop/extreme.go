package gpuloop

import (
	"math"
	"slices"

	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// extremeOf takes apart the fold of a minimum or a maximum. It returns the Min or Max
// node of the step, whose arguments are the partial result and the term.
func extremeOf(f lane.Fold) (pick lane.Node, ok bool) {
	for pick = f.Step[0]; pick.Op() == lane.Bitcast; {
		pick = pick.Args()[0]
	}
	if f.Step[1].Exists() || pick.Op() != lane.Min && pick.Op() != lane.Max {
		return pick, false
	}
	return pick, pick.Args()[0].Value().Unsigned().Op() == lane.Carry
}

// rank turns the bits of a float into a signed integer that sorts as it does, with -0
// below +0. It is its own inverse.
func rank(float value) value {
	bits := float.Signed()
	return bits.Xor(bits.ShrBy(bits.Type().Bits - 1).AndNot(bits.TopBit()))
}

// byRank makes the minimum or maximum of floats into that of their ranks, which takes
// one instruction where floats take eight. Any other fold it returns as it is.
func byRank(f lane.Fold) lane.Fold {
	pick, ok := extremeOf(f)
	if !ok || pick.Type().Kind != lane.Float {
		return f
	}
	carry, term := pick.Args()[0].Value().Signed(), pick.Args()[1].Value()
	// A NaN gets the rank that wins, which turns back into a NaN.
	choose, winner := value.Min, carry.TopBit()
	if pick.Op() == lane.Max {
		choose, winner = value.Max, carry.Bits(1<<(carry.Type().Bits-1)-1)
	}
	infinity := term.Const(math.Inf(1)).Signed()
	isNaN := term.Signed().AndNot(carry.TopBit()).Gt(infinity)
	left, right := lane.Leaf(lane.Carry, carry.Type(), 0, 0).Signed(), lane.Leaf(lane.Carry, carry.Type(), 1, 0)
	f.Identity[0] = rank(f.Identity[0].Value()).Node
	f.Step[0] = choose(carry, isNaN.Select(winner, rank(term))).Node
	f.Join[0], f.Finish[0] = choose(left, right).Node, rank(left).Node
	return f
}

// Locate makes a Map whose only fold is a minimum or a maximum find where that first
// occurs in a row. The result has two parts of 64 bits, and the second is the position.
func Locate(p lane.Program) lane.Program {
	f := byRank(p.Folds[0])
	pick, ok := extremeOf(f)
	if !ok {
		panic("gpuloop: only a minimum or a maximum can be located")
	}
	best, term, _ := pick.Operands()
	beats := value.Lt
	if pick.Op() == lane.Max {
		beats = value.Gt
	}
	carried := func(t lane.Type, index int) (key, where value) {
		return lane.Leaf(lane.Carry, t, index, 0).WithSign(best.IsSigned()), lane.Leaf(lane.Carry, gpucode.U64, index, 1)
	}
	join := func(t lane.Type) lane.Pair {
		a, aAt := carried(t, 0)
		b, bAt := carried(t, 1)
		wins := beats(b, a).Or(b.Eq(a).And(bAt.Lt(aAt)))
		return lane.Pair{wins.Select(b, a).Node, wins.Select(bAt, aAt).Node}
	}
	// A thread meets its elements in order, so only a better one can displace another.
	// If none beats the identity then all are equal, and the first position is right.
	_, bestAt := carried(best.Type(), best.Def().Index)
	key, where := carried(best.Type(), 0)
	f.Identity[1] = gpucode.Uint64(0).Node
	f.Step = lane.Pair{pick, beats(term, best).Select(position, bestAt).Node}
	f.Join, f.Finish, f.Combine = join(best.Type()), lane.Pair{key.Resize(64).Node, where.Node}, join(gpucode.U64)
	p.Folds, p.Operands = []lane.Fold{f}, slices.Clone(p.Operands)
	p.Operands[f.Into].Layout = LayoutOf(f.Finish)
	return p
}
