package gpuloop

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/templates"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// The back ends' tests check the results of loops. These check what decides their speed.

func programOf(name string, types ...*templates.Type) lane.Program {
	operations := templates.Operations()
	op := operations[slices.IndexFunc(operations, func(op *templates.Operation) bool { return op.Name == name })]
	return AsMap(templates.Kernel{Operation: op, TypeArgs: types}.Program())
}

func passOf(p lane.Program, class Class) Pass { return Build("Loop", p, class, gpucode.Portable)[0] }

func TestLoadsAreWide(t *testing.T) {
	for name, p := range map[string]lane.Program{
		"a map":          programOf("Add", templates.Int8),
		"an ordered sum": programOf("Sum", templates.Float64, templates.BFloat16),
		"a dot product":  programOf("Dot", templates.Float64, templates.Float32),
		"ArgMax":         Locate(programOf("MaxOf", templates.Float32)),
	} {
		require.GreaterOrEqual(t, strings.Count(gpucode.PTX(passOf(p, Class{}).Kernel), "ld.global.v4.u32"), 2, name)
	}
}

func TestARowTakesThreadsByItsWidth(t *testing.T) {
	highest := programOf("MaxOf", templates.Float32)
	for width, want := range map[int][2]int{3: {1, 1}, 32: {4, 1}, 1000: {32, 1}, 5000: {256, 1}, 1 << 20: {256, 16}} {
		pass := passOf(highest, ClassOf(1, 1000, width))
		require.Equal(t, want, [2]int{pass.Team, pass.Cut(1000, width, gpucode.Portable).Parts}, "threads and groups for a row of %d", width)
	}
	require.Equal(t, ClassOf(1, 2, 4096), ClassOf(1, 9, 1<<30), "long rows share their code")
}

func TestLongFoldsLeaveFewResults(t *testing.T) {
	const n = 200_000_000
	for _, p := range []lane.Program{programOf("Sum", templates.Float64, templates.Float32), programOf("Sum", templates.Int64, templates.Int8)} {
		pass := passOf(p, Class{})
		cut := pass.Cut(1, n, gpucode.Portable)
		require.LessOrEqual(t, cut.Span, 1<<16)
		require.GreaterOrEqual(t, cut.Parts*cut.Span<<cut.Share, n)
		require.True(t, cut.Parts > 1000 && cut.Parts < 4096, "%+v", cut)
	}
}
