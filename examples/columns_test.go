package examples_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/examples/columns"
	"github.com/lanewise-go/lanewise/internal/testkit/plain"
)

const items = 20_003

func lineItems() columns.LineItems {
	t := columns.LineItems{
		ShipDate: columns.Nullable[int32]{Values: uniform[int32](1, items, 0, 1000), Valid: randomBytes(2, (items+7)/8)},
		Discount: columns.Nullable[float64]{Values: uniform[float64](3, items, 0, 11), Valid: randomBytes(4, (items+7)/8)},
		Quantity: uniform[float64](5, items, 1, 50), Price: uniform[float64](6, items, 900, 100_000), Tax: uniform[float64](7, items, 0, 0.08),
		ReturnFlag: uniform[uint8](8, items, 0, 3), Status: uniform[uint8](9, items, 0, 2),
	}
	for i, percent := range t.Discount.Values {
		t.Discount.Values[i] = math.Floor(percent) / 100
		if t.Discount.Valid[i/8]>>(i%8)&1 == 0 && i%2 == 0 {
			t.Discount.Values[i] = math.NaN() // what lies under a null must not matter
		}
	}
	return t
}

func TestQ6(t *testing.T) {
	got, err := columns.Q6(lineItems(), 300, 665)
	require.NoError(t, err)
	require.InEpsilon(t, plain.Q6(lineItems(), 300, 665), got, 1e-12)
}

func TestQ1(t *testing.T) {
	var got, want columns.Totals
	require.NoError(t, columns.Q1(&got, lineItems(), 900))
	plain.Q1(&want, lineItems(), 900)
	all := func(x columns.Totals) []float64 {
		return slices.Concat(x.Quantity[:], x.Price[:], x.Rows[:], x.Discounted[:], x.Charged[:], x.Discount[:], x.WithDiscount[:])
	}
	require.InEpsilonSlice(t, all(want), all(got), 1e-12)
}

func TestTake(t *testing.T) {
	src := columns.Nullable[float64]{Values: uniform[float64](1, items, 0, 1), Valid: randomBytes(2, (items+7)/8)}
	indexes := uniform[int32](3, 1001, 0, items)
	column := func() columns.Nullable[float64] {
		return columns.Nullable[float64]{Values: make([]float64, len(indexes)), Valid: randomBytes(4, (len(indexes)+7)/8)}
	}
	got, want := column(), column()
	require.NoError(t, columns.Take(got, src, indexes))
	plain.Take(want, src, indexes)
	require.Equal(t, want, got)

	indexes[7] = items
	require.ErrorIs(t, columns.Take(got, src, indexes), device.ErrOutOfRange)
}
