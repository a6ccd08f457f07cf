package expr

import (
	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/internal/compile/graph"
	"github.com/lanewise-go/lanewise/internal/kernel"
)

func (f *formula[T]) Rows(width int) Expr[T] {
	return (*formula[T])(graph.Follow(&graph.Rows, graph.Sizes(width, 0), f.node(), nil, nil))
}

func (f *formula[T]) Columns(lo, hi int) Expr[T] {
	return (*formula[T])(graph.Follow(&graph.Columns, graph.Sizes(lo, hi), f.node(), nil, nil))
}

func (f *formula[T]) Repeat(k int) Expr[T] {
	return (*formula[T])(graph.Follow(&graph.Repeat, graph.Sizes(k, 0), f.node(), nil, nil))
}

func (f *formula[T]) RowSum() Expr[T] {
	return (*formula[T])(graph.Follow(&graph.RowSum, kernel.Words{}, f.node(), nil, nil))
}

func (f *formula[T]) RowMin() Expr[T] {
	return (*formula[T])(graph.Follow(&graph.RowMin, kernel.Words{}, f.node(), nil, nil))
}

func (f *formula[T]) RowMax() Expr[T] {
	return (*formula[T])(graph.Follow(&graph.RowMax, kernel.Words{}, f.node(), nil, nil))
}

// RowArgMin is where each row first has its lowest element, by the rules of [ArgMin], in
// the shape of RowSum. If I is too narrow to number a row's elements, that is [device.ErrLength].
func RowArgMin[I num.Integer, T num.Real](e Expr[T]) Expr[I] {
	n := nodeOf(e)
	return step[I, T](&graph.RowArgMin, 0, kernel.Words{}, n, (*formula[T])(n).RowMin().node(), nil)
}

// RowArgMax is [RowArgMin] for the highest element.
func RowArgMax[I num.Integer, T num.Real](e Expr[T]) Expr[I] {
	n := nodeOf(e)
	return step[I, T](&graph.RowArgMax, 0, kernel.Words{}, n, (*formula[T])(n).RowMax().node(), nil)
}

// Index is the flat formula 0, 1, … n-1, with no memory behind it. It counts in integers,
// and then converts. If T is an integer type too narrow for n-1, that is [device.ErrLength].
func Index[T num.Number](n int) Expr[T] {
	return step[T, T](&graph.Index, 0, graph.Sizes(n, 0), nil, nil, nil)
}

// Take is table[index[i]], in the shape of index. The table is flat memory: [From], [Of] or
// [Var]. An index that is negative or too large touches no memory and gives zero; the
// other elements are done, and the run returns [device.ErrOutOfRange].
func Take[T num.Element, I num.Integer](table Expr[T], index Expr[I]) Expr[T] {
	return step[T, I](&graph.Take, 0, kernel.Words{}, nodeOf(table), nodeOf(index), nil)
}

// Bits is the n bits of a bitmap from bit offset on, as a flat formula. The low bit of each
// byte comes first, as in Apache Arrow. As a destination, it changes no other bits, but
// rewrites the whole of its first and last bytes.
func Bits(bytes Expr[uint8], offset, n int) Expr[bool] {
	return step[bool, uint8](&graph.Bits, 0, graph.Sizes(offset, n), nodeOf(bytes), nil, nil)
}
