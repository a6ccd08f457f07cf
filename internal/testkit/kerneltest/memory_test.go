package kerneltest

import (
	"math/bits"
	"slices"
	"testing"

	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
)

// pastThreeLoops is a length with three unrolled rounds, which is enough to align
// the output first, one more register and a tail.
func pastThreeLoops(k *kernel.Kernel) int { return unrolledLanes(k)*13/4 + 3 }

// everyLength returns each length up to pastThreeLoops, or just the tailClasses under -short
// and for a function, which is slow in portable Go and has the loops of any other map.
func everyLength(k *kernel.Kernel) (lengths []int) {
	if testing.Short() || isFunction(k) {
		return tailClasses(k)
	}
	for n := range pastThreeLoops(k) + 1 {
		lengths = append(lengths, n)
	}
	return lengths
}

// tailClasses returns the lengths at and beside each power of two, so that for
// any register width there is no tail, a tail of one and a full tail.
func tailClasses(k *kernel.Kernel) (lengths []int) {
	for n := range pastThreeLoops(k) {
		if slices.ContainsFunc([]int{n - 1, n, n + 1}, func(m int) bool { return bits.OnesCount(uint(m)) == 1 }) {
			lengths = append(lengths, n)
		}
	}
	return append(lengths, pastThreeLoops(k))
}

// runEverywhere runs a window against both guard pages, at odd offsets, and streaming.
func (r *rig) runEverywhere(start, n int, shared aliasing) {
	layouts := []layout{afterGuard, beforeGuard, skewed(r.k, start+1)}
	for i := range layouts {
		layouts[i].aliasing = shared
	}
	if r.k.Op.Shape == kernel.Map {
		layouts = append(layouts, layouts[2].streaming())
	}
	r.run(start, n, layouts...)
}

func TestEveryLength(t *testing.T) { eachKernel(t, everyKernel, checkEveryLength) }

func checkEveryLength(r *rig) {
	for _, rows := range r.rowSets(effort(251, 37)) {
		r.load(rows)
		for _, n := range everyLength(r.k) {
			r.runEverywhere(7*n, n, aliasing{})
		}
	}
}

func TestEveryOffset(t *testing.T) {
	eachKernel(t, everyKernel, func(r *rig) {
		sets := r.rowSets(effort(67, 11))
		r.load(sets[len(sets)-1])
		var layouts []layout
		for variant := 1; variant <= 2*cacheLine; variant += effort(1, 45) {
			layouts = append(layouts, skewed(r.k, variant))
		}
		r.run(0, pastThreeLoops(r.k), layouts...)
	})
}

func TestAliasing(t *testing.T) {
	eachKernel(t, func(k *kernel.Kernel) bool { return len(aliasings(k)) > 0 }, checkAliasing)
}

func checkAliasing(r *rig) {
	lengths := tailClasses(r.k)
	if testing.Short() {
		lengths = []int{3, pastThreeLoops(r.k)}
	}
	for _, rows := range r.rowSets(effort(131, 19)) {
		for _, shared := range aliasings(r.k) {
			r.load(shared.unify(r.k, slices.Clone(rows)))
			for _, n := range lengths {
				r.runEverywhere(n, n, shared)
			}
		}
	}
}

// Counters and partial sums that are too narrow go wrong only in a long call.
func TestLongCalls(t *testing.T) {
	skipIfShort(t)
	eachKernel(t, everyKernel, func(r *rig) {
		n, sets := kernel.MaxBlock+77, r.rowSets(131)
		if r.k.Op.Shape == kernel.Reduce {
			n, sets = kernel.MaxBlock, append(sets, extremeRows(r.k)...)
		}
		if r.k.Ordered {
			n = kernel.SumBlock
		}
		for _, rows := range sets {
			r.load(rows)
			r.run(0, n, beforeGuard)
		}
	})
}

// extremeRows returns sets of one row, whose inputs all have the largest or smallest integer's bits.
func extremeRows(k *kernel.Kernel) (sets [][]oracle.Row) {
	t := oracle.PartType(k.Types[0])
	allOnes := oracle.Wrap(t, ^uint64(0)).Lo
	for _, pattern := range []uint64{allOnes, allOnes / 2, allOnes/2 + 1} {
		x := kernel.Words{Lo: pattern}
		sets = append(sets, []oracle.Row{{x, x}})
	}
	return sets
}
