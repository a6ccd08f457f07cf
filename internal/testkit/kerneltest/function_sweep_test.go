package kerneltest

import (
	"fmt"
	"math"
	"os"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/asm"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
	"github.com/lanewise-go/lanewise/internal/testkit/sample"
)

// The machine's best instruction set gets every input. Portable code is too slow for
// that, so it and the sets in between get a part of each block.
func TestSweepEveryFloat32OfFunctions(t *testing.T) {
	if os.Getenv("LANEWISE_SWEEP") != "1" {
		t.Skip("set LANEWISE_SWEEP=1 to give each function all 2^32 values")
	}
	applies := func(k *kernel.Kernel) bool {
		return isFunction(k) && k.Types[0] == kernel.Float32 && len(k.Op.Operands) == 2
	}
	eachKernel(t, applies, func(r *rig) {
		s := screen{reference: r.meaning.Reference(), meaning: r.meaning}
		in, out := make([]float32, sweepBlock), make([]float32, sweepBlock)
		for first := uint64(0); first < 1<<32 && r.err == nil; first += sweepBlock {
			for i := range in {
				in[i] = math.Float32frombits(uint32(first) + uint32(i))
			}
			r.k.Funcs[asm.Level](len(in), unsafe.Pointer(&out[0]), unsafe.Pointer(&in[0]), nil, nil, kernel.Words{}, false)
			s.judge(in, out)
			r.err = sameOnLowerLevels(r.k, in, out, int(first/sweepBlock))
		}
		s.report(t, r)
	})
}

// screen finds the worst error among consecutive inputs. It asks the oracle about only the
// results that quicker tests cannot show to be better than the worst so far.
type screen struct {
	worstError
	reference func(a, b float64) float64
	meaning   *oracle.Meaning
}

// chordSlack is how many ulps a function may stray from a chord that stands in for it.
const chordSlack = 0x1p-12

// judge halves a run of inputs until the function is a straight line over it, or it is short.
func (s *screen) judge(in, out []float32) {
	const shortest = 128
	switch {
	case s.followsChord(in, out):
	case len(in) > shortest:
		s.judge(in[:len(in)/2], out[:len(in)/2])
		s.judge(in[len(in)/2:], out[len(in)/2:])
	default:
		for i, x := range in {
			if !isWithin(out[i], s.reference(float64(x), 1), s.ulps) {
				row := oracle.Row{1: kernel.Pack(x)}
				s.note(s.meaning.Ulps(row, kernel.Pack(out[i])), row)
			}
		}
	}
}

// followsChord reports whether the function is straight over a run, and each result is close to that line.
func (s *screen) followsChord(in, out []float32) bool {
	last, middle := len(in)-1, len(in)/2
	start, end := s.reference(float64(in[0]), 1), s.reference(float64(in[last]), 1)
	between := s.reference(float64(in[middle]), 1)
	if size := min(math.Abs(start), math.Abs(end)); !(size > 0x1p-149 && size < 0x1p128) {
		// Here a float32 is zero, infinite or NaN, and so all results must be the same one.
		want := float32(start)
		return allSame(out, want) && allSame([]float32{float32(between), float32(end)}, want)
	}
	slope, ulp := (end-start)/float64(last), ulpOfFloat32(min(math.Abs(start), math.Abs(end)))
	if start*end <= 0 || !(math.Abs(start+slope*float64(middle)-between) <= chordSlack*ulp) {
		return false
	}
	// A result within half an ulp is as good as can be, and has the right sign.
	limit := max(s.ulps-2*chordSlack, 0.5) * ulp
	for i, got := range out {
		if !(math.Abs(start+slope*float64(i)-float64(got)) <= limit) {
			return false
		}
	}
	return true
}

func allSame(values []float32, want float32) bool {
	for _, x := range values {
		if math.Float32bits(x) != math.Float32bits(want) && (x == x || want == want) {
			return false
		}
	}
	return true
}

func ulpOfFloat32(x float64) float64 {
	const exponentField = 0x7ff << 52
	return math.Float64frombits(max(math.Float64bits(x)&exponentField, math.Float64bits(0x1p-126))) * 0x1p-23
}

// isWithin reports whether got has want's sign and is surely no more than some ulps from it.
func isWithin(got float32, want, ulps float64) bool {
	switch {
	case math.IsNaN(want) || math.IsNaN(float64(got)):
		return math.IsNaN(want) == math.IsNaN(float64(got))
	case math.Signbit(want) != math.Signbit(float64(got)):
		return false
	case math.Abs(want) >= 0x1p128:
		return math.IsInf(float64(got), 0)
	}
	return math.Abs(float64(got)-want) <= ulpOfFloat32(want)*ulps
}

func sameOnLowerLevels(k *kernel.Kernel, in, want []float32, block int) error {
	var got [16]float32
	start := block * len(got) % len(in)
	for level := range asm.Level {
		k.Funcs[level](len(got), unsafe.Pointer(&got[0]), unsafe.Pointer(&in[start]), nil, nil, kernel.Words{}, false)
		for i, x := range got {
			if err := sample.Compare(kernel.Float32, kernel.Pack(x), oracle.Exactly(kernel.Pack(want[start+i]))); err != nil {
				return fmt.Errorf("on %s: %w as %s gave, for %v", asm.Names[level], err, asm.Names[asm.Level], in[start+i])
			}
		}
	}
	return nil
}

func TestScreenFindsOneWrongResult(t *testing.T) {
	meaning, err := oracle.For(kernelNamed(t, "Exp/float32"))
	require.NoError(t, err)
	// These runs are constant, straight, curved, zero and infinite.
	for _, first := range []float32{1e-20, 0.5, 70, -200, 200} {
		in, out := make([]float32, 1024), make([]float32, 1024)
		for i := range in {
			in[i] = math.Float32frombits(math.Float32bits(first) + uint32(i))
			out[i] = float32(math.Exp(float64(in[i])))
		}
		s := screen{worstError: worstError{ulps: 0.9}, reference: meaning.Reference(), meaning: meaning}
		s.judge(in, out)
		require.Equal(t, 0.9, s.ulps, "from %v", first)
		out[300] = math.Nextafter32(math.Nextafter32(out[300], 0x1p-130), 0x1p-130)
		s.judge(in, out)
		require.Greater(t, s.ulps, 0.99, "from %v", first)
	}
}
