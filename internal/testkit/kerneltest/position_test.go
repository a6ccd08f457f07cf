package kerneltest

import (
	"errors"
	"slices"
	"testing"

	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
	"github.com/lanewise-go/lanewise/internal/testkit/sample"
)

// One element decides the result of these kernels: a zero divisor, a match, an
// extreme. It must be noticed wherever it is, and not when it is out of reach.
func TestDecidingElementInEveryPosition(t *testing.T) {
	eachKernel(t, func(k *kernel.Kernel) bool {
		dividesByVector := k.Divides && k.Op.Vectors == len(k.Op.Operands)
		return dividesByVector || k.Op.Shape == kernel.Search || k.Op.Shape == kernel.Reduce && k.Op.Name != "Sum" && k.Op.Name != "Dot"
	}, checkEveryPosition)
}

// spot is an index in a vector of n elements.
type spot struct{ index, n int }

// spots returns each index of a long vector and of each short one, and the end of each length.
func spots(k *kernel.Kernel) (all []spot) {
	for _, n := range everyLength(k)[1:] {
		all = append(all, spot{n - 1, n}, spot{n, n})
		if n <= effort(66, 5) || n == pastThreeLoops(k) {
			for index := 0; index < n-1; index += effort(1, 13) {
				all = append(all, spot{index, n})
			}
		}
	}
	return all
}

func checkEveryPosition(r *rig) {
	var groups [][]oracle.Row
	for rows := range combinations(r.k, sample.Edges, kernel.SumBlock) {
		groups = append(groups, slices.Clone(rows))
	}
	// With a scalar there are many groups, and they share out the spots.
	stride := (len(groups)+effort(2, 0))/effort(3, 1) | 1
	all, middle := spots(r.k), pastThreeLoops(r.k)
	for g, candidates := range groups {
		quiet := r.quietRows(candidates[0], 3)
		deciding := slices.DeleteFunc(candidates, func(row oracle.Row) bool { return !r.decides(row, quiet) })
		if len(deciding) == 0 {
			r.err = errors.Join(r.err, errors.New("no edge value changes the result"))
			return
		}
		r.load(cycle(nil, quiet, 0, 2*middle))
		for i := g % stride; i < len(all); i += stride {
			r.setRow(middle, deciding[i%len(deciding)])
			r.run(middle-all[i].index, all[i].n, beforeGuard)
		}
	}
}

// decides reports whether row changes the result of the quiet rows.
func (r *rig) decides(row oracle.Row, quiet []oracle.Row) bool {
	if r.k.Op.Shape != kernel.Reduce {
		return r.raisesFlag(row)
	}
	return r.meaning.Reduce(append(slices.Clip(quiet), row)) != r.meaning.Reduce(quiet)
}

// The order of the two zeros is the one thing that no ordinary neighbour shows.
func TestOtherZeroInEveryPosition(t *testing.T) {
	eachKernel(t, func(k *kernel.Kernel) bool {
		return k.Op.Shape == kernel.Reduce && !k.Ordered && oracle.IsFloat(k.Result)
	}, func(r *rig) {
		n := pastThreeLoops(r.k)
		zeros := []oracle.Row{{}, {{Lo: oracle.FormatOf(r.k.Result).SignBit()}}}
		for i := range zeros {
			r.load(append(slices.Repeat(zeros[i:i+1], n-1), zeros[1-i]))
			for start := 0; start < n; start += effort(3, 53) {
				r.run(start, n, beforeGuard)
			}
		}
	})
}
