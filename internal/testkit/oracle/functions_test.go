package oracle

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanewise-go/lanewise/internal/kernel"
)

func TestPreciseFunctionsAgreeWithPackageMath(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, f := range functions {
		for i := 0; i < 200 && f.plain != nil; i++ {
			a, b := math.Ldexp(random.NormFloat64(), random.IntN(6)-3), random.NormFloat64()
			if want := f.plain(a, b); !isEdge(want) {
				assert.InEpsilon(t, want, f.precise(a, b).value().hi, 1e-12, "%s(%v, %v)", name, a, b)
			}
		}
	}
}

// The digits are from GCC's libquadmath.
func TestPreciseFunctionsHaveBitsToSpare(t *testing.T) {
	for _, c := range []struct {
		name   string
		a, b   float64
		digits string
	}{
		{"Exp", -740.25, 0, "3.262193898663843010919972991e-322"},
		{"Exp2", 1000.375, 0, "1.389574744948162567833004453e+301"},
		{"Expm1", 0.625, 0, "8.682459574322224065018356202e-01"},
		{"Tanh", 0.3, 0, "2.913126124515908956581600158e-01"},
		{"Erf", 2.9, 0, "9.999589021219005411420041232e-01"},
		{"Erfc", 2.99, 0, "2.352560308064019530027558677e-05"},
		{"Erfc", 3, 0, "2.209049699858544137277612958e-05"},
		{"Erfc", 27, 0, "5.237048923789255685016067683e-319"},
		{"Log", 1.39, 0, "3.293037471426003188653011699e-01"},
		{"Log2", 1e300, 0, "9.965784284662087044368441861e+02"},
		{"Log10", 0.71, 0, "-1.487416512809247356384937549e-01"},
		{"Log1p", 1e-20, 0, "9.999999999999999451482714542e-21"},
		{"Sin", 1e22, 0, "-8.522008497671888017727058938e-01"},
		{"Cos", 0.78, 0, "7.109135380122773384771369292e-01"},
		{"Tan", 1.57, 0, "1.255765591500789647457051769e+03"},
		{"Asin", 0.999, 0, "1.526071239626163168116385302e+00"},
		{"Acos", -0.3, 0, "1.875488980810294115565025032e+00"},
		{"Atan", 0.99, 0, "7.803730800666358944123484644e-01"},
		{"Sigmoid", -3, 0, "4.742587317756678087884815177e-02"},
		{"Pow", 1.39, 2100, "2.143288005882455508116062435e+300"},
		{"Atan2", -1, -3, "-2.819842099193151045061238769e+00"},
		{"Hypot", 1e308, 1e307, "1.004987562112089037807506966e+308"},
	} {
		want, _, err := big.ParseFloat(c.digits, 10, precision, big.ToNearestEven)
		assert.NoError(t, err)
		relative, _ := quotient(difference(functions[c.name].precise(c.a, c.b).big(), want), want).Float64()
		assert.Less(t, math.Abs(relative), 0x1p-64, "%s(%v)", c.name, c.a)
	}
}

func TestOnlyAnExactResultIsUnderOneUlpFromItself(t *testing.T) {
	for _, of := range []kernel.Type{kernel.Float32, kernel.Float64} {
		m, row, three := meaningOf(t, "Log10", 0, of, of), Row{1: FromFloat(of, 1000)}, FromFloat(of, 3)
		allowed := m.Map(row).Outputs[0]
		assert.Equal(t, Exactly(three), allowed)
		assert.InDelta(t, 1, m.Ulps(row, kernel.Words{Lo: three.Lo + 1}), 1e-6)
	}
}
