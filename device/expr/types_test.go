package expr_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device/cpu"
	"github.com/lanewise-go/lanewise/device/expr"
	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
	"github.com/lanewise-go/lanewise/internal/testkit/sample"
)

// The random runs keep to a few types. These tests have the rest.

const typedRows = 9

var typedWidths = []int{3, 37, 300}

func draw[T num.Element](n int, next func(kernel.Type) kernel.Words) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = kernel.Unpack[T](next(num.TypeOf[T]()))
	}
	return values
}

func requireSame[T num.Element](t *testing.T, want, got T) {
	t.Helper()
	require.NoError(t, sample.Compare(num.TypeOf[T](), kernel.Pack(got), oracle.Exactly(kernel.Pack(want))), "%T", got)
}

func extremes[T num.Real](t *testing.T) {
	source := sample.New(1)
	for _, width := range typedWidths {
		values := append(draw[T](4*width, source.Any), draw[T]((typedRows-4)*width, source.Ordinary)...)
		x, lowest, at := expr.From(values).Rows(width), make([]T, typedRows), make([]int16, typedRows)
		require.NoError(t, expr.Run(expr.From(lowest).Assign(x.RowMin()), expr.From(at).Assign(expr.RowArgMax[int16](x))))
		for r := range typedRows {
			want, _ := cpu.MinOf(values[r*width:][:width])
			requireSame(t, want, lowest[r])
			require.EqualValues(t, cpu.ArgMax(values[r*width:][:width]), at[r])
		}
	}
}

// wideSums is for types whose RowSum has the bits of Sum.
func wideSums[T num.Number](t *testing.T) {
	for _, width := range typedWidths {
		values, sums := draw[T](typedRows*width, sample.New(2).Ordinary), make([]T, typedRows)
		require.NoError(t, expr.Run(expr.From(sums).Assign(expr.From(values).Rows(width).RowSum())))
		for r, got := range sums {
			requireSame(t, cpu.Sum[T](values[r*width:][:width]), got)
		}
	}
}

func TestRowReductionsOfOtherTypes(t *testing.T) {
	tests := []func(*testing.T){
		extremes[num.Float16], wideSums[complex128], extremes[int8], extremes[num.Float8E4M3], extremes[num.BFloat16],
		extremes[uint16], extremes[int64], extremes[uint64], wideSums[uint32], wideSums[int64],
	}
	if testing.Short() {
		tests = tests[:2]
	}
	bothWays(t, func(t *testing.T) {
		for _, test := range tests {
			test(t)
		}
	})
}
