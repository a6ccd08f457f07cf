package simd

import (
	"encoding/binary"

	"github.com/lanewise-go/lanewise/templates"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// Leaves that only lowering introduces.
const (
	pattern    lane.Op = "pattern"    // the bytes in Aux, repeated to fill a register
	countStep  lane.Op = "countstep"  // the step of the Counting operand Index
	tablePiece lane.Op = "tablepiece" // what Permute takes of the Table operand Index, from entry Part on
)

// lower rewrites a program to the target's instructions.
func (b *builder) lower(p lane.Program) {
	t := b.target
	p, b.spread = spread(p.Simplify())
	p = loadRecordsWhole(p)
	if _, packs := b.Machine.(Packer); packs {
		storeBoolsWide(p)
	}
	for i := range p.Folds {
		b.folds = append(b.folds, t.improveFold(&p.Folds[i]))
	}
	rewrite := lane.FirstOf(structural, t.readRule(p), templates.DivideByUniform, t.Select, templates.Compound).Rewriter()
	b.program = p.Transform(rewrite)
	b.packed = make([]lane.Node, len(p.Operands))
	if p.Shape != lane.Map || len(p.Folds) > 0 || p.Width > 0 || !hasRare(p.Body()) {
		b.leaveNarrowingToStores(b.program)
		return
	}
	if b.Compact { // a formula would need all its functions to allow one at once
		b.shortcut = findShortcut(p, rewrite)
	}
	usual, rare := p.Usual()
	b.usual = append(usual.Transform(rewrite).Body(), rewrite(rare))
}

func hasRare(roots []lane.Node) (found bool) {
	lane.Walk(roots, func(n lane.Node) bool {
		found = found || n.Op() == lane.Rare
		return !found
	})
	return found
}

// structural is the rule for what needs no instruction of its own on any target.
func structural(n lane.Node) lane.Value {
	a, b, c := n.Operands()
	switch d := n.Def(); {
	case d.Op == lane.Bitcast:
		return a
	case d.Op == lane.Select && d.Type.Kind == lane.Mask:
		return b.And(a).Or(c.AndNot(a))
	case d.Op == lane.Rare && !d.Blended:
		// The branch runs for all lanes, so it must keep the usual value in most.
		d.Args[1], d.Blended = a.Select(b, c).Node, true
		return lane.Make(d).Value()
	}
	return lane.Value{}
}

// firstOfSpan marks the Load of a Counting operand that has been lowered, and so
// gives the value of the span's first element in every lane.
type firstOfSpan struct{}

// readRule is the rule for operands that are not simply loaded.
func (t *Target) readRule(p lane.Program) lane.Rule {
	return func(n lane.Node) lane.Value {
		switch d := n.Def(); {
		case d.Op == lane.Load && d.Aux == nil && p.Operands[d.Index].Access == lane.Counting:
			d.Aux = firstOfSpan{}
			numbers := make([]uint64, t.RegisterBytes/d.Type.Bytes())
			for i := range numbers {
				numbers[i] = uint64(i)
			}
			return lane.Make(d).Value().Add(Pattern(d.Type, numbers).Mul(lane.Leaf(countStep, d.Type, d.Index, 0)))
		case d.Op == lane.Lookup && p.Operands[d.Index].Parts == 1:
			return t.lookUpInRegisters(d, p.Operands[d.Index].Entries)
		}
		return lane.Value{}
	}
}

// Pattern returns a constant whose lanes repeat some values. Their number is a power of two.
func Pattern(t lane.Type, values []uint64) lane.Value {
	var data []byte
	for _, value := range values {
		data = append(data, binary.LittleEndian.AppendUint64(nil, value)[:t.Bytes()]...)
	}
	return lane.Make(lane.Def{Op: pattern, Type: t, Aux: string(data)}).Value()
}

// isConstant reports whether a node is known when it is compiled.
func isConstant(n lane.Node) bool { return n.Op() == lane.Const || n.Op() == pattern }

// constantBytes returns the bytes that fill the register of a constant when they are repeated.
func constantBytes(n lane.Node) string {
	d := n.Def()
	if d.Op == pattern {
		return d.Aux.(string)
	}
	return string(binary.LittleEndian.AppendUint64(nil, d.Bits)[:d.Type.Bytes()])
}
