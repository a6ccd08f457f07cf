package conformance

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/cpu"
	"github.com/lanewise-go/lanewise/device/expr"
	"github.com/lanewise-go/lanewise/device/num"
)

// functions has the examples that docs/numbers.md gives for Pow, FMA and their kin.
func functions(s suite) {
	same(s, binary(s, device.Pow[float32], 3, 2), 9)
	same(s, unary(s, device.Log10[float64], 1000), 3)
	same(s, unary(s, device.Sqrt[complex64], -4), 2i)
	same(s, unary(s, device.Round[float32], -2.5), -3)
	same(s, binary(s, device.AddSat[int8], 100, 100), 127)
	same(s, unary(s, device.LeadingZeros[int8], 0), 8)

	x := vec(s, 0.1)
	s.must.NoError(device.FMA(x, x, vec(s, 10.0), vec(s, -1.0)))
	holds(s, x, 0x1p-54)
	z := vec[complex128](s, 710)
	s.must.NoError(device.Exp(z, z))
	holds(s, z, complex(math.Inf(1), 0))
}

// FunctionFormulas is RandomFormulas for formulas made mostly of Exp, Sin and their kin.
// Those have rare paths, which then meet, nest and share their masks.
func FunctionFormulas(t *testing.T, p device.Place, count int) {
	for seed := range uint64(count) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			randomFormula(t, p, rand.New(rand.NewPCG(seed, 1)).IntN, functionGrowths, 8)
		})
	}
}

var functionGrowths = append(append(growthsOfFunctions[float32](), growthsOfFunctions[float64]()...),
	cast[float32, float64](), cast[float64, float32](), cast[num.Float16, float32](), cast[float32, num.Float16](),
	grow1(expr.Tanh[num.Float16], cpu.Tanh), grow2(expr.Join[complex64, float32], cpu.Join), growSplit,
	grow1(expr.Exp[complex64], cpu.Exp), grow1(expr.Log[complex64], cpu.Log), grow1(expr.Sqrt[complex64], cpu.Sqrt),
)

func growthsOfFunctions[T float32 | float64]() []func(*builder) {
	return []func(*builder){
		grow1(expr.Exp[T], cpu.Exp), grow1(expr.Exp2[T], cpu.Exp2), grow1(expr.Expm1[T], cpu.Expm1),
		grow1(expr.Tanh[T], cpu.Tanh), grow1(expr.Sigmoid[T], cpu.Sigmoid), grow1(expr.Erf[T], cpu.Erf), grow1(expr.Erfc[T], cpu.Erfc),
		grow1(expr.Log[T], cpu.Log), grow1(expr.Log2[T], cpu.Log2), grow1(expr.Log10[T], cpu.Log10), grow1(expr.Log1p[T], cpu.Log1p),
		grow1(expr.Sin[T], cpu.Sin), grow1(expr.Cos[T], cpu.Cos), grow1(expr.Tan[T], cpu.Tan),
		grow1(expr.Asin[T], cpu.Asin), grow1(expr.Acos[T], cpu.Acos), grow1(expr.Atan[T], cpu.Atan),
		grow2(expr.Pow[T], cpu.Pow), grow2(expr.Atan2[T], cpu.Atan2), grow2(expr.Hypot[T], cpu.Hypot),
		grow2(expr.Add[T], cpu.Add), grow2(expr.Mul[T], cpu.Mul), grow2(expr.Sub[T], cpu.Sub),
	}
}
