package num_test

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/sample"
)

func survivesEncoders[T num.Number](t *testing.T) {
	var want []T
	for _, bits := range sample.Edges(num.TypeOf[T]()) {
		want = append(want, kernel.Unpack[T](bits))
	}
	var stream bytes.Buffer
	require.NoError(t, binary.Write(&stream, binary.LittleEndian, want))
	require.Equal(t, sample.Bytes(num.TypeOf[T](), sample.Edges(num.TypeOf[T]())), stream.Bytes())
	got := make([]T, len(want))
	require.NoError(t, binary.Read(&stream, binary.LittleEndian, got))
	require.Equal(t, want, got)

	got = nil
	require.NoError(t, gob.NewEncoder(&stream).Encode(want))
	require.NoError(t, gob.NewDecoder(&stream).Decode(&got))
	require.Equal(t, want, got)

	keyed, back := map[T]int{num.Cast[T](0.1): 1, num.Cast[T](math.Inf(-1)): 2}, map[T]int{}
	text, err := json.Marshal(keyed)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &back))
	require.Equal(t, keyed, back)

	var quoted struct {
		X T `json:",string"` //nolint:staticcheck // users write this, as for a float32
	}
	require.NoError(t, json.Unmarshal([]byte(`{"X":"1.5"}`), &quoted))
	require.Equal(t, num.Cast[T](1.5), quoted.X)

	var a, b T
	_, err = fmt.Sscan(fmt.Sprint(num.Cast[T](0.1), num.Cast[T](-3)), &a, &b)
	require.NoError(t, err)
	require.Equal(t, []T{num.Cast[T](0.1), num.Cast[T](-3)}, []T{a, b})
}

func TestStandardEncoders(t *testing.T) {
	t.Run("Float8E4M3", survivesEncoders[num.Float8E4M3])
	t.Run("Float8E5M2", survivesEncoders[num.Float8E5M2])
	t.Run("Float16", survivesEncoders[num.Float16])
	t.Run("BFloat16", survivesEncoders[num.BFloat16])
	t.Run("Complex32", survivesEncoders[num.Complex32])
}

func TestScanningIsAsForFloat32(t *testing.T) {
	for _, c := range [][2]string{
		{"%g,%s", "1.5,rest"}, {"%v%s", " -2e1kg"}, {"%3f%s", "1.5625"}, {"%g%s", "-Inf!"}, {"%v %s", "0x1p-2 x"}, {"%v %s", "3p-1 x"},
		{"%v%s", ""}, {"%v%s", "  "}, {"%v%s", "x"}, {"%d%s", "1 x"}, {"%v%s", "\n1 x"},
	} {
		var half num.Float16
		var single float32
		var rest, wantRest string
		n, err := fmt.Sscanf(c[1], c[0], &half, &rest)
		wantN, wantErr := fmt.Sscanf(c[1], c[0], &single, &wantRest)
		require.Equal(t, []any{wantN, single, wantRest, wantErr == nil}, []any{n, half.Float32(), rest, err == nil}, "%q", c)
	}
	var x num.Float16
	_, wantErr := fmt.Sscan("\n", new(float32))
	_, err := fmt.Sscan("\n", &x)
	require.Equal(t, wantErr, err)
	_, err = fmt.Sscan("1e9", &x)
	require.ErrorIs(t, err, strconv.ErrRange)
	_, err = fmt.Sscan("1.00048828125000000000000000001", &x)
	require.NoError(t, err)
	require.Equal(t, uint16(0x3c01), x.Bits())
}

func allText[T num.SmallFloat]() uint32 {
	sum := crc32.NewIEEE()
	for _, bits := range sample.All(num.TypeOf[T]()) {
		x := kernel.Unpack[T](bits)
		_, _ = fmt.Fprintf(sum, "%s %v %8g\n", any(x).(fmt.Stringer).String(), x, x)
	}
	return sum.Sum32()
}

// The checksums come from the first release, which worked in exact decimal.
func TestTextOfEveryValueIsPinned(t *testing.T) {
	require.Equal(t, []uint32{0x8a30f46d, 0x193ef698}, []uint32{allText[num.Float8E4M3](), allText[num.Float8E5M2]()})
	if !testing.Short() {
		require.Equal(t, []uint32{0x1bd0b192, 0xfb4b1c3b}, []uint32{allText[num.Float16](), allText[num.BFloat16]()})
	}
}

func TestParseOfLongText(t *testing.T) {
	zeros, nines := strings.Repeat("0", 1_100_000), strings.Repeat("9", 1_100_000)
	for i, c := range []struct {
		text string
		want uint16
	}{
		{"1.00048828125" + zeros + "1", 0x3c01}, {"1.00048828125" + zeros, 0x3c00}, {"-1.00146484374" + nines, 0xbc01},
		{"0." + zeros + "15e1100001", 0x3e00}, {"15" + zeros + "E-1100001", 0x3e00}, {"-" + zeros, 0x8000}, {"0e" + nines, 0},
		{"0X1.002" + zeros + "1P0", 0x3c01}, {"0x_1e" + zeros + "p-4400000", 0x4f80}, {"1e-" + nines, 0}, {"+1e+" + zeros + "1", 0x4900},
	} {
		x, err := num.Parse[num.Float16](c.text)
		require.NoError(t, err, "case %d", i)
		require.Equal(t, c.want, x.Bits(), "case %d", i)
	}
	for text, want := range map[string]error{nines: strconv.ErrRange, "1e" + nines: strconv.ErrRange, zeros + "x": strconv.ErrSyntax} {
		_, err := num.Parse[num.Float16](text)
		require.ErrorIs(t, err, want)
		require.Less(t, len(err.Error()), 200)
	}
	// This midpoint has as many digits as any.
	midpoint := strconv.FormatFloat(0x1.fdp-126, 'f', 200, 64)
	for text, want := range map[string]uint16{midpoint: 0xfe, midpoint + "1": 0xff} {
		x, err := num.Parse[num.BFloat16](text)
		require.NoError(t, err)
		require.Equal(t, want, x.Bits())
	}
}

func marshalWeights[T num.Float](b *testing.B) {
	weights := make([]T, 1000)
	for i := range weights {
		weights[i] = num.Cast[T](math.Sin(float64(i)))
	}
	for b.Loop() {
		if _, err := json.Marshal(weights); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkMarshal1000(b *testing.B) {
	b.Run("Float16", marshalWeights[num.Float16])
	b.Run("float32", marshalWeights[float32])
}

func BenchmarkParse4MB(b *testing.B) {
	text := "1.00048828125" + strings.Repeat("0", 4<<20) + "1"
	for b.Loop() {
		if _, err := num.Parse[num.Float16](text); err != nil {
			b.Fatal(err)
		}
	}
}
