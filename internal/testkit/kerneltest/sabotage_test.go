package kerneltest

import (
	"runtime"
	"strings"
	"testing"
	"unsafe"

	"github.com/lanewise-go/lanewise/asm"
	"github.com/lanewise-go/lanewise/internal/kernel"
)

// finishedCall is what a sabotage may spoil after the true kernel has run.
type finishedCall struct {
	n      int
	p      [3]unsafe.Pointer
	stream bool
	result kernel.Words
}

func (c *finishedCall) at(operand, offset int) *byte {
	return (*byte)(unsafe.Add(c.p[operand], offset))
}

// sabotaged returns k with a fault on the highest level.
func sabotaged(k kernel.Kernel, spoil func(*finishedCall)) *kernel.Kernel {
	correct := k.Funcs[asm.Level]
	k.Funcs[asm.Level] = func(n int, p0, p1, p2, p3 unsafe.Pointer, scalars kernel.Words, stream bool) kernel.Words {
		c := finishedCall{n, [3]unsafe.Pointer{p0, p1, p2}, stream, correct(n, p0, p1, p2, p3, scalars, stream)}
		if n > 0 {
			spoil(&c)
		}
		return c.result
	}
	return &k
}

// flipLastWhen spoils the last byte-sized element of the output.
func flipLastWhen(when func(*finishedCall) bool) func(*finishedCall) {
	return func(c *finishedCall) {
		if when(c) {
			*c.at(0, c.n-1) ^= 1
		}
	}
}

func TestChecksCatchFaultyKernels(t *testing.T) {
	t.Parallel()
	const guardFault = "panic"
	for _, test := range []struct {
		fault, kernel string
		check         func(*rig)
		spoil         func(*finishedCall)
		report        string
	}{
		{"one bad tail", "Add/uint8", checkEveryLength, flipLastWhen(func(c *finishedCall) bool { return c.n == 257 }), "element 256"},
		{"bad streaming", "Add/uint8", checkEveryLength, flipLastWhen(func(c *finishedCall) bool { return c.stream }), "stream true"},
		{"bad in place", "Add/uint8", checkAliasing, flipLastWhen(func(c *finishedCall) bool { return c.p[0] == c.p[2] }), "want"},
		{"write past the end", "Add/uint8", checkEveryLength, func(c *finishedCall) { *c.at(0, c.n) = 0 }, "wrote outside"},
		{"read past the end", "Add/uint8", checkEveryLength, func(c *finishedCall) { c.result.Hi = uint64(*c.at(1, c.n) / 255) }, guardFault},
		{"read before the start", "Add/uint8", checkEveryLength, func(c *finishedCall) { c.result.Hi = uint64(*c.at(1, -1)) }, guardFault},
		{"changed input", "Add/uint8", checkRandomValues, func(c *finishedCall) { *c.at(1, 0)++ }, "changed an input"},
		{"false zero divisor", "Div/int32", checkEveryLength, func(c *finishedCall) { c.result.Lo |= uint64(c.n % 2) }, "zero-divisor"},
		{"missed zero divisor", "Mod/uint8", checkEveryPosition, func(c *finishedCall) { c.result.Lo *= uint64(*c.at(2, c.n-1)) }, "zero-divisor"},
		{"sum off by one bit", "Sum/float64/float32", checkEveryLength, func(c *finishedCall) { c.result.Lo ^= 1 }, "want"},
		{"late match", "Mismatch/int16", checkEveryPosition, func(c *finishedCall) { c.result.Lo |= 1 }, "got index"},
		{"too many ulps", "Abs/float32/complex64", checkRandomValues, func(c *finishedCall) { *c.at(0, 0) ^= 2 }, "want"},
		{"another NaN in a copy", "Convert/float32/float32", checkEdgesInEveryLane, quietenNaNs, "got NaN"},
	} {
		t.Run(test.fault, func(t *testing.T) {
			if test.report == guardFault && (runtime.GOOS == "windows" || runtime.GOARCH == "wasm") {
				t.Skip("no guard pages")
			}
			err := examine(sabotaged(*kernelNamed(t, test.kernel), test.spoil), test.check)
			if err == nil || !strings.Contains(err.Error(), test.report) {
				t.Errorf("got %v, want a report with %q", err, test.report)
			}
		})
	}
}

func quietenNaNs(c *finishedCall) {
	const infinity, quiet = 0x7F800000, 0x00400000
	for i, bits := range unsafe.Slice((*uint32)(c.p[0]), c.n) {
		if bits<<1>>1 > infinity {
			*c.at(0, 4*i+2) |= quiet >> 16
		}
	}
}
