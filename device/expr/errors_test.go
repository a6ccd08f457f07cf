package expr_test

import (
	"errors"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/expr"
	"github.com/lanewise-go/lanewise/device/num"
)

// into returns an assignment of a formula to n new elements.
func into[T num.Element](n int, e expr.Expr[T]) expr.Assignment {
	return expr.From(make([]T, n)).Assign(e)
}

func TestErrorsComeBeforeAnyWork(t *testing.T) {
	flat := func(n int) expr.Expr[float32] { return expr.From(make([]float32, n)) }
	x, bytes := flat(12), expr.From(make([]uint8, 2))
	meta, err := device.New[float32](device.Meta(), 12)
	require.NoError(t, err)
	for _, c := range []struct {
		assignment expr.Assignment
		is         error
		says       string
	}{
		{into(12, x.Add(flat(4))), device.ErrLength, "Add: wrong length: 12 elements and 4 elements do not fit"},
		{into(12, x.Add(flat(1))), device.ErrLength, "12 elements and 1 element"},
		{into(12, x.Rows(4).Add(x.Rows(3))), device.ErrLength, "3 rows of 4 and 4 rows of 3"},
		{into(12, x.Rows(4).Add(x)), device.ErrLength, "3 rows of 4 and 12 elements"},
		{into(12, flat(3).Rows(1).Mul(flat(4))), device.ErrLength, "3 rows of 1 and 4 elements"},
		{into(12, x.Rows(0)), device.ErrLength, "a row cannot have 0 elements"},
		{into(12, x.Rows(5)), device.ErrLength, "12 elements cannot be cut into rows of 5"},
		{into(12, x.Rows(4).Rows(6)), device.ErrLength, "neither width divides the other"},
		{into(12, x.Rows(4).Columns(3, 5)), device.ErrLength, "columns 3 to 5 are not a part of 3 rows of 4"},
		{into(12, x.Columns(-1, 11)), device.ErrLength, "columns -1 to 11"},
		{into(12, x.Repeat(0)), device.ErrLength, "cannot be repeated 0 times"},
		{into(12, x.Repeat(math.MaxInt/4)), device.ErrLength, "too many elements"},
		{into(4, x.Rows(4)), device.ErrLength, "3 rows of 4 cannot be assigned to 4 elements"},
		{flat(12).Rows(3).Assign(x.Rows(4)), device.ErrLength, "3 rows of 4 cannot be assigned to 4 rows of 3"},
		{flat(3).Rows(1).Assign(x.Rows(4)), device.ErrLength, "cannot be assigned"},
		{into(1, flat(0).RowMax()), device.ErrLength, "RowMax: wrong length: there are no elements"},
		{into(1, expr.Const(1.0).RowSum()), device.ErrLength, "no vector"},
		{into(129, expr.Index[int8](129)), device.ErrLength, "int8 is too narrow to number 129 elements"},
		{into(1, expr.Index[int](-1)), device.ErrLength, "-1 elements"},
		{into(1, expr.RowArgMin[uint8](flat(257))), device.ErrLength, "uint8 is too narrow"},
		{into(9, expr.Bits(bytes, 8, 9)), device.ErrLength, "9 bits from bit 8 are not a part of 2 bytes"},
		{into(9, expr.Bits(bytes, math.MaxInt, 9)), device.ErrLength, "not a part"},

		{into(12, x.Shl(x)), errors.ErrUnsupported, "Shl is not defined on float32"},
		{into(1, expr.Const(1i).Abs()), errors.ErrUnsupported, "Abs is not defined on complex128"},
		{into(1, expr.From([]complex64{1}).RowMax()), errors.ErrUnsupported, "RowMax is not defined on complex64"},
		{into(1, bytes.RowSum()), errors.ErrUnsupported, "Cast"},
		{into(1, x.GtScalar(0).RowSum()), errors.ErrUnsupported, "Cast"},
		{into(1, expr.Cast[num.Complex32](x).RowSum()), errors.ErrUnsupported, "Cast"},
		{into(12, expr.Bitcast[int64](x)), errors.ErrUnsupported, "types of one size"},
		{into(2, expr.Take(x.Neg(), bytes)), errors.ErrUnsupported, "flat memory"},
		{x.Neg().Assign(x), errors.ErrUnsupported, "the result of Neg cannot be assigned to"},
		{x.Repeat(1).Assign(x), errors.ErrUnsupported, "the result of Repeat"},

		{x.Assign(nil), expr.ErrNil, ""},
		{into(12, x.Add(nil)), expr.ErrNil, ""},
		{into(1, expr.RowArgMax[int, int](nil)), expr.ErrNil, ""},
		{expr.Assignment{}, expr.ErrNil, ""},
		{into(12, expr.Var[int]().Neg()), expr.ErrNil, "has not been set"},
		{into(12, expr.Variable[int]{}.Neg()), expr.ErrNil, ""},
		{into(12, expr.Parameter[float32]{}.Add(x)), expr.ErrNil, ""},
		{into(12, expr.Of[int](nil)), device.ErrClosed, ""},
		{into(12, expr.Of(meta)), device.ErrPlaceMismatch, "cpu and meta"},
		{x.Assign(x), device.ErrOverlap, ""},
	} {
		first := []int{0}
		err := expr.Run(expr.From(first).Assign(expr.Const(1)), x.Columns(0, 1).Assign(expr.Const[float32](0)), c.assignment)
		require.ErrorIs(t, err, c.is, c.assignment)
		require.ErrorContains(t, err, c.says, c.assignment)
		require.Zero(t, first[0], c.assignment)
	}
}

func TestZeroParameterAndVariable(t *testing.T) {
	var p expr.Parameter[int]
	p.Set(3)
	require.Zero(t, p.Get())
	require.ErrorIs(t, expr.Eval(device.Wrap([]int{1}), p), expr.ErrNil)
	var v expr.Variable[int]
	v.Set([]int{1})
	v.SetVector(nil)
	require.ErrorIs(t, expr.Run(v.Assign(expr.Const(1))), expr.ErrNil)
}

func TestNothingToCompute(t *testing.T) {
	require.NoError(t, expr.Run())
	require.ErrorIs(t, expr.Eval(nil, expr.Const(1)), device.ErrClosed)
	_, err := expr.Sum[int](expr.Const(1))
	require.ErrorIs(t, err, device.ErrLength)

	none := expr.From[int](nil)
	require.NoError(t, expr.Run(none.Assign(none.DivScalar(0))))
	require.NoError(t, expr.Run(none.Assign(none.Rows(7).Div(expr.From(make([]int, 7))).RowMax())))
	for _, e := range []expr.Expr[int]{none, none.Rows(3)} {
		at, err := expr.ArgMin(e)
		require.NoError(t, err)
		require.Equal(t, -1, at)
	}
}

func TestMetaIsOnlyChecked(t *testing.T) {
	a, _ := device.New[int](device.Meta(), 6)
	b, _ := device.New[int](device.Meta(), 6)
	x, y := expr.Of(a).Rows(3), expr.Of(b).Rows(3)
	require.NoError(t, expr.Run(x.Assign(y.RowSum()), y.Assign(x.Columns(1, 2))))
	require.ErrorIs(t, expr.Run(x.Assign(y), x.Columns(2, 3).Assign(y.RowSum())), device.ErrOverlap)
	_, ok, err := expr.MinOf(x)
	require.ErrorIs(t, err, device.ErrNoData)
	require.False(t, ok)
}
