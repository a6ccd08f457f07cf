package conformance

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/internal/run/backend"
	"github.com/lanewise-go/lanewise/internal/run/host"
	"github.com/lanewise-go/lanewise/internal/run/store"
	"github.com/lanewise-go/lanewise/internal/testkit/programs"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// loopShapes are layers, rows and widths that give a row a thread, part of a warp, a
// warp, a group and several, with teams to spare and every kind of tail.
var loopShapes = [][3]int{
	{1, 300, 1}, {1, 257, 3}, {2, 45, 7}, {1, 70, 12}, {1, 37, 32}, {3, 5, 63}, {1, 9, 64}, {1, 19, 208}, {2, 3, 768},
	{1, 3, 2063}, {1, 1, 77}, {1, 1, 8192 + 61}, {1, 3, 4096}, {1, 2, 3*4096 + 16}, {2, 1, 5*4096 + 1},
}

// RandomLoops checks a device's loops for seeded programs over every kind of access,
// against an interpreter. Each program runs on one shape, the next in turn.
func RandomLoops(t *testing.T, p device.Place, count int) {
	for seed := range uint64(count) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			program := programs.Random(seed, int(seed%13)+30*int(seed%7/6))
			checkLoop(suite{t, require.New(t), p}, fmt.Sprint("random ", seed), program, loopShapes[seed%uint64(len(loopShapes))])
		})
	}
	t.Run("ManyFolds", func(t *testing.T) {
		s := suite{t, require.New(t), p}
		checkLoop(s, "many folds", manyFolds(), [3]int{1, 5, 100})
		checkLoop(s, "many folds", manyFolds(), [3]int{2, 1, 17*4096 + 100})
	})
}

// manyFolds has sums of both widths and more folds than one pass takes, and changes its
// input in place.
func manyFolds() lane.Program {
	word := lane.Layout{Bits: 32, Parts: 1}
	x := lane.Leaf(lane.Load, lane.IntOf(32), 0, 0)
	p := lane.Program{Operands: []lane.Operand{{Layout: word, Store: []lane.Node{x.Add(x).Node}}}}
	add := func(term lane.Value, lanes int) {
		t := lane.IntOf(term.Type().Bits)
		join := func(b lane.Value) lane.Pair {
			return lane.Pair{lane.Leaf(lane.Carry, t, 0, 0).As(term.Type()).Add(b.As(term.Type())).Unsigned().Node}
		}
		both := join(lane.Leaf(lane.Carry, t, 1, 0))
		p.Operands = append(p.Operands, lane.Operand{Layout: lane.Layout{Bits: t.Bits, Parts: 1}, Access: lane.PerRow})
		p.AddFold(lane.Fold{
			Identity: lane.Pair{lane.Bits(t, 0).Node}, Step: join(term), Join: both, Combine: both,
			Finish: lane.Pair{lane.Leaf(lane.Carry, t, 0, 0).Node}, Lanes: lanes,
		}, len(p.Operands)-1)
	}
	number := x.Signed().ToFloat(lane.F32)
	add(number, 64)
	add(number.Resize(64).Mul(number.Resize(64)), 32)
	for shift := range 4 {
		add(x.ShrBy(shift), 0)
	}
	return p
}

func checkLoop(s suite, key string, p lane.Program, shape [3]int) {
	r := rand.New(rand.NewPCG(uint64(shape[2]), uint64(len(p.Operands))))
	l := backend.Launch{Key: key, Program: &p, Layers: shape[0], Rows: shape[1], Width: shape[2], Scalars: []uint64{r.Uint64(), r.Uint64(), r.Uint64()}}
	p.Rows, p.Width = true, 0
	want := host.Allocate(layOutLoop(&l, r))
	for i := range want {
		want[i] = byte(r.Uint32())
	}
	arena := vec(s, want...)
	region, _, err := store.Of(arena).Open()
	s.must.NoError(err)
	if len(p.Operands)*backend.OperandWords+len(l.Scalars) > region.Device.Room() {
		s.Skip("too many operands")
	}

	var wantFlags [2]bool
	for layer := range l.Layers {
		c := programs.Call{Program: p, Count: l.Rows, Length: l.Width, Scalars: [programs.ScalarWords]uint64(l.Scalars)}
		for i, o := range l.Operands {
			m := programs.Memory{First: o.First + layer*o.Stride, Pitch: o.Pitch, Step: o.Step}
			if p.Operands[i].Access != lane.Counting {
				m.Bytes, l.Operands[i].Buffer = want[o.Offset+layer*o.Stride:], region.Span().Buffer
			}
			c.Memory = append(c.Memory, m)
		}
		flags := c.Interpret()
		wantFlags = [2]bool{wantFlags[0] || flags[0], wantFlags[1] || flags[1]}
	}
	flags, err := region.Device.Launch(&l)
	s.must.NoError(err)
	s.must.Equal(wantFlags, flags)
	got := contents(s, arena)
	for i := len(l.Operands) - 1; i >= 0; i-- {
		start := l.Operands[i].Offset
		s.must.True(bytes.Equal(want[start:], got[start:]), "shape %v: operand %d, or what follows it, differs: %+v", shape, i, p.Operands[i])
	}
}

// layOutLoop places a launch's operands one after another, and returns the bytes that
// they take. Half of the time, every row is aligned for wide accesses.
func layOutLoop(l *backend.Launch, r *rand.Rand) (end int) {
	aligned := r.IntN(2) == 0
	for _, source := range l.Program.Operands {
		padded := func(bytes int) int {
			if bytes = (bytes + 15) / 16 * 16; aligned {
				return bytes
			}
			return bytes + r.IntN(3)*source.Bits/8
		}
		o, width := backend.Operand{Span: backend.Span{Offset: padded(end)}, Step: source.Bytes()}, l.Width
		switch source.Access {
		case lane.Strided:
			o.Step += r.IntN(4) * source.Bits / 8
		case lane.PerRow:
			width = 1
		case lane.Counting:
			o.First, o.Step, width = r.IntN(1<<20), r.IntN(4), 1
		}
		if source.Access == lane.Table {
			end = o.Offset + programs.TableEntries(source)*source.Bytes()
		} else {
			o.Pitch = padded(width * o.Step)
			o.Stride = padded(l.Rows * o.Pitch)
			end = o.Offset + l.Layers*o.Stride
		}
		l.Operands = append(l.Operands, o)
	}
	return end
}
