// Package x86 is the two targets for amd64: AVX2 and AVX-512.
//
// The select files rewrite primitives to instructions. The machine appends those to a
// list, which encode.go turns into bytes and print.go into Go assembly.
package x86

import (
	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/internal/compile/simd"
)

// The targets.
var (
	AVX2   = isa{}.target("avx2")
	AVX512 = isa{avx512: true}.target("avx512")
)

// isa is one of the two instruction sets.
type isa struct{ avx512 bool }

func (x isa) registerBytes() int {
	if x.avx512 {
		return 64
	}
	return 32
}

func (x isa) target(name string) *simd.Target {
	return &simd.Target{
		Name: name, RegisterBytes: x.registerBytes(), Streams: true, SlowFloatExtremes: !x.avx512,
		Select: x.rule, TableBytes: x.tableBytes, Permute: x.permute, AddProducts: addProducts,
		NewMachine: x.newMachine, Encode: encode, Print: printFunction,
	}
}

// General registers that are never allocated, besides SP and BP, in which Go keeps its stack.
const (
	// spillPointer points to the spills, which start on a cache line: one that crosses a line is slow to read
	// back. R14 holds the goroutine in compiled Go, but Go loads it again whenever assembly returns or faults.
	spillPointer = 14
	// framePointer holds the frame of code that is compiled at run time.
	framePointer = 15
)

var (
	generalRegisters = []uint8{0, 1, 2, 3, 6, 7, 8, 9, 10, 11, 12, 13}
	maskRegisters    = []uint8{1, 2, 3, 4, 5, 6, 7} // K0 cannot choose lanes
	vectorRegisters  = []uint8{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31}
)

func (x isa) Usable(class code.Class) []uint8 {
	switch {
	case class == code.General:
		return generalRegisters
	case class == code.Mask && !x.avx512:
		return nil
	case class == code.Mask:
		return maskRegisters
	case x.avx512:
		return vectorRegisters
	}
	return vectorRegisters[:16]
}

func (x isa) SpillSize(class code.Class) int {
	if class == code.Vector {
		return x.registerBytes()
	}
	return 8
}
