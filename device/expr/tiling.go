package expr

import (
	"math/bits"

	"github.com/lanewise-go/lanewise/asm"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/backend"
	"github.com/lanewise-go/lanewise/internal/run/host"
)

// tiling is where the CPU keeps each value of a formula.
type tiling struct {
	tile    int // elements, a power of two
	homes   []home
	calls   []tileCall // of each step
	scratch int        // bytes

	// For one element: the bytes read from or written to vectors, the most in any
	// of them, and the work, as kernel.Kernel.Cost counts it.
	traffic, widest, cost int
}

// home is a value's memory. Element i is at (i & wrap) * size from its start.
type home struct {
	size, wrap int
	offset     int // in the scratch, unless the value is a vector
}

// tileCall is a step with all that the loop over tiles needs at hand.
type tileCall struct {
	run      kernel.Func
	operands [kernel.MaxOperands]struct{ value, wrap, size int }
}

// What wrap is for a vector, for an operand of a reduction, and for any other value.
const (
	wholeVector = -1
	oneBlock    = kernel.SumBlock - 1
	oneTile     = 0
)

// newTiling gives each intermediate value a tile of scratch that a value which is
// no longer needed has left, so that few stay in the cache.
func newTiling(f *backend.Formula) (t tiling) {
	for _, input := range f.Inputs {
		t.homes = append(t.homes, home{size: input.Size(), wrap: wholeVector})
	}
	lastUse := map[int]int{}
	for i, step := range f.Steps {
		for j, value := range step.Values[:step.Kernel.Op.Vectors] {
			if value == len(t.homes) {
				t.homes = append(t.homes, home{size: step.Kernel.Types[j].Size()})
			}
			lastUse[value] = i
			t.cost += t.homes[value].size
		}
		t.cost += int(step.Kernel.Cost)
	}
	last := f.Steps[len(f.Steps)-1]
	if last.Kernel.Op.Shape == kernel.Map {
		t.homes[last.Values[0]].wrap = wholeVector
	} else {
		for _, value := range last.Values[:last.Kernel.Op.Vectors] {
			t.homes[value].wrap |= oneBlock
		}
	}

	width := t.assign(f, lastUse)
	for _, h := range t.homes {
		if h.wrap == wholeVector {
			t.traffic, t.widest = t.traffic+h.size, max(t.widest, h.size)
		}
	}
	const fewest = 64 // keeps tiles on cache lines
	t.tile = min(1<<(bits.Len(uint(max(host.FirstCache*3/4/max(width+t.traffic, 1), fewest)))-1), kernel.SumBlock)
	t.scratch = width * t.tile
	for i := range t.homes {
		if h := &t.homes[i]; h.wrap == oneBlock {
			h.offset, t.scratch = t.scratch, t.scratch+kernel.SumBlock*h.size
		} else {
			h.offset *= t.tile
		}
	}
	t.calls = make([]tileCall, len(f.Steps))
	for i, step := range f.Steps {
		t.calls[i].run = step.Kernel.Funcs[asm.Level]
		for j, value := range step.Values[:step.Kernel.Op.Vectors] {
			operand := &t.calls[i].operands[j]
			operand.value, operand.wrap, operand.size = value, t.homes[value].wrap, t.homes[value].size
		}
	}
	return t
}

// assign sets offsets as if a tile had one element, and returns the bytes that takes.
func (t *tiling) assign(f *backend.Formula, lastUse map[int]int) (width int) {
	free := map[int][]int{} // offsets, by element size
	release := func(step int, values []int) {
		for _, value := range values {
			if h := t.homes[value]; h.wrap == oneTile && lastUse[value] == step {
				free[h.size], lastUse[value] = append(free[h.size], h.offset), -1
			}
		}
	}
	for i, step := range f.Steps {
		outputs := outputsOf(step.Kernel)
		release(i, step.Values[outputs:step.Kernel.Op.Vectors]) // a kernel can work in place
		for _, value := range step.Values[:outputs] {
			switch h := &t.homes[value]; {
			case h.wrap != oneTile:
			case len(free[h.size]) > 0:
				spare := free[h.size]
				h.offset, free[h.size] = spare[len(spare)-1], spare[:len(spare)-1]
			default:
				h.offset, width = width, width+h.size
			}
		}
		release(i, step.Values[:outputs])
	}
	return width
}
