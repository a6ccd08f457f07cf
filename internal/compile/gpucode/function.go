package gpucode

import (
	"slices"

	"github.com/lanewise-go/lanewise/templates/lane"
)

// Function is some expressions that a kernel needs in several places, and that its C
// spells only once. Its parameters are their leaves, other than constants.
type Function struct {
	number     int
	parameters []lane.Node
	buffers    []int // that it reads
	results    []lane.Node
	schedule   lane.Schedule
}

// Function returns the function that computes some results. They may read buffers, but
// no other arrays.
func (k *Kernel) Function(results []Value) *Function {
	f := &Function{number: len(k.functions), results: k.lowerAll(results)}
	for _, earlier := range k.functions {
		if slices.Equal(earlier.results, f.results) {
			return earlier
		}
	}
	lane.Walk(f.results, func(n lane.Node) bool {
		if n.Op() == opElement && !slices.Contains(f.buffers, n.Def().Index) {
			f.buffers = append(f.buffers, n.Def().Index)
		}
		if isLeaf(n) {
			f.parameters = append(f.parameters, n)
		}
		return true
	})
	f.schedule = lane.Order(f.results, isLeaf)
	k.functions = append(k.functions, f)
	return f
}

func isLeaf(n lane.Node) bool { return n.Op() != lane.Const && len(n.Args()) == 0 }

// Call works out f's results. It asks bind what each leaf stands for here. One for
// which that returns the zero Value, such as a variable, stands for itself.
func (k *Kernel) Call(f *Function, bind func(leaf lane.Def) Value) []Value {
	c, results := call{function: f}, make([]Value, len(f.results))
	for _, leaf := range f.parameters {
		if v := bind(leaf.Def()); v.Exists() {
			leaf = k.Lower(v.Node)
		}
		c.args = append(c.args, leaf)
	}
	for i, n := range f.results {
		results[i] = k.variableLike(lane.Value{Node: n})
		c.results = append(c.results, results[i].Node)
	}
	k.add(c)
	return results
}
