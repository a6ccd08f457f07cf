package elementary

import (
	"math"

	"github.com/lanewise-go/lanewise/templates/lane"
)

// angle is a number of quarter turns, of which only the low two bits are kept right,
// plus hi+lo, which is within about an eighth of a turn of 0.
type angle struct{ quadrant, hi, lo lane.Value }

// reduceAngle returns the angle |x|, with some quarter turns added. It takes away a
// multiple of pi/2 in three pieces, as long as those have digits enough for the
// closest that any float comes to such a multiple.
func reduceAngle(x lane.Value, added int) angle {
	x = x.Abs()
	piece := func(i int) lane.Value { return x.Const(-halfPi.like(x)[i]) }
	turns, quadrant := nearestWhole(x, 2/math.Pi, added)
	rest := turns.FMA(piece(0), x) // exact
	hi := rest.Add(turns.Mul(piece(1)))
	lo := turns.FMA(piece(2), turns.FMA(piece(1), rest.Sub(hi)))

	slow := reduceHuge(x, bias(x))
	if added != 0 {
		slow.quadrant = slow.quadrant.Add(quadrant.Bits(uint64(added)))
	}
	// The quick way has already made NaN of an infinity, which so need not wait for the slow one.
	huge := x.Gt(x.Const(either(x, 0x1p17, 0x1p36)))
	finite := huge.And(x.Lt(infinity(x)))
	choose := func(slow, quick lane.Value) lane.Value { return huge.Rare(finite.Rare(slow, quick), quick) }
	return angle{choose(slow.quadrant, quadrant), choose(slow.hi, hi), choose(slow.lo, lo)}
}

// reduceHuge is the reduction of Payne and Hanek, for an x from 2^17 up to 2^largest.
// It multiplies the significand by the three words of 2/pi that matter at x's exponent:
// earlier bits add only whole turns. No float64 is within 2^-62 of a quarter turn, and
// no float32 within 2^-30, so two words of the product are enough.
func reduceHuge(x lane.Value, largest int) angle {
	bits, width := x.Unsigned(), x.Type().Bits
	significand := bits.And(bits.Bits(1<<mantissa(x) - 1)).Or(bits.Bits(1 << mantissa(x)))

	// The window starts two bits above the units of the product, counting from
	// the top of the table's word of leading zeros.
	offset := width - 2 - mantissa(x)
	start := bits.ShrBy(mantissa(x)).Add(bits.Const(float64(offset - bias(x))))
	window := twoOverPiAt(start, largest+offset)

	middle := significand.Mul(window[1])
	low := middle.Add(significand.MulHigh(window[2]))
	high := significand.Mul(window[0]).Add(significand.MulHigh(window[1]))
	high = low.Lt(middle).Select(high.Add(bits.Bits(1)), high)
	quadrant := high.Add(bits.Bits(1 << (width - 3))).ShrBy(width - 2)

	// The signed fraction of a quarter turn, in three pieces that floats hold exactly.
	size := 2 * width / 3
	last := 2*width - 2 - 2*size
	piece := func(v lane.Value, exponent int) lane.Value {
		return v.Signed().ToFloat(x.Type()).Mul(x.Const(math.Ldexp(1, exponent)))
	}
	fraction, lost := twoSum(
		piece(high.ShlBy(2).Signed().ShrBy(width-size), -size),
		piece(high.ShlBy(2+size).ShrBy(width-size).Or(low.ShrBy(last)), -2*size))
	lost = lost.Add(piece(low.And(bits.Bits(1<<last-1)), -2*size-last))

	quarterHi, quarterLo := halfPi.pair(x)
	hi, lo := twoProduct(fraction, quarterHi)
	return angle{quadrant, hi, lost.FMA(quarterHi, fraction.FMA(quarterLo, lo))}
}

// twoOverPiAt returns three words of 2/pi from a bit position of at most last. Lanes
// cannot index a table, so each bit of the position, from the top, chooses whether the
// table moves along by that much.
func twoOverPiAt(position lane.Value, last int) (window [3]lane.Value) {
	width := position.Type().Bits
	words := make([]lane.Value, last/width+len(window)+1)
	for i := range words {
		if words[i] = position.Bits(twoOverPi[i]); width == 32 {
			words[i] = position.Bits(twoOverPi[(i+1)/2] >> (i % 2 * 32))
		}
	}
	for distance := 16; distance > 0; distance /= 2 {
		moves := position.And(position.Bits(uint64(distance * width))).IsZero()
		for i := 0; i+distance < len(words) && distance <= last/width; i++ {
			words[i] = moves.Select(words[i], words[i+distance])
		}
	}
	shift := position.And(position.Bits(uint64(width - 1)))
	for i := range window {
		window[i] = words[i].Shl(shift).Or(words[i+1].Shr(position.Bits(uint64(width)).Sub(shift)))
	}
	return window
}
