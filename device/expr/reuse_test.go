package expr_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/expr"
)

// What one run leaves in the caches must not change the next, whose memory and scalars may relate in other ways.

func TestEqualScalarsThatPartAgain(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		for _, c := range [][2]int{{2, 2}, {2, 2}, {2, 3}, {4, 4}, {5, 1}} {
			x := []int{10}
			require.NoError(t, expr.Run(expr.From(x).Assign(expr.From(x).MulScalar(c[0]).Sub(expr.From(x).MulScalar(c[1])))))
			require.Equal(t, 10*(c[0]-c[1]), x[0])
		}
	})
}

func TestSharingThatChanges(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		leaves := []expr.Expr[int]{expr.From([]int{1}), expr.From([]int{10}), expr.From([]int{100})}
		for turn := range 2 * 27 {
			a, b, c, got := turn%3, turn/3%3, turn/9%3, []int{0}
			require.NoError(t, expr.Run(expr.From(got).Assign(leaves[a].Add(leaves[b].Add(leaves[c]).MulScalar(2)))))
			value := []int{1, 10, 100}
			require.Equal(t, value[a]+2*(value[b]+value[c]), got[0])
		}
	})
}

func TestVariablesThatComeToOverlap(t *testing.T) {
	const n = 96
	dst, other, x := expr.Var[uint32](), expr.Var[uint32](), expr.Var[uint32]()
	rows := x.Rows(8)
	bothWays(t, func(t *testing.T) {
		for _, value := range []expr.Expr[uint32]{x.AddScalar(1), rows.Sub(rows.RowMin()).Add(rows.Columns(0, 1)).AddScalar(1)} {
			for _, shift := range []int{n, n, 0, 0, 1, 1, -1, n - 1, 0, -n, 8, 8} {
				memory := counting(3 * n)
				want := slices.Clone(memory)
				copy(want[n+shift:], counting(2*n + 1)[n+1:])
				dst.Set(memory[n+shift:][:n])
				x.Set(memory[n:][:n])
				require.NoError(t, expr.Run(dst.Assign(value)))
				require.Equal(t, want, memory, "shift %d", shift)

				other.Set(counting(n))
				require.NoError(t, expr.Run(dst.Assign(value), other.Assign(value)))
				other.Set(memory[n+shift:][:n])
				require.ErrorIs(t, expr.Run(dst.Assign(value), other.Assign(value)), device.ErrOverlap)
			}
		}
	})
}

func TestVariablesThatChangeLengthOrClose(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		dst, x := expr.Var[uint32](), expr.Var[uint32]()
		double := dst.Assign(x.Add(x))
		for _, n := range []int{5, 5, 0, 1, 70_000, 4097, 5} {
			got := make([]uint32, n+1)
			dst.Set(got[:n])
			x.SetVector(device.Wrap(counting(n)))
			require.NoError(t, expr.Run(double))
			require.EqualValues(t, 2*max(n-1, 0), slices.Max(got))
			require.Zero(t, got[n])
		}
		x.Set(counting(6))
		require.ErrorIs(t, expr.Run(double), device.ErrLength)
		closed := device.Wrap(counting(5))
		x.SetVector(closed)
		require.NoError(t, closed.Close())
		require.ErrorIs(t, expr.Run(double), device.ErrClosed)
	})
}
