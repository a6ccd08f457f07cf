package oracle

import (
	"slices"

	"github.com/lanewise-go/lanewise/internal/kernel"
)

// Reduce returns the result of a Reduce or Search kernel on a whole vector of any
// length, with float sums in the documented order.
func (m *Meaning) Reduce(rows []Row) kernel.Words {
	terms := make([]kernel.Words, len(rows))
	for i, row := range rows {
		terms[i] = m.Term(row)
	}
	return m.Fold(terms)
}

// Term is the first half of Reduce: what one row adds to the result, or for a
// Search 1 if it matches. Tests of many lengths compute the terms once.
func (m *Meaning) Term(x Row) kernel.Words { return m.term(m.kernel.Result, m.kernel.Types, x) }

// Fold is the second half of Reduce.
func (m *Meaning) Fold(terms []kernel.Words) kernel.Words {
	switch {
	case m.shape == kernel.Search:
		index := slices.Index(terms, fromBool(true))
		if index < 0 {
			index = len(terms)
		}
		return kernel.Words{Lo: uint64(index)}
	case len(terms) == 0:
		return kernel.Words{}
	case m.sums && m.kernel.Result == kernel.Float64:
		return sumInOrder[float64](terms, 32)
	case m.sums && m.kernel.Result == kernel.Complex128:
		return sumInOrder[complex128](terms, 16)
	}
	result := terms[0]
	for _, term := range terms[1:] {
		result = m.Combine(result, term)
	}
	return result
}

// Combine joins the results of two blocks of a Reduce kernel.
func (m *Meaning) Combine(a, b kernel.Words) kernel.Words { return m.combine(m.kernel.Result, a, b) }

// sumInOrder adds up the blocks pairwise, level by level.
func sumInOrder[T float64 | complex128](terms []kernel.Words, width int) kernel.Words {
	var sums []T
	for block := range slices.Chunk(terms, kernel.SumBlock) {
		sums = append(sums, sumBlock[T](block, width))
	}
	for len(sums) > 1 {
		var next []T
		for ; len(sums) >= 2; sums = sums[2:] {
			next = append(next, sums[0]+sums[1])
		}
		sums = append(next, sums...)
	}
	return kernel.Pack(sums[0])
}

// sumBlock deals terms out to the lanes, and halves the lanes whenever too few
// terms are left to give each one.
func sumBlock[T float64 | complex128](terms []kernel.Words, width int) T {
	lanes := make([]T, width)
	for {
		for ; len(terms) >= width; terms = terms[width:] {
			for j := range width {
				lanes[j] += kernel.Unpack[T](terms[j])
			}
		}
		if width == 1 {
			return lanes[0]
		}
		width /= 2
		for j := range width {
			lanes[j] += lanes[j+width]
		}
	}
}

func widened(result kernel.Type, t operandTypes, x Row) kernel.Words {
	return Convert(result, t[0], x[0])
}

func widenedProduct(result kernel.Type, t operandTypes, x Row) kernel.Words {
	return multiply.apply(result, Convert(result, t[0], x[0]), Convert(result, t[1], x[1]))
}
