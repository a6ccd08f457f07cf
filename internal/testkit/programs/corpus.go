package programs

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/internal/compile/frame"
	"github.com/lanewise-go/lanewise/internal/compile/simd"
	"github.com/lanewise-go/lanewise/internal/compile/sorting"
	"github.com/lanewise-go/lanewise/templates"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// CompileCorpus calls visit with the instructions of every kernel and sorting routine, of many random programs,
// and of some others. Between them they should use every form that a target can emit.
func CompileCorpus(t *testing.T, target *simd.Target, visit func(*code.Function), others ...lane.Program) {
	for _, op := range templates.Operations() {
		for _, k := range op.Kernels() {
			if _, composed := k.CoreKernel(); !composed {
				others = append(others, k.Program())
			}
		}
	}
	for seed := range uint64(300) {
		operations := int(seed % 12)
		if seed%30 == 0 {
			operations = 150
		}
		others = append(others, Random(seed, operations))
	}
	for _, p := range others {
		f, err := target.Compile(p, simd.Options{Arguments: frame.Arguments(len(p.Operands)), Compact: true})
		require.NoError(t, err)
		visit(f)
	}
	for _, routine := range sorting.Routines() {
		f, err := routine.Compile(target, simd.Options{Arguments: frame.Arguments(3), Compact: true})
		require.NoError(t, err)
		visit(f)
	}
}
