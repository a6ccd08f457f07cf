package evaluate

import (
	"slices"
	"sync"
	"unsafe"

	"github.com/lanewise-go/lanewise/asm"
	"github.com/lanewise-go/lanewise/internal/compile/frame"
	"github.com/lanewise-go/lanewise/internal/compile/planner"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/host"
	"github.com/lanewise-go/lanewise/internal/run/native"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// worker is what one goroutine needs to run loops.
type worker struct {
	run     *run
	cursors []cursor
	frame   []uint64
	result  kernel.Words // of a block of the run's ending

	temporaries buffer // of a batch
	partials    buffer // the results of the blocks of long rows
	bitmaps     bitmaps
	tiler       tiler

	// script is being written, unless it is nil. Work that is not a call of machine code gives it up.
	script *script
}

// cursor is where one call of a loop finds an operand.
type cursor struct {
	memory unsafe.Pointer
	// first is the first value of a Counting operand, or the first bit of a bitmap.
	first       int
	pitch, step int
}

// at returns the cursor of an operand in memory, moved to an element.
func (c cursor) at(row, column int) cursor {
	c.memory = unsafe.Add(c.memory, row*c.pitch+column*c.step)
	return c
}

// start returns the cursor's address, or its first value if it counts.
func (c *cursor) start() uint64 { return uint64(uintptr(c.memory)) + uint64(c.first) }

// buffer is scratch memory that is kept from run to run, unless it is large.
type buffer struct{ memory []byte }

const mostPooled = 8 << 20

// reserve is for sizes that grow with a formula's, and so may be refused.
func (b *buffer) reserve(bytes int) (err error) {
	if bytes > 0 && len(b.memory) < bytes+recordSlack {
		b.memory, err = host.Memory(bytes + recordSlack)
	}
	return err
}

// take is for small sizes.
func (b *buffer) take(bytes int) unsafe.Pointer {
	if len(b.memory) <= bytes {
		b.memory = host.Allocate(bytes + 1)
	}
	return b.start()
}

func (b *buffer) start() unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(b.memory)) }

func (b *buffer) trim() {
	if len(b.memory) > mostPooled+recordSlack {
		b.memory = nil
	}
}

var workers = sync.Pool{New: func() any { return new(worker) }}

// hire returns a worker for a goroutine that shares in the run.
func (r *run) hire() *worker {
	w := workers.Get().(*worker)
	w.run = r
	return w
}

func (w *worker) dismiss() {
	w.reset()
	workers.Put(w)
}

// reset lets go of the user's memory.
func (w *worker) reset() {
	w.run, w.script = nil, nil
	clear(w.cursors[:cap(w.cursors)])
	w.temporaries.trim()
	w.partials.trim()
}

// reserve makes room for the temporaries of a batch.
func (w *worker) reserve(bytes int) error {
	if w.script != nil {
		w.script.sizes[batchArea] = max(w.script.sizes[batchArea], bytes)
	}
	return w.temporaries.reserve(bytes)
}

// aim points the cursors at an element of a box, given the temporaries of its batch.
func (w *worker) aim(x *box, temporaries unsafe.Pointer, layer, row, column int) {
	r := w.run
	w.cursors = slices.Grow(w.cursors[:0], len(x.Places))[:len(x.Places)]
	for i := range x.Places {
		p, o, c := &x.Places[i], &x.Operands[i], &w.cursors[i]
		c.pitch, c.step = x.strides(p)
		var base unsafe.Pointer
		switch p.Storage {
		case planner.InSource:
			if base = r.sources[p.Source].read; o.Written {
				base = r.sources[p.Source].written
			}
		case planner.InBatch:
			base = temporaries
		case planner.InScratch:
			base = r.scratch.start()
		case planner.InResult:
			base = unsafe.Pointer(&w.result)
		}
		offset := x.layerOffset(p, layer) + row*c.pitch + column*c.step
		if o.Packed || p.Storage == planner.Nowhere {
			c.memory, c.first = base, offset
		} else {
			c.memory, c.first = unsafe.Add(base, offset), 0
		}
	}
}

// call runs a loop on some rows at the cursors. Its prologue is where a goroutine that
// has been asked to stop does so, since machine code has no such place.
//
//go:noinline
func (w *worker) call(pass *planner.Pass, rows, width int) {
	code := w.run.codes[pass.Index]
	if pass.Packs {
		w.unpackBitmaps(pass, rows, width, code != nil)
	}
	if head := w.unalignedHead(pass, rows, width); head > 0 {
		w.invoke(pass, code, 1, head, false)
		w.advance(pass, head)
		width -= head
	}
	stream := w.run.streams && width*pass.Widest >= planner.ShortestStream && w.aligned(pass, rows)
	if w.invoke(pass, code, rows, width, stream); stream {
		asm.Fence()
	}
	if pass.Packs {
		w.packBitmaps(code != nil)
	}
}

// unalignedHead returns how many elements of a long row come before its first destination
// reaches a cache line. Stores that straddle lines are slow, and cannot stream.
func (w *worker) unalignedHead(pass *planner.Pass, rows, width int) int {
	const worthACall = 2048
	if rows > 1 || width < worthACall || w.script != nil {
		return 0
	}
	for i := range pass.Operands {
		if o := &pass.Operands[i]; o.Streams {
			if head, aligns := host.Unaligned(w.cursors[i].memory, o.Bytes(), width); aligns {
				return head
			}
			break
		}
	}
	return 0
}

func (w *worker) advance(pass *planner.Pass, columns int) {
	for i := range w.cursors {
		if c := &w.cursors[i]; pass.Operands[i].Access == lane.Counting {
			c.first += columns * c.step
		} else {
			*c = c.at(0, columns)
		}
	}
}

// aligned reports whether there are destinations that may stream, and every row of them starts on a line.
func (w *worker) aligned(pass *planner.Pass, rows int) (some bool) {
	const line = 64
	for i, c := range w.cursors {
		if pass.Operands[i].Streams {
			if some = true; uintptr(c.memory)%line != 0 || rows > 1 && c.pitch%line != 0 {
				return false
			}
		}
	}
	return some
}

func (w *worker) invoke(pass *planner.Pass, code *native.Code, rows, width int, stream bool) {
	r, words := w.run, w.fillFrame(pass, code, rows, width, stream)
	if code == nil {
		scalars := words[frame.Scalar(len(w.cursors), 0):]
		w.raise(w.tiler.run(r.plan.routines[pass.Index].tiling(), w.cursors, scalars, rows, width, stream, r.distant))
		return
	}
	if w.script != nil {
		w.noteLoop(pass, code, words)
	}
	w.raise(runCode(code, words))
}

// fillFrame returns the arguments of a call at the cursors. Tiles need only its scalars.
func (w *worker) fillFrame(pass *planner.Pass, code *native.Code, rows, width int, stream bool) []uint64 {
	scalars := frame.Scalar(len(w.cursors), 0)
	length := scalars + pass.Words
	if code != nil {
		length = max(length, code.Words())
	}
	words := w.frameOf(length)
	words[frame.Width], words[frame.Rows], words[frame.Stream] = uint64(width), uint64(rows), 0
	if stream {
		words[frame.Stream] = 1
	}
	for i := range w.cursors {
		c := &w.cursors[i]
		words[frame.Start(i)], words[frame.Pitch(i)], words[frame.Step(i)] = c.start(), uint64(c.pitch), uint64(c.step)
	}
	for i, scalar := range pass.Scalars {
		words[scalars+i] = scalar.Word(w.run.nodes)
	}
	return words
}

// runCode is a call, so that the goroutine can be stopped before it.
//
//go:noinline
func runCode(code *native.Code, words []uint64) flags {
	result := code.Run(words)
	return flagsOf(result.Lo != 0, result.Hi != 0)
}

func (w *worker) raise(raised flags) {
	if raised != 0 {
		w.run.raised.Or(uint32(raised))
	}
}

func (w *worker) frameOf(length int) []uint64 {
	if len(w.frame) < length {
		w.frame = make([]uint64, length)
	}
	return w.frame
}
