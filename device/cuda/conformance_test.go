package cuda

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/expr"
	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/internal/testkit/conformance"
	"github.com/lanewise-go/lanewise/internal/testkit/standin"
)

// Every test of this package runs on the stand-in. Package gputest has those for a real GPU.
var (
	source = flag.Bool("source", false, "run the kernels' C under UBSan, where the default is to interpret their PTX")
	full   = flag.Bool("full", false, "test more formulas, and assemble and build all that can be")
)

var gpu0, gpu1 = device.CUDA(0), device.CUDA(1)

// useSource is standin.Use, and with -source covers the kernels that are built at run
// time too. Each takes g++ a fifth of a second.
func useSource(t *testing.T) {
	if standin.Use(t, *source); *source {
		printPTX = standin.FromC
		t.Cleanup(func() { printPTX = gpucode.PTX })
	}
}

// quickly returns the options for ptxas that only check a module, unless the test is full.
func quickly() []string {
	if *full {
		return []string{noSpills}
	}
	return []string{unoptimised}
}

// Options of ptxas.
const noSpills, unoptimised = "--warn-on-spills", "--opt-level=0"

func TestLoops(t *testing.T) {
	useSource(t)
	count := 8
	if *full {
		count = 90
	}
	standin.TakeFormulas()
	if conformance.RandomLoops(t, gpu0, count); !*source {
		assembleAll(t, standin.TakeFormulas(), count, unoptimised)
	}
}

func TestConformance(t *testing.T) {
	useSource(t)
	place := gpu1
	if *source { // C has none of a newer card's conversions
		place = gpu0
	}
	conformance.Run(t, place)
	conformance.Queued(t, place)
	t.Run("Pinned", func(t *testing.T) { conformance.Run(t, device.Pinned()) })
}

func TestOrders(t *testing.T) {
	useSource(t)
	standin.TakeFormulas()
	if conformance.OrdersOfEachWidth(t, gpu0, *full); !*source {
		assembleAll(t, standin.TakeFormulas(), 20, quickly()...)
	}
}

func TestCatalogue(t *testing.T) {
	standin.Use(t, *source)
	stride := 5
	if *full || *source {
		stride = 1
	}
	standin.TakeFormulas()
	if conformance.Catalogue(t, gpu0, conformance.Every(stride)); *full { // what is composed, filters and combines
		assembleAll(t, standin.TakeFormulas(), 10, noSpills)
	}
}

func TestFormulas(t *testing.T) {
	standin.Use(t, *source)
	stride, random, inputs := 29, 12, int32(150)
	if *full {
		stride, random, inputs = 1, 150, 1000
	}
	standin.TakeFormulas()
	conformance.CatalogueAsFormulas(t, gpu0, conformance.Every(stride))
	t.Run("Random", func(t *testing.T) { conformance.RandomFormulas(t, gpu0, random) })
	t.Run("Runs", func(t *testing.T) { conformance.RandomRuns(t, gpu0, 6, random) })
	t.Run("Functions", func(t *testing.T) { conformance.FunctionFormulas(t, gpu0, random/4) })
	t.Run("Wide", func(t *testing.T) { conformance.WideFormula(t, gpu0, inputs) })

	assembleAll(t, standin.TakeFormulas(), random, unoptimised)
}

// A kernel that spills has stack set aside for every thread of the card, for good.
func TestWideFormulasDoNotSpill(t *testing.T) {
	standin.Use(t, *source)
	standin.TakeFormulas()
	sumOfMany[float32](t, 1000)
	if *full {
		sumOfMany[complex128](t, 1000)
		sumOfMany[uint8](t, 250)
	}
	assembleAll(t, standin.TakeFormulas(), 1, noSpills, "--warn-on-local-memory-usage")
}

func sumOfMany[T float32 | complex128 | uint8](t *testing.T, count int) {
	dst, want := vec[T](t, gpu0, 0), T(0)
	sum := expr.Of(dst)
	for range count {
		sum, want = sum.Add(expr.Of(vec[T](t, gpu0, 1))), want+1
	}
	require.NoError(t, expr.Eval(dst, sum))
	holds(t, dst, want)
}

// assembleAll assembles the kernels of some modules, of which there must be at least a few.
// Putting many in one module saves starting ptxas for each.
func assembleAll(t *testing.T, modules string, atLeast int, flags ...string) {
	const start = ".visible .entry "
	header, _, _ := strings.Cut(modules, start)
	entries := strings.Split(strings.ReplaceAll(modules, header, ""), start)[1:]
	require.Greater(t, len(entries), atLeast)
	slices.Sort(entries)
	entries = slices.Compact(entries)
	for i := range entries {
		entries[i] = fmt.Sprint(start, "K", i, entries[i])
	}
	for some := range slices.Chunk(entries, 100) {
		assemble(t, "formulas", header+strings.Join(some, ""), flags...)
	}
}
