package golang

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/lanewise-go/lanewise/gen/emit"
	"github.com/lanewise-go/lanewise/gen/plan"
	"github.com/lanewise-go/lanewise/templates"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// Casts emits each conversion as a function of one value, which unlike a kernel
// needs no pointer to it.
func Casts() (emit.Files, error) {
	convert := templates.Conversion(nil, nil).Operation
	files := emit.Files{}
	return files, files.Go("generated/cast.go", "", func(f *jen.File) {
		written := map[string]bool{}
		for _, k := range convert.Kernels() {
			if c, name := castOf(k), castName(k); !written[name] {
				written[name] = true
				valueFunc(f, name, []string{"x"}, c.result.Map(lower.Rewriter()), c.from)
			}
		}
		name := func(k templates.Kernel) jen.Code { return jen.Id(castName(k)) }
		f.Comment("Cast converts one value. It is indexed by the result's type, then the operand's.")
		f.Var().Id("Cast").Op("=").Add(table(convert, jen.Func().Params(emit.Words()).Add(emit.Words()), name))
	})
}

// castName names the function for a conversion, after the first one that is the same.
func castName(k templates.Kernel) string {
	same := plan.Get().BodyOf(k).Kernels
	first := same[slices.IndexFunc(same, func(other templates.Kernel) bool {
		return other.Operation == k.Operation && castOf(other) == castOf(k)
	})]
	return "cast" + first.TypeArgs[0].Name + first.TypeArgs[1].Name
}

// cast is what makes two conversions the same.
type cast struct {
	from   lane.Layout
	result lane.Pair
}

func castOf(k templates.Kernel) (c cast) {
	p := k.Program()
	c.from = p.Operands[1].Layout
	copy(c.result[:], p.Operands[0].Store)
	return c
}

func elementType(layout lane.Layout) *jen.Statement {
	if layout.Parts == 2 {
		return jen.Index(jen.Lit(2)).Add(goType(lane.IntOf(layout.Bits), false))
	}
	return goType(lane.IntOf(layout.Bits), false)
}

func partOf(element *jen.Statement, layout lane.Layout, part int) *jen.Statement {
	if layout.Parts == 2 {
		return element.Index(jen.Lit(part))
	}
	return element
}

// unpack returns one part of the element in a kernel.Words.
func unpack(words *jen.Statement, layout lane.Layout, part int) jen.Code {
	if layout.Parts == 1 || layout.Bits == 64 {
		return goType(lane.IntOf(layout.Bits), false).Call(words.Dot([]string{"Lo", "Hi"}[part]))
	}
	return partOf(jen.Qual(emit.Kernel, "Unpack").Types(elementType(layout)).Call(words), layout, part)
}

// pack returns the kernel.Words that holds an element.
func pack(s scope, element lane.Pair) jen.Code {
	parts := s.values(element.Parts())
	layout := lane.Layout{Bits: element[0].Type().Bits, Parts: len(parts)}
	if layout.Parts == 2 && layout.Bits < 64 {
		return jen.Qual(emit.Kernel, "Pack").Call(elementType(layout).Values(parts...))
	}
	return emit.Words().ValuesFunc(func(g *jen.Group) {
		for i, part := range parts {
			g.Id([]string{"Lo", "Hi"}[i]).Op(":").Uint64().Call(part)
		}
	})
}

// valueFunc writes a function of single elements, whose leaves index params.
func valueFunc(f *jen.File, name string, params []string, result lane.Pair, input lane.Layout) {
	ids := make([]jen.Code, len(params))
	for i, param := range params {
		ids[i] = jen.Id(param)
	}
	f.Func().Id(name).Params(jen.List(ids...).Add(emit.Words())).Add(emit.Words()).BlockFunc(func(g *jen.Group) {
		s := newScope(func(d lane.Def) jen.Code {
			return unpack(jen.Id(params[d.Index%len(params)]), input, d.Part)
		})
		s.compute(g, result.Parts())
		g.Return(pack(s, result))
	}).Line()
}
