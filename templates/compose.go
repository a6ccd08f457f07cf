package templates

import (
	"slices"

	"github.com/lanewise-go/lanewise/templates/lane"
)

// A rare choice of types gets no code of its own. Its kernel is composed: it converts
// its inputs, runs a core kernel of the same operation, and converts the outputs.

// around returns the signature of a map with its Core set.
func (s Signature) around(core func(types []*Type) []*Type) Signature {
	s.Core = core
	return s
}

// ownPrecision is the Core of an operation whose result has its operand's precision.
func ownPrecision(types []*Type) []*Type { return []*Type{types[1].part(), types[1]} }

// resultParts is the Core of an operation that builds complex values from their parts.
func resultParts(types []*Type) []*Type { return []*Type{types[0], types[0].Part} }

// exactComplex is the Core of an operation that computes both parts of a complex value in
// its operands' precision. Complex64 holds those that have no complex type of their own.
func exactComplex(types []*Type) []*Type {
	for _, t := range Complex.Types {
		if t.Part == types[1] {
			return []*Type{t, t.Part}
		}
	}
	return []*Type{Complex64, types[1]}
}

// CoreKernel returns the kernel that does k's work, and whether that is another one.
func (k Kernel) CoreKernel() (core Kernel, composed bool) {
	if k.Core == nil {
		return k, false
	}
	core = Kernel{k.Operation, k.Core(k.TypeArgs)}
	return core, !slices.Equal(core.TypeArgs, k.TypeArgs)
}

// Conversion returns the kernel of Convert between two types.
func Conversion(to, from *Type) Kernel {
	operations := Operations()
	at := slices.IndexFunc(operations, func(op *Operation) bool { return op.Name == "Convert" })
	return Kernel{operations[at], []*Type{to, from}}
}

// Apply returns k's meaning for an element of each operand that is read.
func (k Kernel) Apply(in []Value) lane.Program {
	core, composed := k.CoreKernel()
	if !composed {
		return k.Meaning(k.TypeArgs[0], in)
	}
	var converted []Value
	for _, o := range k.Operands {
		if o.Role != Out {
			converted = append(converted, convert(core.TypeOf(o), in[len(converted)]))
		}
	}
	p := core.Apply(converted)
	for i, stored := range p.Operands {
		o := k.Operands[i]
		result := Value{Type: core.TypeOf(o), Re: stored.Store[0].Value()}
		if len(stored.Store) > 1 {
			result.Im = stored.Store[1].Value()
		}
		p.Operands[i].Store = convert(k.TypeOf(o), result).Pair().Parts()
	}
	return p
}
