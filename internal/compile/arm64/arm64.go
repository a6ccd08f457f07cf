// Package arm64 is the NEON target. It uses only instructions of ARMv8.0.
//
// select.go rewrites primitives to instructions. The machine appends those to a list, which
// assemble.go turns into bytes or into Go assembly. Go's assembler lacks most NEON arithmetic,
// so even the assembly is mostly words that encode.go makes, each with its meaning in a comment.
package arm64

import (
	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/internal/compile/simd"
	"github.com/lanewise-go/lanewise/templates/lane"
)

const registerBytes = 16

// NEON is the target.
var NEON = &simd.Target{
	Name: "neon", RegisterBytes: registerBytes, LoadsOutrunJoins: true,
	Select: choose, TableBytes: func(int) int { return registerBytes }, Permute: permute,
	NewMachine: func(f *code.Function) simd.Machine { return machine{f} }, Encode: encode, Print: printFunction,
}

// General registers that are never allocated, besides R18 and those from R26 up, which Go and the
// systems reserve. No function makes a call, so the link register holds its caller throughout.
const (
	addressRegister = 17 // for an address that an instruction cannot hold
	framePointer    = 25 // the frame of code that is compiled at run time
	stackPointer    = 31
)

var (
	generalRegisters = []uint8{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 19, 20, 21, 22, 23, 24}
	vectorRegisters  = []uint8{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31}
)

// WhyScalar returns the reason that Go's own code does a kernel better, or "" if it does not.
func WhyScalar(p lane.Program) (reason string) {
	if p.Shape == lane.Filter && p.Operands[lane.FilterOutput].Bytes() == registerBytes {
		return "one element fills a register, so there is nothing to pack"
	}
	lane.Walk(p.Body(), func(n lane.Node) bool {
		a, _, _ := n.Operands()
		if (n.Op() == lane.Mul || n.Op() == lane.Div) && n.Type() == lane.IntOf(64) && a.Op() == lane.Load {
			reason = "NEON cannot multiply or divide 64-bit integers, and the scalar unit takes one instruction"
		}
		return true
	})
	return reason
}
