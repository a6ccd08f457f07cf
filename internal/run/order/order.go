// Package order sorts, ranks, scans, gathers, scatters and counts in memory that the CPU can reach.
//
// Elements are turned into integer keys, so that one algorithm serves every type of a width. The
// inner loops are the vector routines of package asm, each with a twin in Go for other machines.
package order

import (
	"fmt"
	"math"
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/fault"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/host"
)

// Array is a slice without its type.
type Array struct {
	Type  kernel.Type
	Start unsafe.Pointer
	N     int
}

// Bytes returns the size of the array.
func (a Array) Bytes() int { return a.N * a.Type.Size() }

// at returns the address of an element.
func (a Array) at(i int) unsafe.Pointer { return unsafe.Add(a.Start, i*a.Type.Size()) }

// elements returns an array as a slice of any type of its size.
func elements[T any](a Array) []T { return unsafe.Slice((*T)(a.Start), a.N) }

func arrayOf[T any](t kernel.Type, s []T) Array {
	return Array{t, unsafe.Pointer(unsafe.SliceData(s)), len(s)}
}

// Call is the operands of an operation. Only Take and Put have an Index, and the table of Take is A.
type Call struct {
	Dst, A, Index Array
	Threads       int // the most goroutines to use, or 0 for the process's setting
}

// Op is one of the operations.
type Op struct {
	Name string
	// Check returns ErrLength if the lengths do not suit the operation. It reads no memory.
	Check func(Call) error
	// InPlace is set if Dst may be the same elements as A.
	InPlace bool

	run func(Call) error // Dst is apart from the inputs, or as InPlace allows
}

// The operations. Each is a variable of its own, so that a program links only those that it uses.
var (
	Sort      = Op{"Sort", checkEqual, true, sortValues}
	ArgSort   = Op{"ArgSort", checkArgSort, false, argSort}
	TopK      = Op{"TopK", checkTopK, false, topK}
	CumSum    = Op{"CumSum", checkEqual, true, cumSum}
	Take      = Op{"Take", checkTake, false, take}
	Put       = Op{"Put", checkPut, false, put}
	Histogram = Op{"Histogram", func(Call) error { return nil }, false, histogram}
)

// ErrBadIndex is the error of Take, Put and Histogram for an index that they skipped.
var ErrBadIndex error = badIndex{}

// badIndex is a type, since a variable that wrapped the error would need code to run as every program starts.
type badIndex struct{}

func (badIndex) Error() string { return "out of range: an index is negative or too large" }
func (badIndex) Unwrap() error { return fault.ErrOutOfRange }

// Run checks a call and does it, as if the inputs had been read first. Every
// error but ErrBadIndex comes before anything is written.
func (op *Op) Run(c Call) (err error) {
	if err := op.Check(c); err != nil {
		return err
	}
	host.Touch(c.Dst.Start, c.Dst.Bytes(), true)
	for _, input := range []*Array{&c.A, &c.Index} {
		host.Touch(input.Start, input.Bytes(), false)
		if op.Overwrites(c.Dst, uint64(uintptr(c.Dst.Start)), *input, uint64(uintptr(input.Start))) {
			if input.Start, err = host.Clone(new([]byte), input.Start, input.Bytes()); err != nil {
				return err
			}
		}
	}
	return op.run(c)
}

// Overwrites reports whether an input at some address must be copied before dst is written.
func (op *Op) Overwrites(dst Array, to uint64, input Array, from uint64) bool {
	same := to == from && dst.Type.Size() == input.Type.Size()
	return kernel.Collide(to, dst.Bytes(), from, input.Bytes()) && (!same || !op.InPlace)
}

func checkEqual(c Call) error {
	if c.Dst.N != c.A.N {
		return fmt.Errorf("%w: len(dst) = %d, len(a) = %d", fault.ErrLength, c.Dst.N, c.A.N)
	}
	return nil
}

func checkArgSort(c Call) error {
	if err := checkEqual(c); err != nil {
		return err
	}
	return checkTopK(c)
}

func checkTopK(c Call) error {
	switch {
	case c.Dst.N > c.A.N:
		return fmt.Errorf("%w: len(dst) = %d is more than len(a) = %d", fault.ErrLength, c.Dst.N, c.A.N)
	case c.A.N > Reach(c.Dst.Type):
		return fmt.Errorf("%w: %v cannot hold every index for len(a) = %d", fault.ErrLength, c.Dst.Type, c.A.N)
	}
	return nil
}

func checkTake(c Call) error {
	if c.Dst.N != c.Index.N {
		return fmt.Errorf("%w: len(dst) = %d, len(index) = %d", fault.ErrLength, c.Dst.N, c.Index.N)
	}
	return nil
}

func checkPut(c Call) error {
	if c.Index.N != c.A.N {
		return fmt.Errorf("%w: len(index) = %d, len(a) = %d", fault.ErrLength, c.Index.N, c.A.N)
	}
	return nil
}

// Reach returns how many elements an integer type can index. Read without
// its sign, a negative index is beyond that, so one comparison finds both faults.
func Reach(index kernel.Type) int {
	_, highest := kernel.Range(index)
	return int(min(highest.Lo, math.MaxInt-1)) + 1
}
