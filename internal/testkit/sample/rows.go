package sample

import (
	"strings"

	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
)

// Rows returns n rows of inputs for one call of k, so its scalars are the same in
// each. They are drawn as by Any, mixed with what is hard for the operation:
// near-exact divisions, counts near the width, hard angles, operands that cancel.
func (s *Source) Rows(k *kernel.Kernel, n int) []oracle.Row {
	name := strings.TrimSuffix(k.Op.Name, "Scalar")
	inputs := Inputs(k)
	last := inputs[len(inputs)-1]
	rows := make([]oracle.Row, n)
	for i := range rows {
		row := &rows[i]
		for _, operand := range inputs {
			t := k.Types[operand]
			switch {
			case i > 0 && operand >= k.Op.Vectors:
				row[operand] = rows[0][operand]
			case operand == last && name == "Polar":
				row[operand] = s.angle(t)
			case operand == last && (name == "Shl" || name == "Shr") && !s.oneIn(4):
				row[operand].Lo = s.random.Uint64N(uint64(8*t.Size() + 2))
			default:
				row[operand] = s.Any(t)
			}
		}
		if first := inputs[0]; first != last && k.Types[first] == k.Types[last] {
			t := k.Types[first]
			switch {
			case (name == "Div" || name == "Mod") && oracle.IsInteger(t) && !s.oneIn(4):
				row[first] = s.nearMultiple(t, row[last])
			case s.oneIn(5):
				row[first] = s.relative(t, row[last])
			}
		}
		s.harden(name, k.Types[last], row, i > 0 && last >= k.Op.Vectors)
	}
	return rows
}

// Inputs returns the operands that k reads, scalars included.
func Inputs(k *kernel.Kernel) (operands []int) {
	for i, operand := range k.Op.Operands {
		if operand.Role != kernel.Out {
			operands = append(operands, i)
		}
	}
	return operands
}

// nearMultiple returns a multiple of divisor, often the largest, or a neighbour of it.
func (s *Source) nearMultiple(t kernel.Type, divisor kernel.Words) kernel.Words {
	dividend := s.Any(t)
	if s.oneIn(2) {
		dividend = s.Bits(t)
	}
	a, b := oracle.Extend(t, dividend), oracle.Extend(t, divisor)
	switch {
	case b == 0:
	case oracle.IsSigned(t):
		a -= uint64(int64(a) % int64(b))
	default:
		a -= a % b
	}
	return oracle.Wrap(t, a+s.nudge())
}

// relative returns x, or a value that nearly cancels it in a sum, product or quotient.
func (s *Source) relative(t kernel.Type, x kernel.Words) kernel.Words {
	if s.oneIn(3) {
		return x
	}
	part := oracle.PartType(t)
	vary := func(bits uint64) uint64 {
		if oracle.IsFloat(part) {
			bits ^= s.random.Uint64() & oracle.FormatOf(part).SignBit()
		}
		return oracle.Wrap(part, bits+s.nudge()).Lo
	}
	re, im := oracle.Parts(t, x)
	if oracle.IsComplex(t) && s.oneIn(2) {
		re, im = im, re
	}
	return oracle.FromParts(t, vary(re), vary(im))
}
