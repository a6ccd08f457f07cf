// Package num has the element types that Go lacks, the constraints that name sets
// of element types, and conversion of single values.
//
// The small floats are structs, so that a+b or Float16(1) fails to compile rather
// than works on raw bits. Do arithmetic on slices of them with package cpu.
package num

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/lanewise-go/lanewise/generated"
	"github.com/lanewise-go/lanewise/internal/fault"
	"github.com/lanewise-go/lanewise/internal/kernel"
)

// Integer is the sized integers, int and uint, and types defined from them.
type Integer interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~int | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uint
}

// SmallFloat is the floats of 8 and 16 bits.
type SmallFloat interface {
	Float8E4M3 | Float8E5M2 | Float16 | BFloat16
}

// Float is the six floating-point types.
type Float interface {
	SmallFloat | ~float32 | ~float64
}

// Real is the integers and floats.
type Real interface{ Integer | Float }

// Complex is the three complex types.
type Complex interface {
	Complex32 | ~complex64 | ~complex128
}

// Inexact is the floats and the complex types.
type Inexact interface{ Float | Complex }

// Number is every element type but bool.
type Number interface{ Real | Complex }

// Element is every type that a kernel can work on.
type Element interface{ Number | ~bool }

// Logical is the types that have And, Or, Xor and Not.
type Logical interface{ Integer | ~bool }

// Type stands for one of the 18 storage types at run time. Its methods are
// Size, the bytes in an element, and String.
type Type = kernel.Type

// TypeOf returns the storage type of T. That of int is int32 or int64.
func TypeOf[T Element]() Type {
	if t := kernel.OfKind(reflect.TypeFor[T]().Kind()); t < kernel.NumTypes {
		return t
	}
	switch any((*T)(nil)).(type) {
	case *Float8E4M3:
		return kernel.Float8E4M3
	case *Float8E5M2:
		return kernel.Float8E5M2
	case *Float16:
		return kernel.Float16
	case *BFloat16:
		return kernel.BFloat16
	}
	return kernel.Complex32
}

// Cast converts one value, by the rules of cpu.Convert.
func Cast[D, S Element](x S) D {
	return kernel.Unpack[D](generated.Cast[TypeOf[D]()][TypeOf[S]()](kernel.Pack(x)))
}

// Errors of Reinterpret. They are the same values as in package device.
var (
	ErrLength    = fault.ErrLength
	ErrAlignment = fault.ErrAlignment
)

// Reinterpret returns the memory of s as elements of another type: complex64 as
// pairs of float32, say, or bytes as Float16. It fails with [ErrLength] if that is
// not a whole number of elements, and with [ErrAlignment] if s does not start
// where a D may.
func Reinterpret[D, S Number](s []S) ([]D, error) {
	if len(s) == 0 {
		return nil, nil
	}
	start := unsafe.Pointer(unsafe.SliceData(s))
	n, err := kernel.Reinterpret(TypeOf[D](), len(s)*TypeOf[S]().Size(), uint64(uintptr(start)), int(unsafe.Alignof(*new(D))))
	if err != nil {
		return nil, fmt.Errorf("num.Reinterpret: %w", err)
	}
	return unsafe.Slice((*D)(start), n), nil
}
