package sample

import (
	"math/big"

	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
)

var hardAngles lists

// HardAngles returns, for every exponent of the float type t, the values that lie
// closest to a multiple of pi/2, where reducing the angle cancels the most bits.
// The caller must not change the list.
func HardAngles(t kernel.Type) []kernel.Words { return hardAngles.get(t, findHardAngles) }

func findHardAngles(t kernel.Type) (angles []kernel.Words) {
	f := oracle.FormatOf(t)
	twoOverPi := new(big.Float).Quo(big.NewFloat(1), oracle.HalfPi())
	for exponent := -f.FractionBits; exponent <= f.UlpExponent(big.NewFloat(f.Decode(f.Largest()))); exponent++ {
		turnsPerUlp := new(big.Float).SetMantExp(twoOverPi, exponent)
		for _, significand := range bestMultipliers(turnsPerUlp, f.FractionBits+1) {
			angle := new(big.Float).SetInt(significand)
			angles = append(angles, kernel.Words{Lo: oracle.FromBig(t, angle.SetMantExp(angle, exponent))})
		}
	}
	return angles
}

// bestMultipliers returns the two integers of at most the given bits that bring x
// closest to a whole number: the last denominators of its continued fraction.
func bestMultipliers(x *big.Float, bits int) [2]*big.Int {
	const fixedPoint = 192
	divisor := new(big.Int).Lsh(big.NewInt(1), fixedPoint)
	rest, _ := new(big.Float).SetMantExp(x, fixedPoint).Int(nil)
	rest.Mod(rest, divisor)
	previous, current := big.NewInt(0), big.NewInt(1)
	for rest.Sign() != 0 {
		next, remainder := new(big.Int).QuoRem(divisor, rest, new(big.Int))
		if next.Mul(next, current).Add(next, previous).BitLen() > bits {
			break
		}
		previous, current, divisor, rest = current, next, rest, remainder
	}
	return [2]*big.Int{previous, current}
}
