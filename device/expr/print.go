package expr

import (
	"fmt"
	"strings"

	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/internal/compile/graph"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/store"
)

func (f *formula[T]) String() string {
	return describe([]*graph.Node{f.node()}, func(p *printer) { p.write(f.node()) })
}

// String returns the assignment as it would be written.
func (a Assignment) String() string {
	return describe([]*graph.Node{a.dst, a.value}, func(p *printer) {
		p.write(a.dst)
		p.WriteString(".Assign(")
		p.write(a.value)
		p.WriteString(")")
	})
}

// printer writes formulas as Go. A part that is used twice gets a name, so that the text
// is no longer than the code that built it.
type printer struct {
	strings.Builder
	uses  map[*graph.Node]int
	order []*graph.Node // arguments first
	names map[*graph.Node]int
}

// describe returns the definitions of the shared parts under some roots, and then what finish writes.
func describe(roots []*graph.Node, finish func(*printer)) string {
	p := &printer{uses: map[*graph.Node]int{}, names: map[*graph.Node]int{}}
	for _, root := range roots {
		p.count(root)
	}
	if len(p.uses) > len(roots)*MaxNodes {
		return fmt.Sprintf("(a formula of more than %d nodes)", MaxNodes)
	}
	for _, n := range p.order {
		if p.uses[n] > 1 {
			fmt.Fprintf(&p.Builder, "x%d := ", len(p.names)+1)
			p.write(n)
			p.WriteString("; ")
			p.names[n] = len(p.names) + 1
		}
	}
	finish(p)
	return p.String()
}

func (p *printer) count(n *graph.Node) {
	if n == nil || len(p.uses) > 2*MaxNodes {
		return
	}
	if p.uses[n]++; p.uses[n] == 1 {
		for _, arg := range written(n) {
			p.count(arg)
		}
		p.order = append(p.order, n)
	}
}

// written returns the arguments that a user gave.
func written(n *graph.Node) []*graph.Node {
	if n.Op.Kind == graph.KindRowLocate {
		return n.Args[:1]
	}
	return n.Args[:n.Op.Inputs]
}

func (p *printer) write(n *graph.Node) {
	switch {
	case n == nil:
		p.WriteString("nil")
		return
	case p.names[n] > 0:
		fmt.Fprintf(&p.Builder, "x%d", p.names[n])
		return
	}
	args, name, method := written(n), nameOf(n), isMethod(n)
	if method {
		p.write(args[0])
		args, name = args[1:], "."+n.Op.Name
	}
	p.WriteString(name + "(")
	numbers := numbersOf(n)
	for i, arg := range args {
		if p.write(arg); i < len(args)-1 || numbers != "" {
			p.WriteString(", ")
		}
	}
	p.WriteString(numbers + ")")
	if n.Op.Name == "Split" {
		p.WriteString([]string{".re", ".im"}[n.Output])
	}
}

func isMethod(n *graph.Node) bool {
	switch n.Op.Kind {
	case graph.KindRows, graph.KindColumns, graph.KindRepeat, graph.KindRowSum, graph.KindRowExtreme:
		return true
	case graph.KindMap:
		return n.Op.Pairs == nil && n.Op.Name != "Select" || n.Op.Name == "Abs" && n.Result == n.Operand
	}
	return false
}

// nameOf returns the function that makes a node, with the type argument that its caller gives.
func nameOf(n *graph.Node) string {
	name := n.Op.Name
	switch name {
	case "Convert":
		name = "Cast"
	case "Fill":
		name = "Const"
	}
	switch n.Op.Kind {
	case graph.KindScalar, graph.KindBitcast, graph.KindIndex, graph.KindRowLocate:
	default:
		if n.Op.Pairs == nil && !n.Op.Changes {
			return name
		}
	}
	return name + "[" + n.Result.String() + "]"
}

// numbersOf returns a node's scalars or sizes, or describes its memory.
func numbersOf(n *graph.Node) string {
	switch kind, w := n.Op.Kind, n.Words; {
	case kind == graph.KindSource:
		return memoryOf(n)
	case !n.Op.Words:
		return ""
	case kind == graph.KindColumns || kind == graph.KindBits:
		return fmt.Sprintf("%d, %d", int(w.Lo), int(w.Hi))
	case kind >= graph.KindRows:
		return fmt.Sprint(int(w.Lo))
	case n.Op.Name == "Clamp":
		return fmt.Sprintf("%v, %v", scalarOf[n.Operand](kernel.Words{Lo: w.Lo}), scalarOf[n.Operand](kernel.Words{Lo: w.Hi}))
	}
	return fmt.Sprint(scalarOf[n.Operand](n.Words))
}

func memoryOf(n *graph.Node) string {
	switch v := (*store.View)(nil); n.Binding() {
	case graph.ToSlice:
		return fmt.Sprintf("%v[%d]", n.Result, n.Words.Lo)
	case graph.ToVector:
		if v = (*store.View)(n.Memory); v.Closed() {
			return fmt.Sprintf("closed %v", n.Result)
		}
		return fmt.Sprintf("%v[%d] on %v", n.Result, v.Len(), v.Storage.Place)
	}
	return ""
}

func boxed[T num.Element](w kernel.Words) any { return kernel.Unpack[T](w) }

var scalarOf = [kernel.NumTypes]func(kernel.Words) any{
	kernel.Bool: boxed[bool],
	kernel.Int8: boxed[int8], kernel.Int16: boxed[int16], kernel.Int32: boxed[int32], kernel.Int64: boxed[int64],
	kernel.Uint8: boxed[uint8], kernel.Uint16: boxed[uint16], kernel.Uint32: boxed[uint32], kernel.Uint64: boxed[uint64],
	kernel.Float8E4M3: boxed[num.Float8E4M3], kernel.Float8E5M2: boxed[num.Float8E5M2],
	kernel.Float16: boxed[num.Float16], kernel.BFloat16: boxed[num.BFloat16],
	kernel.Float32: boxed[float32], kernel.Float64: boxed[float64],
	kernel.Complex32: boxed[num.Complex32], kernel.Complex64: boxed[complex64], kernel.Complex128: boxed[complex128],
}
