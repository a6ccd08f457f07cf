package expr_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/lanewise-go/lanewise/device/cpu"
	"github.com/lanewise-go/lanewise/device/expr"
	"github.com/lanewise-go/lanewise/internal/run/evaluate"
)

// These benchmarks are of what lies round a formula's loop. The module bench races the loops.

func ones(n int) []float32 {
	x := make([]float32, n)
	cpu.Fill(x, 1)
	return x
}

// repeat runs a formula until it has been compiled, and then times it.
func repeat(b *testing.B, run func() error) {
	for range 1 + min(b.N, 10_000) {
		if err := run(); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportAllocs()
	b.ResetTimer()
	for range b.N {
		_ = run()
	}
}

// chain returns a formula of some cheap steps.
func chain(x expr.Expr[float32], steps int) expr.Expr[float32] {
	for i := range steps {
		if i%2 == 0 {
			x = x.MulScalar(0.5)
		} else {
			x = x.AddScalar(1)
		}
	}
	return x
}

func BenchmarkBuildAndRun(b *testing.B) {
	dst, x := ones(16), ones(16)
	for _, nodes := range []int{4, 16, 100} {
		b.Run(fmt.Sprint("nodes=", nodes), func(b *testing.B) {
			repeat(b, func() error { return expr.Run(expr.From(dst).Assign(chain(expr.From(x), nodes-2))) })
		})
	}
}

func BenchmarkKept(b *testing.B) {
	memory := [][]float32{ones(16), ones(16), ones(16), ones(16)}
	dst, x, y, turn := expr.Var[float32](), expr.Var[float32](), expr.Var[float32](), 0
	change := func() {
		turn++
		dst.Set(memory[turn%4])
		x.Set(memory[(turn+1)%4])
		y.Set(memory[(turn+2)%4])
	}
	rows := x.Rows(8)
	for _, c := range []struct {
		name  string
		value expr.Expr[float32]
	}{
		{"steps=1", x.Add(y)},
		{"steps=3", x.Mul(y).AddScalar(1).Min(y)},
		{"steps=16", chain(x.Min(y), 15)},
		{"exp", x.Neg().Exp().Min(y)},
		{"rows", rows.Div(rows.RowSum())},
	} {
		b.Run(c.name, func(b *testing.B) {
			assignment := dst.Assign(c.value)
			repeat(b, func() error { change(); return expr.Run(assignment) })
		})
	}
	b.Run("sum", func(b *testing.B) {
		product := x.Mul(y)
		repeat(b, func() error { change(); _, err := expr.Sum[float64](product); return err })
	})
}

func BenchmarkSteps(b *testing.B) {
	for _, n := range []int{1000, 30_000} {
		dst, x := ones(n), ones(n)
		for _, steps := range []int{1, 16} {
			b.Run(fmt.Sprintf("n=%d/steps=%d", n, steps), func(b *testing.B) {
				assignment := expr.From(dst).Assign(chain(expr.From(x), steps))
				repeat(b, func() error { return expr.Run(assignment) })
			})
		}
	}
}

// BenchmarkNewWidth is the cost of planning: no width comes again while its plan is cached.
func BenchmarkNewWidth(b *testing.B) {
	const least, widths = 129, 1 << 14
	x, turn := ones(least+widths), 0
	repeat(b, func() error {
		turn++
		rows := expr.From(x[:0]).Rows(least + turn%widths)
		part := expr.From(x[:least+turn%widths]).Columns(0, least)
		e := part.Sub(part.RowMax()).Exp()
		return expr.Run(expr.From(x[:least]).Assign(e.Div(e.RowSum())), rows.Assign(rows))
	})
}

func BenchmarkManyInputs(b *testing.B) {
	const inputs, n = 128, 1 << 18
	dst, all := ones(n), make([][]float32, inputs)
	var total expr.Expr[float32]
	for i := range all {
		if all[i] = ones(n); i == 0 {
			total = expr.From(all[i])
		} else {
			total = total.Add(expr.From(all[i]))
		}
	}
	cpu.SetThreads(1)
	defer cpu.SetThreads(0)
	b.Run("formula", func(b *testing.B) {
		repeat(b, func() error { return expr.Run(expr.From(dst).Assign(total)) })
	})
	b.Run("stepwise", func(b *testing.B) {
		repeat(b, func() error {
			cpu.Add(dst, all[0], all[1])
			for _, x := range all[2:] {
				cpu.Add(dst, dst, x)
			}
			return nil
		})
	})
}

// BenchmarkCompile runs formulas of new shapes as machine code at once.
func BenchmarkCompile(b *testing.B) {
	evaluate.Compiling = evaluate.Always
	defer func() { evaluate.Compiling = evaluate.WhenItPays }()
	dst, x, random := ones(16), expr.From(ones(16)), rand.New(rand.NewPCG(1, 2))
	for _, steps := range []int{10, 100, 1000} {
		b.Run(fmt.Sprint("steps=", steps), func(b *testing.B) {
			for b.Loop() {
				e := x
				for range steps {
					e = []func(float32) expr.Expr[float32]{e.AddScalar, e.SubScalar, e.MulScalar, e.DivScalar}[random.IntN(4)](2)
				}
				if err := expr.Run(expr.From(dst).Assign(e)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
