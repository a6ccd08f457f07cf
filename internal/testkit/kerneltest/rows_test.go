package kerneltest

import (
	"iter"
	"slices"

	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
	"github.com/lanewise-go/lanewise/internal/testkit/sample"
)

// combinations yields every choice of one listed value for each input, in groups
// that share their scalars. Past limit it yields about that many, evenly spread.
// Each group is valid until the next.
func combinations(k *kernel.Kernel, list func(kernel.Type) []kernel.Words, limit int) iter.Seq[[]oracle.Row] {
	inputs := sample.Inputs(k)
	lists, total := make([][]kernel.Words, len(inputs)), 1
	for i, operand := range inputs {
		lists[i] = list(k.Types[operand])
		total *= len(lists[i])
	}
	stride := (total-1)/limit + 1
	for stride > 1 && !coprime(stride, total) { // or an input would skip values
		stride++
	}
	return func(yield func([]oracle.Row) bool) {
		var group []oracle.Row
		for index := 0; index < total; index += stride {
			var row oracle.Row
			rest := index
			for i, operand := range inputs {
				row[operand], rest = lists[i][rest%len(lists[i])], rest/len(lists[i])
			}
			if len(group) == kernel.SumBlock || len(group) > 0 && scalarsOf(k, row) != scalarsOf(k, group[0]) {
				if !yield(group) {
					return
				}
				group = group[:0]
			}
			group = append(group, row)
		}
		yield(group)
	}
}

func coprime(a, b int) bool {
	for b != 0 {
		a, b = b, a%b
	}
	return a == 1
}

// quietRows returns ordinary rows, with the scalars of like, in which nothing ends
// a search, divides by zero or swamps a sum: faults cannot hide behind them.
func (r *rig) quietRows(like oracle.Row, n int) []oracle.Row {
	rows := make([]oracle.Row, 0, n)
	for attempt := 0; len(rows) < n; attempt++ {
		row := like
		for i, t := range r.k.Types[:r.k.Op.Vectors] {
			row[i] = r.source.Ordinary(t)
		}
		if r.k.Op.Shape == kernel.Search && r.k.Op.Vectors == 2 {
			row[1] = row[0]
		}
		if !r.raisesFlag(row) {
			rows = append(rows, row)
		} else if attempt > 100*n {
			panic("no ordinary row is quiet")
		}
	}
	return rows
}

// raisesFlag reports whether row matches a search or has a zero divisor.
func (r *rig) raisesFlag(row oracle.Row) bool {
	switch r.k.Op.Shape {
	case kernel.Search:
		return r.meaning.Term(row).Lo != 0
	case kernel.Map:
		return r.meaning.Map(row).ZeroDivisor
	}
	return false
}

// rowSets returns mixed rows and, if those can hide a fault in this kernel, quiet ones too.
func (r *rig) rowSets(n int) [][]oracle.Row {
	sets := [][]oracle.Row{r.source.Rows(r.k, n)}
	if folds(r.k) || r.k.Divides {
		like := sets[0][0]
		for r.k.Divides && r.raisesFlag(like) {
			like = r.source.Rows(r.k, 1)[0]
		}
		sets = append(sets, r.quietRows(like, n))
	}
	if r.k.Op.Shape == kernel.Filter {
		sets = append(sets, withLongMaskRuns(sets[0], 0), withLongMaskRuns(sets[0], 1))
	}
	return sets
}

// withLongMaskRuns gives all flags but the last few one value, so that whole registers are kept or dropped.
func withLongMaskRuns(rows []oracle.Row, flag uint64) []oracle.Row {
	const mask = 1
	rows = slices.Clone(rows)
	for i := range len(rows) - 3 {
		rows[i][mask].Lo = flag
	}
	return rows
}
