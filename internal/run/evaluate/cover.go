package evaluate

import (
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/compile/frame"
	"github.com/lanewise-go/lanewise/internal/compile/planner"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/host"
	"github.com/lanewise-go/lanewise/internal/run/native"
)

// covering divides a box into calls that are short enough not to hold up the collector.
// A call has either several whole rows, or one block of a long row.
type covering struct {
	box
	temporaries unsafe.Pointer

	rowsEach, block int // in one call
	chunks, blocks  int // calls for the rows of a layer, and for one row
	// partials has the result of each fold on each block, if rows have more than one.
	partials unsafe.Pointer
}

// partialBytes is the room for one result of a fold.
const partialBytes = int(unsafe.Sizeof(kernel.Words{}))

// callLength returns the most elements in one call of a loop: tens of microseconds' worth.
func callLength(l *planner.Loop) int {
	const mostWork, line = 1 << 22, 64
	return max(min(host.PieceBytes/l.Widest, mostWork/max(l.Cost, 1), kernel.MaxBlock)/line*line, kernel.SumBlock)
}

// blockOf returns the most elements of a row that one call of a loop folds.
func (w *worker) blockOf(pass *planner.Pass) int {
	for _, step := range pass.Folds {
		if w.run.codes[pass.Index] == nil || pass.Steps[step].Kernel.Ordered {
			return kernel.SumBlock
		}
	}
	// The order is free, so longer blocks can hide the cost of ending each.
	block := kernel.SumBlock
	for 2*block <= callLength(pass.Loop) {
		block *= 2
	}
	return block
}

// cover runs a loop on all of a box.
func (w *worker) cover(x *box, workers int) {
	if x.layers == 1 && x.rows*x.width <= kernel.SumBlock {
		w.aim(x, w.temporaries.start(), 0, 0, 0)
		w.call(x.Pass, x.rows, x.width)
		return
	}
	length := callLength(x.Loop)
	c := covering{box: *x, temporaries: w.temporaries.start(), block: length, rowsEach: 1}
	if len(x.Folds) > 0 {
		c.block = w.blockOf(x.Pass)
	}
	if c.blocks = (x.width-1)/c.block + 1; c.blocks == 1 {
		c.block, c.rowsEach = x.width, length/x.width
	}
	c.chunks = (x.rows-1)/c.rowsEach + 1
	calls := x.layers * c.chunks * c.blocks
	if c.blocks > 1 && len(x.Folds) > 0 {
		w.script = nil
		c.partials = w.partials.take(calls * len(x.Folds) * partialBytes)
	}
	if workers > 1 && calls > 1 && host.Workers(x.layers*x.rows*x.width, x.Widest, x.Cost, workers) > 1 {
		w.run.coverShared(c, calls, max(length/(c.block*c.rowsEach), 1), workers)
	} else {
		w.calls(&c, 0, calls)
	}
	if c.partials != nil {
		w.combine(&c)
	}
}

// coverShared takes a copy of the covering, so that only a threaded run allocates.
func (r *run) coverShared(c covering, calls, each, workers int) {
	host.Share(calls, each, workers, func(first, count int) {
		w := r.hire()
		w.calls(&c, first, count)
		w.dismiss()
	})
}

// calls makes some of a covering's calls.
func (w *worker) calls(c *covering, first, count int) {
	if code := w.run.codes[c.Index]; c.Rank == 3 && c.blocks*c.chunks == 1 && code != nil && !c.Packs && !w.run.streams && w.script == nil {
		w.layers(c, code, first, count)
		return
	}
	block, chunk, layer := first%c.blocks, first/c.blocks%c.chunks, first/c.blocks/c.chunks
	for call := first; call < first+count; call++ {
		row, column := chunk*c.rowsEach, block*c.block
		w.aim(&c.box, c.temporaries, layer, row, column)
		for i := 0; c.partials != nil && i < len(c.Folds); i++ {
			w.cursors[c.Steps[c.Folds[i]].Operand].memory = c.partial(call, i)
		}
		w.call(c.Pass, min(c.rowsEach, c.rows-row), min(c.block, c.width-column))
		if block++; block == c.blocks {
			if block, chunk = 0, chunk+1; chunk == c.chunks {
				chunk, layer = 0, layer+1
			}
		}
	}
}

// layers is calls for short layers, between which only the addresses change.
func (w *worker) layers(c *covering, code *native.Code, first, count int) {
	w.aim(&c.box, c.temporaries, first, 0, 0)
	words, dimension := w.fillFrame(c.Pass, code, c.rows, c.width, false), 1-c.Along
	for layer := range count {
		for i := range w.cursors {
			words[frame.Start(i)] = w.cursors[i].start() + uint64(layer*c.Places[i].Stride[dimension])
		}
		w.raise(runCode(code, words))
	}
}

func (c *covering) partial(call, fold int) unsafe.Pointer {
	return unsafe.Add(c.partials, (call*len(c.Folds)+fold)*partialBytes)
}

// combine joins the results of each row's blocks, and stores them where the loop would have.
func (w *worker) combine(c *covering) {
	for row := range c.layers * c.rows {
		w.aim(&c.box, c.temporaries, row/c.rows, row%c.rows, 0)
		for i, index := range c.Folds {
			step := &c.Steps[index]
			size := step.Result.Size()
			total := host.Fold(step.Combiner(), 0, c.blocks, 1, func(block, _ int) host.Partial {
				return host.Partial{Total: load(c.partial(row*c.blocks+block, i), size)}
			})
			save(w.cursors[step.Operand].memory, size, total.Total)
		}
	}
}
