// Package templates says what to generate: the storage types, the operations,
// and each operation's meaning as a function that builds lane IR.
package templates

import (
	"slices"
	"strings"

	"github.com/lanewise-go/lanewise/templates/lane"
)

// Class is a family of storage types.
type Class uint8

// The classes, in the order of kernel.Class.
const (
	Boolean Class = iota
	Signed
	Unsigned
	Floating
	ComplexPair
)

// Type is a storage type.
type Type struct {
	Name  string // as an identifier, such as Float32
	Class Class
	Bits  int // of one part

	Mantissa int   // fraction bits of a float
	Finite   bool  // a float with no infinity, whose only NaN has every bit set
	Part     *Type // of a complex type
}

// The storage types.
var (
	Bool       = &Type{Name: "Bool", Class: Boolean, Bits: 8}
	Int8       = &Type{Name: "Int8", Class: Signed, Bits: 8}
	Int16      = &Type{Name: "Int16", Class: Signed, Bits: 16}
	Int32      = &Type{Name: "Int32", Class: Signed, Bits: 32}
	Int64      = &Type{Name: "Int64", Class: Signed, Bits: 64}
	Uint8      = &Type{Name: "Uint8", Class: Unsigned, Bits: 8}
	Uint16     = &Type{Name: "Uint16", Class: Unsigned, Bits: 16}
	Uint32     = &Type{Name: "Uint32", Class: Unsigned, Bits: 32}
	Uint64     = &Type{Name: "Uint64", Class: Unsigned, Bits: 64}
	Float8E4M3 = &Type{Name: "Float8E4M3", Class: Floating, Bits: 8, Mantissa: 3, Finite: true}
	Float8E5M2 = &Type{Name: "Float8E5M2", Class: Floating, Bits: 8, Mantissa: 2}
	Float16    = &Type{Name: "Float16", Class: Floating, Bits: 16, Mantissa: 10}
	BFloat16   = &Type{Name: "BFloat16", Class: Floating, Bits: 16, Mantissa: 7}
	Float32    = &Type{Name: "Float32", Class: Floating, Bits: 32, Mantissa: 23}
	Float64    = &Type{Name: "Float64", Class: Floating, Bits: 64, Mantissa: 52}
	Complex32  = &Type{Name: "Complex32", Class: ComplexPair, Bits: 16, Part: Float16}
	Complex64  = &Type{Name: "Complex64", Class: ComplexPair, Bits: 32, Part: Float32}
	Complex128 = &Type{Name: "Complex128", Class: ComplexPair, Bits: 64, Part: Float64}
)

// Set is a named set of types. The name is that of a constraint in package num.
type Set struct {
	Name  string
	Types []*Type
}

// The sets. Element lists every type, in the order of kernel.Type.
var (
	Integer = Set{"Integer", []*Type{Int8, Int16, Int32, Int64, Uint8, Uint16, Uint32, Uint64}}
	Float   = Set{"Float", []*Type{Float8E4M3, Float8E5M2, Float16, BFloat16, Float32, Float64}}
	Complex = Set{"Complex", []*Type{Complex32, Complex64, Complex128}}
	Real    = Set{"Real", slices.Concat(Integer.Types, Float.Types)}
	Inexact = Set{"Inexact", slices.Concat(Float.Types, Complex.Types)}
	Number  = Set{"Number", slices.Concat(Real.Types, Complex.Types)}
	Logical = Set{"Logical", slices.Concat([]*Type{Bool}, Integer.Types)}
	Element = Set{"Element", slices.Concat([]*Type{Bool}, Number.Types)}

	// wide holds the types in which sums are formed.
	wide = Set{"Number", []*Type{Int64, Uint64, Float64, Complex128}}
)

// GoName returns the type's name in Go, without its package.
func (t *Type) GoName() string {
	if t.part().Small() {
		return t.Name
	}
	return strings.ToLower(t.Name)
}

// Layout returns how an element lies in memory.
func (t *Type) Layout() lane.Layout {
	if t.Class == ComplexPair {
		return lane.Layout{Bits: t.Bits, Parts: 2}
	}
	return lane.Layout{Bits: t.Bits, Parts: 1}
}

// part returns the type of t's real part.
func (t *Type) part() *Type {
	if t.Part != nil {
		return t.Part
	}
	return t
}

// Small reports whether t is a float that machines have no arithmetic for.
func (t *Type) Small() bool { return t.Class == Floating && t.Bits < 32 }

func (t *Type) integer() bool { return t.Class == Signed || t.Class == Unsigned }

// bias returns the stored exponent of 1.0.
func (t *Type) bias() int { return 1<<(t.Bits-t.Mantissa-2) - 1 }

// Highest returns the bits of the highest value that is not NaN.
func (t *Type) Highest() uint64 {
	signless := uint64(1)<<(t.Bits-1) - 1
	switch {
	case t.Class == Unsigned:
		return signless<<1 | 1
	case t.Class == Signed:
		return signless
	case t.Finite:
		return signless - 1
	}
	return signless >> t.Mantissa << t.Mantissa
}

// Lowest returns the bits of the lowest value.
func (t *Type) Lowest() uint64 {
	if t.Class == Floating {
		return t.Highest() | 1<<(t.Bits-1)
	}
	return ^t.Highest() & (1<<t.Bits - 1)
}
