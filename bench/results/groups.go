package results

import "github.com/lanewise-go/lanewise/internal/testkit/workload"

// Groups names the kinds of case, in the order that reports show them.
var Groups = []string{"simple", "division", "conversion", "complex", "reduction", "formula", "rest"}

// GroupOf returns the kind of c.
func GroupOf(c *workload.Case) string {
	t := c.Source()
	shifts := c.Is("Shl", "Shr")
	switch {
	case c.Is("Formula"):
		return "formula"
	case c.Is("Convert"):
		return "conversion"
	case c.Is("Sum", "Dot", "MinOf", "MaxOf", "ArgMin", "ArgMax", "Equal"):
		return "reduction"
	case c.Has(workload.IsComplex) && !c.Is("Swap", "Fill", "Select", "Filter", "Eq", "Ne"):
		return "complex"
	case c.Has(workload.IsSmall):
		return "rest"
	case c.Is("Add", "Xor", "Mul", "Swap") || shifts && t.Size() == 4: // which compilers vectorise
		return "simple"
	case c.Is("Div", "Mod") && workload.IsInteger(t) || shifts && t.Size() < 4: // which they do not
		return "division"
	}
	return "rest"
}
