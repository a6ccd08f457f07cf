package compose

import (
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/internal/kernel"
)

func convert[D, S int16 | int64](n int, dst, src, _, _ unsafe.Pointer, _ kernel.Words, _ bool) kernel.Words {
	for i, x := range unsafe.Slice((*S)(src), n) {
		unsafe.Slice((*D)(dst), n)[i] = D(x)
	}
	return kernel.Words{}
}

// scale is dst[i] = a[i] * s / 1000, which overflows unless it works in int64. It flags zeros.
func scale(n int, dst, a, _, _ unsafe.Pointer, s kernel.Words, _ bool) (result kernel.Words) {
	for i, x := range unsafe.Slice((*int64)(a), n) {
		unsafe.Slice((*int64)(dst), n)[i] = x * int64(s.Lo) / 1000
		if x == 0 {
			result.Lo = 1
		}
	}
	return result
}

var narrowScale = Line{
	Inputs:  []Conversion{{1, convert[int64, int16]}},
	Scalar:  func(s kernel.Words) kernel.Words { return kernel.Pack(int64(kernel.Unpack[int16](s))) },
	Core:    scale,
	Outputs: []Conversion{{0, convert[int16, int64]}},
	Sizes:   [kernel.MaxOperands]uint8{2, 2},
	Tile:    TileBytes / 8,
}

func TestLineWorksInPlaceAcrossTiles(t *testing.T) {
	tile := narrowScale.Tile
	for _, n := range []int{0, 1, tile - 1, tile, tile + 1, 3*tile + 7} {
		x, want := make([]int16, n+1), make([]int16, n+1)
		for i := range n {
			x[i], want[i] = int16(i), int16(i*-700/1000)
		}
		x[n], want[n] = 99, 99
		p := unsafe.Pointer(&x[0])
		result := narrowScale.Run(n, p, p, nil, nil, kernel.Pack(int16(-700)), false)
		require.Equal(t, want, x)
		require.Equal(t, n > 0, result.Lo != 0, "the first tile's flag must survive the others")
	}
}

func TestLineAllocatesNothing(t *testing.T) {
	p := unsafe.Pointer(new([3000]int16))
	require.Zero(t, testing.AllocsPerRun(100, func() { narrowScale.Run(3000, p, p, nil, nil, kernel.Words{}, false) }))
}
