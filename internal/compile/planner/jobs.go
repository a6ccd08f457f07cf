package planner

import (
	"github.com/lanewise-go/lanewise/internal/compile/graph"
)

// narrow is the widest row whose columns become values of their own, so that loops work
// across rows. Wider ones fill enough of a register by themselves.
const narrow = 7

// mapJobs returns jobs that cover a region, given a function that makes the job for any
// part of it. Narrow rows that are not one run of memory get a job for each column.
func (p *planner) mapJobs(r region, build func(region) (*job, *obstacle)) (jobs []*job) {
	add := func(part region) *obstacle {
		j, o := build(part)
		if o == nil {
			jobs = append(jobs, j)
		}
		return o
	}
	p.inPieces(r, func(part region) *obstacle {
		j, o := build(part)
		switch {
		case o != nil:
			return o
		case part.width() > narrow || !j.value.scattered && !j.sink.scattered():
			jobs = append(jobs, j)
			return nil
		}
		last := part.rank - 1
		for c := range part.width() {
			column := part.without(last)
			column.start += c * part.step[last]
			p.inPieces(column, add)
		}
		return nil
	})
	return jobs
}

// temporary returns memory that holds a term's elements, or the positions that they are converted from.
func (p *planner) temporary(t *graph.Term) *memory {
	if p.foldsAlong(t) {
		return p.foldAlong(t)
	}
	return p.copyOf(t)
}

// copyOf returns a temporary with a term's elements.
func (p *planner) copyOf(t *graph.Term) *memory {
	f := p.of(t)
	if f.memory != nil {
		return f.memory
	}
	l, m := lowering{planner: p}, &memory{storage: InScratch, elements: t.Result, count: f.count(), term: t}
	compute := l.inline
	if p.foldsAlong(t) {
		compute = l.lower
	}
	m.setJobs(p.mapJobs(whole(f.rows, f.width), func(r region) (*job, *obstacle) {
		v, o := compute(t, r)
		return &job{r.domain, v, access{memory: m, region: r}}, o
	}))
	f.memory = m
	return m
}

func (m *memory) setJobs(jobs []*job) {
	m.jobs = jobs
	for _, j := range jobs {
		m.depth = max(m.depth, j.value.depth+1)
	}
}

// assignAll makes the jobs of a run's assignments.
func (p *planner) assignAll() {
	for i := 0; i < len(p.form.Roots) && p.err == nil; i += 2 {
		p.fail(p.assign(p.form.Roots[i], p.form.Roots[i+1]))
	}
}

func (p *planner) assign(dst, t *graph.Term) error {
	if err := checkDestination(dst); err != nil {
		return err
	}
	own, of := p.of(dst).shape, p.of(t).shape
	joined, err := join(own, of)
	switch {
	case err == nil && joined.rows == own.rows && joined.width == own.width:
	case own.layout == flat && own.count() == of.count():
		own = of
	case of.layout != flat || own.count() != of.count():
		return wrongShape("%v cannot be assigned to %v", of, own)
	}
	if own.count() == 0 || p.foldInto(dst, t) {
		return nil
	}
	p.roots = append(p.roots, p.mapJobs(whole(own.rows, own.width), func(r region) (*job, *obstacle) {
		sink, o := p.destination(dst, r)
		if o == nil {
			r, o = spread(own, of, r)
		}
		if o != nil {
			return nil, o
		}
		v, o := lowering{planner: p}.lower(t, r)
		return &job{r.domain, v, sink}, o
	})...)
	return nil
}

func checkDestination(t *graph.Term) error {
	for ; t.Op.Kind != graph.KindSource; t = t.Args[0] {
		if kind := t.Op.Kind; kind != graph.KindRows && kind != graph.KindColumns && kind != graph.KindBits {
			return unsupported("the result of %s cannot be assigned to; a destination is From, Of or Var, perhaps through Rows, Columns or Bits", t.Op.Name)
		}
	}
	return nil
}

// destination returns the memory that some elements of a destination are.
func (p *planner) destination(t *graph.Term, r region) (a access, o *obstacle) {
	units := 1
	for ; t.Op.Kind != graph.KindSource && o == nil; t = t.Args[0] {
		switch t.Op.Kind {
		case graph.KindColumns:
			r, o = p.belowColumns(t, r, units)
		case graph.KindBits:
			offset, _ := p.numbers(t)
			r.start, units = r.start+offset, 8
		}
	}
	return access{p.of(t).memory, r, units > 1}, o
}
