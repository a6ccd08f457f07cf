package plain

import "github.com/lanewise-go/lanewise/examples/columns"

func bit(bitmap []byte, i int) byte { return bitmap[i>>3] >> (i & 7) & 1 }

// Q6 is the job in package columns.
func Q6(t columns.LineItems, from, until int32) (revenue float64) {
	for i, date := range t.ShipDate.Values {
		discount := t.Discount.Values[i]
		if date >= from && date < until && discount >= 0.05 && discount <= 0.07 && t.Quantity[i] < 24 &&
			bit(t.ShipDate.Valid, i)&bit(t.Discount.Valid, i) != 0 {
			revenue += t.Price[i] * discount
		}
	}
	return revenue
}

// Q1 is the job in package columns.
func Q1(totals *columns.Totals, t columns.LineItems, last int32) {
	*totals = columns.Totals{}
	for i, date := range t.ShipDate.Values {
		if date > last || bit(t.ShipDate.Valid, i) == 0 {
			continue
		}
		group := 2*t.ReturnFlag[i] + t.Status[i]
		totals.Quantity[group] += t.Quantity[i]
		totals.Price[group] += t.Price[i]
		totals.Rows[group]++
		if bit(t.Discount.Valid, i) != 0 {
			net := t.Price[i] * (1 - t.Discount.Values[i])
			totals.Discounted[group] += net
			totals.Charged[group] += net * (1 + t.Tax[i])
			totals.Discount[group] += t.Discount.Values[i]
			totals.WithDiscount[group]++
		}
	}
}

// Take is the job in package columns.
func Take(dst, src columns.Nullable[float64], indexes []int32) {
	for i, from := range indexes {
		dst.Values[i] = src.Values[from]
		dst.Valid[i>>3] = dst.Valid[i>>3]&^(1<<(i&7)) | bit(src.Valid, int(from))<<(i&7)
	}
}
