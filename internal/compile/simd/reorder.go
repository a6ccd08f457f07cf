package simd

import (
	"slices"

	"github.com/lanewise-go/lanewise/templates/lane"
)

// longSchedule is the number of steps, constants included, past which registers tend to run short.
const longSchedule = 36

// freeingFirst reorders a schedule so that fewer values are alive at once. Depth-first order
// leaves a short side chain until its result is wanted, and keeps all that it reads in registers
// meanwhile. Here a step that is the last to read some value runs as soon as it can.
// A schedule with rare paths is left as it is.
func freeingFirst(s lane.Schedule) lane.Schedule {
	if slices.ContainsFunc(s.Steps, func(step lane.Step) bool { return step.Action == lane.If }) {
		return s
	}
	r := reordering{old: s.Steps, place: slices.Repeat([]int{-1}, len(s.Steps)), readers: make([][]int, len(s.Steps)), unread: make([]int, len(s.Steps))}
	for i, step := range s.Steps {
		for n, arg := range step.Args {
			if slices.Index(step.Args, arg) == n && !s.Steps[arg].Node.Uniform() {
				r.readers[arg] = append(r.readers[arg], i)
				r.unread[arg]++
			}
		}
	}
	for _, root := range s.Roots {
		r.unread[root]++ // it outlives every step
	}
	for i := range s.Steps {
		r.add(i)
	}
	roots := make([]int, len(s.Roots))
	for i, root := range s.Roots {
		roots[i] = r.place[root]
	}
	return lane.Schedule{Steps: r.steps, Roots: roots}
}

// reordering holds, for each old step, what is known of it so far.
type reordering struct {
	old, steps []lane.Step
	place      []int   // in the new order, or -1
	readers    [][]int // of a value that varies
	unread     []int   // how many readers are still to come
}

// add puts a step next in the new order, and then any that it lets free a register.
func (r *reordering) add(i int) {
	if r.place[i] >= 0 {
		return
	}
	step := r.old[i]
	args := make([]int, len(step.Args))
	for n, arg := range step.Args {
		r.add(arg) // a uniform one may not be there yet
		if args[n] = r.place[arg]; slices.Index(step.Args, arg) == n {
			r.unread[arg]--
		}
	}
	r.place[i], r.steps = len(r.steps), append(r.steps, lane.Step{Action: step.Action, Node: step.Node, Args: args})
	for _, value := range append(slices.Clone(step.Args), i) {
		if value != i && r.unread[value] != 1 {
			continue
		}
		for _, reader := range r.readers[value] {
			if r.frees(reader) {
				r.add(reader)
			}
		}
	}
}

// frees reports whether a step can run now, and is the last to read one of its arguments.
func (r *reordering) frees(i int) (frees bool) {
	for _, arg := range r.old[i].Args {
		if varies := r.readers[arg] != nil; varies && r.place[arg] < 0 {
			return false
		} else if varies && r.unread[arg] == 1 {
			frees = true
		}
	}
	return frees
}
