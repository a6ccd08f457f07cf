// Package benchmarks emits, for each kernel, a caller of its public function and
// the plain Go loop that it replaces.
package benchmarks

import (
	"errors"

	"github.com/dave/jennifer/jen"

	"github.com/lanewise-go/lanewise/gen/emit"
	"github.com/lanewise-go/lanewise/templates"
)

const cpuPackage = emit.Module + "/device/cpu"

// Cases emits the cases of package workload.
func Cases() (emit.Files, error) {
	files, all := emit.Files{}, functions()
	return files, errors.Join(
		files.Go("internal/testkit/workload/cases_gen.go", "", func(f *jen.File) {
			f.ImportName(cpuPackage, "cpu")
			for _, fn := range all {
				writeCaller(f, fn)
			}
			writeTable(f, all)
		}),
		files.Go("internal/testkit/workload/loops_gen.go", "", func(f *jen.File) {
			for _, fn := range all {
				for _, k := range fn.kernels() {
					writeLoop(f, fn, k)
				}
			}
		}),
	)
}

// function is a function of package cpu, as a row of the operation table.
type function struct {
	*templates.Operation
	returns *templates.Type // if nil, any result has the first type parameter's type
}

// functions returns the rows, with those that are not public replaced by the
// functions that run them.
func functions() (all []function) {
	for _, op := range templates.Operations() {
		as := func(name string, operands int, returns *templates.Type) {
			row := *op
			row.Name, row.Operands = name, op.Operands[:operands]
			all = append(all, function{&row, returns})
		}
		switch op.Name {
		case "Mismatch":
			as("Equal", 2, templates.Bool)
		case "Find":
			as("ArgMin", 1, templates.Int64)
			as("ArgMax", 1, templates.Int64)
		case "Filter":
			as("Filter", 3, templates.Int64)
		default:
			all = append(all, function{Operation: op})
		}
	}
	return all
}

func (fn function) hasResult() bool { return fn.Loop == "" }

func (fn function) sums() bool { return fn.Name == "Sum" || fn.Name == "Dot" }

// kernels adds to the row's own kernels the sums whose result has the elements'
// type, which is the only form that most other libraries have.
func (fn function) kernels() []templates.Kernel {
	kernels := fn.Kernels()
	if fn.sums() {
		for _, t := range []*templates.Type{templates.Float32, templates.Complex64} {
			kernels = append(kernels, templates.Kernel{Operation: fn.Operation, TypeArgs: []*templates.Type{t, t}})
		}
	}
	return kernels
}

func (fn function) result(k templates.Kernel) *templates.Type {
	if fn.returns != nil {
		return fn.returns
	}
	return k.TypeArgs[0]
}

func goType(t *templates.Type) jen.Code {
	if working(t) != t {
		return jen.Qual(emit.Num, t.Name)
	}
	return jen.Id(t.GoName())
}

// runner returns the parameters and body of a workload.Runner that repeats a
// statement. It gets the type of each type parameter.
func (fn function) runner(types []jen.Code, statement jen.Code) jen.Code {
	typeOf := func(param int) jen.Code {
		if param == templates.Flags {
			return jen.Bool()
		}
		return types[param]
	}
	return jen.Params(jen.Id("args").Op("*").Id("Args"), jen.Id("times").Int()).BlockFunc(func(g *jen.Group) {
		bind := func(name, getter string, t jen.Code, i int) {
			g.Id(name).Op(":=").Id(getter).Types(t).Call(jen.Id("args"), jen.Lit(i))
		}
		for i, o := range fn.Operands {
			switch {
			case o.Role == templates.Scalar:
				bind(o.Name, "*Single", typeOf(o.TypeParam), i)
			case i == 0:
				bind(o.Name, "Vector", typeOf(o.TypeParam), i)
			default: // reslicing lets the compiler drop bounds checks
				bind(o.Name, "Vector", typeOf(o.TypeParam), i)
				g.Id(o.Name).Op("=").Id(o.Name).Index(jen.Empty(), jen.Len(jen.Id(fn.Operands[0].Name)))
			}
		}
		if fn.returns != nil {
			bind("result", "Single", goType(fn.returns), len(fn.Operands))
		} else if fn.hasResult() {
			bind("result", "Single", types[0], len(fn.Operands))
		}
		g.For(jen.Range().Id("times")).Block(statement)
	})
}

func writeCaller(f *jen.File, fn function) {
	var params, types, args []jen.Code
	for _, p := range fn.TypeParams {
		params = append(params, jen.Id(p.Name).Qual(emit.Num, p.Set.Name))
		types = append(types, jen.Id(p.Name))
	}
	for _, o := range fn.Operands {
		args = append(args, jen.Id(o.Name))
	}
	call := jen.Qual(cpuPackage, fn.Name).Types(types...).Call(args...)
	switch {
	case fn.returns == templates.Int64:
		call = jen.Id("*result =").Int64().Call(call)
	case fn.Name == "MinOf" || fn.Name == "MaxOf":
		call = jen.Id("*result, _ =").Add(call)
	case fn.hasResult():
		call = jen.Id("*result =").Add(call)
	case fn.Fails():
		call = jen.Id("_ =").Add(call)
	}
	f.Func().Id("call" + fn.Name).Types(params...).Add(fn.runner(types, call)).Line()
}

func typeArgs(k templates.Kernel) (types []jen.Code) {
	for _, t := range k.TypeArgs {
		types = append(types, goType(t))
	}
	return types
}

func writeLoop(f *jen.File, fn function, k templates.Kernel) {
	if loop := plainLoop(fn, k); loop != "" {
		f.Func().Id("loop" + k.Ident()).Add(fn.runner(typeArgs(k), jen.Id(loop))).Line()
	}
}

func writeTable(f *jen.File, all []function) {
	roles := [...]string{templates.Scalar: "Scalar", templates.In: "In", templates.Out: "Out", templates.InOut: "InOut"}
	operand := func(name, role string, t *templates.Type) jen.Code {
		return jen.Values(jen.Lit(name), jen.Id(role), jen.Qual(emit.Kernel, t.Name))
	}
	f.Comment("Cases has every function of package cpu, on every choice of types that has a kernel.")
	f.Var().Id("Cases").Op("=").Index().Op("*").Id("Case").ValuesFunc(func(g *jen.Group) {
		for _, fn := range all {
			for _, k := range fn.kernels() {
				name, loop := k.Name, jen.Nil()
				for _, t := range k.TypeArgs {
					name += "/" + t.GoName()
				}
				var operands []jen.Code
				for _, o := range k.Operands {
					operands = append(operands, operand(o.Name, roles[o.Role], k.TypeOf(o)))
				}
				if fn.hasResult() {
					operands = append(operands, operand("result", "Result", fn.result(k)))
				}
				if plainLoop(fn, k) != "" {
					loop = jen.Id("loop" + k.Ident())
				}
				g.Line().Values(jen.Lit(name), jen.Index().Id("Operand").Values(operands...), jen.Id("call"+fn.Name).Types(typeArgs(k)...), loop)
			}
		}
		g.Line()
	})
}
