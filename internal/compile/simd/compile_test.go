package simd_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/internal/compile/arm64"
	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/internal/compile/frame"
	"github.com/lanewise-go/lanewise/internal/compile/simd"
	"github.com/lanewise-go/lanewise/internal/compile/x86"
	"github.com/lanewise-go/lanewise/templates/lane"
)

var targets = []*simd.Target{x86.AVX2, x86.AVX512, arm64.NEON}

func compile(t *simd.Target, p lane.Program) (*code.Function, error) {
	return t.Compile(p, simd.Options{Arguments: frame.Arguments(len(p.Operands))})
}

func load(bits, operand int) lane.Value { return lane.Leaf(lane.Load, lane.IntOf(bits), operand, 0) }

func dense(bits int, store ...lane.Node) lane.Operand {
	return lane.Operand{Layout: lane.Layout{Bits: bits, Parts: 1}, Store: store}
}

func storing(v lane.Value, inputs ...lane.Operand) lane.Program {
	return lane.Program{Operands: append([]lane.Operand{dense(v.Type().Bits, v.Unsigned().Node)}, inputs...)}
}

// chain returns a program of some dependent float operations.
func chain(steps int) lane.Program {
	x, v := load(32, 1).Float(), load(32, 2).Float()
	for i := range steps {
		if v = v.Add(x); i%2 == 1 {
			v = v.Args()[0].Value().Mul(lane.Leaf(lane.Param, lane.IntOf(32), i%8, 0).Float())
		}
	}
	return storing(v, dense(32), dense(32))
}

// count returns how many instructions have a name.
func count(t *testing.T, target *simd.Target, p lane.Program, name string) (n int) {
	f, err := compile(target, p)
	require.NoError(t, err)
	for _, i := range f.Instructions {
		if i.Op != nil && i.Op.Name() == name {
			n++
		}
	}
	return n
}

func TestInvalidProgramsAreErrors(t *testing.T) {
	x := load(32, 1)
	table := lane.Operand{Layout: lane.Layout{Bits: 32, Parts: 1}, Access: lane.Table}
	sum := lane.Fold{Identity: lane.Pair{x.Bits(0).Node}, Step: lane.Pair{x.Node}, Join: lane.Pair{x.Node}, Finish: lane.Pair{x.Node}}
	for want, p := range map[string]lane.Program{
		"no i32 to load in part 0 of number 1":  storing(x),
		"no i32 to load in part 1":              storing(lane.Leaf(lane.Load, x.Type(), 1, 1), dense(32)),
		"no i32 to load in part 0 of number 2":  storing(load(32, 2), dense(32), dense(8)),
		"no i32 to load in part 0 of number 3":  storing(load(32, 3), dense(32), dense(32), table),
		"no i32 to lookup":                      storing(x.LookUp(x.Type(), 1, 0), dense(32)),
		"no i32 to carry":                       storing(lane.Leaf(lane.Carry, x.Type(), 0, 0)),
		"a stored value has another width":      {Operands: []lane.Operand{dense(8, x.Node), dense(32)}},
		"0 parts of 0 bits are not a layout":    {Operands: []lane.Operand{{}}},
		"a flag is not a mask":                  {Operands: []lane.Operand{dense(32), dense(32)}, Flags: [2]lane.Node{x.Node}},
		"does not suit the program's":           {Shape: lane.Reduce},
		"operand 0 cannot hold its result":      {Operands: []lane.Operand{dense(32), dense(32)}, Folds: []lane.Fold{sum}},
		"a part is missing":                     {Folds: []lane.Fold{{}}},
		"there is no instruction for guesswork": storing(x.Apply("guesswork", x.Type()), dense(32)),
		simd.ErrTooLong.Error():                 chain(simd.MaxChain),
	} {
		for _, target := range targets {
			_, err := compile(target, p)
			require.ErrorContains(t, err, want, target.Name)
		}
	}
}

func TestSteadyValuesLeaveTheLoop(t *testing.T) {
	perRow := lane.Operand{Layout: lane.Layout{Bits: 32, Parts: 1}, Access: lane.PerRow}
	ofCall := lane.Leaf(lane.Param, lane.IntOf(32), 0, 0).Float().Sqrt()
	ofRow := lane.Leaf(lane.RowLoad, lane.IntOf(32), 2, 0).Float().Div(ofCall)
	p := storing(load(32, 1).Float().Mul(ofRow), dense(32), perRow)
	p.Rows = true
	require.Equal(t, 1, count(t, x86.AVX2, p, "VSQRTPS"))
	require.Equal(t, 1, count(t, x86.AVX2, p, "VDIVPS"))
	require.Equal(t, 1, count(t, arm64.NEON, p, "fdiv"))
}

func TestAShortFixedRowHasNoBranch(t *testing.T) {
	p := chain(2)
	p.Width = 35
	for _, target := range targets {
		f, err := compile(target, p)
		require.NoError(t, err)
		for n := range f.Instructions {
			_, jumps := f.Instructions[n].Target()
			require.False(t, jumps, target.Name)
		}
	}
}

func TestSummedProductsUseWideningMultiplyAdd(t *testing.T) {
	widened := func(operand int) lane.Value { return load(8, operand).Signed().Resize(32) }
	carry := func(i int) lane.Value { return lane.Leaf(lane.Carry, lane.IntOf(32), i, 0) }
	summing := func(term lane.Value) lane.Program {
		return lane.Program{Shape: lane.Reduce, Operands: []lane.Operand{dense(8), dense(8)}, Folds: []lane.Fold{{
			Identity: lane.Pair{term.Bits(0).Node}, Step: lane.Pair{carry(0).Add(term).Node},
			Join: lane.Pair{carry(0).Add(carry(1)).Node}, Finish: lane.Pair{carry(0).Node},
		}}}
	}
	difference := widened(0).Sub(widened(1))
	for _, target := range targets[:2] {
		require.Positive(t, count(t, target, summing(difference.Mul(difference)), "VPMADDWD"))
		require.Zero(t, count(t, target, summing(difference.Mul(difference)), "VPMULLD"))
	}
	require.Positive(t, count(t, arm64.NEON, summing(widened(0).Mul(widened(1))), "smlal"))
}

func TestASmallTableStaysInRegisters(t *testing.T) {
	table := lane.Operand{Layout: lane.Layout{Bits: 8, Parts: 1}, Access: lane.Table, Entries: 256}
	p := storing(load(8, 1).LookUp(lane.IntOf(8), 2, 0), dense(8), table)
	require.Zero(t, count(t, x86.AVX2, p, "VPINSRB")+count(t, x86.AVX512, p, "VPINSRB")+count(t, arm64.NEON, p, "ld1"))
}

func TestChainedBoolsStayMasks(t *testing.T) {
	x, y, zero := load(32, 1), load(32, 2), lane.Bits(lane.IntOf(8), 0)
	asByte := func(mask lane.Value) lane.Value { return mask.Select(zero.Bits(1), zero) }
	both := asByte(x.Signed().Lt(y)).And(asByte(x.Eq(x.Bits(7))))
	p := storing(both.IsZero().Select(x, y), dense(32), dense(32))
	require.Zero(t, count(t, x86.AVX2, p, "VPSHUFB")+count(t, arm64.NEON, p, "xtn"))
}

func BenchmarkCompile(b *testing.B) {
	for _, steps := range []int{1, 10, 100, 1000, 4000} {
		for _, target := range targets {
			b.Run(fmt.Sprintf("%s/steps=%d", target.Name, steps), func(b *testing.B) {
				p := chain(steps)
				for b.Loop() {
					f, err := compile(target, p)
					require.NoError(b, err)
					_, err = target.Encode(f, 0)
					require.NoError(b, err)
				}
			})
		}
	}
}
