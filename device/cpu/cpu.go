// Package cpu has elementwise kernels and reductions on plain slices. They run as
// vector code, on several goroutines where that pays, and give the same bits on
// every machine.
//
// The destination comes first and may be an operand: Add(x, x, y) is x += y.
// Operands may overlap it in any way, and act as if they had been read first.
// Slices must be of equal length. If they are not, the function panics before it
// writes anything, with an error that names it and matches [ErrLength].
//
// The environment variable LANEWISE_ISA caps the instruction set at portable,
// neon, avx2 or avx512. The build tag purego leaves assembly out.
package cpu

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/lanewise-go/lanewise/asm"
	"github.com/lanewise-go/lanewise/internal/fault"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/host"
)

// These are the same values as in package device.
var (
	// ErrDivideByZero is returned by integer division that met a zero divisor.
	ErrDivideByZero = fault.ErrDivideByZero
	// ErrLength is wrapped by the panic for slices of unequal length.
	ErrLength = fault.ErrLength
	// ErrOutOfRange is wrapped by the error of Take, Put and Histogram for a bad index.
	ErrOutOfRange = fault.ErrOutOfRange
	// ErrOverlap is wrapped by the panic for two outputs that overlap in part.
	ErrOverlap = fault.ErrOverlap
	// ErrOutOfMemory is wrapped by the panic when there is no room for a copy of an operand
	// that overlaps the destination in part, or for the keys of ArgSort or TopK.
	ErrOutOfMemory = fault.ErrOutOfMemory
)

// ISA returns the instruction set in use: "portable", "avx2", "avx512" or "neon".
func ISA() string { return asm.Names[asm.Level] }

// SetThreads sets the most goroutines that one call may use. The default, 0, means
// GOMAXPROCS. Results never depend on it. It panics if n is negative.
func SetThreads(n int) {
	if n < 0 {
		panic(fmt.Errorf("cpu.SetThreads: %w: %d is negative", fault.ErrOutOfRange, n))
	}
	host.SetThreads(n)
}

// operand is a slice without its type.
type operand struct {
	start unsafe.Pointer
	n     int
}

func of[T any](s []T) operand { return operand{unsafe.Pointer(unsafe.SliceData(s)), len(s)} }

// bind sets the vectors of c, and panics if their lengths do not agree.
func bind(c *host.Call, operands ...operand) {
	var lengths [kernel.MaxOperands]int
	for i, o := range operands {
		c.Vectors[i], lengths[i], c.N = o.start, o.n, o.n
	}
	must(c.Kernel, c.Kernel.Op.CheckLengths(&lengths))
}

func must(k *kernel.Kernel, err error) {
	if err != nil {
		panic(fmt.Errorf("cpu.%s: %w", k.Op.Name, err))
	}
}

// run is the way to a map kernel for calls that are long, overlap or are wrong.
func run(k *kernel.Kernel, scalars kernel.Words, operands ...operand) error {
	c := host.Call{Kernel: k, Scalars: scalars}
	bind(&c, operands...)
	err := c.Map()
	if err != nil && !errors.Is(err, ErrDivideByZero) {
		must(k, err)
	}
	return err
}

// Generic code is compiled in its caller's package, which can inline another
// package's function only if it was inlined here too. So that the checks in a short
// call are, each kind of call is compiled here once. The linker drops them.
func inlined(x []int) {
	_ = Div(x, x, x)
	Sum[int](x)
}

var _ = inlined
