package oracle

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/lanewise-go/lanewise/internal/kernel"
)

// Ranking returns the indexes of some real values: NaNs first, then from the lowest or the
// highest, with -0 below +0. Ties stay in order.
func Ranking(t kernel.Type, values []kernel.Words, highestFirst bool) []int {
	type ranked struct {
		float    float64
		signed   int64
		unsigned uint64
		index    int
	}
	all := make([]ranked, len(values))
	for i, x := range values {
		switch all[i].index = i; {
		case IsFloat(t):
			all[i].float = real(Decode(t, x))
			all[i].signed = int64(math.Copysign(1, all[i].float))
		case IsSigned(t):
			all[i].signed = int64(Extend(t, x))
		default:
			all[i].unsigned = x.Lo
		}
	}
	slices.SortFunc(all, func(a, b ranked) int {
		if math.IsNaN(a.float) || math.IsNaN(b.float) {
			return cmp.Or(cmp.Compare(a.float, b.float), a.index-b.index)
		}
		order := cmp.Or(cmp.Compare(a.float, b.float), cmp.Compare(a.signed, b.signed), cmp.Compare(a.unsigned, b.unsigned))
		if highestFirst {
			order = -order
		}
		return cmp.Or(order, a.index-b.index)
	})
	indexes := make([]int, len(all))
	for i, r := range all {
		indexes[i] = r.index
	}
	return indexes
}

// RunningSums returns the results of CumSum, in the order of additions that docs/sorting.md gives.
func RunningSums(to, from kernel.Type, values []kernel.Words) []kernel.Words {
	wide, results := kernel.Wide(to), make([]kernel.Words, len(values))
	if IsInteger(to) {
		var sum uint64
		for i, x := range values {
			sum += Convert(wide, from, x).Lo
			results[i] = Wrap(to, sum)
		}
		return results
	}
	sums := make([]complex128, len(values))
	for i, x := range values {
		sums[i] = Decode(wide, Convert(wide, from, x))
	}
	for group := range slices.Chunk(sums, 16) {
		scanByHalves(group)
	}
	for _, level := range [][2]int{{16, 1 << 12}, {1 << 12, 1 << 20}, {1 << 20, math.MaxInt}} {
		for whole := range slices.Chunk(sums, level[1]) {
			var before complex128
			for part := range slices.Chunk(whole, level[0]) {
				addToEach(part, before)
				before = part[len(part)-1]
			}
		}
	}
	for i, sum := range sums {
		results[i] = Convert(to, wide, FromParts(wide, math.Float64bits(real(sum)), math.Float64bits(imag(sum))))
	}
	return results
}

func scanByHalves(s []complex128) {
	if len(s) > 1 {
		half := 1 << (bits.Len(uint(len(s)-1)) - 1)
		scanByHalves(s[:half])
		scanByHalves(s[half:])
		addToEach(s[half:], s[half-1])
	}
}

func addToEach(s []complex128, x complex128) {
	for i := range s {
		s[i] += x
	}
}
