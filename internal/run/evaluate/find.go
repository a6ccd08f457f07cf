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
}

// plan is a planner.Plan, with what it was made for and the routine of each pass.
type plan struct {
	*planner.Plan
	form     *form
	target   planner.Target
	flat     bool // it serves any one length, and has no sizes
	sizes    planner.Sizes
	routines []*routine
}

var (
	forms cache[form]
	plans cache[plan]
)

// onCPU leaves room for 48 operands in a loop.
var onCPU = planner.Target{Room: 256, FixedWidth: 128}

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

// findPlan sets r.plan, given the lengths of the sources in r.sizes.
func (r *run) findPlan() error {
	flat := r.form.Flat && len(r.sizes) > 0 && slices.Min(r.sizes) == slices.Max(r.sizes)
	if flat {
		r.length, r.sizes = r.sizes[0], r.sizes[:0]
	}
	for _, t := range r.form.Sized {
		words := r.nodes[t.Position].Words
		r.sizes = append(r.sizes, int(words.Lo), int(words.Hi))
	}
	target := onCPU
	if r.site.Device != nil {
		target = planner.Target{Room: r.site.Device.Room()}
	}

	hash := uint32(uintptr(unsafe.Pointer(r.form))) + uint32(target.Room)
	for _, size := range r.sizes {
		hash = graph.Mix(hash, uint32(size))
	}
	hash = graph.Mix(hash, 0)
	set := plans.set(hash)
	for way := range set {
		known := set[way].Load()
		if known != nil && known.value.form == r.form && known.value.target == target && slices.Equal(known.value.sizes, r.sizes) {
			r.plan = known.use()
			return nil
		}
	}
	return r.addPlan(plan{form: r.form, target: target, flat: flat, sizes: slices.Clone(r.sizes)}, hash)
}

func (r *run) addPlan(p plan, hash uint32) (err error) {
	if p.flat {
		p.Plan, err = planner.NewFlat(&p.form.Form, p.target)
	} else {
		p.Plan, err = planner.New(&p.form.Form, p.sizes, p.target)
	}
	if err != nil {
		return err
	}
	weight := len(p.form.Links)
	for _, pass := range p.Passes {
		shared := routineOf(pass.Loop)
		pass.Loop, p.routines, weight = shared.Loop, append(p.routines, shared), weight+len(pass.Steps)
	}
	added := &entry[plan]{value: p, hash: hash, weight: weight}
	plans.add(added)
	if r.plan = &added.value; p.flat && p.target == onCPU {
		p.form.shortcut.Store(newShortcut(r.plan))
	}
	return nil
}
