package elementary

import (
	"math"

	"github.com/lanewise-go/lanewise/templates/lane"
)

// bySize returns |x| and |y| in order. A NaN counts as the larger.
func bySize(x, y lane.Value) (large, small lane.Value) {
	x, y = x.Abs().Signed(), y.Abs().Signed()
	return x.Max(y).Float(), x.Min(y).Float()
}

// sizes holds the magnitudes of two numbers that are to be squared. Unless the larger
// is tiny or huge, the squares and their rounding errors stay in range.
type sizes struct {
	large, small         lane.Value
	tiny, huge, infinite lane.Value // masks; 0 counts as tiny, and NaN as huge
}

func measure(x, y lane.Value) sizes {
	large, small := bySize(x, y)
	return sizes{
		large: large, small: small,
		tiny:     large.Lt(x.Const(either(x, 0x1p-40, 0x1p-450))),
		huge:     large.Signed().Gt(x.Const(either(x, 0x1p60, 0x1p500)).Signed()),
		infinite: large.Eq(infinity(x)).Or(small.Eq(infinity(x))),
	}
}

// rescaling is the even power of two that brings a tiny or huge size into range.
func rescaling(x lane.Value) int { return either(x, 100, 700) }

// powers returns 2^exponent where the size is tiny, and 2^-exponent elsewhere.
func (s sizes) powers(exponent int) lane.Value {
	return s.tiny.Select(s.large.Const(math.Ldexp(1, exponent)), s.large.Const(math.Ldexp(1, -exponent)))
}

func (s sizes) inward() lane.Value { return s.powers(rescaling(s.large)) }

// Hypot returns sqrt(x²+y²).
func Hypot(x, y lane.Value) lane.Value {
	m, one := measure(x, y), x.Const(1)
	extreme := m.huge.Or(m.tiny.AndNot(m.large.IsZero()))
	// An infinity or a NaN reaches the result through the last factor alone.
	finite := m.large.Lt(infinity(x))
	large := extreme.Rare(finite.Select(m.large.Mul(m.inward()), one), m.large)
	small := extreme.Rare(onlyIf(finite, m.small.Mul(m.inward())), m.small)
	outward := extreme.Rare(finite.Select(m.powers(-rescaling(x)), m.infinite.Select(infinity(x), m.large)), one)
	return hypotInRange(large, small).Mul(outward)
}

// hypotInRange adds a Newton step to the plain formula, which can miss by just
// over 1 ulp. The step is so small that 1/2h is needed only to an eighth, which
// subtracting h's bits from a constant gives.
func hypotInRange(large, small lane.Value) lane.Value {
	h := large.FMA(large, small.Mul(small)).Sqrt()
	square := h.Mul(h)
	residual := small.FMA(small, large.FMA(large, square.Neg())).Sub(h.FMA(h, square.Neg()))

	one, _ := h.Const(1).Constant()
	half, _ := h.Const(0.47).Constant()
	return residual.FMA(h.Bits(one+half).Unsigned().Sub(h.Unsigned()).Float(), h)
}
