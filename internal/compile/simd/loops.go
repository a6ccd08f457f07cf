package simd

import (
	"slices"

	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// row writes the loops over one row: the main one, which takes several registers at a
// time, one that takes a single register, and the tail.
func (b *builder) row() {
	b.startRow()
	b.hoist(lane.ByRow)
	b.body = b.prepare(b.program.Body())
	if len(b.folds) > 0 {
		b.foldRow()
		return
	}
	b.mainLoop()
	// A masked step is nearly as good as a whole one, so a long body is not written again.
	if b.usual != nil || b.program.Shape == lane.Search || b.copies > 1 && (!b.masks() || b.size <= shortBody) {
		b.while(b.lanes, "single", func(code.Label) { b.step(Span{Lanes: b.lanes}) })
		b.tail(b.lanes)
	} else {
		b.tail(b.round)
	}
}

func spansOf(count, lanes int) []Span {
	spans := make([]Span, count)
	for i := range spans {
		spans[i] = Span{Offset: i * lanes, Lanes: lanes}
	}
	return spans
}

func (b *builder) mainLoop() {
	spans := spansOf(b.copies, b.lanes)
	switch b.program.Shape {
	case lane.Filter:
		b.startFilter()
		b.while(b.round, "main", func(code.Label) { b.step(spans[0]) })
	case lane.Search:
		b.results[0] = b.NewWord(code.Word(b.remaining))
		b.while(b.round, "main", func(end code.Label) {
			// The next loop goes over a group that has a match again, to find where.
			b.JumpIfAny(true, b.evaluate(b.body, spans, nil)[0], b.program.Flags[0].Type(), b.lanes, end)
		})
	default:
		b.mapLoop(spans)
	}
}

func (b *builder) startFilter() {
	size := b.program.Operands[lane.FilterOutput].Bytes()
	end := b.NewWord(code.Argument(b.Arguments.Scalars))
	b.Update(Multiply, end, code.Number(size))
	b.Update(Add, end, code.Word(b.pointers[lane.FilterOutput]))
	b.filter = Filter{size, b.pointers[lane.FilterOutput], b.pointers[lane.FilterFlags], b.pointers[lane.FilterInput], end}
}

func (b *builder) mapLoop(spans []Span) {
	var values [][]code.Reg
	compute := func(code.Label) { values = b.evaluate(b.body, spans, nil) }
	if b.usual != nil {
		// At the first lane that needs a rare path, the next loop takes over. So those paths
		// take no registers here, and are not written once for each copy.
		usual, last := b.prepare(b.usual), len(b.usual)-1
		compute = func(end code.Label) {
			values = b.evaluate(usual, spans, nil)
			b.JumpIfAny(true, values[last], b.usual[last].Type(), b.lanes, end)
		}
	}
	output := slices.IndexFunc(b.program.Operands, func(o lane.Operand) bool { return o.Streams && o.Written() })
	if output < 0 || !b.target.Streams || b.straight {
		b.while(b.round, "main", func(end code.Label) {
			compute(end)
			b.store(values, spans)
		})
		return
	}
	// The loop has two ends, which differ in how they store.
	start, streamed, end := b.f.NewLabel("main"), b.f.NewLabel("stream"), b.f.NewLabel("after_main")
	b.JumpIf(b.remaining, Below, code.Number(b.round), end)
	stream := b.NewWord(code.Argument(b.Arguments.Stream).Sized(1))
	b.head(output, start)
	b.f.Bind(start)
	b.f.Repeated(func() {
		compute(end)
		b.JumpIf(stream, Unequal, code.Number(0), streamed)
		b.store(values, spans)
		b.repeat(b.round, start)
		b.Jump(end)
		b.f.Bind(streamed)
		for i := range spans {
			spans[i].Stream = true
		}
		b.store(values, spans)
		b.repeat(b.round, start)
	})
	b.f.Bind(end)
}

// masks reports whether a step can be done under a mask: the machine has them, and nothing is moved lane by lane.
func (b *builder) masks() bool {
	_, masks := b.Machine.(Masker)
	return masks && !b.straight && !slices.ContainsFunc(b.program.Operands, func(o lane.Operand) bool {
		return o.Access != lane.PerRow && o.Access != lane.Counting && !b.isPlain(o)
	})
}

// head brings the output to a cache line, where that leaves several rounds of the
// main loop: a whole register stored across two lines takes twice as long.
func (b *builder) head(output int, main code.Label) {
	const line = 64
	size := b.program.Operands[output].Bytes()
	stepped := slices.ContainsFunc(b.steps, func(step code.Reg) bool { return step != 0 })
	if !b.masks() || b.size > shortBody || b.usual != nil || b.lanes*size < line || stepped {
		return
	}
	b.JumpIf(b.remaining, Below, code.Number(3*b.round), main)
	count := b.NewWord(code.Number(0))
	b.Update(Subtract, count, code.Word(b.pointers[output]))
	b.Update(And, count, code.Number(line-size))
	b.JumpIf(count, Equal, code.Number(0), main)
	b.Update(ShiftRight, count, code.Number(Log2(size)))
	b.Machine.(Masker).ChooseLanes(count)
	b.step(Span{Lanes: b.lanes, Masked: true})
	for i, o := range b.program.Operands {
		for bytes := o.Bytes(); bytes > 0 && b.moves(i); bytes -= 8 { // the largest scale
			b.AddScaled(b.pointers[i], count, min(bytes, 8))
		}
	}
	b.Update(Subtract, b.remaining, code.Word(count))
}

// tail does what is left, which is fewer elements than limit, without touching a byte beyond
// it. It works under a mask if it can, and else in steps of half the size each, or an element
// at a time where those steps would repeat a long body.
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
	case long && !b.straight:
		again := b.f.NewLabel("tail")
		b.f.Bind(again)
		b.step(Span{Lanes: 1})
		b.repeat(1, again)
	default:
		for lanes := b.lanes / 2; lanes > 0; lanes /= 2 {
			b.once(lanes, func() { b.step(Span{Lanes: lanes}) })
		}
	}
	b.f.Bind(end)
}

// step does all that a program without folds does for one span.
func (b *builder) step(at Span) {
	spans := []Span{at}
	switch b.program.Shape {
	case lane.Filter:
		b.Keep(b.filter, at)
	case lane.Search:
		b.returnFirst(b.evaluate(b.body, spans, nil)[0][0], at)
	default:
		b.store(b.evaluate(b.body, spans, nil), spans)
	}
}

// returnFirst ends a search, if the mask has a lane set, with that lane's index.
func (b *builder) returnFirst(mask code.Reg, at Span) {
	missed := b.f.NewLabel("missed")
	bits, perLane := b.MaskBits(mask, b.program.Flags[0].Type(), at)
	b.JumpIf(bits, Equal, code.Number(0), missed)
	index := b.TrailingZeros(bits)
	b.Update(ShiftRight, index, code.Number(Log2(perLane)))
	b.Update(Subtract, b.results[0], code.Word(b.remaining)) // it held the length
	b.Update(Add, b.results[0], code.Word(index))
	b.Jump(b.done)
	b.f.Bind(missed)
}

// store writes out the values of the program's Body, which are in its order, and notes its flags.
func (b *builder) store(values [][]code.Reg, spans []Span) {
	for operand, o := range b.program.Operands {
		if !o.Written() {
			continue
		}
		byPart := make([][]code.Reg, o.Parts)
		for part, n := range o.Store {
			if n.Exists() {
				byPart[part], values = values[0], values[1:]
			}
		}
		for i, at := range spans {
			at.Stream = at.Stream && o.Streams
			b.storeSpan(operand, at, column(byPart, i))
		}
	}
	for _, f := range b.program.Folds {
		values = values[len(f.Step.Parts()):]
	}
	for kind, flag := range b.program.Flags {
		if !flag.Exists() || b.program.Shape != lane.Map {
			continue
		}
		for i, at := range spans {
			bits, _ := b.MaskBits(values[0][i], flag.Type(), at)
			b.Update(Or, b.results[kind], code.Word(bits))
		}
		values = values[1:]
	}
}

// column returns register i of each row that has any.
func column(rows [][]code.Reg, i int) []code.Reg {
	regs := make([]code.Reg, len(rows))
	for row := range rows {
		if rows[row] != nil {
			regs[row] = rows[row][i]
		}
	}
	return regs
}
