package golang

import (
	"fmt"
	"math"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/lanewise-go/lanewise/gen/emit"
	"github.com/lanewise-go/lanewise/templates"
	"github.com/lanewise-go/lanewise/templates/lane"
)

var operators = map[lane.Op]string{
	lane.Add: "+", lane.Sub: "-", lane.Mul: "*", lane.Div: "/", lane.Neg: "-",
	lane.And: "&", lane.Or: "|", lane.Xor: "^", lane.AndNot: "&^", lane.Not: "^", lane.Shl: "<<", lane.Shr: ">>",
	lane.Eq: "==", lane.Ne: "!=", lane.Lt: "<", lane.Le: "<=",
}

var maskOperators = map[lane.Op]string{lane.And: "&&", lane.Or: "||", lane.Xor: "!=", lane.AndNot: "&& !", lane.Not: "!"}

var roundings = map[lane.Rounding]string{
	lane.NearestEven: "RoundToEven", lane.Down: "Floor", lane.Up: "Ceil", lane.TowardZero: "Trunc",
}

var bitCounts = map[lane.Op]string{lane.OnesCount: "OnesCount", lane.LeadingZeros: "LeadingZeros"}

// compound is templates.Compound, but for the operations that package math/bits has.
func compound(n lane.Node) lane.Value {
	if bitCounts[n.Op()] != "" {
		return lane.Value{}
	}
	return templates.Compound(n)
}

// goType names the type that holds a lane. Integers are kept unsigned.
func goType(t lane.Type, signed bool) *jen.Statement {
	switch {
	case t.Kind == lane.Float:
		return jen.Id(fmt.Sprint("float", t.Bits))
	case signed:
		return jen.Id(fmt.Sprint("int", t.Bits))
	}
	return jen.Id(fmt.Sprint("uint", t.Bits))
}

func literal(t lane.Type, bits uint64, signed bool) *jen.Statement {
	text := fmt.Sprintf("%#x", bits)
	switch {
	case t.Kind == lane.Float:
		x := math.Float64frombits(bits)
		if t == lane.F32 {
			x = float64(math.Float32frombits(uint32(bits)))
		}
		if math.IsInf(x, 0) || math.IsNaN(x) || x == 0 && bits != 0 {
			return fromBits(t, jen.Id(text))
		}
		text = strconv.FormatFloat(x, 'g', -1, t.Bits)
	case signed:
		text = fmt.Sprint(int64(bits<<(64-t.Bits)) >> (64 - t.Bits))
	}
	return goType(t, signed).Call(jen.Id(text))
}

func fromBits(t lane.Type, bits jen.Code) *jen.Statement {
	return jen.Qual("math", fmt.Sprintf("Float%dfrombits", t.Bits)).Call(bits)
}

// expression returns the Go for a primitive other than a leaf or a choice. Each
// of args is already of the sign that the primitive reads it by.
func expression(d lane.Def, args []jen.Code) *jen.Statement {
	t := d.Type
	viaFloat64 := func(function string) *jen.Statement {
		return goType(t, false).Call(jen.Qual("math", function).Call(jen.Float64().Call(args[0])))
	}
	apply := func(operator string) *jen.Statement {
		if len(args) == 1 {
			return jen.Op(operator).Add(args[0])
		}
		return jen.Add(args[0]).Op(operator).Add(args[1])
	}
	// The conversion also keeps the compiler from fusing a float product.
	stored := func(x *jen.Statement) *jen.Statement {
		if t.Kind == lane.Float || d.Signed {
			return goType(t, false).Call(x)
		}
		return x
	}
	switch d.Op {
	case lane.Min, lane.Max:
		return stored(jen.Id(string(d.Op)).Call(args...))
	case lane.MulHigh:
		return jen.Qual(emit.Kernel, "MulHigh").Call(args...)
	case lane.OnesCount, lane.LeadingZeros:
		return goType(t, false).Call(jen.Qual("math/bits", fmt.Sprint(bitCounts[d.Op], t.Bits)).Call(args...))
	case lane.FMA:
		if t == lane.F32 {
			return jen.Qual(emit.Kernel, "FMA32").Call(args...)
		}
		return jen.Qual("math", "FMA").Call(args...)
	case lane.Sqrt:
		return viaFloat64("Sqrt")
	case lane.Round:
		return viaFloat64(roundings[d.Rounding])
	case lane.Bitcast:
		if t.Kind == lane.Float {
			return fromBits(t, args[0])
		}
		return jen.Qual("math", fmt.Sprintf("Float%dbits", t.Bits)).Call(args[0])
	case lane.Resize, lane.ToFloat:
		return goType(t, false).Call(args[0])
	case lane.ToInt:
		return stored(goType(t, d.Signed).Call(args[0]))
	}
	switch {
	case operators[d.Op] == "":
		panic("golang: no lowering for " + d.Op)
	case d.Args[0].Type().Kind == lane.Mask:
		return apply(maskOperators[d.Op])
	case t.Kind == lane.Mask:
		return apply(operators[d.Op])
	}
	return stored(apply(operators[d.Op]))
}

// simplify is the rule that leaves only what expression can spell.
func simplify(n lane.Node) lane.Value {
	a, b, c := n.Operands()
	switch {
	case n.Op() == lane.Splat, n.Op() == lane.Resize && n.Type().Kind == lane.Mask:
		return a
	case n.Op() == lane.Abs && n.Type().Kind == lane.Float:
		return a.AndNot(a.TopBit())
	case n.Op() == lane.Abs:
		return a.Max(a.Neg())
	case n.Op() == lane.ToFloat && a.Type().Bits > n.Type().Bits:
		return a.ToFloatOdd().Resize(32) // on 32-bit machines Go's own conversion can round the wrong way
	case n.Op() == lane.FMA && n.Def().Exact:
		return a.Mul(b).Add(c)
	}
	return lane.Value{}
}
