// Package workload is what benchmarks run: a caller of each public kernel, the
// plain Go loop that it replaces, and input that is fair to both.
package workload

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
)

// Role says what a case does with an operand.
type Role uint8

// The roles. Scalar and Result are single values, and the others are vectors.
const (
	In Role = iota
	Out
	InOut
	Scalar
	Result
)

// Operand is a parameter or the result of a case.
type Operand struct {
	Name string
	Role Role
	Type kernel.Type
}

// IsVector reports whether o has an element for each index.
func (o Operand) IsVector() bool { return o.Role < Scalar }

// IsWritten reports whether o is an output.
func (o Operand) IsWritten() bool { return o.Role != In && o.Role != Scalar }

// Args is the memory of a case's operands.
type Args struct {
	N        int
	Width    int // of a row, or 0 for a case that has none
	Operands [][]byte
	InPlace  bool
}

// Vector returns operand i.
func Vector[T any](args *Args, i int) []T { return unsafe.Slice(Single[T](args, i), args.N) }

// Single returns the address of operand i.
func Single[T any](args *Args, i int) *T { return (*T)(unsafe.Pointer(&args.Operands[i][0])) }

// Runner does a case's work some number of times. It holds the loop, so that
// short calls are not timed through a function value.
type Runner func(args *Args, times int)

// Prepared returns a Runner that calls prepare once for each set of operands, and
// repeats the work that it returns.
func Prepared(prepare func(*Args) (work func())) Runner {
	var bound *Args
	var work func()
	return func(args *Args, times int) {
		if args != bound {
			bound, work = args, prepare(args)
		}
		for range times {
			work()
		}
	}
}

// Case is one operation on one choice of types.
type Case struct {
	Name     string // such as "Convert/uint8/float64"
	Operands []Operand
	Lanewise Runner
	Loop     Runner // nil if there is no plain loop
}

// Op returns the name without its types.
func (c *Case) Op() string {
	op, _, _ := strings.Cut(c.Name, "/")
	return op
}

// Is reports whether c is one of some operations, or the scalar form of one.
func (c *Case) Is(ops ...string) bool {
	return slices.Contains(ops, strings.TrimSuffix(c.Op(), "Scalar"))
}

var functions = strings.Fields("Exp Exp2 Expm1 Log Log2 Log10 Log1p Pow Sin Cos Tan Asin Acos Atan Atan2 Hypot Tanh Sigmoid Erf Erfc")

// IsFunction reports whether c is Exp, Sin or one of their kin, whose results are approximate.
func (c *Case) IsFunction() bool { return c.Is(functions...) || c.Is("Sqrt") && IsComplex(c.Source()) }

// Source returns the type of the last input.
func (c *Case) Source() kernel.Type {
	for _, o := range slices.Backward(c.Operands) {
		if o.Role != Result {
			return o.Type
		}
	}
	panic("workload: " + c.Name + " has no operands")
}

// Target returns the type of the first output.
func (c *Case) Target() kernel.Type {
	return c.Operands[slices.IndexFunc(c.Operands, Operand.IsWritten)].Type
}

// Has reports whether the type of some operand passes a test.
func (c *Case) Has(test func(kernel.Type) bool) bool {
	return slices.ContainsFunc(c.Operands, func(o Operand) bool { return test(o.Type) })
}

// Traffic returns the bytes that are read and written for each element.
func (c *Case) Traffic() (bytes int) {
	for _, o := range c.Operands {
		if o.IsVector() {
			bytes += o.Type.Size()
		}
		if o.Role == InOut {
			bytes += o.Type.Size()
		}
	}
	return bytes
}

// IsInteger reports whether t is a signed or unsigned integer.
func IsInteger(t kernel.Type) bool { return kernel.ClassOf(t) == kernel.Signed || IsUnsigned(t) }

// IsUnsigned reports whether t is an unsigned integer.
func IsUnsigned(t kernel.Type) bool { return kernel.ClassOf(t) == kernel.Unsigned }

// IsComplex reports whether t is a complex type.
func IsComplex(t kernel.Type) bool { return kernel.ClassOf(t) == kernel.ComplexPair }

// IsSmall reports whether t is a float or complex type that Go lacks.
func IsSmall(t kernel.Type) bool { return kernel.ClassOf(t) >= kernel.Floating && kernel.Align(t) < 4 }

// Part returns the type of t's real part.
func Part(t kernel.Type) kernel.Type { return oracle.PartType(t) }
