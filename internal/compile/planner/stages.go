package planner

import (
	"slices"

	"github.com/lanewise-go/lanewise/internal/run/backend"
)

// stage divides loops into stages, and lays out their temporaries.
func (p *planner) stage(nests []*nest) *Plan {
	highest := 0
	for _, n := range nests {
		n.flatten()
		n.leader, n.groups = n, n.ownGroups()
		n.eachWriter(func(writer *nest, follows bool) {
			if n.level = max(n.level, writer.level); !follows {
				n.level = max(n.level, writer.level+1)
			}
		})
		if highest = max(highest, n.level); n.total {
			n.level = highest // no later stage may need what the ending's own has computed
		}
		n.eachWriter(func(writer *nest, _ bool) {
			if writer.level == n.level {
				unite(writer, n)
			}
		})
	}
	if p.form.Op == nil {
		uniteNeighbours(nests)
	}

	stages := order(nests)
	plan := &Plan{Stages: make([]Stage, len(stages))}
	plan.Scratch = p.allocate(stages, plan.Stages)
	for i, members := range stages {
		s := &plan.Stages[i]
		s.Groups = members[0].find().groups
		for _, n := range members {
			pass := p.newPass(n, plan, i)
			if n.total {
				s.Total = pass
			} else if len(n.jobs) > 0 || slices.ContainsFunc(pass.Steps, func(s Step) bool { return s.Flags }) {
				s.Passes = append(s.Passes, pass)
			}
		}
		measure(s, members)
	}
	return plan
}

// flatten lists the loop's accesses, and walks neighbouring dimensions as one where all of them allow it.
func (n *nest) flatten() {
	all := make([]access, 0, n.words/backend.OperandWords)
	for _, v := range n.values {
		if v.kind == Load {
			all = append(all, v.access)
			v.memory.readers = append(v.memory.readers, n)
		}
	}
	for _, j := range n.jobs {
		all = append(all, j.sink)
		j.sink.memory.writers = append(j.sink.memory.writers, n)
	}
	for i := range n.rank - 1 {
		folded := n.folds && i == n.rank-2
		n.merged[i] = !folded && !slices.ContainsFunc(all, func(a access) bool { return !a.adjoins(i) })
	}
	for i, a := range all {
		all[i] = n.flattened(a)
	}
	n.accesses = all
}

// flattened returns an access in the dimensions that the loop walks.
func (n *nest) flattened(a access) access {
	for i := a.rank - 2; i >= 0; i-- {
		if n.merged[i] {
			a.size[i+1] *= a.size[i]
			a.region = a.without(i)
		}
	}
	return a
}

// walked returns the dimensions that the loop walks.
func (n *nest) walked() domain {
	return n.flattened(access{region: region{domain: n.domain}}).domain
}

// ownGroups returns into how many groups the loop could be divided by itself. The fold of
// one row cannot be, but the executor knows how to put the run's ending together.
func (n *nest) ownGroups() int {
	if d := n.walked(); d.rank > 1 || !n.folds || n.total {
		return d.size[0]
	}
	return 1
}

// follows reports whether each of the loop's groups touches only its own share of some memory.
func (n *nest) follows(m *memory) bool {
	for _, a := range n.accesses {
		inOrder := a.step[0]*a.size[0] == m.count && a.start+a.reach(1) < a.step[0]
		if a.memory == m && (a.packed || !inOrder) {
			return false
		}
	}
	return n.ownGroups() > 1
}

// eachWriter visits the loops whose temporaries n reads, and says whether it can follow them a group at a time.
func (n *nest) eachWriter(visit func(writer *nest, follows bool)) {
	for _, v := range n.values {
		if v.kind == Load && v.memory.temporary() {
			for _, writer := range v.memory.writers {
				visit(writer, n.follows(v.memory) && writer.follows(v.memory))
			}
		}
	}
}

func (n *nest) find() *nest {
	for n.leader != n {
		n.leader, n = n.leader.leader, n.leader
	}
	return n
}

func unite(a, b *nest) {
	a, b = a.find(), b.find()
	a.groups, b.leader = gcd(a.groups, b.groups), a
}

// uniteNeighbours puts loops that share a source in one stage, so that it is fetched once.
func uniteNeighbours(nests []*nest) {
	type meeting struct {
		*memory
		level int
	}
	const fewestGroups = 64 // fewer would make the other loop's temporaries large
	first := map[meeting]*nest{}
	for _, n := range nests {
		for _, a := range n.accesses {
			if a.memory.storage != InSource || a.step[0] == 0 {
				continue
			}
			other := first[meeting{a.memory, n.level}]
			if other == nil {
				first[meeting{a.memory, n.level}] = n
				continue
			}
			if mine, theirs := n.find().groups, other.find().groups; mine == theirs || gcd(mine, theirs) >= fewestGroups {
				unite(other, n)
			}
		}
	}
}

// order returns the loops of each stage. Stages that assign go as late as they can.
func order(nests []*nest) (stages [][]*nest) {
	var found [][]*nest
	index := map[*nest]int{}
	for _, n := range nests {
		if _, known := index[n.find()]; !known {
			index[n.find()], found = len(found), append(found, nil)
		}
		found[index[n.find()]] = append(found[index[n.find()]], n)
	}
	for _, i := range inOrder(len(found), func(i int) int {
		if slices.ContainsFunc(found[i], func(n *nest) bool { return n.assigns || n.total }) {
			return 2*found[i][0].level + 1
		}
		return 2 * found[i][0].level
	}) {
		stages = append(stages, found[i])
	}
	return stages
}

// measure estimates what one group of a stage takes.
func measure(s *Stage, members []*nest) {
	type tally struct {
		last         *nest
		loops, bytes int
	}
	sources := map[*memory]*tally{}
	for _, n := range members {
		for _, v := range n.values {
			s.Cost = saturated(s.Cost, n.count()/s.Groups, v.ownCost())
		}
		for _, a := range n.accesses {
			if a.memory.storage == Nowhere || a.memory.storage == InBatch || a.step[0] == 0 && s.Groups > 1 {
				continue
			}
			t := sources[a.memory]
			if t == nil {
				t = new(tally)
				sources[a.memory] = t
			}
			if t.last != n {
				t.last, t.loops = n, t.loops+1
			}
			t.bytes += a.distinct() / s.Groups * a.memory.elements.Size()
		}
	}
	s.Footprint = s.Scratch
	for m, t := range sources {
		bytes := min(t.bytes, (m.count/s.Groups+1)*m.elements.Size())
		if s.Traffic = saturated(s.Traffic, bytes, 1); t.loops > 1 {
			s.Footprint = saturated(s.Footprint, bytes, 1)
		}
	}
}

// saturated returns total + count*each, or a number that is large enough for any estimate.
func saturated(total, count, each int) int {
	return int(min(float64(total)+float64(count)*float64(each), 1<<30))
}

// ownCost returns the work of one step for one element.
func (v *value) ownCost() int {
	switch {
	case v.kernel != nil:
		return int(v.kernel.Cost)
	case v.kind == Lookup:
		return lookupCost
	}
	return v.result.Size()
}
