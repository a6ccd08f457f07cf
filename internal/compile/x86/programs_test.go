package x86

import "github.com/lanewise-go/lanewise/templates/lane"

// unusualPrograms reach the opcodes that no kernel happens to use.
func unusualPrograms() (programs []lane.Program) {
	for _, bits := range []int{32, 64} {
		input := func(i int) lane.Value { return lane.Leaf(lane.Load, lane.IntOf(bits), i, 0).Float() }
		a, b, c := input(0), input(1), input(2)
		for _, negate := range [][2]bool{{false, false}, {false, true}, {true, false}, {true, true}} {
			fused := func(x, y, addend lane.Value) lane.Value {
				if negate[0] {
					x = x.Neg()
				}
				if negate[1] {
					addend = addend.Neg()
				}
				return x.FMA(y, addend)
			}
			// Which argument dies, and which is a constant, decides the order of the operands.
			for _, v := range []lane.Value{fused(a, b, c), fused(a, b, c).Add(a).Add(b), fused(a.Sqrt(), a.Const(3), a).Add(a), fused(a, b.Sqrt(), a.Const(3))} {
				operand := lane.Operand{Layout: lane.Layout{Bits: bits, Parts: 1}}
				p := lane.Program{Operands: []lane.Operand{operand, operand, operand}}
				p.Operands[0].Store = []lane.Node{v.Unsigned().Node}
				programs = append(programs, p)
			}
		}
	}
	rounded := lane.Leaf(lane.Load, lane.IntOf(32), 1, 0).Float().Round(lane.NearestEven).Saturate(8, true)
	return append(programs, lane.Program{Operands: []lane.Operand{
		{Layout: lane.Layout{Bits: 8, Parts: 1}, Store: []lane.Node{rounded.Node}}, {Layout: lane.Layout{Bits: 32, Parts: 1}},
	}})
}
