// Package columns answers queries over columns that are laid out as Apache Arrow's arrays are.
package columns

import (
	"github.com/lanewise-go/lanewise/device/expr"
	"github.com/lanewise-go/lanewise/device/num"
)

// Nullable is a column that may hold nulls.
type Nullable[T num.Number] struct {
	Values []T
	Valid  []byte // a bit for each value, low bit first, which is clear for a null
}

func (c Nullable[T]) read() (values expr.Expr[T], valid expr.Expr[bool]) {
	return expr.From(c.Values), expr.Bits(expr.From(c.Valid), 0, len(c.Values))
}

// LineItems is the part of TPC-H's table that its queries 1 and 6 read.
type LineItems struct {
	ShipDate             Nullable[int32] // in days
	Discount             Nullable[float64]
	Quantity, Price, Tax []float64
	ReturnFlag, Status   []uint8 // dictionary codes, below 3 and 2
}

// Q6 is the revenue from discounts of 5 to 7% on small orders, shipped in a range of days.
func Q6(t LineItems, from, until int32) (float64, error) {
	date, dated := t.ShipDate.read()
	discount, discounted := t.Discount.read()
	where := dated.And(date.GeScalar(from)).And(date.LtScalar(until)).
		And(discounted).And(discount.GeScalar(0.05)).And(discount.LeScalar(0.07)).
		And(expr.From(t.Quantity).LtScalar(24))
	return expr.Sum[float64](expr.Select(where, expr.From(t.Price).Mul(discount), expr.Const(0.0)))
}

// Groups is how many pairs of return flag and status there are.
const Groups = 3 * 2

// Totals has the sums of query 1 for each group, at 2*ReturnFlag + Status. Its averages
// are quotients of these. As in SQL, a sum skips nulls.
type Totals struct {
	Quantity, Price, Rows                       [Groups]float64
	Discounted, Charged, Discount, WithDiscount [Groups]float64
}

// Q1 sums the items that were shipped by some day. It forms all 42 sums in one pass.
func Q1(totals *Totals, t LineItems, last int32) error {
	date, dated := t.ShipDate.read()
	discount, discounted := t.Discount.read()
	zero, one, price := expr.Const(0.0), expr.Const(1.0), expr.From(t.Price)
	net := price.Mul(one.Sub(discount))
	group, shipped := expr.From(t.ReturnFlag).MulScalar(2).Add(expr.From(t.Status)), dated.And(date.LeScalar(last))
	quantity, charged := expr.From(t.Quantity), net.Mul(expr.From(t.Tax).AddScalar(1))
	var all []expr.Assignment
	for g := range Groups {
		sum := func(dst *[Groups]float64, where expr.Expr[bool], x expr.Expr[float64]) expr.Assignment {
			return expr.From(dst[g : g+1]).Assign(expr.Select(where, x, zero).RowSum())
		}
		member := shipped.And(group.EqScalar(uint8(g)))
		known := member.And(discounted)
		all = append(all, sum(&totals.Quantity, member, quantity), sum(&totals.Price, member, price), sum(&totals.Rows, member, one),
			sum(&totals.Discounted, known, net), sum(&totals.Charged, known, charged),
			sum(&totals.Discount, known, discount), sum(&totals.WithDiscount, known, one))
	}
	return expr.Run(all...)
}

// Take copies the values at some indexes, and whether each is null.
func Take[T num.Number](dst, src Nullable[T], indexes []int32) error {
	values, valid := dst.read()
	i := expr.From(indexes)
	bit := expr.Take(expr.From(src.Valid), i.ShrScalar(3)).Shr(expr.Cast[byte](i.AndScalar(7))).AndScalar(1)
	return expr.Run(values.Assign(expr.Take(expr.From(src.Values), i)), valid.Assign(bit.NeScalar(0)))
}
