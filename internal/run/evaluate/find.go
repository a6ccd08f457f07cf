package evaluate

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/compile/graph"
	"github.com/lanewise-go/lanewise/internal/compile/planner"
)

// form is a graph.Form, with the shortcut that short runs take once it has one.
type form struct {
	graph.Form
	shortcut atomic.Pointer[shortcut]
	scripted atomic.Bool // some plan for it has had a script
}

// plan is a planner.Plan, with what it was made for and the routine of each pass.
type plan struct {
	*planner.Plan
	form     *form
	target   planner.Target
	flat     bool // it serves any one length, and has no sizes
	sizes    planner.Sizes
	routines []*routine
	script   atomic.Pointer[script]
}

var (
	forms cache[form]
	plans cache[plan]
)

// onCPU limits a loop to about as many streams as a core's prefetchers follow.
var onCPU = planner.Target{Room: 512, Streams: 12, FixedWidth: 128}

// findForm sets r.form, and lists the nodes under the roots in r.nodes.
func (r *run) findForm(e graph.Ending) error {
	roots, hash, merging := len(r.nodes), e.Hash(r.nodes), graph.MergeAll
	set := forms.set(hash)
	for way := range set {
		known := set[way].Load()
		if known == nil || known.hash != hash || known.value.Ending != e || len(known.value.Roots) != roots {
			continue
		}
		built, equal := r.match(&known.value)
		if equal {
			r.form = known.use()
			return nil
		}
		if built {
			merging = graph.MergeLess
		}
		clear(r.nodes[roots:])
		r.nodes = r.nodes[:roots]
	}
	made, err := graph.NewForm(e, r.nodes, merging)
	if err != nil {
		return err
	}
	added := &entry[form]{value: form{Form: *made}, hash: hash, weight: len(made.Links)}
	forms.add(added)
	r.form = &added.value
	r.match(r.form)
	return nil
}

func (r *run) match(f *form) (built, equal bool) {
	r.nodes = slices.Grow(r.nodes, len(f.Links)-len(r.nodes))[:len(f.Links)]
	return f.Match(r.nodes)
}

// lookUpPlan sets r.plan, which is nil if the cache has none, given the lengths of the
// sources in r.sizes. It completes those, and returns their hash.
func (r *run) lookUpPlan(target planner.Target) (hash uint32) {
	flat := r.form.Flat && len(r.sizes) > 0
	for i := 1; flat && i < len(r.sizes); i++ {
		flat = r.sizes[i] == r.sizes[0]
	}
	if flat {
		r.length, r.sizes = r.sizes[0], r.sizes[:0]
	}
	for _, t := range r.form.Sized {
		words := &r.nodes[t.Position].Words
		r.sizes = append(r.sizes, int(words.Lo), int(words.Hi))
	}
	hash = uint32(uintptr(unsafe.Pointer(r.form))) + uint32(target.Room)
	for _, size := range r.sizes {
		hash = 33*hash + uint32(size)
	}
	hash, r.plan = graph.Mix(hash, 0), nil
	set := plans.set(hash)
	for way := range set {
		known := set[way].Load()
		if known != nil && known.value.form == r.form && known.value.target == target && slices.Equal(known.value.sizes, r.sizes) {
			r.plan = known.use()
			break
		}
	}
	return hash
}

// findPlan is lookUpPlan, and makes the plan if need be.
func (r *run) findPlan() (err error) {
	target := onCPU
	if r.site.Device != nil {
		target = planner.Target{Room: r.site.Device.Room()}
	}
	hash := r.lookUpPlan(target)
	if r.plan == nil {
		err = r.addPlan(target, hash)
	}
	return err
}

func (r *run) addPlan(target planner.Target, hash uint32) (err error) {
	added := &entry[plan]{hash: hash, weight: len(r.form.Links)}
	p := &added.value
	p.form, p.target, p.sizes = r.form, target, slices.Clone(r.sizes)
	if p.flat = len(r.sources) > 0 && len(r.sizes) == 0; p.flat {
		p.Plan, err = planner.NewFlat(&p.form.Form, target)
	} else {
		p.Plan, err = planner.New(&p.form.Form, p.sizes, target)
	}
	if err != nil {
		return err
	}
	for _, pass := range p.Passes {
		shared := routineOf(pass.Loop)
		pass.Loop, p.routines = shared.Loop, append(p.routines, shared)
		added.weight += len(pass.Steps)
	}
	plans.add(added)
	r.plan = p
	return nil
}
