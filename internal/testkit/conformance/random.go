package conformance

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/cpu"
	"github.com/lanewise-go/lanewise/device/expr"
	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/internal/testkit/sample"
)

// RandomFormulas checks that seeded formulas on a place give the bits of the slice
// kernels run one by one.
func RandomFormulas(t *testing.T, p device.Place, count int) {
	for seed := range uint64(count) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			RandomFormula(t, p, rand.New(rand.NewPCG(seed, 0)).IntN)
		})
	}
}

// RandomFormula checks the formula that pick describes, by choosing among n options each time it is called.
func RandomFormula(t *testing.T, p device.Place, pick func(n int) int) {
	randomFormula(t, p, pick, growths, 24)
}

// randomFormula grows a formula by up to some number of steps.
func randomFormula(t *testing.T, p device.Place, pick func(n int) int, growths []func(*builder), most int) {
	b := &builder{suite: suite{t, require.New(t), p}, pick: pick, made: map[num.Type][]any{}}
	b.source = sample.New(uint64(pick(256)))
	b.n = []int{1, 63, 700, 4096, 9001, 70_001}[pick(6)]
	for range 1 + pick(most) {
		growths[pick(len(growths))](b)
	}
	b.finish()
}

// value is a formula with the elements that it should have.
type value[T num.Element] struct {
	formula expr.Expr[T]
	want    []T
	scalar  bool // no vector gives it a length
}

type builder struct {
	suite
	pick   func(n int) int
	source *sample.Source
	n      int
	made   map[num.Type][]any // values
	finish func()             // checks the newest
}

// operand returns an earlier value, most often the last of its type, or a new leaf.
func operand[T num.Element](b *builder) value[T] {
	earlier := b.made[num.TypeOf[T]()]
	switch choice := b.pick(8); {
	case choice < 4 && len(earlier) > 0:
		return earlier[len(earlier)-1].(value[T])
	case choice < 6 && len(earlier) > 0:
		return earlier[b.pick(len(earlier))].(value[T])
	case choice == 7:
		x := draw[T](b.source.Any, 1)[0]
		v := value[T]{expr.Const(x), make([]T, b.n), true}
		if b.pick(2) == 0 {
			v.formula = expr.Param(x)
		}
		cpu.Fill(v.want, x)
		return v
	}
	next := b.source.Ordinary
	if b.pick(4) == 0 {
		next = b.source.Any
	}
	skip := b.pick(3)
	elements := draw[T](next, skip+b.n)
	return keep(b, value[T]{expr.Of(view(b.suite, vec(b.suite, elements...), skip, skip+b.n)), elements[skip:], false})
}

func keep[T num.Element](b *builder, v value[T]) value[T] {
	b.made[num.TypeOf[T]()] = append(b.made[num.TypeOf[T]()], v)
	b.finish = func() {
		for range b.turns() {
			dst := view(b.suite, zeros[T](b.suite, b.n+1), 1, b.n+1)
			b.must.NoError(expr.Eval(dst, v.formula))
			holds(b.suite, dst, v.want...)
		}
		if !v.scalar {
			checkReduction(b, v)
		}
	}
	return v
}

func checkReduction[T num.Element](b *builder, v value[T]) {
	wide, want := expr.Cast[float64](v.formula), make([]float64, b.n)
	cpu.Convert(want, v.want)
	switch b.pick(3) {
	case 0:
		got, err := expr.Sum[float64](v.formula)
		b.must.NoError(err)
		same(b.suite, got, cpu.Sum[float64](v.want))
	case 1:
		got, err := expr.Dot[float32](wide, wide)
		b.must.NoError(err)
		same(b.suite, got, cpu.Dot[float32](want, want))
	default:
		got, err := expr.ArgMax(wide)
		b.must.NoError(err)
		b.must.Equal(cpu.ArgMax(want), got)
	}
}

func grow1[D, S num.Element](formula func(expr.Expr[S]) expr.Expr[D], step func([]D, []S)) func(*builder) {
	return func(b *builder) {
		x, want := operand[S](b), make([]D, b.n)
		step(want, x.want)
		keep(b, value[D]{formula(x.formula), want, x.scalar})
	}
}

func grow2[D, S num.Element](formula func(a, b expr.Expr[S]) expr.Expr[D], step func(dst []D, a, b []S)) func(*builder) {
	return func(b *builder) {
		x, y, want := operand[S](b), operand[S](b), make([]D, b.n)
		step(want, x.want, y.want)
		keep(b, value[D]{formula(x.formula, y.formula), want, x.scalar && y.scalar})
	}
}

func growSelect[T num.Element](b *builder) {
	mask, x, y, want := operand[bool](b), operand[T](b), operand[T](b), make([]T, b.n)
	cpu.Select(want, mask.want, x.want, y.want)
	keep(b, value[T]{expr.Select(mask.formula, x.formula, y.formula), want, mask.scalar && x.scalar && y.scalar})
}

func growSplit(b *builder) {
	z, re, im := operand[complex64](b), make([]float32, b.n), make([]float32, b.n)
	cpu.Split(re, im, z.want)
	reFormula, imFormula := expr.Split[float32](z.formula)
	keep(b, value[float32]{reFormula, re, z.scalar})
	keep(b, value[float32]{imFormula, im, z.scalar})
}

func cast[D, S num.Element]() func(*builder) { return grow1(expr.Cast[D, S], cpu.Convert) }

// growths each add an operation. Their types are few, so that formulas connect.
var growths = []func(*builder){
	grow2(expr.Add[float32], cpu.Add), grow2(expr.Sub[float32], cpu.Sub), grow2(expr.Mul[float32], cpu.Mul),
	grow2(expr.Div[float32], func(dst, a, b []float32) { _ = cpu.Div(dst, a, b) }),
	grow2(expr.Max[float32], cpu.Max), grow2(expr.Lt[float32], cpu.Lt), grow1(expr.Sqrt[float32], cpu.Sqrt),
	grow1(expr.RoundToEven[float32], cpu.RoundToEven), growSelect[float32],
	grow1(func(a expr.Expr[float32]) expr.Expr[float32] { return expr.Clamp(a, -2, 3) }, func(dst, a []float32) { cpu.Clamp(dst, a, -2, 3) }),
	grow2(expr.Mul[float64], cpu.Mul), grow2(expr.Add[float64], cpu.Add), grow1(expr.Neg[float64], cpu.Neg),
	grow2(expr.Add[num.BFloat16], cpu.Add), grow2(expr.Min[num.BFloat16], cpu.Min),
	grow2(expr.Mul[int8], cpu.Mul), grow2(expr.Shr[int8], cpu.Shr), grow2(expr.Eq[int8], cpu.Eq), growSelect[int8],
	grow2(func(a, b expr.Expr[int64]) expr.Expr[int64] { return expr.Mod(a, expr.OrScalar(b, 1)) },
		func(dst, a, b []int64) { cpu.OrScalar(dst, b, 1); _ = cpu.Mod(dst, a, dst) }),
	grow2(expr.Xor[int64], cpu.Xor), grow2(expr.AndNot[bool], cpu.AndNot),
	grow2(expr.Mul[complex64], cpu.Mul), grow2(expr.Sub[complex64], cpu.Sub), grow2(expr.Join[complex64, float32], cpu.Join),
	grow2(expr.Polar[complex64, float32], cpu.Polar), grow1(expr.Abs[float32, complex64], cpu.Abs), growSplit,
	cast[float32, int8](), cast[int8, float32](), cast[float64, float32](), cast[float32, float64](), cast[int64, float64](),
	cast[float32, int64](), cast[num.BFloat16, float64](), cast[float32, num.BFloat16](), cast[num.Float16, float32](),
	cast[num.Float8E4M3, float32](), cast[float32, num.Float16](), cast[int8, bool](), cast[int64, int8](),
}
