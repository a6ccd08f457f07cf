package planner

import (
	"math"

	"github.com/lanewise-go/lanewise/internal/compile/graph"
	"github.com/lanewise-go/lanewise/internal/kernel"
)

// use is a term as one job sees it.
type use struct {
	term *graph.Term
	region
}

// lowering turns terms into values. Its methods return an obstacle only if splitting the
// job's domain removes that, and otherwise go round it by way of a temporary.
type lowering struct {
	*planner
	// folding is set if the last dimension is reduced, and so must stay whole.
	folding bool
}

const (
	// mostWindows is how often a term is computed in line before it gets a temporary.
	// Without a limit, shifted views of shifted views would grow exponentially.
	mostWindows = 64
	// cheap is the cost, for each byte of its element, up to which a value is computed
	// again for every row that shares it.
	cheap = 3
)

// lower returns a term's value in a region.
func (l lowering) lower(t *graph.Term, r region) (v *value, o *obstacle) {
	if v = l.lowered[use{t, r}]; v != nil {
		return v, nil
	}
	if !l.wantsTemporary(t, r) {
		v, o = l.inline(t, r)
	}
	if o != nil && l.yields(o) {
		return nil, o
	}
	if v == nil {
		v = l.converted(t, l.load(access{memory: l.temporary(t), region: r}))
	}
	l.lowered[use{t, r}] = v
	return v, nil
}

func (l lowering) yields(o *obstacle) bool {
	if l.folding {
		return o.yields(o.columns.rank - 1)
	}
	return o.yields(o.columns.rank)
}

func (l lowering) wantsTemporary(t *graph.Term, r region) bool {
	f := l.of(t)
	switch t.Op.Kind {
	case graph.KindMap, graph.KindTake:
	case graph.KindRowSum, graph.KindRowExtreme, graph.KindRowLocate:
		if l.foldsAlong(t) {
			return true
		}
	default:
		return false
	}
	f.windows++
	switch {
	case f.windows > mostWindows:
		return true
	case f.layout == constant || r.distinct() == r.count():
		return false
	}
	// What is the same along a row is computed across rows, a whole register at a time.
	return r.step[r.rank-1] == 0 || f.cost > cheap*t.Result.Size()
}

// inline returns a term's value in terms of its arguments' values.
func (l lowering) inline(t *graph.Term, r region) (*value, *obstacle) {
	key := valueKey{result: t.Result}
	switch t.Op.Kind {
	case graph.KindSource:
		return l.load(access{memory: l.of(t).memory, region: r}), nil
	case graph.KindScalar:
		key.kind, key.scalar = Uniform, t.Position+1
		return l.intern(key), nil
	case graph.KindIndex:
		return l.index(t, r), nil
	case graph.KindBits:
		return l.bits(t, r), nil
	case graph.KindRows, graph.KindColumns, graph.KindRepeat:
		below, o := l.below(t, 0, r)
		if o != nil {
			return nil, o
		}
		return l.lower(t.Args[0], below)
	case graph.KindRowSum, graph.KindRowExtreme, graph.KindRowLocate:
		return l.foldAcross(t, r)
	case graph.KindTake:
		index, o := l.lower(t.Args[1], r)
		if o != nil {
			return nil, o
		}
		key.kind, key.args[0], key.access = Lookup, index, l.table(t.Args[0])
		key.inRange = l.inRange(t.Args[1], key.size[0])
		return l.intern(key), nil
	}
	return l.elementwise(t, r)
}

func (l lowering) elementwise(t *graph.Term, r region) (*value, *obstacle) {
	key := valueKey{kind: Apply, result: t.Result, op: t.Op, kernel: l.of(t).kernel, output: int(t.Output)}
	for i, arg := range t.Args[:t.Op.Inputs] {
		below, o := l.below(t, i, r)
		if o == nil {
			key.args[i], o = l.lower(arg, below)
		}
		if o != nil {
			return nil, o
		}
	}
	switch second := key.args[1]; {
	case t.Op.Kind == graph.KindBitcast:
		key.kind, key.op = Reinterpret, nil
	case t.Op.Words:
		key.scalar = t.Position + 1
	case t.Op.Scalar != nil && second.kind == Uniform && second.scalar > 0:
		key.op, key.kernel = t.Op.Scalar, t.Op.Scalar.Kernel(t.Types)
		key.args[1], key.scalar = nil, second.scalar
	}
	return l.intern(key), nil
}

// below returns the elements of an argument that some elements of a view, or of an
// elementwise term, come from.
func (p *planner) below(t *graph.Term, arg int, r region) (region, *obstacle) {
	own, of := p.of(t).shape, p.of(t.Args[arg]).shape
	switch t.Op.Kind {
	case graph.KindRows:
		if of.layout == constant {
			r.window = window{}
		}
		return r, nil
	case graph.KindColumns:
		return p.belowColumns(t, r, 1)
	case graph.KindRepeat:
		times, _ := p.numbers(t)
		row, column, o := r.locate(own.width)
		if o == nil && of.rows > 1 {
			row, _, o = region{r.domain, row}.locate(times)
			column = column.plus(row.times(own.width))
		}
		return region{r.domain, column}, o
	}
	return spread(own, of, r)
}

// belowColumns is below for Columns, in a region that counts some units for each element.
func (p *planner) belowColumns(t *graph.Term, r region, units int) (region, *obstacle) {
	lo, hi := p.numbers(t)
	width := p.of(t.Args[0]).width
	if hi-lo == width {
		return r, nil
	}
	row, column, o := r.locate((hi - lo) * units)
	return region{r.domain, row.times(width * units).plus(column).shifted(lo * units)}, o
}

// spread returns the elements of a smaller shape that fill some elements of one that it fits.
func spread(own, of shape, r region) (region, *obstacle) {
	switch {
	case of.count() == own.count():
		return r, nil
	case of.count() == 1:
		return region{domain: r.domain}, nil
	}
	row, column, o := r.locate(own.width)
	if of.rows == 1 {
		return region{r.domain, column}, o
	}
	return region{r.domain, row}, o
}

// contiguous returns the memory that holds a term's elements in order, and where they start.
func (p *planner) contiguous(t *graph.Term) (m *memory, start int) {
	switch kind := t.Op.Kind; {
	case kind == graph.KindSource:
		return p.of(t).memory, 0
	case kind == graph.KindRows && p.of(t.Args[0]).layout != constant:
		return p.contiguous(t.Args[0])
	case kind == graph.KindColumns && p.of(t).layout == flat:
		lo, _ := p.numbers(t)
		m, start = p.contiguous(t.Args[0])
		return m, start + lo
	}
	return p.copyOf(t), 0
}

func (p *planner) table(t *graph.Term) access {
	m, start := p.contiguous(t)
	return access{memory: m, region: region{domain{1, [MaxRank]int{p.of(t).width}}, window{start: start}}}
}

// inRange reports whether an index is masked or shifted so that it is always below some length.
func (p *planner) inRange(index *graph.Term, length int) bool {
	if !index.Bounds {
		return false
	}
	scalar, _ := p.numbers(index)
	_, highest := kernel.Range(index.Result)
	if index.Op.Name == "AndScalar" {
		return scalar >= 0 && uint64(scalar) <= highest.Lo && scalar < length
	}
	return kernel.ClassOf(index.Result) == kernel.Unsigned && scalar >= 0 && highest.Lo>>scalar < uint64(length)
}

func (p *planner) bits(t *graph.Term, r region) *value {
	offset, _ := p.numbers(t)
	m, start := p.contiguous(t.Args[0])
	return p.load(access{m, region{r.domain, r.shifted(8*start + offset)}, true})
}

// index counts in the result's type if that is an integer.
func (p *planner) index(t *graph.Term, r region) *value {
	counted := t.Result
	if kernel.ClassOf(counted) >= kernel.Floating {
		counted = positionType(p.of(t).width)
	}
	return p.converted(t, p.counter(counted, r))
}

// counter returns the value that is the number of each element of a region.
func (p *planner) counter(t kernel.Type, r region) *value {
	if p.counters[t] == nil {
		p.counters[t] = &memory{storage: Nowhere, elements: t}
	}
	return p.load(access{memory: p.counters[t], region: r})
}

// positionType returns the narrowest type in which loops number n elements.
func positionType(n int) kernel.Type {
	if n < math.MaxInt32 {
		return kernel.Int32
	}
	return kernel.Int64
}

// converted returns a value in a term's type. Only a position may be in another.
func (p *planner) converted(t *graph.Term, position *value) *value {
	if position.result == t.Result {
		return position
	}
	return p.apply(t.Op.Convert, graph.Types{Result: t.Result, Operand: position.result}, position, nil)
}
