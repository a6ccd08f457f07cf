package results

import (
	"fmt"
	"slices"
	"strings"
)

func (c Cell) loses() bool { return c.OverBest() > 0 && c.OverBest() < 0.8 }

// is reports whether the cell is of one of some operations, or the scalar form of one.
func (c Cell) is(ops ...string) bool {
	op, _, _ := strings.Cut(c.Case, "/")
	return slices.Contains(ops, strings.TrimSuffix(op, "Scalar"))
}

// types returns the first and the last type in a case's name: those of its result and its input.
func (c Cell) types() (result, input string) {
	words := strings.Split(c.Case, "/")
	return words[min(1, len(words)-1)], words[len(words)-1]
}

func isInteger(t string) bool { return strings.Contains(t, "int") }

func isFloating(t string) bool { return !isInteger(t) && t != "bool" }

// mixed reports whether the result of an operation that can convert it has another precision than the input.
func (c Cell) mixed() bool {
	part := strings.NewReplacer("complex128", "float64", "complex64", "float32", "Complex32", "Float16").Replace
	result, input := c.types()
	return c.is("Abs", "Arg", "Norm", "Polar", "Join", "Split") && part(result) != part(input)
}

// onGoTypes reports whether a cell has only types that Go has, which have small letters, and mixes no precisions.
func (c Cell) onGoTypes() bool {
	result, input := c.types()
	return strings.ToLower(result+input) == result+input && !c.mixed()
}

// cause is a known reason for losing. The first that applies to a cell counts.
type cause struct {
	where, why string
	applies    func(c Cell, result, input string) bool
}

var causes = []cause{
	{"float to integer", "Rule: values clamp, and NaN is 0. Most peers leave those undefined.",
		func(c Cell, result, input string) bool {
			return c.is("Convert", "Abs", "Sum", "Dot") && isInteger(result) && isFloating(input)
		}},
	{"wide types to BFloat16", "Rule: one rounding. Peers round twice.",
		func(c Cell, result, input string) bool {
			return c.is("Convert", "Abs") && result == "BFloat16" && slices.Contains([]string{"int32", "uint32", "int64", "uint64", "float64", "complex128"}, input)
		}},
	{"complex64 `Mul` and `Norm`; float32 `Sum` and `Dot`", "Rule: formed in float64. `RowSum` in a formula adds in float32.",
		func(c Cell, _, input string) bool {
			return c.is("Mul", "Norm", "Sum", "Dot") && input == "complex64" || c.is("Sum", "Dot") && input == "float32"
		}},
	{"float minima and maxima", "Rule: NaN wins, and -0 is below +0.",
		func(c Cell, _, input string) bool {
			return c.is("Min", "Max", "Clamp", "MinOf", "MaxOf", "ArgMin", "ArgMax") && isFloating(input)
		}},
	{"float `Div` and `Sqrt`, to vek", "Rule: correctly rounded. vek multiplies by a reciprocal, and estimates roots.",
		func(c Cell, _, _ string) bool { return c.is("Div", "Sqrt") && c.Best().Peer == "vek" }},
	{"maths functions, to C and the Go libraries", "Rule: error bounds on the whole range. Those peers have looser bounds, or none.",
		func(c Cell, _, _ string) bool {
			return c.Group == Functions && slices.Contains([]string{C, "vek", "tphakala"}, c.Best().Peer)
		}},
	{"`Convert` to the same type; `Abs` of unsigned", "They are copies, and `memcpy` is quicker. In place, PyTorch returns at once.",
		func(c Cell, result, input string) bool {
			return result == input && (c.is("Convert") || c.is("Abs") && strings.HasPrefix(input, "uint"))
		}},
	{"`Abs`, `Arg`, `Norm`, `Polar`, `Join` and `Split` that convert", "They are two kernels. As a formula, each is one loop.",
		func(c Cell, _, _ string) bool { return c.mixed() }},
	{"others at 1k", "A call from Go into assembly adds some nanoseconds to very little work. C's loop is inline.",
		func(c Cell, _, _ string) bool { return c.Size == 1000 }},
	{"others from 1M up", "Mostly waits for memory or for a second thread, which vary from run to run.",
		func(c Cell, _, _ string) bool { return c.Size >= 1_000_000 }},
	{"others", "No single cause.", func(Cell, string, string) bool { return true }},
}

// Losses sorts by likely cause the catalogue's cells from 1,000 elements up that are under 0.8 of the best peer.
func Losses(cells []Cell) Table {
	cells = Where(catalogue(cells), func(c Cell) bool { return c.Size >= 1000 })
	table, rest := Table{fmt.Sprintf("where\twhy\tcells, of %d\tshare\tleast", len(cells))}, Where(cells, Cell.loses)
	for _, cause := range causes {
		applies := func(c Cell) bool {
			result, input := c.types()
			return cause.applies(c, result, input)
		}
		if _, least, count := Mean(Where(rest, applies), Cell.OverBest); count > 0 {
			table = append(table, fmt.Sprintf("%s\t%s\t%d\t%.1f%%\t%.2f", cause.where, cause.why, count, 100*float64(count)/float64(len(cells)), least))
		}
		rest = slices.DeleteFunc(rest, applies)
	}
	return table
}
