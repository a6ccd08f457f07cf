package planner

import "github.com/lanewise-go/lanewise/internal/run/backend"

// filler puts jobs of one domain into a loop, or into several if they are too much for one.
type filler struct {
	planner *planner
	nests   []*nest
	*nest                  // the last
	uses    map[*value]int // how many steps still need each value that is computed here
	live    int            // values of the last nest that a later step needs
}

// task is a value to compute, or a job to finish.
type task struct {
	value *value
	job   *job
}

func (p *planner) fill(d domain, jobs []*job) []*nest {
	f := filler{planner: p, uses: map[*value]int{}}
	var tasks []task
	var need func(v *value)
	need = func(v *value) {
		if v.leaf() || f.uses[v] == 0 && p.keeps(v, d) {
			return
		}
		if f.uses[v]++; f.uses[v] == 1 {
			for _, arg := range v.arguments() {
				need(arg)
			}
			tasks = append(tasks, task{value: v})
		}
	}
	for _, j := range jobs {
		need(j.value)
		tasks = append(tasks, task{job: j})
	}

	f.begin(d)
	for _, t := range tasks {
		full := !p.fits(f.words+f.live*backend.OperandWords+mostAdded, f.streamsWith(t), len(f.values))
		// A fold stays with its job, since it has no value for each element to keep.
		if full && (t.job == nil || !t.job.value.kind.Folds()) {
			f.begin(d)
		}
		if t.job != nil {
			f.finish(t.job)
		} else {
			f.compute(t.value)
		}
	}
	return f.nests
}

// keeps reports whether a value that an earlier loop computes is left in a temporary for
// a loop over some domain. If so, that has been arranged.
func (p *planner) keeps(v *value, d domain) bool {
	const (
		costly    = 10      // for each byte of an element: a division, or a function such as Exp
		enormous  = 400     // computing these again could take quadratic time
		mostBytes = 4 << 20 // beyond this, memory is slower than arithmetic
	)
	if v.home == nil || v.home.domain != d || v.kind.Folds() {
		return false
	}
	if v.kept != nil {
		return true
	}
	size, together := v.result.Size(), d.count()
	if d.rank > 1 {
		together /= d.size[0]
	}
	worthwhile := v.cost >= enormous*size || v.cost >= costly*size && together <= mostBytes/size
	if !worthwhile || v.home.words+backend.OperandWords > p.target.Room {
		return false
	}
	p.keep(v)
	return true
}

// keep has the loop that computes v leave it in a temporary.
func (p *planner) keep(v *value) {
	n := v.home
	all := region{domain: n.domain}
	for i, step := n.rank-1, 1; i >= 0; i-- {
		all.step[i], step = step, step*n.size[i]
	}
	sink := access{memory: &memory{storage: InScratch, elements: v.result, count: n.count()}, region: all}
	n.jobs, n.words = append(n.jobs, &job{n.domain, v, sink}), n.words+backend.OperandWords
	v.kept = p.load(sink)
}

// streamsWith returns how many streams the last nest would read if it did a task.
func (f *filler) streamsWith(t task) int {
	var needs []*value
	streams := f.streams
	if t.job != nil {
		needs = []*value{t.job.value}
	} else {
		needs = t.value.arguments()
	}
	for _, v := range needs {
		if f.local[v] == nil {
			streams += v.streams()
		}
	}
	return streams
}

func (f *filler) begin(d domain) {
	f.nest, f.live = &nest{domain: d, local: map[*value]*value{}}, 0
	f.nests = append(f.nests, f.nest)
}

// bring makes a value available in the last nest, for one use.
func (f *filler) bring(v *value) {
	if f.uses[v] > 0 {
		if f.uses[v]--; f.uses[v] == 0 && v.home == f.nest {
			f.live--
		}
	}
	switch {
	case f.local[v] != nil:
	case v.leaf():
		f.add(v)
	default:
		if v.kept == nil {
			f.planner.keep(v)
		}
		f.add(v.kept)
		f.local[v] = v.kept
	}
}

func (f *filler) add(v *value) {
	f.values, f.local[v] = append(f.values, v), v
	f.words, f.streams = f.words+v.words(), f.streams+v.streams()
}

func (f *filler) compute(v *value) {
	for _, arg := range v.arguments() {
		f.bring(arg)
	}
	f.add(v)
	v.home, v.kept = f.nest, nil
	f.live++
	f.folds = f.folds || v.kind.Folds()
}

func (f *filler) finish(j *job) {
	f.bring(j.value)
	if m := j.sink.memory; m != nil {
		f.jobs, f.words = append(f.jobs, j), f.words+backend.OperandWords
		f.total, f.assigns = f.total || m.storage == InResult, f.assigns || m.storage == InSource
	}
}

// words returns how many words of a loop's arguments v takes.
func (v *value) words() int {
	if v.memory != nil {
		return backend.OperandWords + v.scalarWords()
	}
	return v.scalarWords()
}

// streams returns 1 if v reads a run of a source, and else 0.
func (v *value) streams() int {
	if v.kind == Load && v.memory.storage == InSource && v.step[v.rank-1] == 1 && v.step[0] > 0 {
		return 1
	}
	return 0
}

// scalarWords returns how many words of a loop's scalars v takes.
func (v *value) scalarWords() int {
	switch {
	case v.kind == Lookup:
		return 1
	case v.scalar == 0:
		return 0
	case v.kind == Uniform:
		return (v.result.Size() + 7) / 8
	}
	op := v.kernel.Op
	return max(len(op.Operands)-op.Vectors, v.kernel.Types[op.Vectors].Size()/8)
}
