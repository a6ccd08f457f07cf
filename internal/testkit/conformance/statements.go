package conformance

import (
	"errors"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/internal/compile/gpuloop"
	"github.com/lanewise-go/lanewise/internal/run/gpu"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// RunKernel runs some groups of a kernel whose only parameter is a buffer of words, which
// it changes in place. Nothing else may be using the driver.
func RunKernel(d gpu.Driver, groups int, words []uint64, build func(k *gpucode.Kernel, words gpucode.Array)) error {
	k := gpucode.New("Trial", gpucode.Portable)
	build(k, k.Buffer(gpucode.U64))
	return launch(d, k, groups, words, []int{0})
}

// launch gives a kernel buffers that start at some of the words, and then its own words.
func launch(d gpu.Driver, k *gpucode.Kernel, groups int, words []uint64, starts []int, arguments ...uint64) error {
	module, err := d.Compile([]*gpucode.Kernel{k})
	if err != nil {
		return err
	}
	f, err := d.Function(module, k.Name)
	if err != nil {
		return err
	}
	contents := unsafe.Slice((*byte)(unsafe.Pointer(&words[0])), 8*len(words))
	memory, err := d.Stage(contents)
	if err != nil {
		return err
	}
	whole := gpu.Pointer{Handle: memory.Handle}
	var buffers []gpu.Pointer
	for _, start := range starts {
		buffers = append(buffers, whole.Plus(8*start))
	}
	return errors.Join(d.Launch(f, groups, buffers, arguments), d.Download(contents, whole), memory.Release())
}

// mix is neither commutative nor associative, so it shows the order of joining.
func mix(a, b lane.Value) lane.Value { return a.Mul(gpucode.Uint64(3)).Xor(b.ShrBy(1)) }

// mixed joins neighbours in pairs, level by level.
func mixed(level []uint64) uint64 {
	for len(level) > 1 {
		var next []uint64
		for ; len(level) > 1; level = level[2:] {
			next = append(next, level[0]*3^level[1]>>1)
		}
		level = append(next, level...)
	}
	return level[0]
}

// combining checks more partial results than any vector of a test would leave.
func combining(t *testing.T, d gpu.Driver) {
	const parts = 4500
	r, words := rand.New(rand.NewPCG(3, 4)), make([]uint64, parts+1)
	for i := range words {
		words[i] = r.Uint64()
	}
	want := mixed(words[:parts])
	join := mix(lane.Leaf(lane.Carry, gpucode.U64, 0, 0), lane.Leaf(lane.Carry, gpucode.U64, 1, 0))
	k := gpuloop.Combine("Combine", []lane.Fold{{Combine: lane.Pair{join.Node}}}, gpucode.Portable)
	require.NoError(t, launch(d, k, 1, words, []int{0, parts}, parts, 1, 0, 0))
	require.Equal(t, want, words[parts])
}

// Statements checks the statements in which threads meet, and the steps that are built on them.
func Statements(t *testing.T, d gpu.Driver) {
	const groups, size = 3, gpucode.GroupSize
	thread := gpucode.Group.Mul(gpucode.Uint32(size)).Add(gpucode.Member)
	check := func(name string, build func(*gpucode.Kernel, gpucode.Array), plain func(group []uint64) []uint64) {
		t.Run(name, func(t *testing.T) {
			r, words := rand.New(rand.NewPCG(1, 2)), make([]uint64, groups*size)
			var want []uint64
			for i := range words {
				if words[i] = r.Uint64(); i%size == size-1 {
					want = append(want, plain(words[i+1-size:i+1])...)
				}
			}
			require.NoError(t, RunKernel(d, groups, words, build))
			require.Equal(t, want, words)
		})
	}

	check("ShuffleAndScan", func(k *gpucode.Kernel, words gpucode.Array) {
		x := k.Let(words.At(thread))
		before, total := k.Scan(k.Shuffle(x, x.Resize(32)))
		narrow, _ := k.Scan(k.Shuffle(x.Resize(8), gpucode.Member.Xor(gpucode.Uint32(1))).Resize(32))
		k.Set(words.At(thread), before.Xor(total).Add(narrow.Resize(64)))
	}, func(group []uint64) (want []uint64) {
		var before, narrow [size + 1]uint64
		for i, x := range group {
			before[i+1], narrow[i+1] = before[i]+group[i/32*32+int(x%32)], narrow[i]+group[i^1]%256
		}
		for i := range group {
			want = append(want, before[i]^before[size]+narrow[i])
		}
		return want
	})

	t.Run("Combine", func(t *testing.T) { combining(t, d) })
	const count = 171
	check("Reduce", func(k *gpucode.Kernel, words gpucode.Array) {
		team := gpucode.Team{Rank: gpucode.Member, Count: gpucode.Uint32(count)}
		total := k.Reduce([]lane.Value{words.At(thread)}, size, team, func(a, b []lane.Value) []lane.Value {
			return []lane.Value{mix(a[0], b[0])}
		})
		k.Set(words.At(thread), gpucode.Member.IsZero().Select(total[0], gpucode.Uint64(0)))
	}, func(group []uint64) []uint64 {
		return append([]uint64{mixed(group[:count])}, make([]uint64, size-1)...)
	})

	ops := []lane.Op{lane.Add, lane.Min, lane.Max, lane.Or}
	for _, bits := range []int{32, 64} {
		// Each group works on its first words in shared memory, and on the next in the buffer.
		check("Atomics", func(k *gpucode.Kernel, words gpucode.Array) {
			t, first := lane.IntOf(bits), gpucode.Group.Mul(gpucode.Uint32(size))
			x, board := k.Let(words.At(thread).Resize(bits)), k.Shared(t, len(ops))
			leads := gpucode.Member.Lt(gpucode.Uint32(len(ops)))
			k.If(leads, func() { k.Set(board.At(gpucode.Member), x) })
			k.Set(words.At(thread), x.Resize(64))
			k.Barrier()
			for i, op := range ops {
				k.Atomic(op, board.At(gpucode.Uint32(i)), x)
				k.Atomic(op, words.As(t).At(first.Add(gpucode.Uint32(len(ops)+i)).Mul(gpucode.Uint32(64/bits))), x)
			}
			k.Barrier()
			k.If(leads, func() { k.Set(words.At(thread), k.Atomic(lane.Add, board.At(gpucode.Member), x).Resize(64)) })
		}, func(group []uint64) (want []uint64) {
			low := ^uint64(0) >> (64 - bits)
			for _, x := range group {
				want = append(want, x&low)
			}
			for _, x := range group {
				for _, w := range [][]uint64{want, want[len(ops):]} {
					w[0], w[1], w[2], w[3] = (w[0]+x)&low, min(w[1], x&low), max(w[2], x&low), w[3]|x&low
				}
			}
			return want
		})
	}
}
