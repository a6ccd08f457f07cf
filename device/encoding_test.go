package device_test

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"errors"
	"math"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/num"
)

func edgesOf[T num.Float]() []T {
	return []T{num.Cast[T](math.Copysign(0, -1)), num.Cast[T](0.1), num.MinValue[T](), num.SmallestNonzero[T]()}
}

type stored struct {
	E4M3      []num.Float8E4M3
	E5M2      []num.Float8E5M2
	Half      []num.Float16
	Brain     []num.BFloat16
	Complex   []num.Complex32
	Quoted    num.Float16 `json:",string"` //nolint:staticcheck // users write this, as for a float32
	ByHalf    map[num.Float16]int
	ByComplex map[num.Complex32]int
	Places    []device.Place
	Config    device.Config
	Vector    *device.Vector[float32]
}

func newStored() stored {
	z, half := num.Cast[num.Complex32](0.1-2i), num.Cast[num.Float16, float64]
	return stored{
		edgesOf[num.Float8E4M3](), edgesOf[num.Float8E5M2](), edgesOf[num.Float16](), edgesOf[num.BFloat16](), []num.Complex32{z}, half(1.5),
		map[num.Float16]int{half(0.1): 1, half(math.Inf(-1)): 2}, map[num.Complex32]int{z: 3},
		[]device.Place{{}, device.CPU(), device.CUDA(1), device.SYCLGPU(device.Any), device.Pinned()},
		device.Config{Place: device.Meta(), Threads: 3}, nil,
	}
}

// The first release wrote any vector as {}. All the rest is still written as it was then.
func TestJSONOfTheFirstReleaseReads(t *testing.T) {
	old, err := os.ReadFile("testdata/first_release.json")
	require.NoError(t, err)
	var got stored
	require.NoError(t, json.Unmarshal(old, &got))
	require.Zero(t, got.Vector.Len())
	got.Vector = nil
	require.Equal(t, newStored(), got)
	text, err := json.Marshal(got)
	require.NoError(t, err)
	require.Equal(t, string(bytes.Replace(bytes.TrimSpace(old), []byte("{}"), []byte("null"), 1)), string(text))
}

func TestGob(t *testing.T) {
	want := newStored()
	want.Vector = device.Wrap([]float32{1, -2.5})
	var stream bytes.Buffer
	var got stored
	require.NoError(t, gob.NewEncoder(&stream).Encode(want))
	require.NoError(t, gob.NewDecoder(&stream).Decode(&got))
	require.Equal(t, "float32[2] on cpu: [1 -2.5]", got.Vector.String())
	encoded, err := got.Vector.GobEncode()
	require.NoError(t, err)
	require.ErrorContains(t, new(device.Vector[int32]).GobDecode(encoded), `"float32", not int32`)
	require.ErrorIs(t, got.Vector.GobDecode(encoded[:len(encoded)-1]), device.ErrLength)
	want.Vector, got.Vector = nil, nil
	require.Equal(t, want, got)
}

func TestVectorJSONIsThatOfASlice(t *testing.T) {
	text, err := json.Marshal([]any{device.Wrap([]float32{1, 0.1}), device.Wrap([]bool(nil)), device.Wrap([]uint8{1, 2})})
	require.NoError(t, err)
	require.Equal(t, `[[1,0.1],[],"AQI="]`, string(text))

	var v *device.Vector[num.Float16]
	for _, text := range []string{"[1,2.5]", "[]", "[3,4,5]"} {
		require.NoError(t, json.Unmarshal([]byte(text), &v))
		require.Error(t, json.Unmarshal([]byte("[7,1e9]"), v))
		require.Error(t, json.Unmarshal([]byte(`{"a":1}`), v))
		back, err := json.Marshal(v)
		require.NoError(t, err)
		require.Equal(t, text, string(back))
	}
	mine := []int{0, 0}
	require.NoError(t, json.Unmarshal([]byte("[1,2]"), device.Wrap(mine)))
	require.ErrorIs(t, json.Unmarshal([]byte("[3]"), device.Wrap(mine)), errors.ErrUnsupported)
	require.Equal(t, []int{1, 2}, mine)

	require.NoError(t, v.Close())
	_, err = json.Marshal(v)
	require.ErrorIs(t, err, device.ErrClosed)
	require.ErrorIs(t, json.Unmarshal([]byte("[]"), v), device.ErrClosed)
}
