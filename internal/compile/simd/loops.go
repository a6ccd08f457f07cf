package simd

import (
	"math/bits"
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
	if b.program.Shape == lane.Search {
		b.results[0] = b.NewWord(code.Word(b.remaining))
	}
	// A masked step is nearly as good as a whole one, so a long body is not written again.
	single := b.usual != nil || b.program.Shape == lane.Search || b.copies > 1 && (!b.masks() || b.size <= shortBody)
	loops := func() {
		if b.mainLoop(); single {
			b.while(b.lanes, "single", func(code.Label) { b.singleStep() })
		}
	}
	switch {
	case b.overlaps():
		b.withLastStep(loops)
	case b.straight && b.program.Width > b.lanes && bits.OnesCount(uint(b.program.Width%b.lanes)) > 1:
		// One step that ends with the row does for several ever smaller ones. It reads before the others write.
		last := []Span{{Offset: b.program.Width - b.lanes, Lanes: b.lanes}}
		values := b.evaluate(b.body, last, nil)
		loops()
		b.passed = 0
		b.store(values, last)
	case single:
		loops()
		b.tail(b.lanes)
	default:
		loops()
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
	last := b.NewWord(code.Argument(b.Arguments.Scalars)) // how many elements are kept
	b.Update(Subtract, last, code.Number(b.lanes))
	b.Update(Multiply, last, code.Number(size))
	b.Update(Add, last, code.Word(b.pointers[lane.FilterOutput]))
	b.filter = Filter{size, b.pointers[lane.FilterOutput], b.pointers[lane.FilterFlags], b.pointers[lane.FilterInput], last}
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
	set, perLane := b.MaskBits(mask, b.program.Flags[0].Type(), at)
	b.JumpIf(set, Equal, code.Number(0), missed)
	index := b.TrailingZeros(set)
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
		if wide := b.packed[operand]; wide.Exists() {
			b.storePacked(operand, wide, spans, byPart[0])
			continue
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
			set, _ := b.MaskBits(values[0][i], flag.Type(), at)
			b.Update(Or, b.results[kind], code.Word(set))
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
