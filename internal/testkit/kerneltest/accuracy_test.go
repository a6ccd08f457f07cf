package kerneltest

import (
	"flag"
	"fmt"
	"hash/fnv"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
	"github.com/lanewise-go/lanewise/internal/testkit/sample"
)

var (
	update     = flag.Bool("update", false, "rewrite "+checksumFile)
	ulpSamples = flag.Int("ulp.samples", 20000, "how many random inputs TestUlpBounds gives each kernel")
)

const checksumFile = "testdata/approximate.sums"

func isApproximate(k *kernel.Kernel) bool {
	meaning, err := oracle.For(k)
	return err == nil && meaning.UlpBound() > 0
}

// keepsPrecision reports whether k is approximate and converts nothing afterwards.
func keepsPrecision(k *kernel.Kernel) bool {
	return isApproximate(k) && oracle.PartType(k.Types[0]) == oracle.PartType(k.Types[1])
}

// The rig enforces the bounds, and equal bits on all levels, in every test. This
// one spends longer on them, and with -v reports the worst errors.
func TestUlpBounds(t *testing.T) {
	// TestFunctionBounds does this for the functions.
	eachKernel(t, func(k *kernel.Kernel) bool { return keepsPrecision(k) && !isFunction(k) }, func(r *rig) {
		var worst float64
		var worstRow oracle.Row
		measure := func(rows []oracle.Row) {
			r.checkValues(rows)
			for i := 0; i < len(rows) && r.err == nil; i++ {
				got := sample.Load(r.k.Types[0], r.portable, i)
				if ulps := r.batch.results[i].Ulps(r.k.Types[0], got); ulps > worst {
					worst, worstRow = ulps, rows[i]
				}
			}
		}
		const length = 100
		for range effort(*ulpSamples/length, 3) {
			measure(r.source.Rows(r.k, length))
		}
		if r.k.Op.Name == "Polar" && !testing.Short() {
			measure(r.hardAngleRows())
		}
		t.Logf("%v: worst %.3f of %v ulp, for %s", r.k, worst, r.meaning.UlpBound(), sample.RowText(r.k, worstRow))
	})
}

func (r *rig) hardAngleRows() (rows []oracle.Row) {
	t := r.k.Types[1]
	for _, theta := range sample.HardAngles(t) {
		rows = append(rows, oracle.Row{1: r.source.Ordinary(t), 2: theta})
	}
	return rows
}

// An ulp bound cannot tell whether a result was rounded to the input's precision
// before it was converted, so compare with the kernel that converts nothing.
func TestApproximateResultsAreComputedThenConverted(t *testing.T) {
	plain := kernelsWhere(keepsPrecision)
	baseOf := func(k *kernel.Kernel) int {
		return slices.IndexFunc(plain, func(base *kernel.Kernel) bool {
			return base != k && base.Op.Name == k.Op.Name && base.Types[1] == k.Types[1]
		})
	}
	eachKernel(t, func(k *kernel.Kernel) bool { return baseOf(k) >= 0 }, func(r *rig) {
		base, output := plain[baseOf(r.k)], r.k.Types[0]
		rows := r.source.Rows(r.k, effort(2000, 100))
		unconverted := resultsAt(0, base, rows)
		for i, got := range resultsAt(0, r.k, rows) {
			want := oracle.Convert(output, base.Types[0], unconverted[i])
			if err := sample.Compare(output, got, oracle.Exactly(want)); err != nil {
				r.err = fmt.Errorf("%w as %v gave, for %s", err, base, sample.RowText(r.k, rows[i]))
				return
			}
		}
	})
}

// Other tests hold each level to the portable kernel. This one holds the portable
// kernel to the same bits on every architecture.
func TestApproximateResultsArePinned(t *testing.T) {
	t.Parallel()
	var lines []string
	for _, k := range kernelsWhere(isApproximate) {
		lines = append(lines, fmt.Sprintf("%v %016x", k, checksum(k)))
	}
	slices.Sort(lines)
	if *update {
		if err := os.WriteFile(checksumFile, []byte(strings.Join(lines, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	pinned, err := os.ReadFile(checksumFile)
	if err != nil {
		t.Fatal(err)
	}
	changed := slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(string(pinned), line) })
	if len(changed) > 0 {
		t.Errorf("these results are not the pinned ones:\n%s\nIf an algorithm or package sample changed, run\n"+
			"\tgo test ./internal/testkit/kerneltest -run Pinned -update\nOtherwise this target computes other bits, which is a bug.",
			strings.Join(changed, "\n"))
	}
}

func checksum(k *kernel.Kernel) uint64 {
	source, hash := sample.New(seedFor(k)), fnv.New64a()
	calls := 4
	if keepsPrecision(k) {
		calls = 64
	}
	for range calls {
		results := resultsAt(0, k, source.Rows(k, 64))
		for i, x := range results {
			results[i] = withOneNaN(k.Types[0], x)
		}
		hash.Write(sample.Bytes(k.Types[0], results))
	}
	return hash.Sum64()
}

func withOneNaN(t kernel.Type, x kernel.Words) kernel.Words {
	canonical := func(bits uint64) uint64 {
		if oracle.IsNaN(oracle.PartType(t), kernel.Words{Lo: bits}) {
			return oracle.FormatOf(t).NaN()
		}
		return bits
	}
	re, im := oracle.Parts(t, x)
	return oracle.FromParts(t, canonical(re), canonical(im))
}

// resultsAt runs a Map kernel with one output on one level, and judges nothing.
func resultsAt(level int, k *kernel.Kernel, rows []oracle.Row) []kernel.Words {
	w := acquireWorkspace()
	defer w.release()
	var regions [kernel.MaxOperands]region
	for i, t := range k.Types[:k.Op.Vectors] {
		regions[i] = afterGuard.place(w.arenas[i], i, len(rows)*t.Size())
		for j, row := range rows {
			sample.Store(t, regions[i].data, j, row[i])
		}
	}
	k.Funcs[level](len(rows), regions[0].pointer, regions[1].pointer, regions[2].pointer, regions[3].pointer, scalarsOf(k, rows[0]), false)
	results := make([]kernel.Words, len(rows))
	for i := range results {
		results[i] = sample.Load(k.Types[0], regions[0].data, i)
	}
	return results
}
