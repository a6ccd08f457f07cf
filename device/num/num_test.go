package num_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/generated"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
	"github.com/lanewise-go/lanewise/internal/testkit/sample"
)

func TestEveryCast(t *testing.T) {
	source := sample.New(1)
	for from := range kernel.NumTypes {
		for _, x := range append(source.Values(from, 300), sample.Edges(from)...) {
			for to := range kernel.NumTypes {
				if err := sample.Compare(to, generated.Cast[to][from](x), oracle.Exactly(oracle.Convert(to, from, x))); err != nil {
					t.Fatalf("%v %s to %v: %v", from, sample.Text(from, x), to, err)
				}
			}
		}
	}
}

func limits[T num.Float]() [5]float64 {
	f := num.Cast[float64, T]
	return [5]float64{f(num.MinValue[T]()), f(num.MaxValue[T]()), f(num.SmallestNonzero[T]()), f(num.SmallestNormal[T]()), f(num.Epsilon[T]())}
}

func TestLimits(t *testing.T) {
	require.Equal(t, [5]float64{-448, 448, 0x1p-9, 0x1p-6, 0x1p-3}, limits[num.Float8E4M3]())
	require.Equal(t, [5]float64{-57344, 57344, 0x1p-16, 0x1p-14, 0x1p-2}, limits[num.Float8E5M2]())
	require.Equal(t, [5]float64{-65504, 65504, 0x1p-24, 0x1p-14, 0x1p-10}, limits[num.Float16]())
	require.Equal(t, [5]float64{-0x1.fep127, 0x1.fep127, 0x1p-133, 0x1p-126, 0x1p-7}, limits[num.BFloat16]())
	require.Equal(t, [5]float64{-math.MaxFloat64, math.MaxFloat64, 0x1p-1074, 0x1p-1022, 0x1p-52}, limits[float64]())
	require.Equal(t, []any{int8(-128), math.MaxInt, uint16(0), uint64(math.MaxUint64)},
		[]any{num.MinValue[int8](), num.MaxValue[int](), num.MinValue[uint16](), num.MaxValue[uint64]()})
	require.True(t, num.IsNaN(num.Float8E4M3FromBits(0xff)) && !num.IsNaN(num.Float8E4M3FromBits(0xfe)) && !num.IsNaN(math.Inf(-1)))
}

func TestReinterpret(t *testing.T) {
	z := []complex64{1 + 2i, 3 + 4i}
	parts, err := num.Reinterpret[float32](z)
	require.NoError(t, err)
	parts[3] = 5
	require.Equal(t, []complex64{1 + 2i, 3 + 5i}, z)
	_, err = num.Reinterpret[complex64](parts[:3])
	require.ErrorIs(t, err, num.ErrLength)
	bytes, _ := num.Reinterpret[uint8](z)
	_, err = num.Reinterpret[float32](bytes[1:5])
	require.ErrorIs(t, err, num.ErrAlignment)
}

// readsBack checks every value's text, and that no text with a digit fewer would do.
func readsBack[T interface {
	num.SmallFloat
	fmt.Stringer
}](t *testing.T) {
	format := oracle.FormatOf(num.TypeOf[T]())
	for i, bits := range sample.All(num.TypeOf[T]()) {
		if testing.Short() && i%17 != 0 {
			continue
		}
		x, exact := kernel.Unpack[T](bits), format.Decode(bits.Lo)
		text := x.String()
		back, err := num.Parse[T](text)
		if err != nil || back != x && (!num.IsNaN(back) || !num.IsNaN(x)) || fmt.Sprint(x) != text {
			t.Fatalf("%#x prints as %s and reads back as %v: %v", bits.Lo, text, back, err)
		}
		mantissa, _, _ := strings.Cut(text, "e")
		digits := len(strings.Trim(strings.NewReplacer(".", "", "-", "").Replace(mantissa), "0"))
		if digits < 2 || math.IsNaN(exact) || math.IsInf(exact, 0) || text == strconv.FormatFloat(exact, 'f', 0, 64) {
			continue
		}
		unit := math.Pow(10, math.Floor(math.Log10(math.Abs(exact)))-float64(digits-2))
		for _, shorter := range []float64{math.Floor(exact/unit) * unit, math.Ceil(exact/unit) * unit} {
			if shorter, _ = strconv.ParseFloat(strconv.FormatFloat(shorter, 'e', digits-2, 64), 64); format.Encode(shorter) == bits.Lo {
				t.Fatalf("%s could be %v", text, shorter)
			}
		}
	}
}

func TestTextIsShortestAndReadsBack(t *testing.T) {
	readsBack[num.Float8E4M3](t)
	readsBack[num.Float8E5M2](t)
	readsBack[num.Float16](t)
	readsBack[num.BFloat16](t)
}

func TestVerbs(t *testing.T) {
	x := num.Cast[num.Float16](0.1)
	require.Equal(t, "0.1 0.1 0.1 [  0.1] +0.1 0.099976 0.09998 9.998e-02 0x1.998p-04 %!d(num.Float16=0.1)",
		fmt.Sprintf("%v %s %g [%5v] %+g %f %.4g %.3e %x %d", x, x, x, x, x, x, x, x, x, x))
	require.Equal(t, "448 65504 -0 -Inf", fmt.Sprint(num.MaxValue[num.Float8E4M3](), num.MaxValue[num.Float16](), num.BFloat16FromBits(0x8000), num.Float8E5M2FromBits(0xfc)))
	z := num.Cast[num.Complex32](0.1 - 2i)
	require.Equal(t, "(0.1-2i) (0.1-2i) (0.10-2.00i)", fmt.Sprintf("%v %s %.2f", z, z.String(), z))
}

func TestParseRoundsOnceAndRefusesOverflow(t *testing.T) {
	for text, want := range map[string]uint16{
		"1.00048828125": 0x3c00, "1.00048828125000000000000000001": 0x3c01, "1.00146484374999999999999999999": 0x3c01,
		"65519.99999999999999999999": 0x7bff, "-inf": 0xfc00, "1e-999": 0, "0x1p-24": 1,
	} {
		x, err := num.Parse[num.Float16](text)
		require.NoError(t, err)
		require.Equal(t, want, x.Bits(), text)
	}
	x := num.Cast[num.Float8E4M3](2)
	for text, want := range map[string]error{"465": strconv.ErrRange, "Inf": strconv.ErrRange, "1e999": strconv.ErrRange, "": strconv.ErrSyntax, "1,5": strconv.ErrSyntax} {
		err := x.UnmarshalText([]byte(text))
		require.ErrorIs(t, err, want)
		require.ErrorContains(t, err, strconv.Quote(text))
	}
	require.Equal(t, float32(2), x.Float32())
	require.NoError(t, x.UnmarshalText([]byte("464")))
}

func TestJSON(t *testing.T) {
	type record struct {
		W []num.BFloat16
		Z num.Complex32
	}
	want := record{[]num.BFloat16{num.Cast[num.BFloat16](0.1), num.Cast[num.BFloat16](-3e20)}, num.Cast[num.Complex32](1.5 - 2i)}
	text, err := json.Marshal(want)
	require.NoError(t, err)
	require.Equal(t, `{"W":[0.1,-3e+20],"Z":{"Re":1.5,"Im":-2}}`, string(text))
	var got record
	require.NoError(t, json.Unmarshal(text, &got))
	require.NoError(t, json.Unmarshal([]byte(`{"Z":{"Re":null}}`), &got))
	require.Equal(t, want, got)
	require.Error(t, json.Unmarshal([]byte(`{"W":["one"]}`), &got))
	_, err = json.Marshal(num.Cast[num.Float16](math.NaN()))
	require.ErrorContains(t, err, "NaN")
}

// parsesAsRational compares with exact arithmetic, where the text is a finite number of modest length.
func parsesAsRational[T num.SmallFloat](t *testing.T, text string) {
	x, err := num.Parse[T](text)
	f, floatErr := strconv.ParseFloat(text, 64)
	if floatErr != nil {
		require.Error(t, err)
	}
	if floatErr != nil || f == 0 || math.IsNaN(f) || math.IsInf(f, 0) || len(text) > 200 {
		return
	}
	exact, ok := new(big.Rat).SetString(text)
	require.True(t, ok)
	want := kernel.Unpack[T](kernel.Words{Lo: oracle.FromBig(num.TypeOf[T](), new(big.Float).SetPrec(4000).SetRat(exact))})
	if err != nil {
		require.ErrorIs(t, err, strconv.ErrRange)
		require.Greater(t, math.Abs(f), num.Cast[float64](num.MaxValue[T]()))
	} else {
		require.Equal(t, want, x)
		require.False(t, math.IsInf(num.Cast[float64](x), 0))
	}
}

func FuzzText(f *testing.F) {
	for _, text := range []string{"1.5", "-0", "464.00000000000000000001", "0x1.002000000000000001p0", "(1e+1-2e-1i)", "NaN+NaNi", "+Infi", "3i", "0x1p+1+0x1ep-1i"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsesAsRational[num.Float8E4M3](t, text)
		parsesAsRational[num.Float8E5M2](t, text)
		parsesAsRational[num.Float16](t, text)
		parsesAsRational[num.BFloat16](t, text)

		var z, back num.Complex32
		wide, wideErr := strconv.ParseComplex(text, 128)
		if err := z.UnmarshalText([]byte(text)); err != nil {
			require.True(t, wideErr != nil || math.Abs(real(wide)) > 65504 || math.Abs(imag(wide)) > 65504, "%v", err)
			return
		}
		require.NoError(t, wideErr)
		require.NoError(t, back.UnmarshalText([]byte(z.String())))
		require.Equal(t, z.String(), back.String())
		// Rounding through float64 can be a step off.
		twice := num.Cast[num.Complex32](wide)
		for _, pair := range [][2]num.Float16{{twice.Re, z.Re}, {twice.Im, z.Im}} {
			require.InDelta(t, pair[0].Bits(), pair[1].Bits(), 1)
		}
	})
}
