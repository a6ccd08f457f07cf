package conformance

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/cpu"
	"github.com/lanewise-go/lanewise/device/expr"
	"github.com/lanewise-go/lanewise/generated"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
	"github.com/lanewise-go/lanewise/internal/testkit/sample"
)

// Queued checks what a device does in several launches, or many calls in one.
func Queued(t *testing.T, p device.Place) {
	for name, run := range map[string]func(suite){
		"LongCalls": longCalls, "ReferenceRuns": referenceRuns, "WideFormulas": wideFormulas, "NaNSigns": nanSigns,
	} {
		t.Run(name, func(t *testing.T) { run(suite{t, require.New(t), p}) })
	}
}

func longCalls(s suite) {
	source := sample.New(5)
	long := func(k *kernel.Kernel, n int, skew ...int) {
		t := trial{suite: s, name: k.String(), kernel: k, rows: ordinaryRows(k, source, 4099), n: n, runner: asKernel}
		copy(t.skew[:], skew)
		t.check()
	}
	// These take many groups of threads, and a second launch to combine their results.
	long(&generated.Sum[kernel.Float64][kernel.Float32], 330*kernel.SumBlock+23)
	long(&generated.Sum[kernel.Complex128][kernel.Complex64], 97*kernel.SumBlock+9)
	long(&generated.Sum[kernel.Int64][kernel.Int16], 5*kernel.MaxBlock+1)
	// The elements before the first aligned one get a launch of their own.
	long(&generated.Add[kernel.Float32], 70_001, 3, 3, 3)
	long(&generated.Convert[kernel.Float64][kernel.Int8], 70_001, 1, 1)
	long(&generated.Sub[kernel.Complex64], 70_001, 1, 1, 1)
}

// referenceRuns mixes dependent operations over more vectors, and for longer, than one batch holds.
func referenceRuns(s suite) {
	const vectors, length = 11, 4
	random := rand.New(rand.NewPCG(7, 7))
	var want [vectors][length]int64
	var on [vectors]*device.Vector[int64]
	for i := range on {
		on[i] = zeros[int64](s, length)
	}
	for step := range 6000 {
		pick := func() (*int64, device.Ref[int64]) {
			v, i := random.IntN(2+step/3000*(vectors-2)), random.IntN(length)
			return &want[v][i], on[v].At(i)
		}
		a, aRef := pick()
		b, bRef := pick()
		switch x := random.Int64(); random.IntN(8) {
		case 0:
			*a, *b = *b, *a
			s.must.NoError(aRef.Swap(bRef))
		case 1:
			*a = *b
			s.must.NoError(device.Assign(aRef, bRef))
		case 2, 3:
			*a *= x | 1
			s.must.NoError(aRef.Mul(x | 1))
		default:
			*a += x
			s.must.NoError(aRef.Add(x))
		}
		if step%1500 == 0 {
			cpu.Not(want[0][:], want[0][:])
			s.must.NoError(device.Not(on[0], on[0]))
		}
	}
	for i, v := range on {
		holds(s, v, want[i][:]...)
	}
}

// wideFormulas has more inputs and scalars than a kernel may take on OpenCL, and then on CUDA.
func wideFormulas(s suite) {
	WideFormula(s.T, s.place, 300)
	WideFormula(s.T, s.place, 1100)
}

// WideFormula checks a formula with some inputs, and as many scalars.
func WideFormula(t *testing.T, p device.Place, inputs int32) {
	s := suite{t, require.New(t), p}
	first := vec[int32](s, 1, 2, 3)
	formula, want := expr.Of(first), []int32{1, 2, 3}
	for i := range inputs {
		elements := []int32{i, -i, i * i}
		formula = expr.Add(expr.MulScalar(formula, 2*i+1), expr.Of(vec(s, elements...)))
		cpu.MulScalar(want, want, 2*i+1)
		cpu.Add(want, want, elements)
	}
	total, err := expr.Sum[int64](formula)
	s.must.NoError(err)
	s.must.Equal(cpu.Sum[int64](want), total, "%d inputs", inputs)
	s.must.ErrorIs(expr.Eval(first, expr.Neg(expr.Div(formula, expr.Of(vec[int32](s, -1, 0, -1))))), device.ErrDivideByZero)
	holds(s, first, want[0], -want[1], want[2])
}

// nanSigns divides by and into infinities whose other part is a NaN. Its sign decides
// that of the result, and a GPU's conversions may lose it.
func nanSigns(s suite) {
	for _, t := range []kernel.Type{kernel.Complex32, kernel.Complex64, kernel.Complex128} {
		var values []kernel.Words
		f := oracle.FormatOf(t)
		for _, x := range []uint64{0, f.SignBit()} {
			for _, y := range []uint64{0, f.SignBit()} {
				infinity, notNumber, one := f.Encode(inf)|x, (f.SignBit()-1)|y, f.Encode(1)
				values = append(values, oracle.FromParts(t, infinity, notNumber), oracle.FromParts(t, notNumber, infinity),
					oracle.FromParts(t, one|x, y), oracle.FromParts(t, x, one|y))
			}
		}
		var rows []oracle.Row
		for _, a := range values {
			for _, b := range values {
				rows = append(rows, oracle.Row{1: a, 2: b})
			}
		}
		division := trial{suite: s, name: t.String(), kernel: &generated.Div[t], rows: rows, n: len(rows), runner: asKernel}
		if division.check(); division.arena.Storage.Device != nil {
			division.runner = asFormula
			division.check()
		}
	}
}
