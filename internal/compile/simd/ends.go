package simd

import (
	"slices"

	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// This file deals with the two ends of a row that has no folds. No byte beyond either is touched.

// masks reports whether a step can be done under a mask: the machine has them, and nothing is moved lane by lane.
func (b *builder) masks() bool {
	_, masks := b.Machine.(Masker)
	return masks && !b.straight && !slices.ContainsFunc(b.program.Operands, func(o lane.Operand) bool {
		return o.Access != lane.PerRow && o.Access != lane.Counting && !b.isPlain(o)
	})
}

// hasSteps reports whether some operand moves by a distance that is known only at run time.
func (b *builder) hasSteps() bool {
	return slices.ContainsFunc(b.steps, func(step code.Reg) bool { return step != 0 })
}

// overlaps reports whether a row ends with one whole step that covers some elements a second time.
func (b *builder) overlaps() bool {
	longest := roomy * mediumBody
	if b.Compact {
		longest = mediumBody
	}
	return !b.masks() && !b.straight && !b.hasSteps() && b.program.Shape != lane.Filter && b.size <= longest && (b.usual == nil || !b.Compact)
}

// advanceBy steps past as many elements as a register holds, which may be negative.
func (b *builder) advanceBy(count code.Reg) {
	b.addElements(b.pointers, count)
	b.Update(Subtract, b.remaining, code.Word(count))
}

func (b *builder) addElements(pointers []code.Reg, count code.Reg) {
	for i, o := range b.program.Operands {
		switch size := o.Bytes(); {
		case !b.moves(i):
		case size <= 8 && size&(size-1) == 0:
			b.AddScaled(pointers[i], count, size)
		default:
			distance := b.NewWord(code.Word(count))
			b.Update(Multiply, distance, code.Number(size))
			b.Update(Add, pointers[i], code.Word(distance))
		}
	}
}

// computeAhead evaluates a map's step some elements on, and returns the function that stores it.
// Whatever is stored in between, the step has read its inputs as they were, so it is right in place too.
func (b *builder) computeAhead(distance code.Reg) (store func()) {
	here, there := b.pointers, slices.Clone(b.pointers)
	for i := range there {
		if b.moves(i) {
			there[i] = b.NewWord(code.Word(here[i]))
		}
	}
	b.addElements(there, distance)
	spans := spansOf(1, b.lanes)
	b.pointers = there
	values := b.evaluate(b.body, spans, nil)
	b.pointers = here
	return func() {
		b.pointers = there
		b.store(values, spans)
		b.pointers = here
	}
}

// withLastStep writes loops, which do whole steps, and then the step that ends with the row.
// That is quicker than a tail of ever smaller steps, which only a row shorter than a register needs.
func (b *builder) withLastStep(loops func()) {
	short, end := b.f.NewLabel("short"), b.f.NewLabel("row_end")
	b.JumpIf(b.remaining, Below, code.Number(b.lanes), short)
	toLastStep := func() code.Reg {
		distance := b.NewWord(code.Word(b.remaining))
		b.Update(Subtract, distance, code.Number(b.lanes))
		return distance
	}
	if b.program.Shape == lane.Search {
		loops()
		b.advanceBy(toLastStep())
		b.step(Span{Lanes: b.lanes})
	} else {
		store := b.computeAhead(toLastStep())
		if b.program.Rows && b.size > shortBody {
			b.Update(Subtract, b.remaining, code.Number(1)) // so that the loops leave that step alone if it is a whole one
			loops()
		} else {
			// An ordinary store to a line that has just been streamed would have to fetch it again.
			loops()
			b.JumpIf(b.remaining, Equal, code.Number(0), end)
		}
		store()
	}
	b.Jump(end)
	b.f.Bind(short)
	b.tail(b.lanes)
	b.f.Bind(end)
}

// head aligns the output, where that leaves several rounds of the main loop: a register
// that is stored across a boundary takes twice as long.
func (b *builder) head(output int, main code.Label) {
	size, boundary := b.program.Operands[output].Bytes(), b.target.RegisterBytes
	if !b.masks() && !b.overlaps() || b.size > shortBody || b.usual != nil || b.lanes*size < boundary || size&(size-1) != 0 || b.hasSteps() || b.spread > 1 {
		return
	}
	b.JumpIf(b.remaining, Below, code.Number(4*b.round), main)
	count := b.NewWord(code.Number(0))
	b.Update(Subtract, count, code.Word(b.pointers[output]))
	b.Update(And, count, code.Number(boundary-size))
	b.JumpIf(count, Equal, code.Number(0), main)
	b.Update(ShiftRight, count, code.Number(Log2(size)))
	if b.masks() {
		b.leaveAlignedInputs(size, main)
		b.Machine.(Masker).ChooseLanes(count)
		b.step(Span{Lanes: b.lanes, Masked: true})
		b.advanceBy(count)
		return
	}
	storeAligned := b.computeAhead(count)
	b.step(Span{Lanes: b.lanes})
	storeAligned()
	b.advanceBy(count)
	b.advance(b.lanes)
}

// leaveAlignedInputs jumps if there are several inputs with elements of a size, and all are aligned.
// Where a register is a whole cache line, misaligning them would cost more than aligning the output saves.
func (b *builder) leaveAlignedInputs(size int, to code.Label) {
	var inputs []code.Reg
	for i, o := range b.program.Operands {
		if b.moves(i) && !o.Written() && o.Bytes() == size {
			inputs = append(inputs, b.pointers[i])
		}
	}
	if len(inputs) < 2 {
		return
	}
	offsets := b.NewWord(code.Word(inputs[0]))
	for _, input := range inputs[1:] {
		b.Update(Or, offsets, code.Word(input))
	}
	b.Update(And, offsets, code.Number(b.target.RegisterBytes-1))
	b.JumpIf(offsets, Equal, code.Number(0), to)
}

// tail does what is left, which is fewer elements than limit. It works under a mask if it can, and
// else in steps of half the size each, or an element at a time where those would repeat a long body.
func (b *builder) tail(limit int) {
	end := b.f.NewLabel("after_tail")
	if !b.straight {
		b.JumpIf(b.remaining, Equal, code.Number(0), end)
	}
	long := b.size > roomy*mediumBody || b.Compact && (b.size > shortBody || b.usual != nil) && b.lanes <= 8
	switch {
	case b.masks():
		again := b.f.NewLabel("tail")
		b.f.Bind(again)
		b.Machine.(Masker).ChooseLanes(b.remaining)
		b.step(Span{Lanes: b.lanes, Masked: true})
		if limit > b.lanes {
			b.advance(b.lanes)
			b.JumpIf(b.remaining, Above, code.Number(0), again)
		}
	case long && !b.straight && b.spread == 1:
		again := b.f.NewLabel("tail")
		b.f.Bind(again)
		b.step(Span{Lanes: 1})
		b.repeat(1, again)
	default:
		for lanes := b.lanes / 2; lanes >= b.spread; lanes /= 2 {
			b.once(lanes, func() { b.step(Span{Lanes: lanes}) })
		}
	}
	b.f.Bind(end)
}
