package store

import (
	"fmt"
	"math"

	"github.com/lanewise-go/lanewise/internal/fault"
	"github.com/lanewise-go/lanewise/internal/kernel"
)

// Position is a place in a storage, which may be out of its range. The zero
// Position is the null pointer.
type Position struct {
	Storage *Storage
	Offset  int // in bytes
}

// lost is the offset of a position that has been moved too far to represent.
const lost = math.MinInt

// Nowhere is the position in a view that has ended. Using it is ErrClosed.
var Nowhere = Position{Storage: new(Storage)}

// Start returns the position of the first element.
func (v *View) Start() Position { return Position{v.Storage, v.Offset} }

// Plus returns the position k elements on. It never wraps round.
func (p Position) Plus(k int, t kernel.Type) Position {
	most, offset := kernel.Count(t, maxBytes), p.Offset+k*t.Size()
	if p.Offset == lost || k > most || k < -most || offset > maxBytes || offset < -maxBytes {
		offset = lost
	}
	return Position{p.Storage, offset}
}

// Distance returns how many elements p is after q.
func (p Position) Distance(q Position, t kernel.Type) (int, error) {
	switch {
	case p.Storage != q.Storage:
		return 0, fmt.Errorf("%w: the pointers are into different vectors", fault.ErrOutOfRange)
	case p.Offset == lost || q.Offset == lost:
		return 0, fmt.Errorf("%w: a pointer has been moved beyond any vector", fault.ErrOutOfRange)
	case (p.Offset-q.Offset)%t.Size() != 0:
		return 0, fmt.Errorf("%w: the pointers are not a whole number of elements apart", fault.ErrAlignment)
	}
	return (p.Offset - q.Offset) / t.Size(), nil
}

// Addr returns the position's address, or 0 if it has none.
func (p Position) Addr() uint64 {
	if p.Storage == nil || p.Storage.Meta || p.Offset == lost {
		return 0
	}
	if b := p.Storage.block.Load(); b != nil {
		return Region{p.Storage, b, p.Offset}.Addr()
	}
	return 0
}

// Open returns the memory of the element at p.
func (p Position) Open(t kernel.Type) (r Region, err error) {
	if p.Storage == nil {
		return r, fmt.Errorf("%w: the pointer is nil", fault.ErrOutOfRange)
	}
	switch r = (Region{p.Storage, p.Storage.block.Load(), p.Offset}); {
	case r.memory == nil:
		return r, fault.ErrClosed
	case p.Offset == lost:
		return r, fmt.Errorf("%w: the index is beyond any vector", fault.ErrOutOfRange)
	case p.Offset < 0 || p.Offset > r.Bytes-t.Size():
		return r, fmt.Errorf("%w: index %d, length %d", fault.ErrOutOfRange, p.Offset/t.Size(), r.Bytes/t.Size())
	}
	return r, nil
}
