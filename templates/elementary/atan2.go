package elementary

import "github.com/lanewise-go/lanewise/templates/lane"

// Atan2 returns the angle of (x, y) within 2 ulp, as a number of eighth turns
// plus the arctangent of a ratio no larger than 1/2.
func Atan2(y, x lane.Value) lane.Value {
	zero, one, quarter := x.Bits(0), x.Const(1), x.Const(0.25)
	large, small := bySize(x, y)
	overflows := large.Ge(x.Const(either(x, 0x1p126, 0x1p1022)))
	large, small =
		overflows.Rare(IsInf(large).Select(one, large.Mul(quarter)), large),
		overflows.Rare(IsInf(large).Select(IsInf(small).Select(one, zero), small.Mul(quarter)), small)

	diagonal := small.Add(small).Gt(large)
	nonzero := large.IsZero().Select(one, large)
	t := diagonal.Select(small.Sub(large), small).Div(diagonal.Select(small.Add(large), nonzero))
	eighths := diagonal.Select(one, zero)

	steep, left := y.Abs().Gt(x.Abs()), x.IsNegative()
	eighths = steep.Select(x.Const(2).Sub(eighths), eighths)
	eighths = left.Select(x.Const(4).Sub(eighths), eighths)
	t = steep.Xor(left).Select(t.Neg(), t)

	eighth := []float64{halfPi.like(x)[0] / 2, halfPi.like(x)[1] / 2}
	square := t.Mul(t)
	head := eighths.FMA(x.Const(eighth[0]), t)
	tail := t.Mul(square).FMA(horner(square, atan2Terms.like(x)), eighths.Mul(x.Const(eighth[1])))
	return head.Add(tail).Or(y.SignBit())
}
