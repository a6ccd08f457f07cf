package golang

import (
	"github.com/dave/jennifer/jen"

	"github.com/lanewise-go/lanewise/gen/emit"
	"github.com/lanewise-go/lanewise/gen/plan"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// onlyMoves reports whether all that p does is to store whole elements as they come
// from leaves of one op: Load for a copy, and Param for a fill.
func onlyMoves(p lane.Program, from lane.Op) bool {
	if p.Shape != lane.Map || len(p.Operands) > 2 {
		return false
	}
	dst, last := p.Operands[0], p.Operands[len(p.Operands)-1]
	for part, n := range dst.Store {
		if n.Op() != from || n.Def().Part != part {
			return false
		}
	}
	return len(p.Operands) == 1 || last.Layout == dst.Layout && !last.Written()
}

// writeMove writes a copy or a fill with Go's built-ins, which are vector code even
// where the kernels are not. It reports whether the program is one of those.
func (k function) writeMove(g *jen.Group) bool {
	switch layout := k.Operands[0].Layout; {
	case onlyMoves(k.Program, lane.Load):
		g.Copy(k.vector(0), k.vector(1))
	case onlyMoves(k.Program, lane.Param):
		g.Qual(emit.Kernel, "Fill").Call(k.vector(0), jen.Qual(emit.Kernel, "Unpack").Types(elementType(layout)).Call(jen.Id("scalars")))
	default:
		return false
	}
	g.Return(jen.Id("result"))
	return true
}

// preferBuiltIn returns the kernel.Func to list for a body's vector code. A copy uses that
// only to stream: in the caches Go's own is as quick or quicker, and in place it does nothing.
func preferBuiltIn(body *plan.Body, vector jen.Code) jen.Code {
	if body.Composed || !onlyMoves(body.Program, lane.Load) {
		return vector
	}
	arguments := jen.Id("n, p0, p1, p2, p3, scalars, stream")
	return emit.KernelFunc("").Block(
		jen.If(jen.Id("stream")).Block(jen.Return(jen.Add(vector).Call(arguments))),
		jen.Return(jen.Id(emit.Private(body.Name)).Call(arguments)),
	)
}
