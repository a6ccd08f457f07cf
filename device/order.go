package device

import (
	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/internal/run/order"
	"github.com/lanewise-go/lanewise/internal/run/store"
)

// Sort sets dst to the elements of a from the lowest to the highest. It agrees with
// [slices.Sort], so NaNs come first, and it puts -0 before +0. Every element keeps its
// bits. dst may be a. On a device it needs room for one more vector of that length.
func Sort[T num.Real](dst, a *Vector[T]) error {
	return runOrder(&order.Sort, named("dst", dst), named("a", a))
}

// ArgSort sets dst to the indexes of a's elements in the order of [Sort]. Equal elements,
// and all NaNs, stay in the order that they had. If I cannot hold every index of a, that is [ErrLength].
func ArgSort[I num.Integer, T num.Real](dst *Vector[I], a *Vector[T]) error {
	return runOrder(&order.ArgSort, named("dst", dst), named("a", a))
}

// TopK sets dst to the indexes of the dst.Len() highest elements of a, the highest first.
// They are what repeated [ArgMax] would give: NaNs first, +0 before -0, and the earlier of
// equals. If dst is longer than a, or I cannot hold every index of a, that is [ErrLength].
func TopK[I num.Integer, T num.Real](dst *Vector[I], a *Vector[T]) error {
	return runOrder(&order.TopK, named("dst", dst), named("a", a))
}

// CumSum sets dst[i] to the sum of a[:i+1]. As in [Sum], each element is converted to the
// widest type of A's kind, and each sum to A. The order of additions is fixed: dst[i] depends
// only on a[:i+1], and is not below dst[i-1] unless a[i] is negative or an integer wraps.
func CumSum[A num.Number, T num.Element](dst *Vector[A], a *Vector[T]) error {
	return runOrder(&order.CumSum, named("dst", dst), named("a", a))
}

// Take is the loop
//
//	for i := range dst { dst[i] = table[index[i]] }
//
// An index that is negative or too large gives zero, the others are done, and the error is [ErrOutOfRange].
func Take[T num.Element, I num.Integer](dst, table *Vector[T], index *Vector[I]) error {
	return runOrder(&order.Take, named("dst", dst), named("table", table), named("index", index))
}

// Put is the loop
//
//	for i := range a { dst[index[i]] = a[i] }
//
// so a repeated index keeps its last value, on every place. An index that is negative or
// too large is skipped, the others are done, and the error is [ErrOutOfRange].
func Put[T num.Element, I num.Integer](dst *Vector[T], index *Vector[I], a *Vector[T]) error {
	return runOrder(&order.Put, named("dst", dst), named("a", a), named("index", index))
}

// Histogram sets counts[v] to how many elements of a are v. Counts wrap on overflow. A value
// that is negative or too large is skipped, the others are counted, and the error is [ErrOutOfRange].
func Histogram[C, I num.Integer](counts *Vector[C], a *Vector[I]) error {
	return runOrder(&order.Histogram, named("counts", counts), named("a", a))
}

func named[T num.Element](name string, v *Vector[T]) store.Operand {
	return store.Operand{Name: name, View: v.view()}
}

func runOrder(op *order.Op, operands ...store.Operand) error {
	return failed(op.Name, store.Order(op, operands...))
}
