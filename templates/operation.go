package templates

import (
	"slices"
	"strings"

	"github.com/lanewise-go/lanewise/templates/lane"
)

// Role says what an operation does with an operand.
type Role uint8

// The roles, in the order of kernel.Role.
const (
	Scalar Role = iota
	In
	Out
	InOut
)

// Reads reports whether the role is that of a vector that is read.
func (r Role) Reads() bool { return r&In != 0 }

// Writes reports whether the role is that of a vector that is written.
func (r Role) Writes() bool { return r&Out != 0 }

// TypeParam is a type that the caller chooses.
type TypeParam struct {
	Name string
	Set  Set
}

// Flags stands for bool where an operand names its type parameter.
const Flags = -1

// Operand is one parameter of an operation.
type Operand struct {
	Name      string
	Role      Role
	TypeParam int // an index, or Flags
}

// Signature is the parameters of an operation: outputs, inputs, then scalars.
type Signature struct {
	TypeParams []TypeParam
	Operands   []Operand
	Also       [][]*Type // choices of types that have kernels, beyond those in the sets

	// Core, if set, gives for each choice of types the one whose kernel does the work.
	// Where the two differ, the kernel is composed of that one and conversions.
	Core func(types []*Type) []*Type
}

// Meaning builds an operation's program, less the layouts. It gets the first
// type parameter, and an element of each operand that is read.
type Meaning func(t *Type, in []Value) lane.Program

// Operation is a row of the operation table.
type Operation struct {
	Name string
	Signature
	Meaning Meaning

	// Loop is the Go statement that a map performs for each i, and Note is the
	// rest of its documentation. Other shapes have hand-written public functions.
	Loop, Note string
}

// Kernel is an operation on one choice of types.
type Kernel struct {
	*Operation
	TypeArgs []*Type
}

// Kernels returns a kernel for each choice of types.
func (op *Operation) Kernels() []Kernel {
	kernels := []Kernel{{Operation: op}}
	for _, param := range op.TypeParams {
		var longer []Kernel
		for _, k := range kernels {
			for _, t := range param.Set.Types {
				longer = append(longer, Kernel{op, append(slices.Clone(k.TypeArgs), t)})
			}
		}
		kernels = longer
	}
	for _, types := range op.Also {
		kernels = append(kernels, Kernel{op, types})
	}
	return kernels
}

// Ident returns a name such as ConvertFloat32Int8.
func (k Kernel) Ident() string {
	var name strings.Builder
	name.WriteString(k.Name)
	for _, t := range k.TypeArgs {
		name.WriteString(t.Name)
	}
	return name.String()
}

// TypeOf returns the type of an operand's elements.
func (k Kernel) TypeOf(o Operand) *Type {
	if o.TypeParam == Flags {
		return Bool
	}
	return k.TypeArgs[o.TypeParam]
}

// Program returns the kernel's body.
func (k Kernel) Program() lane.Program {
	var in []Value
	var operands []lane.Operand
	words := 0
	for i, o := range k.Operands {
		if o.Role == Scalar {
			in = append(in, Leaf(lane.Param, k.TypeOf(o), words))
			words++
			continue
		}
		operands = append(operands, lane.Operand{Layout: k.TypeOf(o).Layout()})
		if o.Role.Reads() {
			in = append(in, Leaf(lane.Load, k.TypeOf(o), i))
		}
	}
	p := k.Apply(in)
	for i, o := range p.Operands {
		operands[i].Store, operands[i].Streams = o.Store, i == 0
	}
	p.Operands = operands
	return p
}

// Fails reports whether some kernel of a map can meet a zero divisor.
func (op *Operation) Fails() bool {
	return slices.ContainsFunc(op.Kernels(), func(k Kernel) bool {
		p := k.Program()
		return p.Shape == lane.Map && p.Flags[lane.ZeroDivisor].Exists()
	})
}
