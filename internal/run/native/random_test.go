//go:build !purego && (amd64 || arm64)

package native

import (
	"bytes"
	"math/rand/v2"
	"os"
	"runtime/debug"
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/asm"
	"github.com/lanewise-go/lanewise/internal/compile/frame"
	"github.com/lanewise-go/lanewise/internal/compile/simd"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/guard"
	"github.com/lanewise-go/lanewise/internal/testkit/programs"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// arena has guarded memory for each operand, which is reused from call to call.
var arena [][]byte

// guarded returns random bytes that touch a guard page at one end.
func guarded(r *rand.Rand, operand, size int, atStart bool) []byte {
	for len(arena) <= operand {
		arena = append(arena, guard.Pages(max(128<<10, os.Getpagesize())))
	}
	memory := arena[operand][len(arena[operand])-size:]
	if atStart {
		memory = arena[operand][:size]
	}
	for i := range memory {
		memory[i] = byte(r.Uint32())
	}
	return memory
}

func randomCall(r *rand.Rand, p lane.Program, stream bool) *programs.Call {
	c := &programs.Call{Program: p, Count: 1, Length: p.Width, Scalars: [...]uint64{r.Uint64(), r.Uint64(), r.Uint64()}}
	if p.Rows {
		c.Count += r.IntN(3)
	}
	if p.Width == 0 {
		c.Length = 1 + r.IntN(min(2<<r.IntN(10), 900/c.Count))
	}
	for i, o := range p.Operands {
		m, length := programs.Memory{Step: o.Bytes()}, c.Length
		switch o.Access {
		case lane.Strided:
			m.Step += r.IntN(4) * o.Bits / 8
		case lane.PerRow:
			length = 1
		case lane.Counting:
			c.Memory = append(c.Memory, programs.Memory{First: r.IntN(1 << 20), Pitch: r.IntN(1000), Step: r.IntN(4)})
			continue
		case lane.Table:
			m.Bytes = guarded(r, i, programs.TableEntries(o)*o.Bytes(), false)
			c.Memory = append(c.Memory, m)
			continue
		}
		m.Pitch = length*m.Step + r.IntN(3)*o.Bits/8
		m.Bytes = guarded(r, i, (c.Count-1)*m.Pitch+(length-1)*m.Step+o.Bytes(), stream && o.Streams || r.IntN(4) == 0)
		c.Memory = append(c.Memory, m)
	}
	return c
}

func frameOf(r *rand.Rand, code *Code, c *programs.Call, stream bool) []uint64 {
	// The frame ends at a guard page too.
	words := unsafe.Slice((*uint64)(unsafe.Pointer(&guarded(r, len(c.Memory), 8*code.Words(), false)[0])), code.Words())
	words[frame.Width], words[frame.Rows] = uint64(c.Length), uint64(c.Count)
	if words[frame.Stream] = 0; stream {
		words[frame.Stream] = 1
	}
	for i, m := range c.Memory {
		words[frame.Start(i)] = uint64(m.First) + uint64(uintptr(unsafe.Pointer(unsafe.SliceData(m.Bytes))))
		words[frame.Pitch(i)], words[frame.Step(i)] = uint64(m.Pitch), uint64(m.Step)
	}
	copy(words[frame.Scalar(len(c.Memory), 0):], c.Scalars[:c.ScalarWords()])
	return words
}

func checkRandom(t *testing.T, target *simd.Target, seed uint64, operations int) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	p := programs.Random(seed, operations)
	code, err := compileFor(target, p)
	require.NoError(t, err, "seed %d, %d operations", seed, operations)
	r := rand.New(rand.NewPCG(seed, 2))
	for range 3 {
		stream := r.IntN(4) == 0
		c := randomCall(r, p, stream)
		want := *c
		want.Memory = slices.Clone(c.Memory)
		for i := range want.Memory {
			want.Memory[i].Bytes = slices.Clone(c.Memory[i].Bytes)
		}
		flags := want.Interpret()
		var result kernel.Words
		require.NotPanics(t, func() { result = code.Run(frameOf(r, code, c, stream)) }, "seed %d, %d operations", seed, operations)
		asm.Fence()
		require.Equal(t, flags, [2]bool{result.Lo != 0, result.Hi != 0}, "flags: seed %d, %d operations", seed, operations)
		for i, m := range c.Memory {
			if !bytes.Equal(want.Memory[i].Bytes, m.Bytes) {
				o := p.Operands[i]
				require.Equal(t, want.Memory[i].Bytes, m.Bytes, "seed %d, %d operations, %d rows of %d: operand %d, %+v, access %d",
					seed, operations, c.Count, c.Length, i, o.Layout, o.Access)
			}
		}
	}
}

func TestRandomProgramsMatchTheInterpreter(t *testing.T) {
	seeds := uint64(1000)
	if testing.Short() {
		seeds = 100
	}
	for _, target := range targets[1 : asm.Level+1] {
		t.Run(target.Name, func(t *testing.T) {
			for seed := range seeds {
				operations := int(seed % 12)
				if seed%50 == 0 {
					operations = 150 // more values, masks and pointers than there are registers
				}
				checkRandom(t, target, seed, operations)
			}
		})
	}
}

func FuzzPrograms(f *testing.F) {
	f.Add(uint64(1), uint8(20))
	f.Fuzz(func(t *testing.T, seed uint64, operations uint8) {
		for _, target := range targets[1 : asm.Level+1] {
			checkRandom(t, target, seed, int(operations)>>(seed%6))
		}
	})
}
