package simd

import (
	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// fold is the state of one of the program's folds.
type fold struct {
	// elementsInLane is 2 where AddProducts puts neighbours in one total, and else 1.
	elementsInLane int
	count          int // registers of totals, for each part

	// startsWithTerm is set if a total's first term is simply copied to it, with no join to the identity.
	startsWithTerm bool

	identity []code.Reg
	totals   [][]code.Reg // by register, then part; nil in a written-out row until it is first added to
	join     *recipe
}

// foldRow keeps a partial result in each lane of several registers. At the end it
// halves their number again and again, and after each halving takes in that many
// more elements if they remain. So the tail needs no mask, and the order of
// joining is the same for any register size.
func (b *builder) foldRow() {
	for i, source := range b.program.Folds {
		f := &b.folds[i]
		f.identity = column(b.evaluate(b.prepare(source.Identity.Parts()), spansOf(1, b.lanes/f.elementsInLane), nil), 0)
		f.totals, f.join = make([][]code.Reg, f.count), b.prepare(source.Join.Parts())
		f.join.replace(0, 0, len(f.identity))
		f.startsWithTerm = b.straight && stepIsJoin(source)
		for register := range f.totals {
			if !b.straight {
				b.total(f, register)
			}
		}
	}
	b.eachFoldStep(func(fold, root, parts int) { b.body.replace(fold, root, parts) })

	b.while(b.round, "main", func(code.Label) { b.take(b.round) })
	for width := b.round / 2; width > 0; width /= 2 {
		for i := range b.folds {
			b.halve(i, width)
		}
		b.once(width, func() { b.take(width) })
	}
	for i := range b.folds {
		b.finish(i)
	}
}

// stepIsJoin reports whether each part of a lowered fold's step is the one instruction of its join, on a total and a term.
func stepIsJoin(f lane.Fold) bool {
	for part, n := range f.Step.Parts() {
		step, join := n.Def(), f.Join[part].Def()
		isCarry := func(arg lane.Node) bool { return arg.Op() == lane.Carry && arg.Def().Part == part }
		if step.Op != lane.Native || step.Aux != join.Aux || step.Args[2].Exists() || !isCarry(step.Args[0]) || !isCarry(join.Args[0]) || !isCarry(join.Args[1]) {
			return false
		}
	}
	return true
}

// eachFoldStep calls visit with where each fold's step is among the roots of the Body.
func (b *builder) eachFoldStep(visit func(fold, root, parts int)) {
	root := len(lane.Program{Operands: b.program.Operands}.Body())
	for i, f := range b.folds {
		visit(i, root, len(f.identity))
		root += len(f.identity)
	}
}

// total returns a register of totals. The first time, that is the identity, or none if the fold starts with a term.
func (b *builder) total(f *fold, register int) []code.Reg {
	register %= f.count
	if f.totals[register] == nil {
		f.totals[register] = make([]code.Reg, len(f.identity))
		for part, value := range f.identity {
			if !f.startsWithTerm {
				f.totals[register][part] = b.Copy(0, value)
			}
		}
	}
	return f.totals[register]
}

// take does the body for width elements, of which each goes to the total in its own lane.
func (b *builder) take(width int) {
	lanes := min(width, b.lanes)
	all := spansOf(width/lanes, lanes)
	for first := 0; first < len(all); first += b.copies {
		spans := all[first:min(first+b.copies, len(all))]
		totals := make([][][]code.Reg, len(spans))
		for span := range spans {
			for i := range b.folds {
				totals[span] = append(totals[span], b.total(&b.folds[i], first+span))
			}
		}
		values := b.evaluate(b.body, spans, totals)
		b.store(values, spans)
		b.eachFoldStep(func(fold, root, parts int) {
			for span := range spans {
				b.assign(totals[span][fold], column(values[root:root+parts], span))
			}
		})
	}
}

func (b *builder) assign(total, values []code.Reg) {
	for part, value := range values {
		if total[part] == 0 {
			total[part] = value
		} else if value != total[part] {
			b.Copy(total[part], value)
		}
	}
}

// halve joins the upper half of a fold's partial results to the lower, which leaves those of width elements.
func (b *builder) halve(fold, width int) {
	f := &b.folds[fold]
	join := func(total, other []code.Reg, elements int) {
		at := spansOf(1, elements/f.elementsInLane)
		b.assign(total, column(b.evaluate(f.join, at, [][][]code.Reg{{total, other}}), 0))
	}
	switch registers := width / b.lanes; {
	case registers >= f.count || width < f.elementsInLane:
	case registers > 0:
		for i, other := range f.totals[registers : 2*registers] {
			if other != nil {
				join(f.totals[i], other, b.lanes)
			}
		}
	case f.totals[0] != nil:
		var upper []code.Reg
		for _, part := range f.totals[0] {
			upper = append(upper, b.Upper(part, width*b.program.Folds[fold].Step[0].Type().Bytes()))
		}
		join(f.totals[0], upper, width)
	}
}

// finish returns a reduction's result, or stores the result for a row.
func (b *builder) finish(fold int) {
	f := b.program.Folds[fold]
	size := f.Finish[0].Type().Bytes()
	state := &b.folds[fold]
	total := b.total(state, 0)
	if state.startsWithTerm && f.Lanes > 0 {
		// A sum starts at +0, which shows only if all its terms are -0. Adding that last has the same effect.
		b.assign(total, column(b.evaluate(state.join, spansOf(1, 1), [][][]code.Reg{{total, state.identity}}), 0))
	}
	values := b.evaluate(b.prepare(f.Finish.Parts()), spansOf(1, 1), [][][]code.Reg{{total}})
	for part, value := range column(values, 0) {
		if b.program.Shape == lane.Map {
			b.StoreLane(code.At(b.pointers[f.Into]).Plus(part*size).Sized(size), value, 0)
			continue
		}
		// The parts lie in the result as they would in memory.
		word, offset := b.LaneWord(value, 0, size), part*size
		if offset%8 == 0 {
			b.results[offset/8] = word
		} else {
			b.Update(ShiftLeft, word, code.Number(8*offset))
			b.Update(Or, b.results[0], code.Word(word))
		}
	}
}
