package golang

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/lanewise-go/lanewise/gen/assembly"
	"github.com/lanewise-go/lanewise/gen/emit"
	"github.com/lanewise-go/lanewise/gen/plan"
	"github.com/lanewise-go/lanewise/templates"
)

func composedName(body *plan.Body, target *assembly.Target) string {
	if target == nil {
		return emit.Private(body.Name)
	}
	return emit.Private(body.Name) + strings.ToUpper(target.Name)
}

// writeComposed writes each composed body for some targets, where nil is portable Go.
// A method value would be shorter than a function, but needs code to initialise it,
// which would make every program link every kernel.
func writeComposed(targets ...*assembly.Target) func(*jen.File) {
	return func(f *jen.File) {
		for _, body := range plan.Get().Composed {
			for _, target := range targets {
				name := composedName(body, target)
				f.Var().Id(name+"Line").Op("=").Qual(emit.Compose, "Line").Values(describeLine(body.Kernels[0], target)...).Line()
				f.Add(emit.KernelFunc(name)).Block(
					jen.Return(jen.Id(name + "Line").Dot("Run").Call(jen.Id("n, p0, p1, p2, p3, scalars, stream"))),
				).Line()
			}
		}
	}
}

// describeLine returns the fields of a compose.Line.
func describeLine(k templates.Kernel, target *assembly.Target) (fields []jen.Code) {
	core, _ := k.CoreKernel()
	code := func(part templates.Kernel) jen.Code { return funcOf(plan.Get().BodyOf(part), target) }
	var inputs, outputs, sizes []jen.Code
	widest := 1
	for i, o := range k.Operands {
		outer, inner := k.TypeOf(o), core.TypeOf(o)
		if o.Role != templates.Scalar {
			sizes = append(sizes, jen.Lit(outer.Layout().Bytes()))
			widest = max(widest, outer.Layout().Bytes(), inner.Layout().Bytes())
		}
		conversion := func(to, from *templates.Type) jen.Code {
			return jen.Values(field("Operand", jen.Lit(i)), field("Convert", code(templates.Conversion(to, from))))
		}
		switch {
		case outer == inner:
		case o.Role == templates.In:
			inputs = append(inputs, conversion(inner, outer))
		case o.Role == templates.Out:
			outputs = append(outputs, conversion(outer, inner))
		case o.Role == templates.Scalar && i == len(sizes):
			fields = append(fields, field("Scalar", jen.Id(castName(templates.Conversion(inner, outer)))))
		default:
			panic(k.Ident() + " cannot be composed: only inputs, outputs and one scalar are converted")
		}
	}
	conversions := func(name string, list []jen.Code) {
		if len(list) > 0 {
			fields = append(fields, field(name, jen.Index().Qual(emit.Compose, "Conversion").Values(list...)))
		}
	}
	conversions("Inputs", inputs)
	fields = append(fields, field("Core", code(core)))
	conversions("Outputs", outputs)
	return append(fields,
		field("Sizes", jen.Index(kernelID("MaxOperands")).Uint8().Values(sizes...)),
		field("Tile", jen.Qual(emit.Compose, "TileBytes").Op("/").Lit(widest)))
}
