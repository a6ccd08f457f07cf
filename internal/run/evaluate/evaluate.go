// Package evaluate runs formulas. It finds a run's form and plan in bounded caches, checks
// its memory, and works through the plan's stages on the CPU or on a device.
//
// On the CPU a loop runs as tiles of catalogue kernels until compiling it will pay, and
// as machine code from then on. Both give the same bits.
package evaluate

import (
	"errors"
	"sync"
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/compile/graph"
	"github.com/lanewise-go/lanewise/internal/compile/planner"
	"github.com/lanewise-go/lanewise/internal/fault"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/host"
	"github.com/lanewise-go/lanewise/internal/run/store"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// Outcome is the result of a run that ends in a reduction.
type Outcome struct {
	host.Partial
	// Computed is set if there were elements, and no error came before the work.
	Computed bool
	located  bool // the Total is where the extreme is, as run.locates allows
}

// Assign runs assignments, given as pairs of a destination and its value.
func Assign(pairs []*graph.Node) error {
	if len(pairs) == 0 {
		return nil
	}
	if _, raised, done := quickly(graph.Ending{}, pairs); done {
		return raised.err()
	}
	r := newRun()
	r.nodes = append(r.nodes, pairs...)
	_, err := r.evaluate(graph.Ending{})
	return err
}

// Into sets a vector of some type to a formula.
func Into(dst *store.View, t kernel.Type, value *graph.Node) error {
	var destination graph.Node
	destination.SetLeaf(&graph.Of, t, unsafe.Pointer(dst), graph.Bound(graph.ToVector, 0))
	if _, raised, done := quickly(graph.Ending{}, []*graph.Node{&destination, value}); done {
		return raised.err()
	}
	r := newRun()
	r.leaf, r.nodes = destination, append(r.nodes, &r.leaf, value)
	_, err := r.evaluate(graph.Ending{})
	return err
}

// Reduce runs a reduction of one formula, or of two if its kernel has two operands.
func Reduce(e graph.Ending, a, b *graph.Node) (Outcome, error) { return reduce(e, a, b, false) }

func reduce(e graph.Ending, a, b *graph.Node, locates bool) (Outcome, error) {
	if total, raised, done := quickly(e, []*graph.Node{a, b}[:e.Kernel.Op.Vectors]); done {
		return Outcome{Partial: host.Partial{Total: total}, Computed: true}, raised.err()
	}
	r := newRun()
	if r.nodes, r.locates = append(r.nodes, a), locates; e.Kernel.Op.Vectors > 1 {
		r.nodes = append(r.nodes, b)
	}
	return r.evaluate(e)
}

// Locate returns where a formula first has its minimum or maximum, or -1.
func Locate(extreme graph.Ending, n *graph.Node) (int, error) {
	best, err := reduce(extreme, n, nil, true)
	if !best.Computed {
		return -1, err
	} else if best.located {
		return int(best.Total.Lo), err
	}
	search := graph.Ending{Op: &graph.Find, Kernel: graph.Find.Kernel(graph.Types{Operand: n.Result})}
	r := newRun()
	r.leaf.SetLeaf(&graph.Param, n.Result, nil, best.Total)
	r.nodes, r.from = append(r.nodes, n, &r.leaf), best.At
	found, searchErr := r.evaluate(search)
	if !found.Computed {
		return -1, searchErr
	}
	return int(found.Total.Lo), err
}

// flags has a bit for each of a lane program's flags that was set.
type flags uint32

const (
	zeroDivisor flags = 1 << lane.ZeroDivisor
	badIndex    flags = 1 << lane.BadIndex
)

func flagsOf(divisor, index bool) (f flags) {
	if divisor {
		f |= zeroDivisor
	}
	if index {
		f |= badIndex
	}
	return f
}

var (
	errBadIndex = store.Named("an index of Take", fault.ErrOutOfRange)
	flagErrors  = [...]error{zeroDivisor: fault.ErrDivideByZero, badIndex: errBadIndex, zeroDivisor | badIndex: errors.Join(fault.ErrDivideByZero, errBadIndex)}
)

func (f flags) err() error { return flagErrors[f] }

// run is one evaluation. Runs are pooled for the sake of their slices.
type run struct {
	nodes []*graph.Node // by position
	leaf  graph.Node    // a root that the caller has no node for
	from  int           // an element before which a search finds nothing
	// A device may answer a run that locates with where its extreme is, and sets located if so.
	locates, located bool

	form    *form
	plan    *plan
	sizes   planner.Sizes
	length  int // of every source, if the plan is flat
	site    *store.Site
	sources []source
	bases   []unsafe.Pointer // of a script

	lattices []lattice
	sweep    sweep
	inPlace  bool // some destination is read too

	onHost
}

var runs = sync.Pool{New: func() any { return new(run) }}

func newRun() *run { return runs.Get().(*run) }

// evaluate runs the roots with which r.nodes starts, and is the last use of r.
func (r *run) evaluate(e graph.Ending) (o Outcome, err error) {
	if err = r.findForm(e); err == nil {
		var raised flags
		if o.Total, raised, o.Computed = r.replay(); o.Computed {
			err = raised.err()
		} else {
			o, err = r.fromScratch()
		}
	}
	r.recycle()
	return o, err
}

// fromScratch does a run for which there is no script.
func (r *run) fromScratch() (o Outcome, err error) {
	r.sizes = r.sizes[:0]
	if err = r.prepare(); err == nil {
		o, err = r.execute()
	}
	for i := range r.sources {
		if failure := r.sources[i].release(); failure != nil {
			err = errors.Join(err, failure)
		}
	}
	clear(r.sources)
	clear(r.lattices)
	r.sources, r.lattices, r.site, r.inPlace = r.sources[:0], r.lattices[:0], nil, false
	r.reset()
	return o, err
}

// prepare finds every error that comes before any work.
func (r *run) prepare() error {
	if err := r.open(); err != nil {
		return err
	}
	if err := r.findPlan(); err != nil {
		return err
	}
	if r.form.Op != nil {
		return nil
	}
	return r.checkOverlap()
}

func (r *run) execute() (o Outcome, err error) {
	var raised flags
	switch {
	case r.site.Meta && r.form.Op != nil:
		return o, fault.ErrNoData
	case r.site.Meta || r.plan.Empty || r.plan.flat && r.length == 0:
		return o, nil
	case r.site.Device != nil:
		o.Partial, raised, err = r.runOnDevice()
		o.located = r.located
	default:
		o.Partial, raised, err = r.runOnHost()
		r.announce()
	}
	if o.Computed = err == nil; err != nil {
		return o, err
	}
	return o, (raised | r.scalarDivisors()).err()
}

// scalarDivisors returns the flag for a zero among the scalars that divide integers.
func (r *run) scalarDivisors() (raised flags) {
	for _, position := range r.plan.Divisors {
		raised |= flagsOf(r.nodes[position].Words.Lo == 0, false)
	}
	return raised
}

// groups returns how many groups a stage has in this run.
func (r *run) groups(s *planner.Stage) int {
	if r.plan.flat {
		return r.length
	}
	return s.Groups
}

// recycle returns r to the pool, holding on to none of the user's memory.
func (r *run) recycle() {
	if host.Racing {
		return // the pool would order this run before another goroutine's, and so hide a race
	}
	clear(r.nodes)
	clear(r.bases)
	r.nodes, r.bases, r.sizes = r.nodes[:0], r.bases[:0], r.sizes[:0]
	r.leaf.Memory, r.from, r.form, r.plan = nil, 0, nil, nil
	r.locates, r.located = false, false
	runs.Put(r)
}
