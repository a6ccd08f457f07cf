package kerneltest

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
	"github.com/lanewise-go/lanewise/internal/testkit/sample"
)

// checkValues gets the kernel's answer for every one of the rows.
func (r *rig) checkValues(rows []oracle.Row) {
	r.load(rows)
	if !folds(r.k) {
		r.run(0, len(rows), beforeGuard)
		return
	}
	// Short calls limit how many rows one NaN or one match can hide.
	const callLength = 37
	for start := 0; start < len(rows) && r.err == nil; {
		r.run(start, callLength, beforeGuard)
		if r.k.Op.Shape == kernel.Search {
			start += min(int(r.window.result.Lo)+1, callLength)
		} else {
			start += callLength
		}
	}
}

// inputBytes returns the size of all inputs of one element together.
func inputBytes(k *kernel.Kernel) (size int) {
	for _, operand := range sample.Inputs(k) {
		size += k.Types[operand].Size()
	}
	return size
}

// All pairs of 8-bit values, by vector and by scalar, and all 8- and 16-bit single inputs.
func TestEveryValueOfNarrowInputs(t *testing.T) {
	eachKernel(t, func(k *kernel.Kernel) bool { return inputBytes(k) <= effort(2, 1) }, func(r *rig) {
		for rows := range combinations(r.k, sample.All, math.MaxInt32) {
			r.checkValues(rows)
		}
	})
}

func TestBoundariesOfWideInputs(t *testing.T) {
	applies := func(k *kernel.Kernel) bool {
		// TestUlpBounds covers the approximate kernels, whose oracle is slow.
		return len(sample.Inputs(k)) == 1 && inputBytes(k) > 2 && !isApproximate(k)
	}
	eachKernel(t, applies, func(r *rig) {
		limit := 2000
		if r.k.Op.Name == "Convert" {
			limit = 1 << 20
		}
		for rows := range combinations(r.k, sample.Boundaries, effort(limit, 200)) {
			r.checkValues(rows)
		}
	})
}

func TestRandomValues(t *testing.T) {
	eachKernel(t, everyKernel, checkRandomValues)
}

func checkRandomValues(r *rig) {
	calls, length := effort(16, 2), effort(131, 37)
	if r.k.Divides {
		calls *= 32 // each scalar divisor has a multiplier of its own
	}
	for range calls {
		r.checkValues(r.source.Rows(r.k, length))
	}
}

func TestEdgeValuesInEveryLane(t *testing.T) {
	eachKernel(t, func(k *kernel.Kernel) bool { return !folds(k) }, checkEdgesInEveryLane)
}

func checkEdgesInEveryLane(r *rig) {
	lanes := unrolledLanes(r.k)
	limit := 1 << 14
	if len(sample.Inputs(r.k)) > 2 {
		limit = 1 << 12
	}
	for rows := range combinations(r.k, sample.Edges, effort(limit, 60)) {
		if len(rows)%2 == 0 {
			rows = append(slices.Clip(rows), rows[0])
		}
		r.load(rows)
		// An odd period is coprime to the lane count, so each row visits each lane.
		total := len(rows) * effort(lanes, 2)
		for start := 0; start < total; start += kernel.SumBlock {
			r.run(start, min(total-start, kernel.SumBlock), afterGuard)
		}
	}
}

// Some kernels take a shortcut when a whole register holds special values.
func TestRunsOfOneEdgeValue(t *testing.T) {
	applies := func(k *kernel.Kernel) bool {
		return isWideFunction(k) || isApproximate(k) && strings.HasPrefix(k.Op.Name, "Div")
	}
	eachKernel(t, applies, func(r *rig) {
		for rows := range combinations(r.k, sample.Edges, effort(2500, 40)) {
			for i := range rows {
				r.load(rows[i : i+1])
				r.run(0, 17, afterGuard)
			}
		}
	})
}

// A vector of one value shows a wrong starting value or a wrong filler in a tail.
func TestFoldsOfOneRepeatedEdgeValue(t *testing.T) {
	eachKernel(t, folds, func(r *rig) {
		for rows := range combinations(r.k, sample.Edges, effort(1200, 40)) {
			for i := range rows {
				r.load(rows[i : i+1])
				r.run(0, 1, beforeGuard)
				r.run(0, 2+i*7%(unrolledLanes(r.k)+40), beforeGuard)
			}
		}
	})
}

func TestCombine(t *testing.T) {
	eachKernel(t, func(k *kernel.Kernel) bool { return k.Op.Shape == kernel.Reduce }, func(r *rig) {
		result := r.k.Result
		values := append(r.source.Values(result, 8), sample.Edges(result)...)
		for i := 0; i < len(values)*len(values) && r.err == nil; i += effort(1, 11) {
			a, b := values[i/len(values)], values[i%len(values)]
			r.err = sample.Compare(result, r.k.Combine(a, b), oracle.Exactly(r.meaning.Combine(a, b)))
		}
	})
}

// The run time trusts these flags, and the rig relies on Divides.
func TestCatalogueFlags(t *testing.T) {
	for _, k := range catalogue() {
		err := examine(k, func(r *rig) {
			if divides := k.Op.Shape == kernel.Map && r.raisesFlag(oracle.Row{}); k.Divides != divides {
				t.Errorf("%v: Divides is %t", k, k.Divides)
			}
		})
		if err != nil {
			t.Error(err)
		}
		floatSum := (k.Op.Name == "Sum" || k.Op.Name == "Dot") && !oracle.IsInteger(k.Result)
		if floatSum && !k.Ordered {
			t.Errorf("%v: a float sum must be Ordered", k)
		}
	}
}
