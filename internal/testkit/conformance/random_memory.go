package conformance

import (
	"os"
	"slices"
	"sync"
	"unsafe"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/expr"
	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/internal/testkit/guard"
)

// buffer is memory on the place, with what it holds before the run and should hold afterwards.
type buffer[T num.Element] struct {
	vector        *device.Vector[T]
	before, after []T
	written       []uint8 // the bits of each element that some destination has
}

// guarded is memory between pages that fault, by size. It is kept for later tests, since it cannot be freed.
var guarded = struct {
	sync.Mutex
	free map[int][][]byte
}{free: map[int][][]byte{}}

// guardedSlice returns n elements that begin or end at a page which faults.
func guardedSlice[T num.Element](g *grower, n int) []T {
	bytes, size := n*num.TypeOf[T]().Size(), os.Getpagesize()
	for size < bytes {
		size *= 2
	}
	guarded.Lock()
	defer guarded.Unlock()
	if len(guarded.free[size]) == 0 {
		guarded.free[size] = [][]byte{guard.Pages(size)}
	}
	pages := guarded.free[size][0]
	guarded.free[size] = guarded.free[size][1:]
	g.Cleanup(func() {
		guarded.Lock()
		defer guarded.Unlock()
		guarded.free[size] = append(guarded.free[size], pages)
	})
	return unsafe.Slice((*T)(unsafe.Pointer(&pages[oneOf(g, 0, size-bytes, size-bytes)])), n)
}

func newBuffer[T num.Element](g *grower, elements []T) *buffer[T] {
	b := &buffer[T]{before: elements, after: slices.Clone(elements), written: make([]uint8, len(elements))}
	if g.place == device.CPU() {
		memory := guardedSlice[T](g, len(elements))
		copy(memory, elements)
		b.vector = device.Wrap(memory)
	} else {
		b.vector = vec(g.suite, elements...)
	}
	g.buffers[num.TypeOf[T]()] = append(g.buffers[num.TypeOf[T]()], b)
	g.checks = append(g.checks, func(written bool) {
		if written {
			holds(g.suite, b.vector, b.after...)
		} else {
			holds(g.suite, b.vector, b.before...)
		}
		g.must.NoError(device.Copy(b.vector, device.Wrap(b.before)))
	})
	return b
}

// someMemory returns n elements of a buffer that is new, or that the run already uses.
func someMemory[T num.Element](g *grower, n int) (b *buffer[T], start int) {
	if known := g.buffers[num.TypeOf[T]()]; len(known) > 0 && g.pick(3) == 0 {
		if b = oneOf(g, known...).(*buffer[T]); len(b.before) >= n {
			return b, min(oneOf(g, 0, 0, 0, 1, 3, n), len(b.before)-n)
		}
	}
	elements := make([]T, n)
	for i := range elements {
		elements[i] = element[T](g)
	}
	return newBuffer(g, elements), 0
}

// formula returns some elements of the buffer as From, Of or Var.
func (b *buffer[T]) formula(g *grower, start, n int) expr.Expr[T] {
	part := view(g.suite, b.vector, start, start+n)
	switch choice := g.pick(4); {
	case choice == 0:
		v := expr.Var[T]()
		v.SetVector(part)
		return v
	case choice > 1 && g.place == device.CPU():
		elements, err := part.Host()
		g.must.NoError(err)
		return expr.From(elements)
	}
	return expr.Of(part)
}

// target is a destination, with the position in its memory of each element.
type target[T num.Element] struct {
	formula   expr.Expr[T]
	positions []int
}

// growTarget returns a destination of some shape, over what base gives for a flat one.
func growTarget[T num.Element](g *grower, s shape, depth int, base func(n int) target[T]) target[T] {
	switch choice := g.pick(4); {
	case depth > 0 && choice < 2 && s.count() < 2*g.most:
		lo, wider := g.margins(s)
		t := growTarget(g, wider, depth-1, base)
		return target[T]{t.formula.Columns(lo, lo+s.width), columnsOf(t.positions, wider.width, lo, lo+s.width)}
	case s.flat:
		return base(s.width)
	case depth > 0 && choice == 2:
		t := growTarget(g, g.recut(s), depth-1, base)
		return target[T]{t.formula.Rows(s.width), t.positions}
	}
	t := base(s.count())
	return target[T]{t.formula.Rows(s.width), t.positions}
}

// margins returns a wider shape, and where the columns of s start in it.
func (g *grower) margins(s shape) (lo int, wider shape) {
	lo = oneOf(g, 0, 0, 1, 2, s.width)
	s.width += lo + oneOf(g, 0, 1, 1, 2, 5, s.width)
	return lo, s
}

// recut returns a shape that Rows can turn into s.
func (g *grower) recut(s shape) shape {
	k := oneOf(g, 2, 2, 3, 4, 5, 7, s.rows, s.width)
	if s.width%k == 0 && (s.rows%k != 0 || g.pick(2) == 0) {
		return shape{rows: s.rows * k, width: s.width / k}
	}
	if s.rows%k == 0 {
		return shape{rows: s.rows / k, width: s.width * k}
	}
	return flatOf(s.count())
}

func memoryTarget[T num.Element](g *grower, n int, into **buffer[T]) target[T] {
	b, start := someMemory[T](g, n)
	t := target[T]{b.formula(g, start, n), make([]int, n)}
	for i := range t.positions {
		t.positions[i] = start + i
	}
	*into = b
	return t
}

// valueFor returns a value that may be assigned to a shape, and the shape to give the destination.
func valueFor[T num.Element](g *grower, s shape) (value model[T], dst shape) {
	switch g.pick(8) {
	case 3:
		if num.TypeOf[T]() != num.TypeOf[bool]() {
			value = growReduction[T](g, s)
			return value, oneOf(g, shape{rows: s.rows, width: 1, flat: s.flat}, flatOf(s.rows))
		}
	case 0:
		return fitting[T](g, s), s
	case 1:
		return grow[T](g, flatOf(s.count())), s
	case 2:
		return grow[T](g, s), flatOf(s.count())
	}
	return grow[T](g, s), s
}

func assign[T num.Element](g *grower, s shape) {
	var b *buffer[T]
	value, s := valueFor[T](g, s)
	dst := growTarget(g, s, 3, func(n int) target[T] { return memoryTarget(g, n, &b) })
	for i, position := range dst.positions {
		g.overlaps = g.overlaps || b.written[position] != 0
		b.after[position], b.written[position] = value.at(s, i).x, 0xff
	}
	g.assignments, g.faults = append(g.assignments, dst.formula.Assign(value.formula)), g.faults|faultsOf(value.cells)
}

func assignBits(g *grower, s shape) {
	var b *buffer[uint8]
	value, s := valueFor[bool](g, s)
	dst := growTarget(g, s, 2, func(n int) (t target[bool]) {
		offset, bytes := g.bitmapFor(n)
		memory := growTarget(g, bytes, 1, func(n int) target[uint8] { return memoryTarget(g, n, &b) })
		for i := offset; i < offset+n; i++ {
			t.positions = append(t.positions, 8*memory.positions[i/8]+i%8)
		}
		t.formula = expr.Bits(memory.formula, offset, n)
		return t
	})
	for i, position := range dst.positions {
		at, bit := position/8, uint8(1)<<(position%8)
		g.overlaps = g.overlaps || b.written[at]&bit != 0
		if b.after[at], b.written[at] = b.after[at]&^bit, b.written[at]|bit; value.at(s, i).x {
			b.after[at] |= bit
		}
	}
	g.assignments, g.faults = append(g.assignments, dst.formula.Assign(value.formula)), g.faults|faultsOf(value.cells)
}

// bitmapFor returns an offset, and the shape of bytes that hold n bits from there.
func (g *grower) bitmapFor(n int) (offset int, bytes shape) {
	offset = oneOf(g, 0, 0, 1, 7, 8, 13)
	if g.pick(4) == 0 {
		return offset, shape{rows: (offset + n + 23) / 24, width: 3}
	}
	return offset, flatOf((offset + n + 7) / 8)
}
