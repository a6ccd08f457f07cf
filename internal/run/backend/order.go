package backend

import "github.com/lanewise-go/lanewise/internal/kernel"

// Array is some elements on a device. An empty one may have no Buffer.
type Array struct {
	Span
	Type kernel.Type
	N    int
}

// Ordering is a call of an operation of package order, which has been checked. Dst is not empty, and is
// apart from the inputs, or is the same elements as A if the operation allows that. Only the A of a
// Histogram may be empty.
type Ordering struct {
	Op            string // its name
	Dst, A, Index Array
}
