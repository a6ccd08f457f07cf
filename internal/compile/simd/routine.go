package simd

import (
	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// Routine builds a function whose lanes work together, as in sorting, so that it is
// not the loop of a lane program. Its arithmetic is still written as lane values.
type Routine struct {
	Machine
	Target   *Target
	Function *code.Function

	builder *builder
	rewrite func(lane.Node) lane.Node
}

// Assemble returns the instructions that write appends, with their registers allocated.
func (t *Target) Assemble(write func(*Routine)) (*code.Function, error) {
	b := &builder{target: t, f: code.NewFunction()}
	b.Machine = t.NewMachine(b.f)
	write(&Routine{b.Machine, t, b.f, b, lane.FirstOf(structural, t.Select).Rewriter()})
	b.Return()
	return b.f, b.f.Allocate(b.Machine)
}

// Input stands for one of the registers that are given to [Routine.Eval].
func Input(t lane.Type, i int) lane.Value { return lane.Leaf(lane.Carry, t, i, 0) }

// Eval computes some lanes of each value. It leaves its inputs as they are.
func (r *Routine) Eval(lanes int, inputs []code.Reg, values ...lane.Value) []code.Reg {
	roots := make([]lane.Node, len(values))
	for i, v := range values {
		roots[i] = r.rewrite(v.Node)
	}
	carried := make([][]code.Reg, len(inputs))
	for i, input := range inputs {
		carried[i] = []code.Reg{input}
	}
	return column(r.builder.evaluate(r.builder.prepare(roots), spansOf(1, lanes), [][][]code.Reg{carried}), 0)
}

// NoLane is the position that Rearrange reads as zero.
const NoLane = -1

// Rearrange returns a register whose lane i is lane from(i) of src. Lanes have 4 or 8 bytes.
func (r *Routine) Rearrange(src code.Reg, laneBytes int, from func(i int) int) code.Reg {
	const unit = 4
	units := r.Target.RegisterBytes / unit
	positions, kept := make([]uint64, units), make([]uint64, units)
	var inBlock [BlockBytes]byte
	moves, zeroes, blocksAlike := false, false, true
	for b := range r.Target.RegisterBytes {
		source := byte(NoByte)
		if i := from(b / laneBytes); i == NoLane {
			zeroes = true
		} else {
			position := i*laneBytes + b%laneBytes
			positions[b/unit], kept[b/unit], source = uint64(position/unit), 1<<32-1, byte(position%BlockBytes)
			moves, blocksAlike = moves || position != b, blocksAlike && position/BlockBytes == b/BlockBytes
		}
		if b < BlockBytes {
			inBlock[b] = source
		}
		blocksAlike = blocksAlike && inBlock[b%BlockBytes] == source
	}
	switch {
	case !moves && !zeroes:
		return src
	case blocksAlike:
		return r.Shuffle(src, inBlock, r.Target.RegisterBytes)
	}
	t := lane.IntOf(8 * unit)
	moved := r.Target.Permute(Input(t, 0), Pattern(t, positions))
	if zeroes {
		moved = moved.And(Pattern(t, kept))
	}
	return r.Eval(units, []code.Reg{src}, moved)[0]
}

// Sorter is what a Machine does for sorting. Lanes have 4 or 8 bytes.
type Sorter interface {
	// Partition returns the lanes of src that are set in mask, in order, and then the others in any
	// order. The first kind take count*unit bytes.
	Partition(src, mask code.Reg, laneBytes int) (parted, count code.Reg, unit int)
	// UnzipBlocks is Unzip for whole registers, in units of one block or more.
	UnzipBlocks(a, b code.Reg, unitBytes int) (even, odd code.Reg)
}

// Partitions returns a table with a row for each choice among some lanes. A row has the
// positions of the chosen lanes and then those of the others, as units positions for each.
func Partitions(lanes, units int) string {
	var table []byte
	for chosen := range 1 << lanes {
		for _, wanted := range []int{1, 0} {
			for position := range lanes * units {
				if chosen>>(position/units)&1 == wanted {
					table = append(table, byte(position))
				}
			}
		}
	}
	return string(table)
}
