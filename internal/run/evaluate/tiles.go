package evaluate

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/lanewise-go/lanewise/asm"
	"github.com/lanewise-go/lanewise/internal/compile/planner"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/host"
	"github.com/lanewise-go/lanewise/internal/run/order"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// tiling is how a loop runs with no machine code of its own: each step's kernel in turn,
// on a tile of elements that stays in the first-level cache.
type tiling struct {
	*planner.Loop
	steps []tileStep
	// length is the elements in a tile, and bytes the scratch that each of them takes.
	length, bytes int
	// direct is the step whose kernel may write straight to the loop's only store, or -1.
	direct int
}

type tileStep struct {
	*planner.Step
	size int // of an element
	// slot is the value's place in the scratch of one element. A kernel's other output goes to spare.
	slot, spare int
	// copies is set for a load that must be taken before some store could overwrite it.
	copies bool
}

// newTiling gives each value a slot that one which is no longer needed has left.
func newTiling(l *planner.Loop) *tiling {
	t := &tiling{Loop: l, steps: make([]tileStep, len(l.Steps)), direct: -1}
	lastUse, stores := make([]int, len(l.Steps)), 0
	for i := range l.Steps {
		s := &l.Steps[i]
		t.steps[i], lastUse[i] = tileStep{Step: s, size: s.Result.Size()}, i
		for _, arg := range s.Args {
			lastUse[arg] = i
		}
		if s.Kind == planner.Store {
			t.steps[s.Args[0]].copies = t.steps[s.Args[0]].copies || stores > 0
			stores++
		}
	}
	if last := len(l.Steps) - 1; stores == 1 && l.Steps[last].Args[0] == last-1 && l.Steps[last-1].Kind == planner.Apply && l.Steps[last-1].Output == 0 {
		t.direct = last - 1
	}

	var arena planner.Arena
	release := func(value, at int) {
		if lastUse[value] == at {
			lastUse[value] = -1
			arena.Release(t.steps[value].slot, t.steps[value].size)
		}
	}
	for i := range t.steps {
		s := &t.steps[i]
		for _, arg := range s.Args {
			release(arg, i) // a kernel can work in place
		}
		if s.Kind == planner.Store || s.Kind.Folds() {
			continue
		}
		if s.slot = arena.Take(s.size); s.Kind == planner.Apply && s.Kernel.Op.Vectors-len(s.Args) > 1 {
			s.spare = arena.Take(s.size)
			arena.Release(s.spare, s.size)
		}
		release(i, i)
	}
	const fewest = 64 // keeps slots on cache lines
	t.bytes = arena.Size
	t.length = min(1<<(bits.Len(uint(max(host.FirstCache*3/4/(t.bytes+l.Widest), fewest)))-1), kernel.SumBlock)
	return t
}

// tiler runs tilings in one goroutine's scratch.
type tiler struct {
	scratch buffer
	values  []unsafe.Pointer // of each step, in the present tile
}

// tile is some whole rows of a call, or a part of one row.
type tile struct {
	*tiling
	cursors []cursor
	scalars []uint64
	scratch unsafe.Pointer
	values  []unsafe.Pointer
	room    int // elements in a slot

	row, column, rows, width int
	stream                   bool
	// ahead is how many elements of the row to prefetch.
	ahead int
}

// run does what the loop's machine code would.
func (r *tiler) run(t *tiling, cursors []cursor, scalars []uint64, rows, width int, stream, distant bool) (raised flags) {
	room := t.length
	if len(t.Folds) > 0 && width > room {
		room = kernel.SumBlock // a fold takes its row in one piece
	}
	r.values = slices.Grow(r.values[:0], len(t.steps))[:len(t.steps)]
	x := tile{tiling: t, cursors: cursors, scalars: scalars, scratch: r.scratch.take(room * t.bytes), values: r.values, room: room, stream: stream}
	// Rows that fill much of a tile go one at a time, so that they are not copied.
	const fewestRows = 4
	rowsEach := 1
	if rows > 1 && width <= room/fewestRows {
		rowsEach = room / width
	}
	for x.row = 0; x.row < rows; x.row += rowsEach {
		x.rows = min(rowsEach, rows-x.row)
		for x.column = 0; x.column < width; x.column += room {
			if x.width = min(room, width-x.column); distant {
				x.ahead = min(room, width-x.column-x.width)
			}
			raised |= x.run()
		}
	}
	clear(r.values)
	return raised
}

// run is a function of its own so that the goroutine can be stopped between tiles.
//
//go:noinline
func (x *tile) run() (raised flags) {
	n := x.rows * x.width
	for i := range x.steps {
		s := &x.steps[i]
		slot := unsafe.Add(x.scratch, s.slot*x.room)
		switch s.Kind {
		case planner.Load:
			slot = x.load(s, slot)
		case planner.Uniform:
			fill(slot, s.size, n, x.words(s))
		case planner.Apply:
			var divides bool
			if slot, divides = x.apply(i, slot); divides && s.Flags {
				raised |= zeroDivisor
			}
		case planner.Reinterpret:
			copy(bytesAt(slot, n*s.size), bytesAt(x.values[s.Args[0]], n*s.size))
		case planner.Lookup:
			if !x.lookUp(s, slot) && s.Flags {
				raised |= badIndex
			}
		case planner.Fold, planner.Locate:
			x.fold(s)
		case planner.Store:
			if to, from := x.operand(s), x.values[s.Args[0]]; to.memory != from {
				move(to, packed(from, s.size, x.width), s.size, x.rows, x.width)
			}
		}
		x.values[i] = slot
	}
	return raised
}

// operand returns the cursor of the tile's part of what a step loads or stores.
func (x *tile) operand(s *tileStep) cursor {
	c := x.cursors[s.Operand].at(x.row, x.column)
	c.memory = unsafe.Add(c.memory, s.Part*x.Operands[s.Operand].Bits/8)
	return c
}

func (x *tile) words(s *tileStep) (w kernel.Words) {
	if s.Words > 0 {
		w.Lo = x.scalars[s.Word]
	}
	if s.Words > 1 {
		w.Hi = x.scalars[s.Word+1]
	}
	return w
}

// load returns the tile's elements of an operand, side by side.
func (x *tile) load(s *tileStep, slot unsafe.Pointer) unsafe.Pointer {
	if c := x.cursors[s.Operand]; x.Operands[s.Operand].Access == lane.Counting {
		c.first += x.row*c.pitch + x.column*c.step
		count(slot, c, s.size, x.rows, x.width)
		return slot
	}
	from := x.operand(s)
	if !from.dense(s.size, x.rows, x.width) || s.copies {
		move(packed(slot, s.size, x.width), from, s.size, x.rows, x.width)
		return slot
	}
	// Memory would be idle during the steps that use only scratch. More streams than a few
	// would push each other out of the cache.
	const mostStreams = 8
	if x.ahead > 0 && len(x.Operands) <= mostStreams && len(x.steps) > len(x.Operands)+1 {
		asm.Prefetch(from.at(0, x.width).memory, x.ahead*s.size)
	}
	return from.memory
}

// apply runs a step's kernel. It returns where the result is, and whether a divisor was zero.
func (x *tile) apply(index int, slot unsafe.Pointer) (result unsafe.Pointer, divides bool) {
	s, stream := &x.steps[index], false
	if index == x.direct {
		store := &x.steps[index+1]
		if to := x.operand(store); to.dense(s.size, x.rows, x.width) {
			slot, stream = to.memory, x.stream && x.Operands[store.Operand].Streams
		}
	}
	var p [kernel.MaxOperands]unsafe.Pointer
	outputs := s.Kernel.Op.Vectors - len(s.Args)
	p[1-s.Output], p[s.Output] = unsafe.Add(x.scratch, s.spare*x.room), slot
	for i, arg := range s.Args {
		p[outputs+i] = x.values[arg]
	}
	return slot, s.Kernel.Funcs[asm.Level](x.rows*x.width, p[0], p[1], p[2], p[3], x.words(s), stream).Lo != 0
}

func (x *tile) lookUp(s *tileStep, slot unsafe.Pointer) (inRange bool) {
	n, table := x.rows*x.width, order.Array{Type: s.Result, N: int(x.scalars[s.Word])}
	if table.N > 0 {
		table.Start = x.cursors[s.Operand].memory
	}
	index := order.Array{Type: x.steps[s.Args[0]].Result, Start: x.values[s.Args[0]], N: n}
	return order.Gather(order.Array{Type: s.Result, Start: slot, N: n}, table, index)
}

func (x *tile) fold(s *tileStep) {
	run := s.Kernel.Funcs[asm.Level]
	for row := range x.rows {
		var p [3]unsafe.Pointer
		for i, arg := range s.Args {
			p[i] = unsafe.Add(x.values[arg], row*x.width*x.steps[arg].size)
		}
		var result kernel.Words
		if s.Kind == planner.Fold {
			result = run(x.width, p[0], p[1], nil, nil, kernel.Words{}, false)
		} else if at := run(x.width, p[0], nil, nil, nil, load(p[1], x.steps[s.Args[1]].size), false).Lo; at < uint64(x.width) {
			result.Lo = load(p[2], s.size).Lo + at
		} else {
			_, result = kernel.Range(s.Result)
		}
		save(x.cursors[s.Operand].at(x.row+row, 0).memory, s.size, result)
	}
}
