package planner

import (
	"cmp"
	"slices"

	"github.com/lanewise-go/lanewise/templates/lane"
)

// Accesses that step through the same memory a few elements at a time, such as the red,
// green and blue of pixels, are the columns of a record. A loop moves records whole and
// shuffles them, which is much quicker than moving an element at a time.

// column is an access, with its direction.
type column struct {
	access
	written bool
}

// record is elements that lie side by side at each point of a loop.
type record struct {
	access           // of the first element
	elements, filled int
	operand          int // plus one, once the loop has it
}

// part is a column's position in a record.
type part struct {
	record *record
	index  int
}

// findRecords groups the loop's columns.
func (b *passBuilder) findRecords() {
	var kinds []column // without their starts
	starts := map[column][]int{}
	loads := len(b.nest.accesses) - len(b.nest.jobs)
	for i, a := range b.nest.accesses {
		step := a.step[a.rank-1]
		if a.packed || a.memory.storage == Nowhere || step < 2 || step > lane.MaxRecord/a.memory.elements.Size() {
			continue
		}
		kind := column{a, i >= loads}
		if kind.start = 0; starts[kind] == nil {
			kinds = append(kinds, kind)
		}
		starts[kind] = append(starts[kind], a.start)
	}
	b.records = map[column]part{}
	for _, kind := range kinds {
		slices.SortFunc(starts[kind], cmp.Compare)
		for rest := slices.Compact(starts[kind]); len(rest) > 0; {
			rest = rest[b.addRecord(kind, rest):]
		}
	}
}

// addRecord makes a record of as many columns of one kind as fit, if that is worthwhile,
// and returns how many it has dealt with.
func (b *passBuilder) addRecord(kind column, starts []int) int {
	r := &record{access: kind.access, elements: kind.step[kind.rank-1]}
	// The last record must not reach past the end of the memory.
	r.start = min(starts[0], kind.memory.count-r.reach(0)-r.elements)
	for r.filled < len(starts) && starts[r.filled] < r.start+r.elements {
		r.filled++
	}
	const mostUnused = 3 // elements for each that is used
	if r.start < 0 || r.elements > (1+mostUnused)*r.filled {
		return max(r.filled, 1)
	}
	for _, start := range starts[:r.filled] {
		kind.start = start
		b.records[kind] = part{r, start - r.start}
	}
	return r.filled
}

// recordOperand returns a record's operand, given that of one of its elements.
func (b *passBuilder) recordOperand(r *record, o Operand) int {
	if r.operand == 0 {
		o.Parts *= r.elements
		o.Access, o.Streams = lane.Dense, r.filled == r.elements && b.mayStream(r.access, o.Written)
		r.operand = b.addOperand(o, r.access) + 1
	}
	return r.operand - 1
}
