// Package oracle says what every kernel must compute, in plain scalar Go and
// math/big. It is for tests only. It shares no code with the generator, so that
// a mistake there cannot hide itself, and it answers alike on every architecture.
//
// Values are the bits of an element, as [kernel.Pack] gives them on a
// little-endian machine.
package oracle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lanewise-go/lanewise/internal/kernel"
)

// Row holds one element of each operand, scalars included, in the kernel's
// order. The places of pure outputs are ignored.
type Row [kernel.MaxOperands]kernel.Words

// operandTypes holds the type of each operand.
type operandTypes = [kernel.MaxOperands]kernel.Type

// Result is what a Map kernel must make of one Row.
type Result struct {
	Outputs     [2]Range
	ZeroDivisor bool

	estimates []estimate // of each part, if the kernel is approximate
}

// Meaning is the definition of one kernel. Goroutines may share it.
type Meaning struct {
	kernel *kernel.Kernel
	definition
	function *function // if set, it replaces all of the definition but its ulps
}

const whereToAdd = "add it to the table in internal/testkit/oracle/table.go"

// For returns the meaning of k. It looks only at the names, shape and types.
func For(k *kernel.Kernel) (*Meaning, error) {
	name := strings.TrimSuffix(k.Op.Name, "Scalar")
	d, defined := definitions[name]
	f := functions[name]
	if !defined && f == nil || d.shape != k.Op.Shape {
		return nil, fmt.Errorf("the oracle does not know the operation %s: %s", k.Op.Name, whereToAdd)
	}
	switch onComplex := slices.ContainsFunc(k.Types[:len(k.Op.Operands)], IsComplex); {
	case f != nil && onComplex:
		return &Meaning{k, definition{ulps: complexUlps}, f}, nil
	case !defined:
		return &Meaning{k, definition{ulps: f.ulps}, f}, nil
	case !onComplex:
		d.estimate, d.ulps = nil, 0
	}
	return &Meaning{k, d, nil}, nil
}

// UlpBound returns the error that the kernel is allowed, or 0 if it must be exact.
func (m *Meaning) UlpBound() float64 { return m.ulps }

// Map returns the result of a Map kernel for one element.
func (m *Meaning) Map(x Row) Result {
	switch {
	case m.function != nil:
		return m.approximateFunction(x)
	case m.estimate != nil:
		return m.approximate(x)
	}
	return m.element(m.kernel.Types, x)
}

// Filter returns the elements that a Filter kernel keeps.
func Filter(rows []Row) []kernel.Words {
	const mask, source = 1, 2
	kept := make([]kernel.Words, 0, len(rows))
	for i := range rows {
		if rows[i][mask].Lo != 0 {
			kept = append(kept, rows[i][source])
		}
	}
	return kept
}
