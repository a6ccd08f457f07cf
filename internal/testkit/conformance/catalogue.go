package conformance

import (
	"hash/fnv"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/generated"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
	"github.com/lanewise-go/lanewise/internal/testkit/sample"
)

// Catalogue checks kernels on a place against the bits of the portable ones.
func Catalogue(t *testing.T, p device.Place, kernels []*kernel.Kernel) {
	eachKernel(t, p, kernels, asKernel)
}

// CatalogueAsFormulas is Catalogue for the code that a device makes at run time. It
// leaves out the kernels that no formula can end with.
func CatalogueAsFormulas(t *testing.T, p device.Place, kernels []*kernel.Kernel) {
	eachKernel(t, p, slices.DeleteFunc(slices.Clone(kernels), func(k *kernel.Kernel) bool {
		return k.Op.Shape == kernel.Filter || k.Op.Shape == kernel.Search || k.Op.Vectors > 1 && k.Op.Operands[1].Role&kernel.Out != 0
	}), asFormula)
}

// Every returns a fixed part of the catalogue: one kernel in each run of some length.
func Every(stride int) (kernels []*kernel.Kernel) {
	for run := range slices.Chunk(generated.Catalogue(), stride) {
		kernels = append(kernels, run[len(run)-1])
	}
	return kernels
}

func eachKernel(t *testing.T, p device.Place, kernels []*kernel.Kernel, runner func(*trial, int, int) (kernel.Words, error)) {
	for _, k := range kernels {
		t.Run(k.String(), func(t *testing.T) {
			for _, c := range trials(trial{suite: suite{t, require.New(t), p}, kernel: k, runner: runner}) {
				c.check()
			}
		})
	}
}

// trials returns the calls that test a kernel.
func trials(base trial) (list []trial) {
	k, seed := base.kernel, fnv.New64()
	_, _ = seed.Write([]byte(k.String()))
	source := sample.New(seed.Sum64())
	add := func(name string, n int, rows []oracle.Row) *trial {
		if k.Op.Shape == kernel.Search {
			rows = matchesLast(k, rows)
		}
		list = append(list, base)
		t := &list[len(list)-1]
		t.name, t.n, t.rows = name, n, rows
		t.locates = t.place.Kind() != device.KindCPU && (k.Op.Name == "MinOf" || k.Op.Name == "MaxOf")
		return t
	}
	widest := 1
	for _, t := range k.Types[:k.Op.Vectors] {
		widest = max(widest, t.Size())
	}
	// This many elements fill a GPU's widest tile. The odd ones take every kind of tail.
	tile, odd := 8192/widest, 256+31
	hard := source.Rows(k, tile+odd)

	add("aligned", len(hard), hard)
	add("misaligned", len(hard), source.Rows(k, 509)).skew = [...]int{1, 1, 3, 2}
	if edges := edgeRows(k, hard[0]); k.Op.Shape == kernel.Map {
		add("edges", len(edges), edges)
	}
	for i := 0; len(k.Op.Operands) > k.Op.Vectors && i < 12; i++ {
		add("another scalar", 24, source.Rows(k, 24))
	}
	switch k.Op.Shape {
	case kernel.Map:
		add("one by one", 24, hard).singly = true
		if last := k.Op.Vectors - 1; k.Types[0].Size() == k.Types[last].Size() {
			add("in place", len(hard), hard).inPlace = true
		}
	case kernel.Reduce:
		// Hard values soon make a total NaN, which hides the order and any lost element.
		plain := ordinaryRows(k, source, 1021)
		add("few", 5, hard)
		add("ordinary", max(2*tile, kernel.SumBlock)+odd, plain)
		add("ordinary and misaligned", odd-10, plain).skew = [...]int{1, 3, 0, 0}
		if k.Result == k.Types[0] && !k.Ordered { // one kernel for each way of folding on the device
			add("many blocks", 40*tile+odd, plain)
		}
	}
	return list
}

func ordinaryRows(k *kernel.Kernel, source *sample.Source, n int) []oracle.Row {
	rows := make([]oracle.Row, n)
	for i := range rows {
		for _, operand := range sample.Inputs(k) {
			rows[i][operand] = source.Ordinary(k.Types[operand])
		}
	}
	return rows
}

// edgeRows pairs edge values of the last two vector inputs, with the rest from base.
// Where there are too many pairs, it takes a spread of them.
func edgeRows(k *kernel.Kernel, base oracle.Row) []oracle.Row {
	rows := []oracle.Row{base}
	inputs := slices.DeleteFunc(sample.Inputs(k), func(i int) bool { return i >= k.Op.Vectors })
	for _, operand := range inputs[max(len(inputs)-2, 0):] {
		const most = 20_000
		edges, earlier := sample.Edges(k.Types[operand]), rows
		pairs := len(edges) * len(earlier)
		rows = nil
		for i := 0; i < pairs; i += pairs/most | 1 {
			row := earlier[i/len(edges)]
			row[operand] = edges[i%len(edges)]
			rows = append(rows, row)
		}
	}
	return rows
}

// matchesLast rearranges rows so that a search passes most of them before its first match.
func matchesLast(k *kernel.Kernel, rows []oracle.Row) []oracle.Row {
	var misses, matches []oracle.Row
	for i, row := range rows {
		if i%8 != 0 == (k.Op.Name == "Mismatch") {
			row[0] = row[1]
		}
		if one := (trial{kernel: k, rows: []oracle.Row{row}, n: 1}); one.portable(one.layOut()).Lo == 0 {
			matches = append(matches, row)
		} else {
			misses = append(misses, row)
		}
	}
	return append(misses, matches...)
}
