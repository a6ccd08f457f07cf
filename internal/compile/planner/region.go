package planner

import (
	"fmt"
	"slices"

	"github.com/lanewise-go/lanewise/internal/compile/graph"
)

// domain is the nest of loops in which a value is computed, from the outermost.
// No dimension has a size of 1, unless it is the only one or is folded.
type domain struct {
	rank int
	size [MaxRank]int
}

// window says which element of a formula, counted in row order, each point of a domain
// stands for: start, plus each coordinate times its step. No step is negative.
type window struct {
	start int
	step  [MaxRank]int
}

// region is some of a formula's elements, laid out in a domain.
type region struct {
	domain
	window
}

func (d domain) width() int { return d.size[d.rank-1] }

func (d domain) count() int {
	n := 1
	for _, size := range d.size[:d.rank] {
		n *= size
	}
	return n
}

// whole returns the region that has every element of some rows, in order.
func whole(rows, width int) region {
	return region{domain{2, [MaxRank]int{rows, width}}, window{step: [MaxRank]int{width, 1}}}.trimmed()
}

// without returns the part of r in which one coordinate is 0.
func (r region) without(dimension int) region {
	_ = slices.Delete(r.size[:], dimension, dimension+1)
	_ = slices.Delete(r.step[:], dimension, dimension+1)
	r.rank--
	return r
}

// trimmed returns r without its dimensions of size 1.
func (r region) trimmed() region {
	for i := r.rank - 1; i >= 0 && r.rank > 1; i-- {
		if r.size[i] == 1 {
			r = r.without(i)
		}
	}
	if r.size[0] == 1 {
		r.step[0] = 0
	}
	return r
}

// split turns one dimension into two, of which the inner has the given size.
func (r region) split(dimension, inner int) region {
	copy(r.size[dimension+1:], r.size[dimension:])
	copy(r.step[dimension+1:], r.step[dimension:])
	r.size[dimension], r.size[dimension+1] = r.size[dimension]/inner, inner
	r.step[dimension] *= inner
	r.rank++
	return r
}

// cut returns the parts of r before and from some coordinate of one dimension.
func (r region) cut(dimension, at int) []region {
	before, after := r, r
	before.size[dimension] = at
	after.size[dimension] -= at
	after.start += at * r.step[dimension]
	return []region{before.trimmed(), after.trimmed()}
}

// reach returns the last element of r, less its start, over the dimensions from one on.
func (r region) reach(from int) (distance int) {
	for i := from; i < r.rank; i++ {
		distance += (r.size[i] - 1) * r.step[i]
	}
	return distance
}

// distinct returns how many different elements r has.
func (r region) distinct() int {
	n := 1
	for i, size := range r.size[:r.rank] {
		if r.step[i] != 0 {
			n *= size
		}
	}
	return n
}

// adjoins reports whether a dimension and the next can be walked as one.
func (r region) adjoins(dimension int) bool {
	return r.step[dimension] == r.step[dimension+1]*r.size[dimension+1]
}

// times returns the window of elements that are k times as far on.
func (w window) times(k int) window {
	w.start *= k
	for i := range w.step {
		w.step[i] *= k
	}
	return w
}

func (w window) plus(v window) window {
	w.start += v.start
	for i := range w.step {
		w.step[i] += v.step[i]
	}
	return w
}

func (w window) shifted(by int) window { return w.plus(window{start: by}) }

// obstacle says that a region runs over the end of a row in such a way that the row and
// the column of its elements are not windows. The columns are as if rows had no end.
type obstacle struct {
	columns region
	width   int
}

// locate returns the row and the column of each element of r, in rows of some width.
func (r region) locate(width int) (row, column window, o *obstacle) {
	row.start, column.start = r.start/width, r.start%width
	for i, step := range r.step[:r.rank] {
		row.step[i], column.step[i] = step/width, step%width
	}
	if columns := (region{r.domain, column}); column.start+columns.reach(0) >= width {
		return row, column, &obstacle{columns, width}
	}
	return row, column, nil
}

// period returns after how many steps along a dimension the columns repeat.
func (o *obstacle) period(dimension int) int {
	return o.width / gcd(o.columns.step[dimension], o.width)
}

// splittable reports whether a dimension is made of several whole periods.
func (o *obstacle) splittable(dimension int) bool {
	size, period := o.columns.size[dimension], o.period(dimension)
	return period > 1 && period < size && size%period == 0
}

// yields reports whether splitting some of the first few dimensions removes the obstacle.
func (o *obstacle) yields(dimensions int) bool {
	columns, rank := o.columns, o.columns.rank
	for i := range dimensions {
		if o.splittable(i) {
			columns.size[i] = o.period(i)
			rank++
		}
	}
	return rank <= MaxRank && columns.start+columns.reach(0) < o.width
}

// refine returns regions that together are r, and are a step nearer to passing the obstacle.
func (o *obstacle) refine(r region) []region {
	for i := 0; i < r.rank && r.rank < MaxRank; i++ {
		if o.splittable(i) {
			return []region{r.split(i, o.period(i))}
		}
	}
	for i := 0; i < r.rank && r.rank < MaxRank; i++ {
		if period := o.period(i); period > 1 && r.size[i] > 2*period {
			return r.cut(i, r.size[i]-r.size[i]%period)
		}
	}
	// Cut the innermost dimension that crosses the end of a row, where it first does so.
	i := r.rank - 1
	for o.columns.start+o.columns.reach(i) < o.width {
		i--
	}
	room := o.width - 1 - o.columns.start - o.columns.reach(i+1)
	return r.cut(i, room/o.columns.step[i]+1)
}

// mostPieces bounds the cuts in one plan.
const mostPieces = 4 * graph.MaxNodes

func (p *planner) countPieces(more int) {
	if p.pieces += more; p.pieces > mostPieces {
		p.fail(fmt.Errorf("%w: its Rows and Columns cut it into more than the limit of %d pieces", graph.ErrTooLarge, mostPieces))
	}
}

// inPieces calls try on regions that together are r, refining each until it meets no obstacle.
func (p *planner) inPieces(r region, try func(region) *obstacle) {
	o := try(r)
	if o == nil {
		return
	}
	parts := o.refine(r)
	p.countPieces(len(parts) - 1)
	for _, part := range parts {
		if p.err == nil {
			p.inPieces(part, try)
		}
	}
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
