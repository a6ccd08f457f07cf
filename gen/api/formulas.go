package api

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/lanewise-go/lanewise/gen/emit"
	"github.com/lanewise-go/lanewise/templates"
)

// inFormulas reports whether an operation can be a step of a formula, which changes nothing.
func (w wrapper) inFormulas() bool { return w.Loop != "" && w.Operands[0].Role != templates.InOut }

// outputs and inputs split the operands. The inputs include the scalars.
func (w wrapper) outputs() []templates.Operand {
	return w.Operands[:slices.IndexFunc(w.Operands, func(o templates.Operand) bool { return o.Role != templates.Out })]
}

func (w wrapper) inputs() []templates.Operand { return w.Operands[len(w.outputs()):] }

// writeFormulaOps writes the graph.Op of each operation that a formula can hold or end in.
func writeFormulaOps(f *jen.File) {
	operations := templates.Operations()
	for row, op := range operations {
		w := wrapper{op}
		vectors, _ := w.split()
		if !w.inFormulas() && w.Operands[0].Role != templates.In {
			continue
		}
		inputs := len(vectors) - len(w.outputs())
		fields := []jen.Code{field("Name", jen.Lit(op.Name)), field("Inputs", jen.Lit(inputs)), field("Row", jen.Lit(row))}
		if len(vectors) < len(w.Operands) {
			fields = append(fields, field("Words", jen.True()))
		}
		switch table := []string{1: "Kernels", 2: "Pairs"}[len(w.TypeParams)]; {
		case inputs == 0:
			fields = append(fields, field("Kind", jen.Id("KindScalar")))
		case !w.inFormulas():
			fields = append(fields, field("Kind", jen.Id("KindTotal")))
			fallthrough
		default:
			fields = append(fields, field(table, jen.Op("&").Qual(emit.Generated, op.Name)))
		}
		if slices.ContainsFunc(operations, func(other *templates.Operation) bool { return other.Name == op.Name+"Scalar" }) {
			fields = append(fields, field("Scalar", jen.Op("&").Id(op.Name+"Scalar")))
		}
		f.Commentf("%s is the operation of that name.", op.Name)
		f.Var().Id(op.Name).Op("=").Id("Op").Values(fields...).Line()
	}
}

func field(name string, value jen.Code) jen.Code { return jen.Id(name).Op(":").Add(value) }

func formulaOf(element jen.Code) *jen.Statement { return jen.Id("Expr").Types(element) }

// step returns the call that makes the formula of one output. The first argument is given.
func (w wrapper) step(result, operand string, output int, first func(name string) jen.Code) jen.Code {
	vectors, scalars := w.split()
	args := []jen.Code{jen.Op("&").Qual(emit.Graph, w.Name), jen.Lit(output), scalars, jen.Nil(), jen.Nil(), jen.Nil()}
	for i, o := range vectors[len(w.outputs()):] {
		if args[3+i] = nodeOf(o.Name); i == 0 {
			args[3] = first(o.Name)
		}
	}
	// Taking the type from an argument is quicker than looking it up.
	if w.isMethod() && result == operand {
		return jen.Parens(jen.Op("*").Id("formula").Types(jen.Id(result))).Call(jen.Qual(emit.Graph, "Follow").Call(slices.Delete(args, 1, 2)...))
	}
	return jen.Id("step").Types(jen.Id(result), jen.Id(operand)).Call(args...)
}

func nodeOf(name string) jen.Code { return jen.Id("nodeOf").Call(jen.Id(name)) }

// writeFormulaFunc writes a function of package expr, which returns its outputs.
func writeFormulaFunc(f *jen.File, w wrapper) {
	if !w.inFormulas() {
		return
	}
	var types, results []jen.Code
	for i, o := range w.outputs() {
		types = append(types, formulaOf(w.typeName(o)))
		results = append(results, w.step(w.typeName(o).GoString(), w.TypeParams[len(w.TypeParams)-1].Name, i, nodeOf))
	}
	emit.Doc(f, w.Name+" is the formula for what ["+emit.Module+"/device."+w.Name+"] computes:")
	f.Comment("//")
	f.Comment("//\t" + w.Loop)
	f.Add(w.header(w.Name, w.inputs(), formulaOf)).Params(types...).Block(jen.Return(results...))
}

// isMethod reports whether an operation takes T first, and gives T or bool. Abs does for
// every real T, although its function can also convert.
func (w wrapper) isMethod() bool {
	if !w.inFormulas() || len(w.outputs()) > 1 || w.inputs()[0].Role == templates.Scalar || w.inputs()[0].TypeParam == templates.Flags {
		return false
	}
	return len(w.TypeParams) == 1 || w.Name == "Abs"
}

// writeFormulaMethods writes the interface that Expr embeds, and its methods.
func writeFormulaMethods(f *jen.File) {
	var declarations, methods []jen.Code
	for _, op := range templates.Operations() {
		w := wrapper{op}
		if !w.isMethod() {
			continue
		}
		t, result := jen.Id("T"), jen.Id("T")
		if w.Operands[0].TypeParam == templates.Flags {
			result = jen.Bool()
		}
		signature := jen.Id(w.Name).Add(w.parameters(w.inputs()[1:], formulaOf), formulaOf(result))
		declarations = append(declarations, jen.Commentf("%s is [%[1]s], with this formula as a: %s", w.Name, w.Loop), signature)
		receiver := func(name string) jen.Code { return jen.Id(name).Dot("node").Call() }
		methods = append(methods, jen.Func().Params(jen.Id(w.inputs()[0].Name).Op("*").Id("formula").Types(t)).Add(signature).
			Block(jen.Return(w.step(result.GoString(), "T", 0, receiver))).Line())
	}
	emit.Doc(f, "Operations is the part of [Expr] that has a method for each operation from T to T, and for each comparison. "+
		"One that T lacks, such as Shl on floats, makes a formula that fails with [errors.ErrUnsupported] before any work.")
	f.Type().Id("Operations").Types(jen.Id("T").Qual(emit.Num, "Element")).Interface(declarations...).Line()
	for _, method := range methods {
		f.Add(method)
	}
}
