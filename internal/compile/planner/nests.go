package planner

import (
	"cmp"
	"slices"

	"github.com/lanewise-go/lanewise/internal/run/backend"
)

// nest is a loop as the planner builds it: values in the order in which they are computed.
type nest struct {
	domain
	values []*value
	// local gives what stands for each value here: itself, or the load of its temporary.
	local   map[*value]*value
	jobs    []*job
	words   int // of arguments
	streams int

	folds, total, assigns bool

	// These are set when stages are formed.
	accesses []access // loads, then sinks
	merged   [MaxRank]bool
	level    int
	leader   *nest // towards the one that stands for its stage
	groups   int
}

// mostSteps keeps down the time for which one compilation holds up a run.
const mostSteps = 400

// gather returns loops that do every job which the roots need, in an order that they can run in.
func (p *planner) gather() (nests []*nest) {
	type kind struct {
		domain
		depth int
	}
	// Destinations of one domain wait for each other, so that one loop reads all that
	// they need before it writes any of them.
	latest := map[domain]int{}
	for _, j := range p.roots {
		latest[j.domain] = max(latest[j.domain], j.value.depth)
	}
	var kinds []kind
	jobs, writes := map[kind][]*job{}, map[kind]int{}
	for _, j := range p.collect() {
		k := kind{j.domain, j.value.depth}
		switch m := j.sink.memory; {
		case m != nil && m.storage == InSource:
			k.depth = latest[j.domain]
			writes[k] = 1
		case m != nil && m.storage == InResult:
			k.depth = mostCost
		}
		if jobs[k] == nil {
			kinds = append(kinds, k)
		}
		jobs[k] = append(jobs[k], j)
	}
	for _, i := range inOrder(len(kinds), func(i int) int { return 2*kinds[i].depth + writes[kinds[i]] }) {
		k := kinds[i]
		for _, some := range p.divide(k.domain, jobs[k]) {
			nests = append(nests, p.fill(k.domain, some)...)
		}
	}
	return nests
}

// inOrder returns the indexes below n, sorted by a key and then by themselves.
func inOrder(n int, key func(int) int) []int {
	indexes, keys := make([]int, n), make([]int, n)
	for i := range indexes {
		indexes[i], keys[i] = i, key(i)
	}
	slices.SortFunc(indexes, func(i, j int) int { return cmp.Or(keys[i]-keys[j], i-j) })
	return indexes
}

// divide returns groups of jobs that share no values. That is for the folds of one long
// row, if they are too many for one loop: what passed between loops would be as long.
func (p *planner) divide(d domain, jobs []*job) [][]*job {
	if len(jobs) == 1 || d.rank > 1 || !slices.ContainsFunc(jobs, func(j *job) bool { return j.value.kind.Folds() }) {
		return [][]*job{jobs}
	}
	words, streams, seen := mostAdded, 0, map[*value]bool{}
	var count func(v *value)
	count = func(v *value) {
		if !seen[v] && len(seen) < mostSteps {
			seen[v], words, streams = true, words+v.words(), streams+v.streams()
			for _, arg := range v.arguments() {
				count(arg)
			}
		}
	}
	for _, j := range jobs {
		count(j.value)
		words += backend.OperandWords
	}
	if p.fits(words, streams, len(seen)) {
		return [][]*job{jobs}
	}
	return append(p.divide(d, jobs[:len(jobs)/2]), p.divide(d, jobs[len(jobs)/2:])...)
}

// mostAdded is the words that one step can add to a loop: three loads, a table or a store,
// their scalars, and a value that may have to be kept.
const mostAdded = 5*backend.OperandWords + 6

// fits reports whether a loop of some size is within the limits.
func (p *planner) fits(words, streams, steps int) bool {
	return words <= p.target.Room && steps < mostSteps && (p.target.Streams == 0 || streams <= p.target.Streams)
}

// collect returns the roots, and the jobs of the temporaries that they read.
func (p *planner) collect() []*job {
	jobs, listed := slices.Clone(p.roots), map[*memory]bool{}
	var visit func(v *value)
	visit = func(v *value) {
		if v.collected || v.depth == 0 {
			return
		}
		v.collected = true
		if v.kind == Load && !listed[v.memory] {
			listed[v.memory] = true
			jobs = append(jobs, v.memory.jobs...)
		}
		for _, arg := range v.arguments() {
			visit(arg)
		}
	}
	for i := 0; i < len(jobs); i++ {
		visit(jobs[i].value)
	}
	return jobs
}
