package sample

import (
	"fmt"
	"strings"

	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
)

// Compare returns an error that shows both values, unless want allows got. With
// [oracle.Exactly] that means equal bits, except that any NaN equals any other.
func Compare(t kernel.Type, got kernel.Words, want oracle.Range) error {
	switch {
	case want.Allows(t, got):
		return nil
	case want.Low == want.High:
		return fmt.Errorf("got %s, want %s", Text(t, got), Text(t, want.Nearest))
	}
	return fmt.Errorf("got %s, want %s, or from %s to %s",
		Text(t, got), Text(t, want.Nearest), Text(t, want.Low), Text(t, want.High))
}

// Text shows a value and, for a float, its bits.
func Text(t kernel.Type, x kernel.Words) string {
	digits := 2 * oracle.PartType(t).Size()
	re, im := oracle.Parts(t, x)
	switch {
	case oracle.IsComplex(t):
		return fmt.Sprintf("%v [%#0*x %#0*x]", oracle.Decode(t, x), digits, re, digits, im)
	case oracle.IsFloat(t):
		return fmt.Sprintf("%v [%#0*x]", real(oracle.Decode(t, x)), digits, re)
	case oracle.IsSigned(t):
		return fmt.Sprint(int64(oracle.Extend(t, x)))
	}
	return fmt.Sprint(x.Lo)
}

// RowText shows the inputs in one row for k, by name.
func RowText(k *kernel.Kernel, row oracle.Row) string {
	var inputs []string
	for _, i := range Inputs(k) {
		inputs = append(inputs, k.Op.Operands[i].Name+" = "+Text(k.Types[i], row[i]))
	}
	return strings.Join(inputs, ", ")
}
