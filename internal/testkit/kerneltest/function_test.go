package kerneltest

import (
	"flag"
	"fmt"
	"testing"

	"github.com/lanewise-go/lanewise/asm"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
	"github.com/lanewise-go/lanewise/internal/testkit/sample"
)

var functionSamples = flag.Int("function.samples", 10000, "how many inputs TestFunctionBounds gives each kernel")

func isFunction(k *kernel.Kernel) bool {
	meaning, err := oracle.For(k)
	return err == nil && meaning.IsFunction()
}

// isWideFunction leaves out the small floats, which TestEveryValueOfNarrowInputs covers.
func isWideFunction(k *kernel.Kernel) bool { return isFunction(k) && kernel.Align(k.Types[0]) >= 4 }

// worstError keeps the largest error that it is told of.
type worstError struct {
	ulps float64
	row  oracle.Row
}

func (w *worstError) note(ulps float64, row oracle.Row) {
	if !(ulps <= w.ulps) {
		w.ulps, w.row = ulps, row
	}
}

// report logs the error, and makes it the rig's fault if it is over the bound.
func (w *worstError) report(t *testing.T, r *rig) {
	text := fmt.Sprintf("%v: worst %.3f of %v ulp, for %s", r.k, w.ulps, r.meaning.UlpBound(), sample.RowText(r.k, w.row))
	if !(w.ulps <= r.meaning.UlpBound()) {
		t.Error(text)
	} else {
		t.Log(text)
	}
}

// This is quicker than the rig, so that it can take millions of samples. With -v it
// reports the worst errors.
func TestFunctionBounds(t *testing.T) {
	eachKernel(t, isWideFunction, func(r *rig) {
		var worst worstError
		measure := func(rows []oracle.Row) {
			results := resultsAt(0, r.k, rows)
			for i, row := range rows {
				worst.note(r.meaning.Ulps(row, results[i]), row)
			}
			for level := 1; level <= asm.Level && r.err == nil; level++ {
				r.err = sameResults(r.k, level, rows, results)
			}
		}
		// A scalar is the same for a whole call, so calls are short.
		const length = 50
		for range effort(*functionSamples/length, 4) {
			measure(r.source.Rows(r.k, length))
		}
		if name := r.k.Op.Name; (name == "Sin" || name == "Cos" || name == "Tan") && !testing.Short() {
			for _, theta := range sample.HardAngles(r.k.Types[0]) {
				measure([]oracle.Row{{1: theta}})
			}
		}
		worst.report(t, r)
	})
}

func sameResults(k *kernel.Kernel, level int, rows []oracle.Row, portable []kernel.Words) error {
	for i, got := range resultsAt(level, k, rows) {
		if err := sample.Compare(k.Types[0], got, oracle.Exactly(portable[i])); err != nil {
			return fmt.Errorf("on %s: %w as portable Go gave, for %s", asm.Names[level], err, sample.RowText(k, rows[i]))
		}
	}
	return nil
}
