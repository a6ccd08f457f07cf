package planner

import (
	"github.com/lanewise-go/lanewise/internal/compile/graph"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/templates"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// Program returns the loop in the lane language, with the meaning of each step's kernel.
func (l *Loop) Program() lane.Program {
	b := programBuilder{Loop: l, program: lane.Program{Shape: lane.Map, Rows: l.Rows, Width: l.Width}}
	for _, o := range l.Operands {
		b.program.Operands = append(b.program.Operands, lane.Operand{Layout: o.Layout, Access: o.Access, Entries: o.Entries, Streams: o.Streams})
	}
	for i := range l.Steps {
		b.values = append(b.values, b.step(&l.Steps[i]))
	}
	return b.program
}

type programBuilder struct {
	*Loop
	program lane.Program
	values  []templates.Value // of each step
}

func (b *programBuilder) step(s *Step) (v templates.Value) {
	t := graph.Template(s.Result)
	var in []templates.Value
	for _, arg := range s.Args {
		in = append(in, b.values[arg])
	}
	switch s.Kind {
	case Load:
		op := lane.Load
		if b.Operands[s.Operand].Access == lane.PerRow {
			op = lane.RowLoad
		}
		return fromParts(t, func(part int) lane.Value { return lane.Leaf(op, lane.IntOf(t.Bits), s.Operand, s.Part+part) })
	case Uniform:
		if s.Words == 0 {
			return zero(t)
		}
		return templates.Leaf(lane.Param, t, s.Word)
	case Apply:
		return b.apply(s, in)
	case Reinterpret:
		return reinterpret(t, in[0])
	case Lookup:
		return b.lookUp(s, in[0].Re)
	case Fold:
		b.program.AddFold(s.Op.Meaning(s.Kernel, in).Folds[0], s.Operand)
	case Locate:
		b.program.AddFold(templates.FirstMatch(in[0], in[1], in[2]).Folds[0], s.Operand)
	case Store:
		b.store(s, in[0])
	}
	return v
}

func fromParts(t *templates.Type, part func(int) lane.Value) templates.Value {
	v := templates.Value{Type: t, Re: part(0)}
	if t.Class == templates.ComplexPair {
		v.Im = part(1)
	}
	return v
}

func zero(t *templates.Type) templates.Value {
	return fromParts(t, func(int) lane.Value { return lane.Bits(lane.IntOf(t.Bits), 0) })
}

func (b *programBuilder) apply(s *Step, in []templates.Value) templates.Value {
	op := s.Kernel.Op
	for i := op.Vectors; i < len(op.Operands); i++ {
		in = append(in, templates.Leaf(lane.Param, graph.Template(s.Kernel.Types[i]), s.Word+i-op.Vectors))
	}
	meaning := s.Op.Meaning(s.Kernel, in)
	if s.Flags {
		b.flag(lane.ZeroDivisor, meaning.Flags[lane.ZeroDivisor].Value())
	}
	stored := meaning.Operands[s.Output].Store
	return fromParts(graph.Template(s.Result), func(part int) lane.Value { return lane.Value{Node: stored[part]} })
}

func (b *programBuilder) flag(which int, mask lane.Value) {
	if earlier := b.program.Flags[which]; earlier.Exists() {
		mask = earlier.Value().Or(mask)
	}
	b.program.Flags[which] = mask.Node
}

// reinterpret gives bits another type of the same size. The real part of a complex value is the low half.
func reinterpret(t *templates.Type, x templates.Value) templates.Value {
	return fromParts(t, func(part int) lane.Value {
		switch {
		case t.Bits > x.Type.Bits:
			return x.Re.Resize(t.Bits).Or(x.Im.Resize(t.Bits).ShlBy(x.Type.Bits))
		case t.Bits < x.Type.Bits && part == 1:
			return x.Re.ShrBy(t.Bits).Resize(t.Bits)
		case part == 1:
			return x.Im
		}
		return x.Re.Resize(t.Bits)
	})
}

// lookUp reads entry 0 in place of one that is out of range, and then gives zero for it.
func (b *programBuilder) lookUp(s *Step, index lane.Value) templates.Value {
	t := graph.Template(s.Result)
	entry := func(position lane.Value, part int) lane.Value {
		return position.LookUp(lane.IntOf(t.Bits), s.Operand, part)
	}
	if !s.Checked {
		return fromParts(t, func(part int) lane.Value { return entry(index, part) })
	}
	// Read without its sign, a negative index is past any length that the planner gives.
	length := templates.Leaf(lane.Param, graph.Template(b.Steps[s.Args[0]].Result), s.Word).Re
	if s.Operand >= 0 && b.Operands[s.Operand].Entries > 0 {
		length = index.Bits(uint64(b.Operands[s.Operand].Entries))
	}
	outside := index.Ge(length)
	if s.Flags {
		b.flag(lane.BadIndex, outside)
	}
	if s.Operand < 0 {
		return zero(t)
	}
	position := outside.Select(index.Bits(0), index)
	return fromParts(t, func(part int) lane.Value { return outside.Select(zero(t).Re, entry(position, part)) })
}

func (b *programBuilder) store(s *Step, x templates.Value) {
	o := &b.program.Operands[s.Operand]
	if o.Store == nil {
		o.Store = make([]lane.Node, o.Parts)
	}
	// Packing needs 0 or 1, which a bool that is only moved may not be.
	if from := &b.Steps[s.Args[0]]; b.Operands[s.Operand].Packed && (from.Kind != Apply || from.Kernel.Types[1] == kernel.Bool) {
		x.Re = x.Re.Min(x.Re.Bits(1))
	}
	copy(o.Store[s.Part:], x.Pair().Parts())
}
