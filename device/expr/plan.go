package expr

import (
	"encoding/binary"
	"fmt"

	"github.com/lanewise-go/lanewise/generated"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/backend"
	"github.com/lanewise-go/lanewise/internal/run/store"
)

// ending is what becomes of a formula: a reduction or search of args, or with no
// kernel, storing the first.
type ending struct {
	kernel *kernel.Kernel
	args   [2]*node
}

// plan is a formula as a straight line of kernels. It never changes.
type plan struct {
	ending
	backend.Formula
	vectors []*store.View   // of each input
	scalars []*kernel.Words // of each step
	tiling
}

// planFor returns the plan for an ending, which is kept with its first formula.
func planFor(e ending) (*plan, error) {
	if e.args[0] == nil {
		return nil, ErrNil
	}
	cache := e.args[0].plans
	for i := range cache {
		if p := cache[i].Load(); p != nil && p.ending == e {
			return p, nil
		}
	}
	p, err := newPlan(e)
	for i, displaced := 0, p; err == nil && i < len(cache) && displaced != nil; i++ {
		displaced = cache[i].Swap(displaced)
	}
	return p, err
}

// planner numbers values as it meets them: an input i as -1-i, as their count is not yet known.
type planner struct {
	*plan
	values  map[*node]int
	inputs  map[*store.View]int
	calls   map[call]int // the first output of each distinct step
	outputs int
	err     error
}

// call is what makes two steps the same.
type call struct {
	kernel   *kernel.Kernel
	args     [len(arguments{})]int
	scalars  kernel.Words
	variable *node
}

func newPlan(e ending) (*plan, error) {
	p := planner{plan: &plan{ending: e}, values: map[*node]int{}, inputs: map[*store.View]int{}, calls: map[call]int{}}
	final := &node{kernel: e.kernel, args: arguments{e.args[0], e.args[1]}}
	if root := e.args[0]; e.kernel == nil {
		final.kernel = &generated.Convert[root.t][root.t]
		if root.kernel != nil && outputsOf(root.kernel) == 1 {
			final = root
		}
	}
	if p.step(final); p.err != nil {
		return nil, p.err
	}
	var key []byte
	for i := range p.Steps {
		step := &p.Steps[i]
		key = append(key, step.Kernel.Op.Name...)
		for j, value := range step.Values[:step.Kernel.Op.Vectors] {
			if step.Values[j] = len(p.Inputs) + value; value < 0 {
				step.Values[j] = -1 - value
			}
			key = binary.AppendUvarint(append(key, byte(step.Kernel.Types[j])), uint64(step.Values[j]))
		}
		key = append(key, byte(step.Kernel.Result))
	}
	p.Key = string(key)
	p.tiling = newTiling(&p.Formula)
	return p.plan, nil
}

func outputsOf(k *kernel.Kernel) (count int) {
	for count < k.Op.Vectors && k.Op.Operands[count].Role == kernel.Out {
		count++
	}
	return count
}

// value returns the number of a node's value.
func (p *planner) value(n *node) int {
	value, known := p.values[n]
	switch {
	case known || p.err != nil:
		return value
	case n == nil:
		p.err = ErrNil
		return 0
	case len(p.values) == MaxNodes:
		p.err = fmt.Errorf("%w: the limit is %d nodes", ErrTooLarge, MaxNodes)
		return 0
	}
	p.values[n] = 0 // counted on the way down, so that a deep formula is refused early
	if n.kernel != nil {
		value = p.step(n) + n.output
	} else if value, known = p.inputs[n.vector]; !known {
		value = -1 - len(p.Inputs)
		p.inputs[n.vector] = value
		p.Inputs, p.vectors = append(p.Inputs, n.t), append(p.vectors, n.vector)
	}
	p.values[n] = value
	return value
}

// step adds a node's kernel, unless it is there already, and returns the number of its first output.
func (p *planner) step(n *node) int {
	c, source := call{kernel: n.kernel}, n
	if right := n.args[1]; n.scalarForm != nil && right != nil && right.kernel == &generated.Fill[right.t] {
		c.kernel, source = n.scalarForm, right
	}
	if c.scalars = source.scalars; source.variable {
		c.variable = source
	}
	outputs := outputsOf(c.kernel)
	for i := range c.kernel.Op.Vectors - outputs {
		c.args[i] = p.value(n.args[i])
	}
	first, known := p.calls[c]
	if !known {
		first, p.calls[c] = p.outputs, p.outputs
		step := backend.Step{Kernel: c.kernel}
		for i := range outputs {
			step.Values[i] = first + i
		}
		copy(step.Values[outputs:c.kernel.Op.Vectors], c.args[:])
		p.Steps, p.scalars, p.outputs = append(p.Steps, step), append(p.scalars, &source.scalars), first+outputs
	}
	return first
}
