// Package compose runs a kernel that is made of other kernels: conversions of its
// inputs, a core that does the work, and conversions of its outputs. Values pass
// between them through tiles that stay in the first-level cache.
package compose

import (
	"sync"
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/kernel"
)

// TileBytes is the most that one step may read from or write to one operand.
const TileBytes = 8 << 10

// Line is a composed map for one instruction set. It holds functions rather than
// entries of the tables, so that a program links only the conversions that it can reach.
type Line struct {
	Inputs  []Conversion
	Scalar  func(kernel.Words) kernel.Words // converts the only scalar, if that is needed
	Core    kernel.Func
	Outputs []Conversion

	Sizes [kernel.MaxOperands]uint8 // of the elements of each vector
	Tile  int                       // elements in one step, a multiple of 64
}

// Conversion is a Convert kernel between an operand and its tile.
type Conversion struct {
	Operand int
	Convert kernel.Func
}

// tiles has a tile for each operand. The padding keeps equal indexes in different
// cache sets, and stops loads from being mistaken for recent stores 4 KiB away.
type tiles [kernel.MaxOperands][TileBytes + 5*64]byte

// Memory that a kernel is given escapes, so tiles cannot be on the stack.
var spare = sync.Pool{New: func() any { return new(tiles) }}

// Run is a kernel.Func.
func (l *Line) Run(n int, p0, p1, p2, p3 unsafe.Pointer, scalars kernel.Words, stream bool) (result kernel.Words) {
	t := spare.Get().(*tiles)
	if l.Scalar != nil {
		scalars = l.Scalar(scalars)
	}
	p := [...]unsafe.Pointer{p0, p1, p2, p3}
	for {
		step := min(n, l.Tile)
		core := [...]unsafe.Pointer{p[0], p[1], p[2], p[3]}
		for _, c := range l.Inputs {
			core[c.Operand] = unsafe.Pointer(&t[c.Operand])
			c.Convert(step, core[c.Operand], p[c.Operand], nil, nil, kernel.Words{}, false)
		}
		for _, c := range l.Outputs {
			core[c.Operand] = unsafe.Pointer(&t[c.Operand])
		}
		result.Lo |= l.Core(step, core[0], core[1], core[2], core[3], scalars, stream && core[0] == p[0]).Lo
		for _, c := range l.Outputs {
			c.Convert(step, p[c.Operand], core[c.Operand], nil, nil, kernel.Words{}, stream && c.Operand == 0)
		}
		if n -= step; n == 0 {
			break
		}
		for i, size := range l.Sizes {
			p[i] = unsafe.Add(p[i], step*int(size))
		}
	}
	spare.Put(t)
	return result
}
