package cpu

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/internal/run/order"
)

// Sort sets dst to the elements of a from the lowest to the highest. It agrees with
// [slices.Sort], so NaNs come first, and it puts -0 before +0. Every element keeps its
// bits. dst may be a, and the memory that it needs does not grow with the length.
func Sort[T num.Real](dst, a []T) {
	_ = runOrder(&order.Sort, order.Call{Dst: array(dst), A: array(a)})
}

// ArgSort sets dst to the indexes of a's elements in the order of [Sort]. Equal elements,
// and all NaNs, stay in the order that they had. It panics with [ErrLength] if I cannot
// hold every index of a.
func ArgSort[I num.Integer, T num.Real](dst []I, a []T) {
	_ = runOrder(&order.ArgSort, order.Call{Dst: array(dst), A: array(a)})
}

// TopK sets dst to the indexes of the len(dst) highest elements of a, the highest first.
// They are what repeated [ArgMax] would give: NaNs first, +0 before -0, and the earlier of
// equals. It panics with [ErrLength] if dst is longer than a, or I cannot hold every index of a.
func TopK[I num.Integer, T num.Real](dst []I, a []T) {
	_ = runOrder(&order.TopK, order.Call{Dst: array(dst), A: array(a)})
}

// CumSum sets dst[i] to the sum of a[:i+1]. As in [Sum], each element is converted to the
// widest type of A's kind, and each sum to A. The order of additions is fixed: dst[i] depends
// only on a[:i+1], and is not below dst[i-1] unless a[i] is negative or an integer wraps.
func CumSum[A num.Number, T num.Element](dst []A, a []T) {
	_ = runOrder(&order.CumSum, order.Call{Dst: array(dst), A: array(a)})
}

// Take is the loop
//
//	for i := range dst { dst[i] = table[index[i]] }
//
// An index that is negative or too large gives zero, the others are done, and the error is [ErrOutOfRange].
func Take[T num.Element, I num.Integer](dst, table []T, index []I) error {
	if order.TakeShort(dst, table, index) {
		return nil
	}
	return runOrder(&order.Take, order.Call{Dst: array(dst), A: array(table), Index: array(index)})
}

// Put is the loop
//
//	for i := range a { dst[index[i]] = a[i] }
//
// so a repeated index keeps its last value. An index that is negative or too large is
// skipped, the others are done, and the error is [ErrOutOfRange].
func Put[T num.Element, I num.Integer](dst []T, index []I, a []T) error {
	if order.PutShort(dst, index, a) {
		return nil
	}
	return runOrder(&order.Put, order.Call{Dst: array(dst), A: array(a), Index: array(index)})
}

// Histogram sets counts[v] to how many elements of a are v. Counts wrap on overflow. A value
// that is negative or too large is skipped, the others are counted, and the error is [ErrOutOfRange].
func Histogram[C, I num.Integer](counts []C, a []I) error {
	return runOrder(&order.Histogram, order.Call{Dst: array(counts), A: array(a)})
}

func array[T num.Element](s []T) order.Array {
	return order.Array{Type: num.TypeOf[T](), Start: unsafe.Pointer(unsafe.SliceData(s)), N: len(s)}
}

func runOrder(op *order.Op, c order.Call) error { return afterWork(op.Name, op.Run(c)) }

// afterWork returns an error that reports a bad index, and panics with any other.
func afterWork(function string, err error) error {
	if err == nil {
		return nil
	}
	if err = fmt.Errorf("cpu.%s: %w", function, err); !errors.Is(err, ErrOutOfRange) {
		panic(err)
	}
	return err
}
