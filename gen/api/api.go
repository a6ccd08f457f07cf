// Package api emits the public functions of each map operation, with their
// documentation.
package api

import (
	"errors"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/lanewise-go/lanewise/gen/emit"
	"github.com/lanewise-go/lanewise/templates"
)

// Wrappers emits the functions on slices, on vectors and in formulas.
func Wrappers() (emit.Files, error) {
	files := emit.Files{}
	each := func(name string, write func(*jen.File, wrapper)) error {
		return files.Go(name, "", func(f *jen.File) {
			for _, op := range templates.Operations() {
				if op.Loop != "" {
					write(f, wrapper{op})
					f.Line()
				}
			}
		})
	}
	return files, errors.Join(
		each("device/cpu/kernels_gen.go", writeSliceFunc),
		each("device/kernels_gen.go", writeVectorFunc),
		each("device/expr/kernels_gen.go", writeFormulaFunc),
		files.Go("device/expr/methods_gen.go", "", writeFormulaMethods),
		files.Go("internal/compile/graph/ops_gen.go", "", writeFormulaOps),
		files.Go("device/num/floats_gen.go", "", writeSmallFloats),
	)
}

// wrapper has the pieces that an operation's public functions share.
type wrapper struct{ *templates.Operation }

// document writes the doc comment, which shows the loop that the operation equals.
func (w wrapper) document(f *jen.File, summary, closing string) {
	emit.Doc(f, summary)
	f.Comment("//")
	f.Comment("//\tfor i := range " + w.Operands[0].Name + " { " + w.Loop + " }")
	if note := strings.TrimSpace(w.Note + " " + closing); note != "" {
		f.Comment("//")
		emit.Doc(f, note)
	}
}

func (w wrapper) typeName(o templates.Operand) *jen.Statement {
	if o.TypeParam == templates.Flags {
		return jen.Bool()
	}
	return jen.Id(w.TypeParams[o.TypeParam].Name)
}

// header returns the function's name and parameters, given the type of a vector.
func (w wrapper) header(name string, operands []templates.Operand, vector func(element jen.Code) *jen.Statement) *jen.Statement {
	return jen.Func().Id(name).TypesFunc(func(g *jen.Group) {
		for _, param := range w.TypeParams {
			g.Id(param.Name).Qual(emit.Num, param.Set.Name)
		}
	}).Add(w.parameters(operands, vector))
}

// parameters returns a parameter list, given the type of a vector.
func (w wrapper) parameters(operands []templates.Operand, vector func(element jen.Code) *jen.Statement) *jen.Statement {
	return jen.ParamsFunc(func(g *jen.Group) {
		for i, o := range operands {
			scalar := o.Role == templates.Scalar
			switch rest := operands[i+1:]; {
			case len(rest) > 0 && rest[0].TypeParam == o.TypeParam && (rest[0].Role == templates.Scalar) == scalar:
				g.Id(o.Name)
			case scalar:
				g.Id(o.Name).Add(w.typeName(o))
			default:
				g.Id(o.Name).Add(vector(w.typeName(o)))
			}
		}
	})
}

// findKernel declares k, the kernel for the caller's types. num.TypeOf is too long to be inlined,
// and a call to it is a tenth of a short call's time, so its first step is spelled out.
func (w wrapper) findKernel(g *jen.Group) {
	entry := jen.Op("&").Qual(emit.Generated, w.Name)
	for _, param := range w.TypeParams {
		t, goType := jen.Id("type"+param.Name), jen.Id(param.Name)
		g.Add(t).Op(":=").Qual(emit.Kernel, "OfKind").Call(jen.Qual("reflect", "TypeFor").Types(goType).Call().Dot("Kind").Call())
		g.If(jen.Add(t).Op(">=").Qual(emit.Kernel, "NumTypes")).Block(jen.Add(t).Op("=").Qual(emit.Num, "TypeOf").Types(goType).Call())
		entry.Index(t)
	}
	g.Id("k").Op(":=").Add(entry)
}

// split returns the operands that are vectors, and the kernel.Words of the others.
func (w wrapper) split() (vectors []templates.Operand, scalars jen.Code) {
	var packed []*jen.Statement
	for _, o := range w.Operands {
		if o.Role == templates.Scalar {
			packed = append(packed, jen.Qual(emit.Kernel, "Pack").Call(jen.Id(o.Name)))
		} else {
			vectors = append(vectors, o)
		}
	}
	if len(packed) == 1 {
		return vectors, packed[0]
	}
	return vectors, emit.Words().ValuesFunc(func(g *jen.Group) {
		for i, word := range packed {
			g.Id([]string{"Lo", "Hi"}[i]).Op(":").Add(word).Dot("Lo")
		}
	})
}
