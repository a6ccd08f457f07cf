package simd

import (
	"slices"

	"github.com/lanewise-go/lanewise/templates/lane"
)

// Where a map does the same work on every part of its records, as on the four channels of a pixel, the
// parts need not be separated. They lie side by side in one register, as if each were an element.

// withinRecords is the op that gives each lane a part of its own record. Aux has the shuffle for a block.
const withinRecords lane.Op = "withinrecords"

// columns holds one node for each part of a record.
type columns [BlockBytes]lane.Node

// spreader merges the nodes that the parts have into one for all.
type spreader struct {
	lane.Program
	parts  int
	merged map[columns]lane.Node
	// shared counts the nodes that were computed once for a record, and now are in each of its lanes.
	shared int
	failed bool
}

// spread returns a map over single parts that does what p does to records, and the number of parts. If there is none, it returns p and 1.
func spread(p lane.Program) (lane.Program, int) {
	first := slices.IndexFunc(p.Operands, lane.Operand.Written)
	if first < 0 || len(p.Folds) > 0 || p.Flags != [2]lane.Node{} {
		return p, 1
	}
	s := spreader{Program: p, parts: p.Operands[first].Parts, merged: map[columns]lane.Node{}}
	if s.parts == 1 || s.parts&(s.parts-1) != 0 || s.parts*widestLane(p) > BlockBytes {
		return p, 1
	}
	flat := p
	flat.Operands, flat.Width = slices.Clone(p.Operands), p.Width*s.parts
	for i, o := range p.Operands {
		if o.Access == lane.PerRow {
			continue
		}
		if o.Access != lane.Dense || o.Parts != s.parts || slices.Contains(o.Store, lane.Node{}) {
			return p, 1
		}
		if flat.Operands[i].Parts = 1; o.Written() {
			var stored columns
			copy(stored[:], o.Store)
			flat.Operands[i].Store = []lane.Node{s.merge(stored)}
		}
	}
	if s.failed || 2*s.shared > len(s.merged) {
		return p, 1
	}
	return flat, s.parts
}

func (s *spreader) merge(all columns) lane.Node {
	merged, known := s.merged[all]
	if !known && !s.failed {
		merged = s.mergeAnew(all)
		s.merged[all] = merged
	}
	return merged
}

func (s *spreader) mergeAnew(all columns) lane.Node {
	nodes, d := all[:s.parts], all[0].Def()
	same := !slices.ContainsFunc(nodes, func(n lane.Node) bool { return n != nodes[0] })
	steady := !slices.ContainsFunc(nodes, func(n lane.Node) bool { return !n.Uniform() || n.Type() != d.Type })
	switch {
	case steady && same:
		return nodes[0]
	case steady:
		return s.alternate(nodes)
	case slices.ContainsFunc(nodes, func(n lane.Node) bool { return !lane.Alike(n, nodes[0]) }):
		s.failed = true
		return lane.Node{}
	case d.Op == lane.Load:
		return s.load(nodes)
	case same:
		s.shared++
	}
	for i := range nodes[0].Args() {
		var args columns
		for part, n := range nodes {
			args[part] = n.Args()[i]
		}
		// Targets take a uniform count or divisor to be the same in every lane.
		isCount := i == 1 && (d.Op == lane.Shl || d.Op == lane.Shr || d.Op == lane.Div && d.Type.Kind == lane.Int)
		if d.Args[i] = s.merge(args); s.failed || isCount && d.Args[i].Uniform() && d.Args[i] != args[0] {
			s.failed = true
			return lane.Node{}
		}
	}
	return lane.Make(d)
}

// alternate returns a value whose lanes take some uniform values in turn.
func (s *spreader) alternate(nodes []lane.Node) lane.Node {
	numbers := make([]uint64, len(nodes))
	for i := range numbers {
		numbers[i] = uint64(i)
	}
	part, all := Pattern(lane.IntOf(nodes[0].Type().Bits), numbers), nodes[0].Value()
	for i, n := range nodes[1:] {
		all = part.Eq(part.Bits(uint64(1+i))).Select(n.Value(), all)
	}
	return all.Node
}

// load returns the parts that some loads from one operand read, each in its reader's lane.
func (s *spreader) load(loads []lane.Node) lane.Node {
	d := loads[0].Def()
	whole, size := lane.Leaf(lane.Load, d.Type, d.Index, 0).Node, d.Type.Bytes()
	var positions [BlockBytes]byte
	moves := false
	for i := range positions {
		part := i / size % s.parts
		from := i + (loads[part].Def().Part-part)*size
		positions[i], moves = byte(from), moves || from != i
	}
	if !moves {
		return whole
	}
	return lane.Make(lane.Def{Op: withinRecords, Type: d.Type, Args: [3]lane.Node{whole}, Aux: positions})
}
