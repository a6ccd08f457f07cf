package lane

import "slices"

// Layout is how an element lies in memory: as a record of integers of one width.
// A real number has one part, a complex number two, and an RGB pixel three.
type Layout struct{ Bits, Parts int }

// Bytes returns the size of an element.
func (l Layout) Bytes() int { return l.Bits / 8 * l.Parts }

// MaxRecord is the most bytes in the element of a Dense operand. The parts of a
// longer record are Strided operands.
const MaxRecord = 64

// Access says how a loop finds an operand's elements. At run time each operand has
// three numbers: a start, a pitch and a step. Row r begins at start + r*pitch bytes.
type Access uint8

const (
	// Dense elements follow one another along a row. All of an element may be read,
	// whichever parts are used.
	Dense Access = iota
	// Strided elements are step bytes apart along a row. Nothing between them is touched.
	Strided
	// PerRow has one element for each row. RowLoad reads it, or a Fold writes it.
	PerRow
	// Table is read by Lookup, and is the same for every row.
	Table
	// Counting has no memory. Element c of row r is the integer start + r*pitch + c*step.
	Counting
)

// MaxSmallTable is the most bytes in a table that a target may hold in registers.
const MaxSmallTable = 256

// Operand is memory that a program reads or writes.
type Operand struct {
	Layout
	Access Access
	// Entries is the length of a Table of up to MaxSmallTable bytes, and else 0.
	Entries int
	// Store is empty, or has what is written to each part. A part whose node does
	// not exist is left alone: it is not even written with its old value.
	Store []Node
	// Streams is set if the caller may ask for the stores to bypass the caches.
	Streams bool
}

// Written reports whether the program stores to the operand's elements.
func (o Operand) Written() bool { return len(o.Store) > 0 }

func (o Operand) equal(q Operand) bool {
	return o.Layout == q.Layout && o.Access == q.Access && o.Entries == q.Entries && o.Streams == q.Streams && slices.Equal(o.Store, q.Store)
}
