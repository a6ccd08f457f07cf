package peers

import (
	"github.com/viterin/vek"
	"github.com/viterin/vek/vek32"

	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

// viterin has both forms of each function, since those that end in Into refuse to work in place.
func viterin() library {
	l := library{}
	l.add("Add", binaryTo(vek.Add_Into), binaryTo(vek32.Add_Into), updating(vek.Add_Inplace), updating(vek32.Add_Inplace))
	l.add("AddScalar", byScalarTo(vek.AddNumber_Into), byScalarTo(vek32.AddNumber_Into), updatingBy(vek.AddNumber_Inplace), updatingBy(vek32.AddNumber_Inplace))
	l.add("Sub", binaryTo(vek.Sub_Into), binaryTo(vek32.Sub_Into), updating(vek.Sub_Inplace), updating(vek32.Sub_Inplace))
	l.add("SubScalar", byScalarTo(vek.SubNumber_Into), byScalarTo(vek32.SubNumber_Into), updatingBy(vek.SubNumber_Inplace), updatingBy(vek32.SubNumber_Inplace))
	l.add("Mul", binaryTo(vek.Mul_Into), binaryTo(vek32.Mul_Into), updating(vek.Mul_Inplace), updating(vek32.Mul_Inplace))
	l.add("MulScalar", byScalarTo(vek.MulNumber_Into), byScalarTo(vek32.MulNumber_Into), updatingBy(vek.MulNumber_Inplace), updatingBy(vek32.MulNumber_Inplace))
	l.add("Div", binaryTo(vek.Div_Into), binaryTo(vek32.Div_Into), updating(vek.Div_Inplace), updating(vek32.Div_Inplace))
	l.add("DivScalar", byScalarTo(vek.DivNumber_Into), byScalarTo(vek32.DivNumber_Into), updatingBy(vek.DivNumber_Inplace), updatingBy(vek32.DivNumber_Inplace))
	l.add("Min", binaryTo(vek.Minimum_Into), binaryTo(vek32.Minimum_Into), updating(vek.Minimum_Inplace), updating(vek32.Minimum_Inplace))
	l.add("MinScalar", byScalarTo(vek.MinimumNumber_Into), byScalarTo(vek32.MinimumNumber_Into), updatingBy(vek.MinimumNumber_Inplace), updatingBy(vek32.MinimumNumber_Inplace))
	l.add("Max", binaryTo(vek.Maximum_Into), binaryTo(vek32.Maximum_Into), updating(vek.Maximum_Inplace), updating(vek32.Maximum_Inplace))
	l.add("MaxScalar", byScalarTo(vek.MaximumNumber_Into), byScalarTo(vek32.MaximumNumber_Into), updatingBy(vek.MaximumNumber_Inplace), updatingBy(vek32.MaximumNumber_Inplace))
	l.add("Neg", unaryTo(vek.Neg_Into), unaryTo(vek32.Neg_Into), replacing(vek.Neg_Inplace), replacing(vek32.Neg_Inplace))
	l.add("Sqrt", unaryTo(vek.Sqrt_Into), unaryTo(vek32.Sqrt_Into), replacing(vek.Sqrt_Inplace), replacing(vek32.Sqrt_Inplace))
	l.add("Floor", unaryTo(vek.Floor_Into), unaryTo(vek32.Floor_Into), replacing(vek.Floor_Inplace), replacing(vek32.Floor_Inplace))
	l.add("Ceil", unaryTo(vek.Ceil_Into), unaryTo(vek32.Ceil_Into), replacing(vek.Ceil_Inplace), replacing(vek32.Ceil_Inplace))
	l.add("Exp", unaryTo(vek32.Exp_Into))
	l.add("Log", unaryTo(vek32.Log_Into))
	l.add("Log2", unaryTo(vek32.Log2_Into))
	l.add("Log10", unaryTo(vek32.Log10_Into))
	l.add("Sin", unaryTo(vek32.Sin_Into))
	l.add("Cos", unaryTo(vek32.Cos_Into))
	l.add("Pow", binaryTo(vek.Pow_Into), binaryTo(vek32.Pow_Into))
	l.add("Round", unaryTo(vek.Round_Into), unaryTo(vek32.Round_Into), replacing(vek.Round_Inplace), replacing(vek32.Round_Inplace))
	l.add("Abs", betweenTo(vek.Abs_Into), betweenTo(vek32.Abs_Into), replacing(vek.Abs_Inplace).twice(), replacing(vek32.Abs_Inplace).twice())
	l.add("Lt", binaryTo(vek.Lt_Into), binaryTo(vek32.Lt_Into))
	l.add("LtScalar", byScalarTo(vek.LtNumber_Into), byScalarTo(vek32.LtNumber_Into))
	l.add("Le", binaryTo(vek.Lte_Into), binaryTo(vek32.Lte_Into))
	l.add("LeScalar", byScalarTo(vek.LteNumber_Into), byScalarTo(vek32.LteNumber_Into))
	l.add("Gt", binaryTo(vek.Gt_Into), binaryTo(vek32.Gt_Into))
	l.add("GtScalar", byScalarTo(vek.GtNumber_Into), byScalarTo(vek32.GtNumber_Into))
	l.add("Ge", binaryTo(vek.Gte_Into), binaryTo(vek32.Gte_Into))
	l.add("GeScalar", byScalarTo(vek.GteNumber_Into), byScalarTo(vek32.GteNumber_Into))
	l.add("Eq", binaryTo(vek.Eq_Into), binaryTo(vek32.Eq_Into))
	l.add("EqScalar", byScalarTo(vek.EqNumber_Into), byScalarTo(vek32.EqNumber_Into))
	l.add("Ne", binaryTo(vek.Neq_Into), binaryTo(vek32.Neq_Into))
	l.add("NeScalar", byScalarTo(vek.NeqNumber_Into), byScalarTo(vek32.NeqNumber_Into))
	l.add("And", binaryTo(vek.And_Into), updating(vek.And_Inplace))
	l.add("Or", binaryTo(vek.Or_Into), updating(vek.Or_Inplace))
	l.add("Xor", binaryTo(vek.Xor_Into), updating(vek.Xor_Inplace))
	l.add("Not", unaryTo(vek.Not_Into), replacing(vek.Not_Inplace))
	l.add("Convert", betweenTo(vek.FromBool_Into), betweenTo(vek32.FromBool_Into))
	l.add("Convert", betweenTo(vek.FromInt32_Into), betweenTo(vek32.FromInt32_Into))
	l.add("Convert", betweenTo(vek.FromInt64_Into), betweenTo(vek32.FromInt64_Into))
	l.add("Convert", betweenTo(vek.ToInt32_Into), betweenTo(vek32.ToInt32_Into))
	l.add("Convert", betweenTo(vek.ToInt64_Into), betweenTo(vek32.ToInt64_Into))
	l.add("Convert", betweenTo(vek.ToBool_Into), betweenTo(vek.FromFloat32_Into), betweenTo(vek.ToFloat32_Into))
	l.add("MinOf", folding(vek.Min), folding(vek32.Min))
	l.add("MaxOf", folding(vek.Max), folding(vek32.Max))
	l.add("ArgMin", folding(vek.ArgMin), folding(vek32.ArgMin))
	l.add("ArgMax", folding(vek.ArgMax), folding(vek32.ArgMax))
	l.add("Sum", folding(vek.Sum).twice(), folding(vek32.Sum).twice(), folding(vek.Count).as("int64/bool"), folding(vek.Count).as("uint64/bool"))
	l.add("Dot", foldingPairs(vek.Dot).twice(), foldingPairs(vek32.Dot).twice())
	l.add("Fill", repeating(vek.Repeat_Into), repeating(vek32.Repeat_Into))
	l.add("Filter", selecting(vek.Select_Into), selecting(vek32.Select_Into))
	vekFormulas(l)
	vekJobs(l)
	viterinSorts(l)
	return l
}

func repeating[T float32 | float64](repeat func(dst []T, x T, n int) []T) function {
	return function{one[T](), func(x *workload.Args, times int) {
		dst, value := workload.Vector[T](x, 0), *workload.Single[T](x, 1)
		for range times {
			repeat(dst, value, len(dst))
		}
	}}
}

func selecting[T float32 | float64](filter func(dst, a []T, mask []bool) []T) function {
	return function{one[T](), func(x *workload.Args, times int) {
		dst, mask, a, kept := workload.Vector[T](x, 0), workload.Vector[bool](x, 1), workload.Vector[T](x, 2), workload.Single[int](x, 3)
		for range times {
			*kept = len(filter(dst, a, mask))
		}
	}}
}
