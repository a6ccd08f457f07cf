package simd

import (
	"slices"

	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// position is where a loop has got to in its row.
type position struct {
	pointers  []code.Reg // of each operand
	steps     []code.Reg // of each operand that has one
	remaining code.Reg   // elements

	// A row that is written out moves no register, and counts here instead.
	straight bool
	passed   int
}

// function writes everything: what is done once, the loop over rows, and the return.
func (b *builder) function() {
	p := b.program
	b.straight, b.done = b.isStraight(), b.f.NewLabel("done")
	b.steps = make([]code.Reg, len(p.Operands))
	for i, o := range p.Operands {
		b.pointers = append(b.pointers, b.NewWord(code.Argument(b.Arguments.Start(i))))
		if o.Access == lane.Strided || o.Access == lane.Counting {
			b.steps[i] = b.NewWord(code.Argument(b.Arguments.Step(i)))
		}
	}
	for i, flag := range p.Flags {
		if flag.Exists() && p.Shape == lane.Map {
			b.results[i] = b.NewWord(code.Number(0))
		}
	}
	b.hoist(lane.ByCall)
	if p.Rows {
		b.eachRow()
	} else {
		b.row()
	}
	b.f.Bind(b.done)
	var zero code.Reg
	for i, result := range b.results {
		if result == 0 && zero == 0 {
			zero = b.NewWord(code.Number(0))
		}
		if result == 0 {
			result = zero
		}
		b.StoreWord(code.Argument(b.Arguments.Result+8*i), result)
	}
	b.Return()
}

// hoist computes the values that the body uses and that vary no more than limit.
func (b *builder) hoist(limit lane.Variation) {
	roots := b.usual
	if roots == nil {
		roots = b.program.Body()
	}
	nodes := slices.DeleteFunc(lane.Steady(roots, limit), b.isGiven)
	if len(nodes) == 0 {
		return
	}
	for i, regs := range b.evaluate(b.prepare(nodes), []Span{{Lanes: b.lanes}}, nil) {
		b.hoisted[nodes[i]] = regs[0]
	}
}

func (b *builder) eachRow() {
	rows, starts := b.NewWord(code.Argument(b.Arguments.Rows)), slices.Clone(b.pointers)
	next := b.f.NewLabel("row")
	b.f.Bind(next)
	b.f.Repeated(func() {
		for i, start := range starts {
			if !b.straight && b.moves(i) {
				b.pointers[i] = b.NewWord(code.Word(start))
			}
		}
		b.row()
		for i, start := range starts {
			if b.program.Operands[i].Access != lane.Table {
				b.Update(Add, start, code.Argument(b.Arguments.Pitch(i)))
			}
		}
		b.Update(Subtract, rows, code.Number(1))
		b.JumpIf(rows, Unequal, code.Number(0), next)
	})
}

// startRow sets the count of elements.
func (b *builder) startRow() {
	width := code.Argument(b.Arguments.Width)
	if b.program.Width > 0 {
		width = code.Number(b.program.Width)
	}
	if !b.straight {
		b.remaining = b.NewWord(width)
	}
	if b.program.Width == 0 {
		b.Update(Multiply, b.remaining, code.Number(b.spread))
	}
	if b.program.Doubled {
		b.Update(Add, b.remaining, code.Word(b.remaining))
	}
}

// moves reports whether an operand keeps pace with the loop. A filter's output moves by itself.
func (b *builder) moves(operand int) bool {
	access := b.program.Operands[operand].Access
	return access != lane.PerRow && access != lane.Table && (b.program.Shape != lane.Filter || operand != lane.FilterOutput)
}

// advance steps past count elements.
func (b *builder) advance(count int) {
	if b.straight {
		b.passed += count
		return
	}
	for i, o := range b.program.Operands {
		if b.steps[i] != 0 {
			b.addSteps(b.pointers[i], i, count)
		} else if b.moves(i) {
			b.Update(Add, b.pointers[i], code.Number(count*o.Bytes()))
		}
	}
	b.Update(Subtract, b.remaining, code.Number(count))
}

// addSteps adds count steps of an operand to a register.
func (b *builder) addSteps(dst code.Reg, operand, count int) {
	switch count {
	case 0:
	case 1, 2, 4, 8:
		b.AddScaled(dst, b.steps[operand], count)
	default:
		distance := b.NewWord(code.Word(b.steps[operand]))
		b.Update(Multiply, distance, code.Number(count))
		b.Update(Add, dst, code.Word(distance))
	}
}

// firstOf returns a new register with the address or value of a span's first element, in an operand that has a step.
func (b *builder) firstOf(operand int, at Span) code.Reg {
	first := b.NewWord(code.Word(b.pointers[operand]))
	b.addSteps(first, operand, b.passed+at.Offset)
	return first
}

// while runs body and steps past count elements, for as long as that many remain.
func (b *builder) while(count int, name string, body func(end code.Label)) {
	for b.straight && b.program.Width-b.passed >= count {
		body(0)
		b.advance(count)
	}
	if b.straight {
		return
	}
	start, end := b.f.NewLabel(name), b.f.NewLabel("after_"+name)
	b.JumpIf(b.remaining, Below, code.Number(count), end)
	b.f.Bind(start)
	b.f.Repeated(func() {
		body(end)
		b.repeat(count, start)
	})
	b.f.Bind(end)
}

func (b *builder) repeat(count int, start code.Label) {
	b.advance(count)
	b.JumpIf(b.remaining, AtLeast, code.Number(count), start)
}

// once runs body and steps past count elements, if that many remain. There are fewer than twice as many.
func (b *builder) once(count int, body func()) {
	if b.straight {
		b.while(count, "", func(code.Label) { body() })
		return
	}
	skip := b.f.NewLabel("fewer")
	b.JumpIf(b.remaining, Below, code.Number(count), skip)
	body()
	if count > 1 {
		b.advance(count)
	}
	b.f.Bind(skip)
}
