package formulas

import (
	"slices"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/expr"
	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

func formula(name string, operands []workload.Operand, ours workload.Runner, loop func(*workload.Args)) *workload.Case {
	return &workload.Case{Name: "Formula/" + name, Operands: operands, Lanewise: ours, Loop: func(x *workload.Args, times int) {
		for range times {
			loop(x)
		}
	}}
}

func operands(lists ...[]workload.Operand) []workload.Operand { return slices.Concat(lists...) }

func named[T num.Element](role workload.Role, names ...string) (list []workload.Operand) {
	for _, name := range names {
		list = append(list, workload.Operand{Name: name, Role: role, Type: num.TypeOf[T]()})
	}
	return list
}

func dst[T num.Element]() []workload.Operand { return named[T](workload.Out, "dst") }

func inputs[T num.Element](names ...string) []workload.Operand {
	return named[T](workload.In, names...)
}

func scalars[T num.Element](names ...string) []workload.Operand {
	return named[T](workload.Scalar, names...)
}

func vectors[T any](x *workload.Args) (dst, a, b []T) {
	return workload.Vector[T](x, 0), workload.Vector[T](x, 1), workload.Vector[T](x, 2)
}

func value[T any](x *workload.Args, i int) T { return *workload.Single[T](x, i) }

func of[T num.Element](x *workload.Args, i int) expr.Expr[T] {
	return expr.Of(device.Wrap(workload.Vector[T](x, i)))
}

func constant[T num.Element](x *workload.Args, i int) expr.Expr[T] { return expr.Const(value[T](x, i)) }

// must panics, since the operands of a case always agree.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
