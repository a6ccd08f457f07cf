package results

import (
	"strings"

	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

// The groups that have headlines of their own.
const (
	Jobs      = "job"
	Formulas  = "formula"
	Functions = "function"
	Sorts     = "sort"
)

// Groups names the kinds of case, in the order that reports show them.
var Groups = []string{"simple", "division", "conversion", "complex", "reduction", Functions, Sorts, "rest", Formulas, Jobs}

// TimesEveryPeer reports whether a group's cells include the peers that cannot be the best.
func TimesEveryPeer(group string) bool { return group == Jobs || group == Formulas }

var sorts = strings.Fields("Sort ArgSort TopK CumSum Take Put Histogram")

// GroupOf returns the kind of c.
func GroupOf(c *workload.Case) string {
	t := c.Source()
	shifts := c.Is("Shl", "Shr")
	switch {
	case c.Is("Job"):
		return Jobs
	case c.Is("Formula"):
		return Formulas
	case c.IsFunction():
		return Functions
	case c.Is(sorts...):
		return Sorts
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
