package expr_test

import (
	"fmt"
	"math"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device/cpu"
	"github.com/lanewise-go/lanewise/device/expr"
)

// TestThreadsShareRows has enough work for several goroutines, in shapes that divide it in each way.
func TestThreadsShareRows(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	shapes := [][2]int{{1, 1_000_003}, {3, 400_001}, {4, 300_000}, {9001, 131}, {400_001, 3}}
	if testing.Short() {
		shapes = shapes[1:2]
	}
	for _, shape := range shapes {
		rows, width := shape[0], shape[1]
		input := make([]float64, rows*width)
		for i := range input {
			input[i] = math.Ldexp(float64(i*31%1009-500), i%7)
		}
		want, wantBits := make([]float64, len(input)), make([]uint8, len(input)/8+2)
		for r := range rows {
			row, result := input[r*width:][:width], want[r*width:][:width]
			require.NoError(t, cpu.DivScalar(result, row, 3))
			cpu.SubScalar(result, result, cpu.Sum[float64](result))
		}
		for i, x := range input {
			if x > 0 {
				wantBits[(i+3)/8] |= 1 << ((i + 3) % 8)
			}
		}
		t.Run(fmt.Sprint(shape), func(t *testing.T) {
			bothWays(t, func(t *testing.T) {
				got, bits := make([]float64, len(input)), make([]uint8, len(wantBits))
				x := expr.From(input).Rows(width)
				thirds := x.DivScalar(3)
				e := thirds.Sub(thirds.RowSum())
				require.NoError(t, expr.Run(expr.From(got).Assign(e), expr.Bits(expr.From(bits), 3, len(input)).Assign(x.GtScalar(0))))
				require.True(t, cpu.Equal(want, got))
				require.True(t, cpu.Equal(wantBits, bits))
				total, err := expr.Sum[float64](e)
				require.NoError(t, err)
				require.Equal(t, cpu.Sum[float64](want), total)
				at, err := expr.ArgMin(e)
				require.NoError(t, err)
				require.Equal(t, cpu.ArgMin(want), at)
			})
		})
	}
}
