package golang

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/lanewise-go/lanewise/gen/assembly"
	"github.com/lanewise-go/lanewise/gen/emit"
	"github.com/lanewise-go/lanewise/gen/plan"
	"github.com/lanewise-go/lanewise/templates"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// Tables returns the emitter of the type constants, the catalogue, and a table of
// kernels for each operation and architecture. Each table is a variable of its
// own with no initialising code, so that the linker keeps only those in use.
func Tables(architectures []assembly.Architecture) emit.Emitter {
	return func() (emit.Files, error) {
		files := emit.Files{}
		errs := []error{
			files.Go("internal/kernel/type_gen.go", "", writeTypes),
			files.Go("generated/catalogue.go", "", writeCatalogue),
			files.Go("generated/composed.go", "", writeComposed(nil)),
		}
		var names []string
		for _, a := range architectures {
			names = append(names, a.Name)
			errs = append(errs, files.Go("generated/dispatch_"+a.Name+".go", "!purego", writeDispatch(a.Targets)),
				files.Go("generated/composed_"+a.Name+".go", "!purego", writeComposed(a.Targets...)))
		}
		others := "purego || !(" + strings.Join(names, " || ") + ")"
		return files, errors.Join(append(errs, files.Go("generated/dispatch_portable.go", others, writeDispatch(nil)))...)
	}
}

func kernelID(name string) *jen.Statement { return jen.Qual(emit.Kernel, name) }

func field(name string, value jen.Code) jen.Code { return jen.Id(name).Op(":").Add(value) }

// lines returns a composite literal's body with an item to a line.
func lines(items []jen.Code) *jen.Statement {
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, items...)
}

func writeTypes(f *jen.File) {
	var constants, facts []jen.Code
	for _, t := range templates.Element.Types {
		constants = append(constants, jen.Id(t.Name))
		facts = append(facts, jen.Values(jen.Lit(t.GoName()), jen.Lit(t.Layout().Bytes()), jen.Lit(t.Bits/8),
			jen.Id([]string{"Boolean", "Signed", "Unsigned", "Floating", "ComplexPair"}[t.Class]), jen.Lit(t.Mantissa),
			jen.Id(fmt.Sprintf("%#x", t.Lowest())), jen.Id(fmt.Sprintf("%#x", t.Highest()))))
	}
	constants[0] = jen.Add(constants[0]).Id("Type").Op("=").Iota()
	f.Comment("The storage types, and how many there are.")
	f.Const().Defs(append(constants, jen.Id("NumTypes"))...)
	f.Var().Id("typeFacts").Op("=").Index(jen.Id("NumTypes")).Id("facts").Add(lines(facts))
}

func opName(op *templates.Operation) string { return "op" + op.Name }

func writeCatalogue(f *jen.File) {
	f.PackageComment("Package generated holds the portable kernels, and tables of every kernel that can run on the CPU.")
	var all []jen.Code
	for _, op := range templates.Operations() {
		f.Var().Id(opName(op)).Op("=").Add(kernelID("Op")).Add(describeOp(op)).Line()
		for _, k := range op.Kernels() {
			entry := jen.Op("&").Id(op.Name)
			for _, t := range k.TypeArgs {
				entry.Index(kernelID(t.Name))
			}
			all = append(all, entry)
		}
	}
	f.Comment("Catalogue returns every kernel. A program that calls it links them all.")
	list := jen.Index().Op("*").Add(kernelID("Kernel"))
	f.Func().Id("Catalogue").Params().Add(list).Block(jen.Return(jen.Qual("slices", "Clone").Call(jen.Id("catalogue")))).Line()
	f.Var().Id("catalogue").Op("=").Add(list).Add(lines(all))
}

func describeOp(op *templates.Operation) jen.Code {
	var operands, typeOperands []jen.Code
	vectors := 0
	for _, o := range op.Operands {
		role := []string{"Scalar", "In", "Out", "InOut"}[o.Role]
		operands = append(operands, jen.Values(field("Name", jen.Lit(o.Name)), field("Role", kernelID(role))))
		if o.Role != templates.Scalar {
			vectors++
		}
	}
	for param := range op.TypeParams {
		typeOperands = append(typeOperands, jen.Lit(slices.IndexFunc(op.Operands, func(o templates.Operand) bool { return o.TypeParam == param })))
	}
	shape := []string{"Map", "Reduce", "Search", "Filter"}[op.Kernels()[0].Program().Shape]
	return lines([]jen.Code{
		field("Name", jen.Lit(op.Name)),
		field("Shape", kernelID(shape)),
		field("Vectors", jen.Lit(vectors)),
		field("Operands", jen.Index().Add(kernelID("Operand")).Values(operands...)),
		field("TypeOperands", jen.Index().Int().Values(typeOperands...)),
	})
}

// table returns an array with a dimension for each type parameter of op.
func table(op *templates.Operation, element jen.Code, entry func(templates.Kernel) jen.Code) jen.Code {
	var level func(kernels []templates.Kernel, param int) jen.Code
	level = func(kernels []templates.Kernel, param int) jen.Code {
		if param == len(op.TypeParams) {
			return entry(kernels[0])
		}
		var items []jen.Code
		for _, t := range templates.Element.Types {
			group := slices.DeleteFunc(slices.Clone(kernels), func(k templates.Kernel) bool { return k.TypeArgs[param] != t })
			if len(group) > 0 {
				items = append(items, kernelID(t.Name).Op(":").Add(level(group, param+1)))
			}
		}
		return lines(items)
	}
	array := jen.Null()
	for range op.TypeParams {
		array.Index(kernelID("NumTypes"))
	}
	return array.Add(element, level(op.Kernels(), 0))
}

func writeDispatch(targets []*assembly.Target) func(*jen.File) {
	return func(f *jen.File) {
		f.Type().Defs(
			jen.Id("funcs").Op("=").Index(kernelID("Levels")).Add(kernelID("Func")),
			jen.Id("types").Op("=").Index(kernelID("MaxOperands")).Add(kernelID("Type")),
		)
		for _, op := range templates.Operations() {
			f.Commentf("%s holds the kernels of that name, by type.", op.Name)
			f.Var().Id(op.Name).Op("=").Add(table(op, kernelID("Kernel"), func(k templates.Kernel) jen.Code {
				return describeKernel(k, targets)
			})).Line()
		}
		f.Comment("Copy is Convert from bytes to bytes, for programs that link no other conversion.")
		f.Var().Id("Copy").Op("=").Add(kernelID("Kernel"), describeKernel(templates.Conversion(templates.Uint8, templates.Uint8), targets))
	}
}

// funcOf returns a body's kernel.Func for a target, or its portable one for nil.
func funcOf(body *plan.Body, target *assembly.Target) jen.Code {
	switch {
	case body.Composed:
		return jen.Id(composedName(body, target))
	case target != nil && target.WhyScalar(body) == "":
		return jen.Qual(emit.Asm, target.Symbol(body))
	}
	return jen.Id(emit.Private(body.Name))
}

func describeKernel(k templates.Kernel, targets []*assembly.Target) jen.Code {
	body := plan.Get().BodyOf(k)
	funcs := []jen.Code{funcOf(body, nil)}
	for _, target := range targets {
		funcs = append(funcs, preferBuiltIn(body, funcOf(body, target)))
	}
	var types []jen.Code
	for _, o := range k.Operands {
		types = append(types, kernelID(k.TypeOf(o).Name))
	}
	fields := []jen.Code{
		field("Op", jen.Op("&").Id(opName(k.Operation))),
		field("Funcs", jen.Id("funcs").Values(funcs...)),
		field("Types", jen.Id("types").Values(types...)),
		field("Cost", jen.Lit(body.Cost())),
	}
	switch p := body.Program; {
	case p.Shape == lane.Map && p.Flags[lane.ZeroDivisor].Exists():
		fields = append(fields, field("Divides", jen.True()))
	case p.Shape == lane.Reduce:
		fields = append(fields,
			field("Result", kernelID(k.TypeArgs[0].Name)),
			field("Ordered", jen.Lit(p.Folds[0].Lanes > 0)),
			field("Combine", jen.Id(combineName(body))))
	}
	return jen.Values(fields...)
}
