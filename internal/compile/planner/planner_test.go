package planner_test

import (
	"fmt"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/internal/compile/graph"
	"github.com/lanewise-go/lanewise/internal/compile/planner"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// These tests pin down the choices that make formulas fast. Package expr checks their results.

type node = *graph.Node

func memory(n int) node {
	source := new(graph.Node)
	source.SetLeaf(&graph.From, kernel.Float32, unsafe.Pointer(new(int)), graph.Bound(graph.ToSlice, n))
	return source
}

func apply(op *graph.Op, args ...node) node {
	args = append(args, nil)
	return graph.Follow(op, kernel.Words{}, args[0], args[1], nil)
}

func view(op *graph.Op, of node, first, second int) node {
	return graph.Follow(op, graph.Sizes(first, second), of, nil, nil)
}

func rows(count, width int) node { return view(&graph.Rows, memory(count*width), width, 0) }

func column(of node, c int) node { return view(&graph.Columns, of, c, c+1) }

func plan(t *testing.T, pairs ...node) *planner.Plan {
	form, err := graph.NewForm(graph.Ending{}, pairs, graph.MergeAll)
	require.NoError(t, err)
	nodes := append(pairs, make([]node, len(form.Links)-len(pairs))...) //nolint:gocritic // pairs is not used again
	_, equal := form.Match(nodes)
	require.True(t, equal)
	var sizes planner.Sizes
	for _, source := range form.Sources {
		sizes = append(sizes, int(nodes[source.Position].Words.Lo))
	}
	for _, sized := range form.Sized {
		sizes = append(sizes, int(nodes[sized.Position].Words.Lo), int(nodes[sized.Position].Words.Hi))
	}
	p, err := planner.New(form, sizes, planner.Target{Room: 128, FixedWidth: 64})
	require.NoError(t, err)
	for _, pass := range p.Passes {
		require.NoError(t, pass.Program().Check())
	}
	return p
}

// outline describes each stage as its number of groups, and each pass as one group's sizes and its kernels.
func outline(p *planner.Plan) (stages []string) {
	for _, s := range p.Stages {
		var passes []string
		for _, pass := range s.Passes {
			text := fmt.Sprint(pass.Size[:pass.Rank])
			for _, step := range pass.Steps {
				if step.Op != nil {
					text += " " + step.Op.Name
				}
			}
			passes = append(passes, text)
		}
		stages = append(stages, fmt.Sprintf("%d: %s", s.Groups, strings.Join(passes, "; ")))
	}
	return stages
}

func softmax(x node) node {
	e := apply(&graph.Exp, apply(&graph.Sub, x, apply(&graph.RowMax, x)))
	return apply(&graph.Div, e, apply(&graph.RowSum, e))
}

func TestCostlyValuesAreComputedOnce(t *testing.T) {
	p := plan(t, memory(7*1000), softmax(rows(7, 1000)))
	require.Equal(t, []string{"7: [1 1000] RowMax; [1 1000] Sub Exp RowSum; [1 1000] Div"}, outline(p))
	require.Zero(t, p.Scratch)
}

func TestVeryLongRowsAreComputedAgain(t *testing.T) {
	p := plan(t, memory(1<<24), softmax(memory(1<<24)))
	require.Equal(t, []string{"1: [16777216] RowMax", "1: [16777216] Sub Exp RowSum", "16777216: [1] Sub Exp Div"}, outline(p))
	require.Less(t, p.Scratch, 1000)
}

func TestReductionsShareAPass(t *testing.T) {
	x := rows(9, 100)
	p := plan(t, memory(9), apply(&graph.Sub, apply(&graph.RowMax, x), apply(&graph.RowMin, x)), memory(9), apply(&graph.RowSum, x))
	require.Equal(t, []string{"9: [1 100] RowSum RowMax RowMin; [1] Sub"}, outline(p))
}

func TestOnlyNarrowRowsFixTheirWidth(t *testing.T) {
	key := func(count, width int) string {
		return plan(t, memory(count), apply(&graph.RowSum, rows(count, width))).Passes[0].Key
	}
	require.Equal(t, key(5, 100), key(9, 5001))
	require.Equal(t, key(5, 32), key(9, 32))
	require.NotEqual(t, key(5, 32), key(5, 33))
}

func TestRepeatIsADimension(t *testing.T) {
	p := plan(t, memory(5*8*64), apply(&graph.Mul, rows(5*8, 64), view(&graph.Repeat, rows(5, 64), 8, 0)))
	require.Equal(t, []string{"5: [1 8 64] Mul"}, outline(p))
}

func TestColumnsMakeRecords(t *testing.T) {
	from, to := rows(100, 3), rows(100, 3)
	p := plan(t, column(to, 0), column(from, 2), column(to, 1), apply(&graph.RowSum, from), column(to, 2), column(from, 0))
	require.Len(t, p.Passes, 1)
	program := p.Passes[0].Program()
	require.Len(t, program.Operands, 2)
	for _, o := range program.Operands {
		require.Equal(t, lane.Dense, o.Access)
		require.Equal(t, lane.Layout{Bits: 32, Parts: 3}, o.Layout)
	}
	require.NotContains(t, program.Operands[1].Store, lane.Node{})
}

func TestManyOperandsAreSplit(t *testing.T) {
	total := memory(1000)
	for range 200 {
		total = apply(&graph.Add, total, memory(1000))
	}
	p := plan(t, memory(1000), total)
	require.Len(t, p.Stages, 1)
	require.LessOrEqual(t, p.Stages[0].Scratch, 32)
	for _, pass := range p.Passes {
		require.LessOrEqual(t, 5*len(pass.Operands)+pass.Words, 128)
	}
}
