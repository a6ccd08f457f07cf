package expr_test

import (
	"flag"
	"runtime"
	"testing"

	"github.com/lanewise-go/lanewise/device"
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
	bothWays(t, func(t *testing.T) { conformance.RandomFormulas(t, device.CPU(), seedCount(120)) })
}

func TestRandomRuns(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	bothWays(t, func(t *testing.T) { conformance.RandomRuns(t, device.CPU(), 0, seedCount(300)) })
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
