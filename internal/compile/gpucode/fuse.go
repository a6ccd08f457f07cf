package gpucode

import (
	"github.com/lanewise-go/lanewise/templates"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// Step is a step of a formula, as in backend.Formula.
type Step struct {
	Kernel templates.Kernel
	Values [4]int
}

// FormulaName is the name of every fused kernel.
const FormulaName = "Formula"

// Fuse returns one program for a line of steps. Its operands are the inputs and
// then, for a map, the destination. Each step that has scalars takes two words.
func Fuse(inputs []*templates.Type, steps []Step) *Program {
	p := &Program{Name: FormulaName}
	values := map[int]lane.Pair{}
	for i, t := range inputs {
		p.operands = append(p.operands, operand{layout: t.Layout()})
		values[i] = templates.Leaf(lane.Load, t, i).Pair()
	}
	var stores [2]lane.Pair
	for _, step := range steps {
		load := func(leaf lane.Def) lane.Node { return values[step.Values[leaf.Index]][leaf.Part] }
		stores = p.add(step.Kernel.Program(), load, p.Scalars)
		for i, store := range stores {
			if store[0].Exists() {
				values[step.Values[i]] = store
			}
		}
		if operands := step.Kernel.Operands; operands[len(operands)-1].Role == templates.Scalar {
			p.Scalars += 2
		}
	}
	if !p.reduces() {
		p.operands = append(p.operands, operand{layout: layoutOf(stores[0]), store: stores[0]})
	}
	p.complete()
	return p
}
