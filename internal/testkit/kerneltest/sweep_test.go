package kerneltest

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"testing"
	"unsafe"

	"github.com/lanewise-go/lanewise/asm"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
	"github.com/lanewise-go/lanewise/internal/testkit/sample"
)

const sweepBlock = 1 << 13

// stretch is the float32 bit patterns from first up to end, which all convert to want.
type stretch struct{ first, end, want uint64 }

// stretches covers the positive patterns. It rounds nothing: it walks the
// midpoints of f, each of which a float32 holds exactly.
func stretches(f oracle.Format) (all []stretch) {
	first := uint64(0)
	for bits := range f.Overflow() {
		low, high := f.Decode(bits), f.Decode(bits+1)
		if bits == f.Largest() {
			high = low + (low - f.Decode(bits-1))
		}
		end := uint64(math.Float32bits(float32((low + high) / 2)))
		if bits%2 == 0 {
			end++ // the tie goes to the even side
		}
		all = append(all, stretch{first, end, bits})
		first = end
	}
	firstNaN := oracle.FormatOf(kernel.Float32).Overflow() + 1
	return append(all, stretch{first, firstNaN, f.Overflow()}, stretch{firstNaN, 1 << 31, f.NaN()})
}

func TestSweepEveryFloat32ToNarrowerFloats(t *testing.T) {
	if os.Getenv("LANEWISE_SWEEP") != "1" {
		t.Skip("set LANEWISE_SWEEP=1 to convert all 2^32 values")
	}
	narrows := func(k *kernel.Kernel) bool {
		return k.Op.Name == "Convert" && k.Types[1] == kernel.Float32 && oracle.IsFloat(k.Types[0]) && k.Types[0].Size() < 4
	}
	eachKernel(t, narrows, func(r *rig) {
		f := oracle.FormatOf(r.k.Types[0])
		for _, s := range stretches(f) {
			if r.err == nil {
				r.err = r.sweep(s)
			}
			if r.err == nil {
				r.err = r.sweep(stretch{s.first + 1<<31, s.end + 1<<31, s.want | f.SignBit()})
			}
		}
	})
}

func (r *rig) sweep(s stretch) error {
	t, dst, src := r.k.Types[0], r.arenas[0], r.arenas[1]
	expected := cycle(nil, sample.Bytes(t, []kernel.Words{{Lo: s.want}}), 0, sweepBlock*t.Size())
	for first := s.first; first < s.end; first += sweepBlock {
		n := int(min(s.end-first, sweepBlock))
		for i := range n {
			binary.LittleEndian.PutUint32(src[4*i:], uint32(first)+uint32(i))
		}
		for level := range asm.Level + 1 {
			copy(dst[:n*t.Size()], canary)
			r.k.Funcs[level](n, unsafe.Pointer(&dst[0]), unsafe.Pointer(&src[0]), nil, nil, kernel.Words{}, false)
			err := eachDifference(t, dst[:n*t.Size()], expected[:n*t.Size()], func(_ int, got, want kernel.Words) error {
				return sample.Compare(t, got, oracle.Exactly(want))
			})
			if err != nil {
				return fmt.Errorf("on %s, counting from float32 bits %#08x: %w", asm.Names[level], first, err)
			}
		}
	}
	return nil
}
