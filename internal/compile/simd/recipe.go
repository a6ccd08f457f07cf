package simd

import "github.com/lanewise-go/lanewise/templates/lane"

// recipe is an order for computing some nodes, with what is known of it before any
// register is chosen. A loop writes the same recipe several times, for spans of different sizes.
type recipe struct {
	lane.Schedule
	last []int // the last step that reads each step
	// parts has, for the first step that loads from an operand, all the steps that share that load.
	parts map[int][]int
	// replaces has the Carry whose register a step may write, because nothing reads that later.
	replaces map[int]carry
}

// carry names a register of partial results, as a Carry node does.
type carry struct{ index, part int }

// isGiven reports whether a node needs no instruction where it is used, or makes its own.
func (b *builder) isGiven(n lane.Node) bool {
	return b.hoisted[n] != 0 || isConstant(n) || n.Op() == lane.Carry
}

func (b *builder) prepare(roots []lane.Node) *recipe {
	return newRecipe(lane.Order(roots, func(n lane.Node) bool { return b.isGiven(n) || n.Op() == lane.Splat }))
}

func newRecipe(schedule lane.Schedule) *recipe {
	if len(schedule.Steps) > longSchedule {
		schedule = freeingFirst(schedule)
	}
	r := &recipe{Schedule: schedule, last: lastUses(schedule), parts: map[int][]int{}, replaces: map[int]carry{}}
	// A load inside a rare branch is not shared with steps outside it, which run when it does not.
	type load struct{ operand, branch int }
	firsts, branches := map[load]int{}, []int{-1}
	for i, step := range r.Steps {
		switch {
		case step.Action == lane.If:
			branches = append(branches, i)
		case step.Action == lane.End:
			branches = branches[:len(branches)-1]
		case step.Action == lane.Compute && step.Node.Op() == lane.Load:
			key := load{step.Node.Def().Index, branches[len(branches)-1]}
			if _, seen := firsts[key]; !seen {
				firsts[key] = i
			}
			r.parts[firsts[key]] = append(r.parts[firsts[key]], i)
		}
	}
	return r
}

// replace notes that some roots are the new values of the parts of a Carry.
func (r *recipe) replace(index, firstRoot, parts int) {
	for part := range parts {
		result, c := r.Roots[firstRoot+part], carry{index, part}
		r.replaces[result] = c
		for i, step := range r.Steps {
			if d := step.Node.Def(); d.Op == lane.Carry && c == (carry{d.Index, d.Part}) && r.last[i] > result {
				delete(r.replaces, result)
			}
		}
	}
}

// lastUses returns the last step that reads each step. Roots outlive them all.
func lastUses(s lane.Schedule) []int {
	last := make([]int, len(s.Steps))
	for i, step := range s.Steps {
		last[i] = i
		for _, arg := range step.Args {
			last[arg] = i
		}
	}
	for _, root := range s.Roots {
		last[root] = len(s.Steps)
	}
	return last
}
