package simd

import (
	"fmt"

	"github.com/lanewise-go/lanewise/templates/lane"
)

// kernel shapes the loops round a lowered program.
type kernel struct {
	Program
	lanes  int // elements in a register
	copies int // registers' worth in the main loop
	size   int // instructions for one

	// usual is the Body without rare paths. With hasRare, the mask that asks for them follows.
	usual   []lane.Node
	hasRare bool

	Machine
	hoisted map[lane.Node]Reg
	labels  int
}

// Bodies up to these sizes are unrolled four times and twice. Longer ones keep a
// processor busy alone.
const (
	shortBody  = 16
	mediumBody = 96
)

func (k *kernel) unrolling(t *Target) int {
	switch {
	case k.Lanes > 0:
		return k.Lanes / k.lanes
	case k.Shape == lane.Filter || k.size > mediumBody:
		return 1
	case k.size > shortBody:
		return 2
	}
	// A join of several instructions takes longer to hand its result to the next.
	if join, _ := measure(k.Join.Parts()); join > len(k.Join.Parts()) || k.Shape == lane.Reduce && t.LoadsOutrunJoins {
		return 8
	}
	return 4
}

func (k *kernel) newLabel(stem string) string {
	k.labels++
	return fmt.Sprint(stem, k.labels)
}

func (k *kernel) write(m Machine, hoist []lane.Node) {
	k.Machine, k.hoisted, k.labels = m, map[lane.Node]Reg{}, 0
	k.Label("start")
	for i, regs := range k.evaluate(hoist, k.spans(1, k.lanes), nil, nil) {
		k.hoisted[hoist[i]] = regs[0]
	}
	if k.Shape == lane.Reduce {
		k.reduce()
		return
	}
	_, masks := m.(Masker)
	k.mainLoop()
	switch {
	case k.hasRare:
		// The main loop leaves a group that needs a rare path to this step, which
		// has all the registers to itself.
		clear(k.hoisted)
		k.AllowSpills()
		k.JumpIfFewer(k.lanes, "rest")
		k.step(Span{Lanes: k.lanes})
		k.Advance(k.lanes)
		k.Jump("start")
		k.Label("rest")
	// A masked step is nearly as good as a whole one, so a long body is not written again.
	case k.copies > 1 && (!masks || k.size <= shortBody) || k.Shape == lane.Search:
		k.loop("single", k.lanes, func() { k.step(Span{Lanes: k.lanes}) })
	}
	k.tail()
	k.Return(nil, lane.Type{})
}

func (k *kernel) spans(copies, lanes int) []Span {
	spans := make([]Span, copies)
	for i := range spans {
		spans[i] = Span{Offset: i * lanes, Lanes: lanes}
	}
	return spans
}

// loop runs body while count elements remain. The label name+"_done" follows it.
func (k *kernel) loop(name string, count int, body func()) {
	k.JumpIfFewer(count, name+"_done")
	k.Label(name)
	body()
	k.repeat(name, count)
	k.Label(name + "_done")
}

func (k *kernel) repeat(label string, count int) {
	k.Advance(count)
	k.JumpIfAtLeast(count, label)
}

func (k *kernel) mainLoop() {
	spans, count := k.spans(k.copies, k.lanes), k.copies*k.lanes
	streamer, streams := k.Machine.(Streamer)
	switch {
	case k.Shape == lane.Filter:
		k.loop("main", count, func() { k.Keep(spans[0]) })
	case k.Shape == lane.Search:
		k.loop("main", count, func() {
			// The next loop goes over a group that has a match again, to find where.
			k.JumpIf(true, k.evaluate(k.usual, spans, nil, nil)[0], k.Flag.Type(), k.lanes, "main_done")
		})
	case !streams:
		k.loop("main", count, func() { k.store(k.usualValues(spans), spans) })
	default:
		// The loop has two ends, which differ in how they store.
		k.JumpIfFewer(count, "main_done")
		k.head(count)
		k.Label("main")
		values := k.usualValues(spans)
		streamer.JumpIfStreaming("stream")
		k.store(values, spans)
		k.repeat("main", count)
		k.Jump("main_done")
		k.Label("stream")
		for i := range spans {
			spans[i].Stream = true
		}
		k.store(values, spans)
		k.repeat("main", count)
		k.Label("main_done")
	}
}

// head brings the output to a cache line, where that leaves several rounds of the
// main loop: a whole register stored across two lines takes twice as long.
func (k *kernel) head(round int) {
	masker, masks := k.Machine.(Masker)
	if !masks || k.size > shortBody || k.hasRare || k.lanes*k.Vectors[0].Bytes() < 64 {
		return
	}
	k.JumpIfFewer(3*round, "main")
	masker.SetHeadMask("main")
	k.step(Span{Lanes: k.lanes, Masked: true})
	masker.AdvanceHead()
}

// usualValues evaluates a map in the main loop, which it leaves if a lane needs a rare path.
func (k *kernel) usualValues(spans []Span) [][]Reg {
	values := k.evaluate(k.usual, spans, nil, nil)
	if last := len(values) - 1; k.hasRare {
		k.JumpIf(true, values[last], k.usual[last].Type(), k.lanes, "main_done")
		return values[:last]
	}
	return values
}

// tail does what is left without touching a byte beyond it: under a mask if the
// machine has them, else in steps of half the size each, or, where that would
// repeat a long body, an element at a time.
func (k *kernel) tail() {
	masker, masks := k.Machine.(Masker)
	k.JumpIfFewer(1, "done")
	switch {
	case masks:
		k.Label("tail")
		masker.SetTailMask()
		k.step(Span{Lanes: k.lanes, Masked: true})
		if k.copies > 1 && k.size > shortBody && !k.hasRare {
			k.Advance(k.lanes)
			k.JumpIfAtLeast(1, "tail")
		}
	case (k.size > shortBody || k.hasRare) && k.lanes <= 8:
		k.loop("tail", 1, func() { k.step(Span{Lanes: 1}) })
	default:
		for lanes := k.lanes / 2; lanes > 0; lanes /= 2 {
			k.once(lanes, func() { k.step(Span{Lanes: lanes}) })
		}
	}
	k.Label("done")
}

// once runs body if count elements remain.
func (k *kernel) once(count int, body func()) {
	skip := fmt.Sprint("under", count)
	k.JumpIfFewer(count, skip)
	body()
	if count > 1 {
		k.Advance(count)
	}
	k.Label(skip)
}

func (k *kernel) step(at Span) {
	spans := []Span{at}
	switch k.Shape {
	case lane.Filter:
		k.Keep(at)
	case lane.Search:
		k.ReturnFirst(k.evaluate(k.Body(), spans, nil, nil)[0][0], k.Flag.Type(), at)
	case lane.Map:
		k.store(k.evaluate(k.Body(), spans, nil, nil), spans)
	}
}

// store writes out values, which are in the order of the program's Body.
func (k *kernel) store(values [][]Reg, spans []Span) {
	for operand, o := range k.Operands {
		parts := values[:len(o.Store)]
		values = values[len(parts):]
		for i, at := range spans {
			if at.Stream = at.Stream && operand == 0; len(parts) > 0 {
				k.Store(operand, at, column(parts, i))
			}
		}
	}
	for _, flags := range values {
		for i, at := range spans {
			k.Report(flags[i], k.Flag.Type(), at)
		}
	}
}

func column(rows [][]Reg, i int) []Reg {
	regs := make([]Reg, len(rows))
	for row := range rows {
		regs[row] = rows[row][i]
	}
	return regs
}
