package oracle

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/lanewise-go/lanewise/internal/kernel"
)

func meaningOf(t *testing.T, name string, result kernel.Type, types ...kernel.Type) *Meaning {
	t.Helper()
	k := &kernel.Kernel{
		Op:     &kernel.Op{Name: name, Shape: definitions[name].shape, Operands: make([]kernel.Operand, len(types))},
		Result: result,
	}
	copy(k.Types[:], types)
	m, err := For(k)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestUnknownOperationSaysWhereToAddIt(t *testing.T) {
	_, err := For(&kernel.Kernel{Op: &kernel.Op{Name: "Frobnicate"}})
	if err == nil || !strings.Contains(err.Error(), "internal/testkit/oracle/table.go") {
		t.Errorf("got %v", err)
	}
}

func TestConversionExamples(t *testing.T) {
	for _, test := range []struct {
		to   kernel.Type
		x    float64
		want uint64
	}{
		{kernel.Uint8, 300, 255},
		{kernel.Uint64, -2, 0},
		{kernel.Int8, -1.9, 0xFF},
		{kernel.Int32, math.Inf(1), math.MaxInt32},
		{kernel.Int64, math.NaN(), 0},
		{kernel.Bool, math.NaN(), 1},
		{kernel.Float16, 1 + 0x1p-11, 0x3C00},
		{kernel.Float16, 1 + 0x1p-11 + 0x1p-40, 0x3C01},
		{kernel.BFloat16, 1 + 0x1p-8 + 0x1p-40, 0x3F81},
		{kernel.BFloat16, 0x1p-127, 0x0040},
		{kernel.Float8E4M3, 465, 0x7E},
		{kernel.Float8E4M3, math.Inf(-1), 0xFE},
		{kernel.Float8E5M2, 61440, 0x7C},
	} {
		if got := FromFloat(test.to, test.x).Lo; got != test.want {
			t.Errorf("%v to %v: got %#x, want %#x", test.x, test.to, got, test.want)
		}
	}
	if got := Convert(kernel.Float32, kernel.Int64, kernel.Words{Lo: 1<<60 + 1<<36 + 1}).Lo; got != 0x5D800001 {
		t.Errorf("2^60+2^36+1 to float32: got %#x", got)
	}
}

func TestRoundingAgreesWithGoOnFloat32(t *testing.T) {
	random, format := rand.New(rand.NewPCG(1, 2)), FormatOf(kernel.Float32)
	for range 20000 {
		x := math.Ldexp(float64(random.Int32()>>random.IntN(8)), random.IntN(280)-185)
		bits := format.Encode(x)
		if want := float32(x); bits != uint64(math.Float32bits(want)) || format.Decode(bits) != float64(want) {
			t.Fatalf("%x: got %#x, want %x", x, bits, want)
		}
	}
}

func TestOperatorExamples(t *testing.T) {
	i32, c64, c128 := kernel.Pack[int32], kernel.Pack[complex64], kernel.Pack[complex128]
	for _, test := range []struct {
		op         string
		typ        kernel.Type
		a, b, want kernel.Words
	}{
		{"Shl", kernel.Int32, i32(1), i32(32), i32(0)},
		{"Shr", kernel.Int32, i32(-8), i32(-1), i32(-1)},
		{"Div", kernel.Int32, i32(-7), i32(2), i32(-3)},
		{"Div", kernel.Int32, i32(math.MinInt32), i32(-1), i32(math.MinInt32)},
		{"Mod", kernel.Int32, i32(-7), i32(2), i32(-1)},
		{"Mod", kernel.Int32, i32(7), i32(0), i32(7)},
		{"Mul", kernel.Complex64, c64(4097 + 4096i), c64(4097 + 4096i), c64(8193 + 33562624i)},
		{"Div", kernel.Complex64, c64(0), c64(1e-36), c64(0)},
		{"Div", kernel.Complex128, c128(1e308 + 1e308i), c128(1e308 + 1e308i), c128(1)},
	} {
		got := meaningOf(t, test.op, 0, test.typ, test.typ, test.typ).Map(Row{1: test.a, 2: test.b})
		if got.Outputs[0].Nearest != test.want {
			t.Errorf("%s/%v of %#x and %#x: got %#x", test.op, test.typ, test.a, test.b, got.Outputs[0].Nearest)
		}
	}
}

// Go's functions are good to a few ulps on such values, which is enough to show a wrong formula.
func TestEstimatesAgreeWithGo(t *testing.T) {
	const c128, f64 = kernel.Complex128, kernel.Float64
	abs, arg := meaningOf(t, "Abs", 0, f64, c128), meaningOf(t, "Arg", 0, f64, c128)
	polar, div := meaningOf(t, "Polar", 0, c128, f64, f64), meaningOf(t, "Div", 0, c128, c128, c128)
	agree := func(m *Meaning, x Row, want kernel.Words) {
		t.Helper()
		result := m.Map(x)
		if ulps := result.Ulps(m.kernel.Types[0], want); ulps > 8 {
			t.Fatalf("%s of %#x: Go is %v ulps away", m.kernel.Op.Name, x, ulps)
		}
	}
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		z, w := complex(random.NormFloat64(), random.NormFloat64()), complex(random.NormFloat64(), random.NormFloat64())
		agree(abs, Row{1: kernel.Pack(z)}, kernel.Pack(cmplx.Abs(z)))
		agree(arg, Row{1: kernel.Pack(z)}, kernel.Pack(cmplx.Phase(z)))
		agree(div, Row{1: kernel.Pack(z), 2: kernel.Pack(w)}, kernel.Pack(z/w))
		agree(polar, Row{1: kernel.Pack(real(z)), 2: kernel.Pack(3 * imag(z))}, kernel.Pack(cmplx.Rect(real(z), 3*imag(z))))
	}
}

func TestHugeAngles(t *testing.T) {
	sin, _ := sincos(1e22)
	if got, _ := sin.Float64(); got != -0.8522008497671888017727 {
		t.Errorf("sin(1e22) = %v", got)
	}
	// No float64 is nearer to a multiple of pi/2.
	_, cos := sincos(6381956970095103 * 0x1p797)
	if got, _ := cos.Float64(); got != -4.6871659242546276111e-19 {
		t.Errorf("cos = %v", got)
	}
}

func TestSpecialQuotientsAreGos(t *testing.T) {
	parts := []float64{0, math.Copysign(0, -1), 1, -2, math.Inf(1), math.Inf(-1), math.NaN()}
	var values []complex128
	for i := range len(parts) * len(parts) {
		values = append(values, complex(parts[i/len(parts)], parts[i%len(parts)]))
	}
	for _, n := range values {
		for _, m := range values {
			if got := quotientAsInGo(n, m); !Exactly(kernel.Pack(n/m)).Allows(kernel.Complex128, kernel.Pack(got)) {
				t.Errorf("%v / %v: got %v, want %v", n, m, got, n/m)
			}
		}
	}
}

func TestRangeEndsAtTheUlpBound(t *testing.T) {
	allowed := meaningOf(t, "Abs", 0, kernel.Float32, kernel.Complex64).Map(Row{1: kernel.Pack[complex64](3 + 4i)}).Outputs[0]
	for ulps, want := range map[int32]bool{-2: false, -1: true, 0: true, 1: true, 2: false} {
		if allowed.Allows(kernel.Float32, kernel.Pack(int32(math.Float32bits(5))+ulps)) != want {
			t.Errorf("%d ulps from 5: want allowed to be %t", ulps, want)
		}
	}
}

// A one is lost if it meets 2^53 alone, and kept if it first meets the other one.
func TestOrderOfSums(t *testing.T) {
	const block = kernel.SumBlock
	sum := meaningOf(t, "Sum", kernel.Float64, kernel.Float64)
	for _, test := range []struct {
		n    int
		ones [2]int
		kept float64
	}{
		{64, [2]int{1, 33}, 2},
		{64, [2]int{1, 2}, 0},
		{48, [2]int{16, 32}, 0},
		{4 * block, [2]int{2 * block, 3 * block}, 2},
		{3 * block, [2]int{block, 2 * block}, 0},
	} {
		rows := make([]Row, test.n)
		rows[0][0], rows[test.ones[0]][0], rows[test.ones[1]][0] = kernel.Pack(0x1p53), kernel.Pack(1.0), kernel.Pack(1.0)
		if got := kernel.Unpack[float64](sum.Reduce(rows)) - 0x1p53; got != test.kept {
			t.Errorf("%+v: kept %v", test, got)
		}
	}
}
