package peers

import (
	blas "gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/floats"
)

func gonum() library {
	l := library{}
	l.add("Add", binaryTo(floats.AddTo), binaryTo(cmplxs.AddTo), updating(floats.Add), updating(cmplxs.Add))
	l.add("Sub", binaryTo(floats.SubTo), binaryTo(cmplxs.SubTo), updating(floats.Sub), updating(cmplxs.Sub))
	l.add("Mul", binaryTo(floats.MulTo), binaryTo(cmplxs.MulTo), updating(floats.Mul), updating(cmplxs.Mul))
	l.add("Div", binaryTo(floats.DivTo), binaryTo(cmplxs.DivTo), updating(floats.Div), updating(cmplxs.Div))
	l.add("Sum", folding(floats.Sum).twice(), folding(cmplxs.Sum).twice())
	l.add("Equal", foldingPairs(floats.Equal), foldingPairs(cmplxs.Equal))
	l.add("Abs", between(cmplxs.Abs))
	l.add("Convert", betweenTo(cmplxs.Real))
	l.add("Join", binaryTo(cmplxs.Complex).as("complex128/float64"))
	l.add("MinOf", folding(floats.Min))
	l.add("MaxOf", folding(floats.Max))
	l.add("ArgMin", folding(floats.MinIdx))
	l.add("ArgMax", folding(floats.MaxIdx))
	var level1 blas.Implementation
	l.add("AddScalar", updatingBy(func(a []float64, s float64) { floats.AddConst(s, a) }),
		updatingBy(func(a []complex128, s complex128) { cmplxs.AddConst(s, a) }))
	l.add("MulScalar", byScalar(func(dst, a []float64, s float64) { floats.ScaleTo(dst, s, a) }),
		byScalar(func(dst, a []complex128, s complex128) { cmplxs.ScaleTo(dst, s, a) }),
		updatingBy(func(a []float32, s float32) { level1.Sscal(len(a), s, a, 1) }))
	l.add("Add", updating(func(a, b []float32) { level1.Saxpy(len(a), 1, b, 1, a, 1) }))
	l.add("Dot", foldingPairs(floats.Dot).twice(),
		foldingPairs(func(a, b []float32) float32 { return level1.Sdot(len(a), a, 1, b, 1) }).twice(),
		foldingPairs(func(a, b []float32) float64 { return level1.Dsdot(len(a), a, 1, b, 1) }).as("float64/float32"),
		foldingPairs(func(a, b []complex64) complex64 { return level1.Cdotu(len(a), a, 1, b, 1) }).twice(),
		foldingPairs(func(a, b []complex128) complex128 { return level1.Zdotu(len(a), a, 1, b, 1) }).twice())
	gonumFormulas(l)
	gonumSorts(l)
	return l
}
