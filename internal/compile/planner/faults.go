package planner

import "github.com/lanewise-go/lanewise/internal/compile/graph"

// A zero divisor or a bad index counts only in an element that some result needs. That is
// so for whatever a job computes in line. A temporary, though, may hold columns that are
// dropped later. Then it is computed quietly, and other jobs look for faults in the rest.

// exposeFaults marks the values whose faults count.
func (p *planner) exposeFaults() {
	// The list grows as it is walked.
	for i := 0; i < len(p.roots) && p.err == nil; i++ {
		p.expose(p.roots[i].value)
	}
}

func (p *planner) expose(v *value) {
	if !v.faults || v.loud {
		return
	}
	v.loud = true
	for _, arg := range v.arguments() {
		p.expose(arg)
	}
	switch {
	case v.kind != Load:
	case v.packed:
		p.checkBits(v.memory.term, v.region)
	case v.distinct() < v.memory.count:
		p.check(v.memory.term, v.region)
	default:
		for _, j := range v.memory.jobs {
			p.expose(j.value)
		}
	}
}

// checkBits is check for the bytes that hold some bits.
func (p *planner) checkBits(t *graph.Term, bits region) {
	p.inPieces(bits, func(part region) *obstacle {
		bytes, _, o := part.locate(8)
		if o == nil {
			p.check(t, region{part.domain, bytes})
		}
		return o
	})
}

// check adds jobs that meet every fault on which some elements of a term depend.
func (p *planner) check(t *graph.Term, r region) {
	for i := range r.rank {
		if r.step[i] == 0 {
			r.size[i] = 1
		}
	}
	r = r.trimmed()
	f := p.of(t)
	if !f.faults || p.err != nil || p.checked[use{t, r}] {
		return
	}
	if p.checked == nil {
		p.checked = map[use]bool{}
	}
	p.checked[use{t, r}] = true
	p.countPieces(1)

	switch t.Op.Kind {
	case graph.KindBits:
		offset, _ := p.numbers(t)
		p.checkBits(t.Args[0], region{r.domain, r.shifted(offset)})
	case graph.KindRowSum, graph.KindRowExtreme, graph.KindRowLocate:
		p.checkRows(t.Args[0], r)
	case graph.KindMap, graph.KindTake:
		if t.Op.Kind == graph.KindMap && !f.kernel.Divides {
			p.checkArguments(t, r)
			return
		}
		p.inPieces(r, func(part region) *obstacle {
			v, o := lowering{planner: p}.inline(t, part)
			if o == nil {
				p.roots = append(p.roots, &job{domain: part.domain, value: v})
			}
			return o
		})
	default:
		p.checkArguments(t, r)
	}
}

func (p *planner) checkArguments(t *graph.Term, r region) {
	for i, arg := range t.Args[:t.Op.Inputs] {
		if !p.of(arg).faults {
			continue
		}
		p.inPieces(r, func(part region) *obstacle {
			below, o := p.below(t, i, part)
			if o == nil {
				p.check(arg, below)
			}
			return o
		})
	}
}

// checkRows is check for all elements of some rows.
func (p *planner) checkRows(t *graph.Term, rows region) {
	width := p.of(t).width
	switch {
	case width == 0:
	case rows.rank == MaxRank:
		for _, part := range rows.cut(0, rows.size[0]/2) {
			if p.countPieces(1); p.err == nil {
				p.checkRows(t, part)
			}
		}
	default:
		r := region{rows.domain, rows.times(width)}
		r.size[r.rank], r.step[r.rank] = width, 1
		r.rank++
		p.check(t, r)
	}
}
