package planner

import (
	"fmt"

	"github.com/lanewise-go/lanewise/internal/compile/graph"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/templates"
)

// foldsAlong reports whether a term is a reduction that needs a loop along each row.
func (p *planner) foldsAlong(t *graph.Term) bool {
	switch t.Op.Kind {
	case graph.KindRowSum, graph.KindRowExtreme:
		return p.of(t.Args[0]).width > narrow
	case graph.KindRowLocate:
		return true
	}
	return false
}

// foldAlong returns a temporary with the result of each row of a reduction.
func (p *planner) foldAlong(t *graph.Term) *memory {
	f := p.of(t)
	if f.folded == nil {
		m := &memory{storage: InScratch, elements: p.foldResult(t), count: f.rows, term: t}
		m.setJobs(p.foldJobs(t, func(rows region) access { return access{memory: m, region: rows} }))
		f.folded = m
	}
	return f.folded
}

// foldResult returns the type in which a reduction's loop leaves its results.
func (p *planner) foldResult(t *graph.Term) kernel.Type {
	if t.Op.Kind == graph.KindRowLocate {
		return positionType(p.of(t.Args[0]).width)
	}
	return t.Result
}

// foldJobs returns the jobs that reduce a term's rows, given where the results of some rows go.
func (p *planner) foldJobs(t *graph.Term, sink func(rows region) access) (jobs []*job) {
	l, of := lowering{p, true}, p.of(t.Args[0]).shape
	key := valueKey{kind: Fold, result: p.foldResult(t), op: t.Op, kernel: p.of(t).kernel, reduction: t}
	if t.Op.Kind == graph.KindRowLocate {
		key.kind = Locate
	}
	all := whole(of.rows, of.width)
	if of.width == 1 && of.rows > 1 {
		all.size[1], all.rank = 1, 2 // the folded dimension must be there
	}
	p.inPieces(all, func(r region) (o *obstacle) {
		// The region is whole rows, so this meets no obstacle.
		row, column, _ := r.locate(of.width)
		if key.args[0], o = l.lower(t.Args[0], r); o == nil && key.kind == Locate {
			key.args[1], o = l.lower(t.Args[1], region{r.domain, row})
			key.args[2] = p.counter(key.result, region{r.domain, column})
		}
		if o == nil {
			jobs = append(jobs, &job{r.domain, p.intern(key), sink(region{r.domain, row})})
		}
		return o
	})
	return jobs
}

// foldInto has a reduction that nothing else needs leave its results in a destination,
// and reports whether it can.
func (p *planner) foldInto(dst, t *graph.Term) bool {
	f := p.of(t)
	if !p.foldsAlong(t) || f.uses > 1 || p.foldResult(t) != t.Result || p.of(dst).count() != f.rows {
		return false
	}
	if _, o := p.destination(dst, whole(f.rows, 1)); o != nil {
		return false
	}
	p.roots = append(p.roots, p.foldJobs(t, func(rows region) access {
		sink, _ := p.destination(dst, rows)
		return sink
	})...)
	return true
}

// foldAcross returns the reduction of narrow rows as elementwise steps on their columns.
func (l lowering) foldAcross(t *graph.Term, r region) (*value, *obstacle) {
	width := l.of(t.Args[0]).width
	if width == 0 {
		return l.zero(t.Result), nil
	}
	columns := make([]*value, width)
	for c := range columns {
		var o *obstacle
		if columns[c], o = l.lower(t.Args[0], region{r.domain, r.times(width).shifted(c)}); o != nil {
			return nil, o
		}
	}
	// A lane that is nil has not been added to. Leaving out its +0 changes only a sum of
	// nothing but -0, which the last addition mends.
	join := func(a, b *value) *value {
		switch {
		case a == nil:
			return b
		case b == nil:
			return a
		}
		return l.apply(t.Op.Join, t.Types, a, b)
	}
	lanes := make([]*value, templates.RowSumBytes/t.Result.Size())
	for half := len(lanes) / 2; half > 0; half /= 2 {
		for j := range half {
			lanes[j] = join(lanes[j], lanes[j+half])
		}
		if len(columns) >= half {
			for j := range half {
				lanes[j] = join(lanes[j], columns[j])
			}
			columns = columns[half:]
		}
	}
	if t.Op.Kind == graph.KindRowSum && l.of(t).kernel.Ordered {
		return join(lanes[0], l.zero(t.Result)), nil
	}
	return lanes[0], nil
}

// total makes the job of a run that ends in a reduction or search. It sees rows flattened.
func (p *planner) total() {
	roots, k := p.form.Roots, p.form.Kernel
	own := p.of(roots[0]).shape
	if len(roots) > 1 {
		own = p.joinTotal(own, p.of(roots[1]).shape)
	}
	if own.layout == constant {
		p.fail(errNoLength)
	}
	if p.err != nil || own.count() == 0 {
		return
	}
	key := valueKey{kind: Fold, result: k.Result, op: p.form.Op, kernel: k}
	l, r := lowering{p, true}, whole(1, own.count())
	for i, root := range roots {
		key.args[i], _ = l.lower(p.spreadOver(own, root), r)
	}
	if k.Op.Shape == kernel.Search {
		key.kind, key.result, key.args[2] = Locate, kernel.Int64, p.counter(kernel.Int64, r)
	}
	result := &memory{storage: InResult, elements: key.result, count: 1}
	p.roots = []*job{{r.domain, p.intern(key), access{memory: result, region: region{domain: r.domain}}}}
}

// joinTotal returns the shape in which the two arguments of Dot meet.
func (p *planner) joinTotal(a, b shape) shape {
	own, err := join(a, b)
	switch {
	case err == nil:
		return own
	case a.count() != b.count():
		p.fail(fmt.Errorf("%s: %w", p.form.Op.Name, err))
	}
	return a
}

// spreadOver returns a term with the elements of t, spread to fill a shape that it fits.
func (p *planner) spreadOver(own shape, t *graph.Term) *graph.Term {
	of := *p.of(t)
	if of.count() == own.count() {
		return t
	}
	copied := &graph.Term{Op: &graph.Bitcast, Types: graph.Types{Result: t.Result, Operand: t.Result}, Args: [3]*graph.Term{t}, ID: len(p.facts)}
	p.facts = append(p.facts, facts{shape: own, cost: of.cost, faults: of.faults})
	return copied
}
