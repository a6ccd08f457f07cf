// Package golang emits the portable kernels, and the tables that choose among
// all kernels on the CPU.
package golang

import (
	"errors"
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/lanewise-go/lanewise/gen/emit"
	"github.com/lanewise-go/lanewise/gen/plan"
	"github.com/lanewise-go/lanewise/templates"
	"github.com/lanewise-go/lanewise/templates/lane"
)

var lower = lane.FirstOf(compound, templates.DivideByUniform, simplify)

// Kernels emits every body as plain Go.
func Kernels() (emit.Files, error) {
	files := emit.Files{}
	var errs []error
	for _, family := range plan.Get().Families {
		errs = append(errs, files.Go("generated/"+family.Name+".go", "", func(f *jen.File) {
			for _, body := range family.Bodies {
				k := newFunction(body)
				f.Add(emit.KernelFunc(emit.Private(body.Name))).BlockFunc(k.write).Line()
				if k.Shape == lane.Reduce {
					valueFunc(f, combineName(body), []string{"x", "y"}, k.Combine, k.kernel.TypeArgs[0].Layout())
				}
			}
		}))
	}
	return files, errors.Join(errs...)
}

func combineName(body *plan.Body) string { return "combine" + body.Name }

// function writes the portable kernel for a lowered program.
type function struct {
	lane.Program
	lane.Fold // of a reduction
	kernel    templates.Kernel
	index     string // of the current element
}

func newFunction(body *plan.Body) function {
	k := function{Program: body.Program.Rewrite(lane.FirstOf(loadFloats, lower)), kernel: body.Kernels[0], index: "i"}
	if k.Shape == lane.Reduce {
		k.Fold = k.Folds[0]
		templates.CompareFloatsAsIntegers(&k.Fold)
		k.Folds[0] = k.Fold
	}
	return k
}

// loadFloats is the rule that reads a float as one. Go would move its bits through an integer register.
func loadFloats(n lane.Node) lane.Value {
	if bits, _, _ := n.Operands(); n.Op() == lane.Bitcast && bits.Op() == lane.Load {
		return lane.Leaf(lane.Load, n.Type(), bits.Def().Index, bits.Def().Part)
	}
	return lane.Value{}
}

// asType returns a variable that holds an integer, as one of type t.
func asType(variable *jen.Statement, t lane.Type) *jen.Statement {
	if t.Kind != lane.Float {
		return variable
	}
	return jen.Op("*").Parens(jen.Op("*").Add(goType(t, false))).Call(jen.Qual("unsafe", "Pointer").Call(jen.Op("&").Add(variable)))
}

func (k function) vector(operand int) *jen.Statement { return jen.Id(k.kernel.Operands[operand].Name) }

// part returns part p of the current element of an operand.
func (k function) part(operand, p int) *jen.Statement {
	return partOf(k.vector(operand).Index(jen.Id(k.index)), k.Operands[operand].Layout, p)
}

func (k function) leaf(d lane.Def) jen.Code {
	index, part := d.Index, d.Part
	switch {
	case d.Op == lane.Load:
		return asType(k.part(index, part), d.Type)
	case d.Op == lane.Carry && k.Lanes == 0:
		return jen.Id(fmt.Sprint("total", part))
	case d.Op == lane.Carry:
		return jen.Id(fmt.Sprint("total", part)).Index(jen.Id([]string{"j", "j+width"}[index]))
	case index == 1:
		return goType(d.Type, false).Call(jen.Id("scalars").Dot("Hi"))
	}
	scalar := k.kernel.Operands[len(k.kernel.Operands)-1]
	return unpack(jen.Id("scalars"), k.kernel.TypeOf(scalar).Layout(), part)
}

func (k function) write(g *jen.Group) {
	if k.Doubled {
		g.Id("n").Op("*=").Lit(2)
	}
	for i, o := range k.Operands {
		pointer := jen.Parens(jen.Op("*").Add(elementType(o.Layout))).Call(jen.Id(fmt.Sprint("p", i)))
		g.Add(k.vector(i)).Op(":=").Qual("unsafe", "Slice").Call(pointer, jen.Id("n"))
	}
	if k.writeMove(g) {
		return
	}
	s := newScope(k.leaf)
	s.compute(g, lane.Hoistable(k.Body()))
	switch k.Shape {
	case lane.Map:
		k.writeMap(g, s)
	case lane.Reduce:
		k.writeReduce(g, s)
	case lane.Search:
		g.For(jen.Id("i := range n")).BlockFunc(func(g *jen.Group) {
			s := s.inner()
			s.compute(g, k.Body())
			g.If(s.value(k.Flags[0], false)).Block(returnIndex("i"))
		})
		g.Add(returnIndex("n"))
	case lane.Filter:
		// Storing every element, and stepping only past those kept, needs no branch.
		g.For(jen.Id("i, kept := 0, 0"), jen.Id("kept < int(scalars.Lo)"), jen.Id("i++")).Block(
			jen.List(k.vector(0).Index(jen.Id("kept")), jen.Id("kept")).Op("=").
				List(k.vector(2).Index(jen.Id("i")), jen.Id("kept").Op("+").Int().Call(jen.Min(k.part(1, 0), jen.Lit(1)))),
		)
		g.Return(jen.Id("result"))
	}
}

func returnIndex(name string) jen.Code {
	return jen.Return(emit.Words().Values(jen.Id("Lo").Op(":").Uint64().Call(jen.Id(name))))
}

func (k function) writeMap(g *jen.Group, s scope) {
	k.Program = k.Transform(func(n lane.Node) lane.Node {
		if n.Exists() && n.Op() == lane.Bitcast {
			return n.Args()[0] // a float is stored as one
		}
		return n
	})
	element := func(g *jen.Group, index string) {
		k.index = index
		s := s.inner()
		s.leaf = k.leaf
		s.compute(g, k.Body())
		for operand, o := range k.Operands {
			for part, n := range o.Store {
				g.Add(asType(k.part(operand, part), n.Type())).Op("=").Add(s.value(n, false))
			}
		}
		if k.Flags[0].Exists() {
			g.If(s.value(k.Flags[0], false)).Block(jen.Id("result").Dot("Lo").Op("=").Lit(1))
		}
	}
	if k.isOneOperation() {
		// Go neither unrolls nor aligns loops, and one this short takes twice as long if it lies across a cache line.
		g.For(jen.Id("i := 0; i < n-1; i += 2")).BlockFunc(func(g *jen.Group) {
			element(g, "i")
			element(g, "i+1")
		})
		g.If(jen.Id("n%2 == 1")).BlockFunc(func(g *jen.Group) { element(g, "n-1") })
	} else {
		g.For(jen.Id("i := range n")).BlockFunc(func(g *jen.Group) { element(g, "i") })
	}
	g.Return(jen.Id("result"))
}

func (k function) isOneOperation() bool {
	operations := 0
	lane.Walk(k.Body(), func(n lane.Node) bool {
		if !n.Uniform() && n.Op() != lane.Load {
			operations++
		}
		return true
	})
	return operations == 1
}

func (k function) writeReduce(g *jen.Group, s scope) {
	var totals []jen.Code
	for part, n := range k.Identity.Parts() {
		totals = append(totals, k.leaf(lane.Def{Op: lane.Carry, Part: part}))
		if k.Lanes == 0 {
			g.Add(totals[part]).Op(":=").Add(s.value(n, false))
		} else { // only sums are ordered, and they start at zero
			g.Var().Id(fmt.Sprint("total", part)).Index(jen.Lit(k.Lanes)).Add(goType(n.Type(), false))
		}
	}
	update := func(g *jen.Group, pair lane.Pair) {
		s := s.inner()
		s.compute(g, pair.Parts())
		g.List(totals...).Op("=").List(s.values(pair.Parts())...)
	}
	if k.Lanes == 0 {
		g.For(jen.Id("i").Op(":=").Range().Id("n")).BlockFunc(func(g *jen.Group) { update(g, k.Step) })
	} else {
		eachLane := func(g *jen.Group, pair lane.Pair, after ...jen.Code) {
			g.For(jen.Id("j").Op(":=").Range().Id("width")).BlockFunc(func(g *jen.Group) {
				update(g, pair)
				g.Add(after...)
			})
		}
		g.For(jen.Id("i, width := 0,").Lit(k.Lanes), jen.Id("width > 0"), jen.Empty()).BlockFunc(func(g *jen.Group) {
			g.For(jen.Id("n-i >= width")).BlockFunc(func(g *jen.Group) { eachLane(g, k.Step, jen.Id("i++")) })
			g.Id("width /= 2")
			eachLane(g, k.Join)
		})
		g.Const().Id("j").Op("=").Lit(0)
	}
	s.compute(g, k.Finish.Parts())
	g.Return(pack(s, k.Finish))
}
