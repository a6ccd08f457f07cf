package kerneltest

import (
	"flag"
	"fmt"
	"math"
	"os"
	"testing"
	"unsafe"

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

// The machine's best instruction set gets every input. Portable code is too slow for
// that, so it and the sets in between get a part of each block.
func TestSweepEveryFloat32OfFunctions(t *testing.T) {
	if os.Getenv("LANEWISE_SWEEP") != "1" {
		t.Skip("set LANEWISE_SWEEP=1 to give each function all 2^32 values")
	}
	applies := func(k *kernel.Kernel) bool {
		return isFunction(k) && k.Types[0] == kernel.Float32 && len(k.Op.Operands) == 2
	}
	eachKernel(t, applies, func(r *rig) {
		var worst worstError
		in, out := make([]float32, sweepBlock), make([]float32, sweepBlock)
		reference := r.meaning.Reference()
		for first := uint64(0); first < 1<<32 && r.err == nil; first += sweepBlock {
			for i := range in {
				in[i] = math.Float32frombits(uint32(first) + uint32(i))
			}
			r.k.Funcs[asm.Level](len(in), unsafe.Pointer(&out[0]), unsafe.Pointer(&in[0]), nil, nil, kernel.Words{}, false)
			for i, x := range in {
				if !isWithin(out[i], reference(float64(x), 1), worst.ulps) {
					row := oracle.Row{1: kernel.Pack(x)}
					worst.note(r.meaning.Ulps(row, kernel.Pack(out[i])), row)
				}
			}
			r.err = sameOnLowerLevels(r.k, in, out, int(first/sweepBlock))
		}
		worst.report(t, r)
	})
}

// isWithin is a quick screen, which reports whether got has want's sign and is surely no
// more than some ulps from it.
func isWithin(got float32, want, ulps float64) bool {
	switch {
	case math.IsNaN(want) || math.IsNaN(float64(got)):
		return math.IsNaN(want) == math.IsNaN(float64(got))
	case math.Signbit(want) != math.Signbit(float64(got)):
		return false
	case math.Abs(want) >= 0x1p128:
		return math.IsInf(float64(got), 0)
	}
	const exponentField = 0x7ff << 52
	binade := math.Float64frombits(max(math.Float64bits(want)&exponentField, math.Float64bits(0x1p-126)))
	return math.Abs(float64(got)-want) <= binade*0x1p-23*ulps
}

func sameOnLowerLevels(k *kernel.Kernel, in, want []float32, block int) error {
	var got [16]float32
	start := block * len(got) % len(in)
	for level := range asm.Level {
		k.Funcs[level](len(got), unsafe.Pointer(&got[0]), unsafe.Pointer(&in[start]), nil, nil, kernel.Words{}, false)
		for i, x := range got {
			if err := sample.Compare(kernel.Float32, kernel.Pack(x), oracle.Exactly(kernel.Pack(want[start+i]))); err != nil {
				return fmt.Errorf("on %s: %w as %s gave, for %v", asm.Names[level], err, asm.Names[asm.Level], in[start+i])
			}
		}
	}
	return nil
}
