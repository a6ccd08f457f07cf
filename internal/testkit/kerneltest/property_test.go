package kerneltest

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
	"github.com/lanewise-go/lanewise/internal/testkit/sample"
)

// The other tests vary one thing at a time. This one mixes types, values,
// lengths, offsets, aliasing and streaming, and shrinks what fails.
func TestRandomCalls(t *testing.T) {
	t.Parallel()
	for name, kernels := range kernelsByOperation() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rapid.Check(t, func(t *rapid.T) {
				k := rapid.SampledFrom(kernels).Draw(t, "kernel")
				l := drawLayout(t, k)
				rows := l.aliasing.unify(k, drawRows(t, k))
				n := rapid.IntRange(0, effort(kernel.SumBlock, 300)).Draw(t, "n")
				if err := examine(k, func(r *rig) { r.load(rows); r.run(0, n, l) }); err != nil {
					t.Fatal(err)
				}
			})
		})
	}
}

func drawLayout(t *rapid.T, k *kernel.Kernel) layout {
	l := skewed(k, rapid.IntRange(0, 8*cacheLine).Draw(t, "skew"))
	l.flushWithEnd = rapid.Bool().Draw(t, "flushWithEnd")
	l.aliasing = rapid.SampledFrom(append([]aliasing{{}}, aliasings(k)...)).Draw(t, "aliasing")
	if k.Op.Shape == kernel.Map && rapid.Bool().Draw(t, "stream") {
		return l.streaming()
	}
	return l
}

// drawRows lets rapid choose the first row's vector elements bit by bit.
func drawRows(t *rapid.T, k *kernel.Kernel) []oracle.Row {
	source := sample.New(rapid.Uint64().Draw(t, "seed"))
	rows := source.Rows(k, rapid.IntRange(1, effort(100, 20)).Draw(t, "period"))
	for i, typ := range k.Types[:k.Op.Vectors] {
		part := rapid.Uint64Max(oracle.Wrap(oracle.PartType(typ), ^uint64(0)).Lo)
		rows[0][i] = oracle.FromParts(typ, part.Draw(t, "re"), part.Draw(t, "im"))
	}
	return rows
}
