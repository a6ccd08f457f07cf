package oracle

import "github.com/lanewise-go/lanewise/internal/kernel"

// IsSigned reports whether t is a signed integer.
func IsSigned(t kernel.Type) bool {
	return t == kernel.Int8 || t == kernel.Int16 || t == kernel.Int32 || t == kernel.Int64
}

// IsInteger reports whether t is an integer of either kind.
func IsInteger(t kernel.Type) bool { return t != kernel.Bool && !IsFloat(PartType(t)) }

// IsFloat reports whether t is a real floating-point type.
func IsFloat(t kernel.Type) bool { return formats[t].ExponentBits != 0 }

// IsComplex reports whether t has two parts.
func IsComplex(t kernel.Type) bool { return PartType(t) != t }

// PartType returns the type of a complex type's parts, and any other type itself.
func PartType(t kernel.Type) kernel.Type {
	switch t {
	case kernel.Complex32:
		return kernel.Float16
	case kernel.Complex64:
		return kernel.Float32
	case kernel.Complex128:
		return kernel.Float64
	}
	return t
}

// Parts returns the bits of the real and imaginary parts. The latter is 0 unless t is complex.
func Parts(t kernel.Type, x kernel.Words) (re, im uint64) {
	switch t {
	case kernel.Complex32:
		return x.Lo & 0xFFFF, x.Lo >> 16
	case kernel.Complex64:
		return x.Lo & 0xFFFFFFFF, x.Lo >> 32
	}
	return x.Lo, x.Hi
}

// FromParts undoes Parts. It drops im unless t is complex.
func FromParts(t kernel.Type, re, im uint64) kernel.Words {
	switch t {
	case kernel.Complex32, kernel.Complex64:
		return kernel.Words{Lo: re | im<<(4*t.Size())}
	case kernel.Complex128:
		return kernel.Words{Lo: re, Hi: im}
	}
	return kernel.Words{Lo: re}
}

// Wrap keeps the low bits of x that the real or bool type t has room for.
func Wrap(t kernel.Type, x uint64) kernel.Words {
	if t == kernel.Bool {
		return kernel.Words{Lo: x & 1}
	}
	spare := 64 - 8*t.Size()
	return kernel.Words{Lo: x << spare >> spare}
}

// Extend widens an integer or bool to 64 bits, with its sign if it has one. As a
// bool, any byte but 0 is 1.
func Extend(t kernel.Type, x kernel.Words) uint64 {
	if t == kernel.Bool {
		return fromBool(x.Lo != 0).Lo
	}
	if !IsSigned(t) {
		return x.Lo
	}
	spare := 64 - 8*t.Size()
	return uint64(int64(x.Lo<<spare) >> spare)
}

// Decode returns the exact value of a float or complex number.
func Decode(t kernel.Type, x kernel.Words) complex128 {
	format := FormatOf(t)
	re, im := Parts(t, x)
	return complex(format.Decode(re), format.Decode(im))
}

// IsNaN reports whether any part of x is NaN.
func IsNaN(t kernel.Type, x kernel.Words) bool {
	if !IsFloat(PartType(t)) {
		return false
	}
	re, im := Parts(t, x)
	return FormatOf(t).IsNaN(re) || FormatOf(t).IsNaN(im)
}

func fromBool(b bool) kernel.Words {
	if b {
		return kernel.Words{Lo: 1}
	}
	return kernel.Words{}
}
