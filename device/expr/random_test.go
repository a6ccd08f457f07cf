package expr_test

import (
	"flag"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/expr"
	"github.com/lanewise-go/lanewise/internal/run/evaluate"
	"github.com/lanewise-go/lanewise/internal/run/native"
	"github.com/lanewise-go/lanewise/internal/testkit/conformance"
)

var seeds = flag.Int("seeds", 0, "how many random formulas of each kind to try")

// bothWays runs a test on tiles, and as machine code where that is allowed.
func bothWays(t *testing.T, test func(t *testing.T)) {
	defer func() { evaluate.Compiling = evaluate.WhenItPays }()
	evaluate.Compiling = evaluate.Never
	t.Run("Tiles", test)
	if native.Available() {
		evaluate.Compiling = evaluate.Always
		t.Run("Native", test)
	}
}

func seedCount(usual int) int {
	switch {
	case *seeds > 0:
		return *seeds
	case testing.Short():
		return usual / 10
	}
	return usual
}

func TestRandomFunctions(t *testing.T) {
	bothWays(t, func(t *testing.T) { conformance.FunctionFormulas(t, device.CPU(), seedCount(40)) })
}

func TestRandomFormulas(t *testing.T) {
	bothWays(t, func(t *testing.T) { conformance.RandomFormulas(t, device.CPU(), seedCount(50)) })
}

func TestRandomRuns(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	bothWays(t, func(t *testing.T) { conformance.RandomRuns(t, device.CPU(), 0, seedCount(300)) })
}

func TestConformanceBothWays(t *testing.T) {
	bothWays(t, func(t *testing.T) { conformance.Formulas(t, device.CPU()) })
}

// TestLargestFormula has as many nodes as are allowed, and far more live values than registers.
func TestLargestFormula(t *testing.T) {
	const n = 67
	type value struct {
		formula expr.Expr[uint32]
		want    [n]uint32
	}
	random, nodes := rand.New(rand.NewPCG(1, 2)), expr.MaxNodes
	if testing.Short() {
		nodes /= 8
	}
	var values []value
	for len(values) < 20 {
		var v value
		for i := range v.want {
			v.want[i] = random.Uint32()
		}
		v.formula = expr.From(slices.Clone(v.want[:]))
		values = append(values, v)
	}
	for len(values) < nodes {
		a, b, choice := values[len(values)-1], values[random.IntN(len(values))], random.IntN(3)
		if len(values) < 40 {
			b = values[len(values)-20]
		}
		v := value{formula: []func(expr.Expr[uint32]) expr.Expr[uint32]{a.formula.Add, a.formula.Xor, a.formula.Sub}[choice](b.formula)}
		for i, x := range a.want {
			v.want[i] = []uint32{x + b.want[i], x ^ b.want[i], x - b.want[i]}[choice]
		}
		values = append(values, v)
	}
	bothWays(t, func(t *testing.T) {
		last, got := values[nodes-1], make([]uint32, n)
		require.NoError(t, expr.Run(expr.From(got).Assign(last.formula)))
		require.Equal(t, last.want[:], got)
	})
}

// fuzz checks what a list of choices describes. When they end, it runs on with the first option.
func fuzz(f *testing.F, check func(t *testing.T, p device.Place, pick func(n int) int)) {
	f.Add([]byte("\x00\x02\x17 a formula is a list of choices, and runs on with the first when they end"))
	f.Fuzz(func(t *testing.T, all []byte) {
		bothWays(t, func(t *testing.T) {
			choices := all
			check(t, device.CPU(), func(n int) (choice int) {
				if len(choices) > 0 {
					choice, choices = int(choices[0])%n, choices[1:]
				}
				return choice
			})
		})
	})
}

func FuzzFormulas(f *testing.F) { fuzz(f, conformance.RandomFormula) }

func FuzzRuns(f *testing.F) { fuzz(f, conformance.RandomRun) }
