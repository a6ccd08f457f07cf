// Package search scores one query against every row of a table of embeddings. A row is as
// long as the query. Sums are formed in A: float32 for floats, and int32 for int8.
package search

import (
	"github.com/lanewise-go/lanewise/device/expr"
	"github.com/lanewise-go/lanewise/device/num"
)

// Dot is the inner product of each row with the query.
func Dot[A, T num.Real](scores []A, rows, query []T) error {
	r, q := expr.Cast[A](expr.From(rows)).Rows(len(query)), expr.Cast[A](expr.From(query))
	return expr.Run(expr.From(scores).Assign(r.Mul(q).RowSum()))
}

// Cosine is the cosine of the angle between each row and the query.
func Cosine[A, T num.Real](scores []float32, rows, query []T) error {
	r, q := expr.Cast[A](expr.From(rows)).Rows(len(query)), expr.Cast[A](expr.From(query))
	dot := func(a, b expr.Expr[A]) expr.Expr[float32] { return expr.Cast[float32](a.Mul(b).RowSum()) }
	return expr.Run(expr.From(scores).Assign(dot(r, q).Div(dot(r, r).Mul(dot(q, q)).Sqrt())))
}

// L2 is the squared distance of each row from the query.
func L2[A, T num.Real](scores []A, rows, query []T) error {
	d := expr.Cast[A](expr.From(rows)).Rows(len(query)).Sub(expr.Cast[A](expr.From(query)))
	return expr.Run(expr.From(scores).Assign(d.Mul(d).RowSum()))
}

// Hamming counts the bits in which each row differs from the query.
func Hamming(distances []int32, rows, query []uint64) error {
	differing := expr.From(rows).Rows(len(query)).Xor(expr.From(query)).OnesCount()
	return expr.Run(expr.From(distances).Assign(expr.Cast[int32](differing.RowSum())))
}
