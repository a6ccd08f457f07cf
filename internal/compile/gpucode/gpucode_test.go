package gpucode

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/templates"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// The back ends' tests run what the printers write. These check what running cannot show.

func TestCKeepsLoopsAndFunctionsWhole(t *testing.T) {
	k := New("Squares", Portable)
	out, n := k.Buffer(U32), k.Word()
	x := lane.Leaf(lane.Load, U32, 0, 0)
	square := k.Function([]Value{x.Mul(x)})
	k.For(Member.Resize(64), n, GroupSize, func(i Value) {
		k.Unrolled(3, func(Value) { k.Set(out.At(i), k.Call(square, func(lane.Def) Value { return out.At(i) })[0]) })
	})
	require.Equal(t, `INLINE void Squares_0(u32 x0, u32 *y0) {
	*y0 = x0 * x0;
}
KERNEL void Squares(VECTOR(p0), u64 w0) {
	OPEN(p0);
	u64 v0 = (u64)MEMBER;
	ROLLED while (v0 < w0) {
		UNROLLED for (u32 v1 = 0; v1 < 3; v1++) {
			u32 v2; Squares_0(AT(u32, p0, v0), &v2);
			AT(u32, p0, v0) = v2;
		}
		v0 = v0 + 256ul;
	}
}
`, C(k))
	require.Equal(t, 3, strings.Count(PTX(k), "mul.lo.u32"))
}

func TestCNeverLetsAProductFuse(t *testing.T) {
	k := New("Axpy", Portable)
	x := k.Buffer(lane.F32).At(Member)
	k.Set(x, x.Mul(x).Add(x))
	require.NotRegexp(t, `\*[^;]*\+`, C(k))
	require.Equal(t, Subnormals, k.Needs)
}

func TestNewerTargetsShortenFloat8(t *testing.T) {
	instructions := func(target Target) (int, Target) {
		k := New("Sum", target)
		bytes := k.Buffer(U8)
		add := templates.Kernel{Operation: templates.Operations()[0], TypeArgs: []*templates.Type{templates.Float8E4M3}}
		require.Equal(t, "Add", add.Name)
		sum := k.Function([]Value{add.Program().Operands[0].Store[0].Value()})
		k.Set(bytes.At(Member), k.Call(sum, func(leaf lane.Def) Value { return bytes.At(Uint32(leaf.Index)) })[0])
		return len(sum.schedule.Steps), k.Better
	}
	portable, better := instructions(Portable)
	require.Equal(t, Float8, better)
	newer, better := instructions(TargetOf(9, 0))
	require.Zero(t, better)
	require.Less(t, 4*newer, portable)
	require.Equal(t, []Target{Portable, BFloat16, BFloat16, Float8}, []Target{TargetOf(7, 5), TargetOf(8, 0), TargetOf(8, 7), TargetOf(8, 9)})
}

func TestMistakesAreCaught(t *testing.T) {
	for message, build := range map[string]func(*Kernel){
		"too much shared memory":   func(k *Kernel) { k.Shared(U64, 2048); k.Shared(U64, 2048) },
		"cannot set":               func(k *Kernel) { k.Set(k.Var(Member), Uint64(1)) },
		"Set of what Let returned": func(k *Kernel) { k.Set(k.Let(Member), Group) },
		"is not constant":          func(k *Kernel) { k.Set(k.Private(U32, 4, 1).At(Member), Group) },
		"nothing stands for load":  func(k *Kernel) { k.Let(lane.Leaf(lane.Load, U32, 0, 0)) },
	} {
		func() {
			defer func() { require.Contains(t, recover(), message) }()
			k := New("Wrong", Portable)
			build(k)
			PTX(k)
		}()
	}
}
