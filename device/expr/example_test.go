package expr_test

import (
	"fmt"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/expr"
	"github.com/lanewise-go/lanewise/device/num"
)

func Example() {
	pixels, halves := device.Wrap([]uint8{0, 128, 255}), device.Wrap(make([]num.Float16, 3))
	centred := expr.Sub(expr.Cast[float32](expr.Of(pixels)), expr.Const[float32](127.5))
	err := expr.Eval(halves, expr.Cast[num.Float16](expr.Mul(centred, expr.Const[float32](0.017))))
	fmt.Println(halves, err)
	// Output: Float16[3] on cpu: [-2.168 0.0085 2.168] <nil>
}

func ExampleRun() {
	pixels, grey := []uint8{10, 20, 30, 200, 100, 0}, make([]float32, 2)
	rgb := expr.From(pixels).Rows(3)
	err := expr.Run(
		expr.From(grey).Assign(expr.Cast[float32](rgb).Mul(expr.From([]float32{0.25, 0.5, 0.25})).RowSum()),
		rgb.Columns(0, 1).Assign(rgb.Columns(2, 3)), // everything is read first, so these swap
		rgb.Columns(2, 3).Assign(rgb.Columns(0, 1)))
	fmt.Printf("%v %d %v\n", grey, pixels, err)
	// Output: [20 100] [30 20 10 0 100 200] <nil>
}

func ExampleVar() {
	x := expr.Var[int32]()
	square := x.Assign(x.Mul(x))
	for _, buffer := range [][]int32{{1, 2, 3}, {4, 5}} {
		x.Set(buffer)
		err := expr.Run(square)
		fmt.Println(buffer, err)
	}
	// Output:
	// [1 4 9] <nil>
	// [16 25] <nil>
}

func ExampleTake() {
	names, codes := make([]uint8, 4), expr.From([]uint8{0x12, 0xaf}).Rows(1)
	digits, pairs := expr.From([]uint8("0123456789abcdef")), expr.From(names).Rows(2)
	err := expr.Run(
		pairs.Columns(0, 1).Assign(expr.Take(digits, codes.ShrScalar(4))),
		pairs.Columns(1, 2).Assign(expr.Take(digits, codes.AndScalar(15))))
	fmt.Println(string(names), err)
	// Output: 12af <nil>
}

func ExampleExpr_printing() {
	x := expr.From(make([]float32, 12)).Rows(4)
	e := x.Sub(x.RowMax()).Exp()
	fmt.Println(e.Div(e.RowSum()).Clamp(0, 0.5))
	fmt.Println(expr.Var[int8]().Assign(expr.Cast[int8](expr.Param(2.5).Abs().LtScalar(3))))
	// Output:
	// x1 := From(float32[12]).Rows(4); x2 := x1.Sub(x1.RowMax()).Exp(); x2.Div(x2.RowSum()).Clamp(0, 0.5)
	// Var[int8]().Assign(Cast[int8](Param[float64](2.5).Abs().LtScalar(3)))
}

func ExampleParam() {
	limit := expr.Param(2.0)
	above := expr.Gt(expr.Of(device.Wrap([]float64{1, 3, 5})), limit)
	fmt.Println(expr.Sum[int](above))
	limit.Set(4)
	fmt.Println(expr.Sum[int](above))
	// Output:
	// 2 <nil>
	// 1 <nil>
}
