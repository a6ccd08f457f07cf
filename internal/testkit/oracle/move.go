package oracle

import "github.com/lanewise-go/lanewise/internal/kernel"

// copies returns outputs that must have exactly these bits.
func copies(outputs ...kernel.Words) (result Result) {
	for i, x := range outputs {
		result.Outputs[i] = Exactly(x)
		result.Outputs[i].KeepsBits = true
	}
	return result
}

// converted returns x as type to, which is a copy if the types are the same.
func converted(to, from kernel.Type, x kernel.Words) Range {
	allowed := Exactly(Convert(to, from, x))
	allowed.KeepsBits = to == from
	return allowed
}

func selectByMask(_ operandTypes, x Row) Result {
	if x[1].Lo != 0 {
		return copies(x[2])
	}
	return copies(x[3])
}

func convert(t operandTypes, x Row) Result {
	return Result{Outputs: [2]Range{converted(t[0], t[1], x[1])}}
}

func join(t operandTypes, x Row) Result {
	part := PartType(t[0])
	result := computed(FromParts(t[0], convertPart(part, t[1], x[1].Lo), convertPart(part, t[2], x[2].Lo)))
	result.Outputs[0].KeepsBits = part == t[1]
	return result
}

func split(t operandTypes, x Row) Result {
	re, im := Parts(t[2], x[2])
	return Result{Outputs: [2]Range{
		converted(t[0], PartType(t[2]), kernel.Words{Lo: re}),
		converted(t[1], PartType(t[2]), kernel.Words{Lo: im}),
	}}
}
