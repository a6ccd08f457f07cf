package workload

import (
	"bytes"
	"fmt"
	"math"
	"math/cmplx"

	"github.com/lanewise-go/lanewise/internal/kernel"
)

// Outputs runs work once on fresh input, and returns a copy of each operand.
func (c *Case) Outputs(args *Args, work func() error) ([][]byte, error) {
	for i, o := range c.Operands {
		if o.IsWritten() { // what the last run left must not pass for an answer
			copy(args.Operands[i], bytes.Repeat([]byte{0x5a}, len(args.Operands[i])))
		}
	}
	c.fill(args)
	err := work()
	var outputs [][]byte
	for _, memory := range args.Operands {
		outputs = append(outputs, bytes.Clone(memory))
	}
	return outputs, err
}

// Compare returns an error unless two sets of Outputs agree, up to the roundings
// in which libraries differ. Neither may have changed an input.
func (c *Case) Compare(got, want [][]byte) error {
	for i, o := range c.Operands {
		size := o.Type.Size()
		n := len(want[i]) / size
		if c.Is("Filter") && i == 0 {
			n = bytes.Count(want[1], []byte{1})
		}
		for j := range n {
			if bytes.Equal(got[i][j*size:][:size], want[i][j*size:][:size]) {
				continue
			}
			g, w := Element(o.Type, got[i], j), Element(o.Type, want[i], j)
			if allowed := c.tolerance(o, cmplx.Abs(w), len(want[0])/c.Operands[0].Type.Size()); !(allowed > 0 && cmplx.Abs(g-w) <= allowed) {
				return fmt.Errorf("%s[%d] is %v (bytes %x), not %v (%x)", o.Name, j, g, got[i][j*size:][:size], w, want[i][j*size:][:size])
			}
		}
	}
	return nil
}

func epsilon(t kernel.Type) float64 {
	if kernel.ClassOf(t) < kernel.Floating {
		return 0
	}
	return math.Ldexp(1, -kernel.Mantissa(Part(t)))
}

// tolerance returns the error allowed in an output of some magnitude, from n elements.
func (c *Case) tolerance(o Operand, magnitude float64, n int) float64 {
	switch {
	case IsInteger(o.Type) && c.Is("Abs") && IsComplex(c.Source()):
		return 1 // a magnitude can fall on either side of a whole number
	case epsilon(o.Type) == 0:
		return 0
	case o.Role == Result && !c.Is("MinOf", "MaxOf"):
		return 64 * epsilon(o.Type) * max(float64(n), magnitude) // the order of additions differs
	}
	coarsest := epsilon(o.Type)
	if c.IsFunction() { // a peer's speed counts, however rough its answers
		return max(4*coarsest, 0.01) * max(magnitude, 1)
	}
	if c.Is("Abs", "Arg", "Norm", "Polar") {
		coarsest = max(coarsest, epsilon(c.Source()))
	}
	if coarsest <= epsilon(kernel.Float32) {
		coarsest *= 8
	}
	return coarsest * max(magnitude, 1)
}
