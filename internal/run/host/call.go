// Package host runs kernels on memory that the CPU can reach. It cuts long calls
// into pieces, so that the collector never waits long for assembly, shares pieces
// among goroutines, and makes overlapping operands act as if read first.
package host

import (
	"unsafe"

	"github.com/lanewise-go/lanewise/asm"
	"github.com/lanewise-go/lanewise/internal/fault"
	"github.com/lanewise-go/lanewise/internal/kernel"
)

// Call is a kernel with its arguments.
type Call struct {
	Kernel  *kernel.Kernel
	N       int
	Vectors [kernel.MaxOperands]unsafe.Pointer
	Scalars kernel.Words
	Threads int // the most goroutines to use, or 0 for the process's setting
}

// PieceBytes is the most of one operand that a kernel covers without a chance of
// preemption: tens of microseconds.
const PieceBytes = 256 << 10

// Racing is set if the race detector is on.
const Racing = raceEnabled

// Short reports whether n elements of a size may go straight to a kernel.
func Short(n int, size uintptr) bool { return !raceEnabled && uintptr(n) <= PieceBytes/4/size }

// OneBlock reports whether n elements may go straight to a reduction or a search.
func OneBlock(n int) bool { return !raceEnabled && uint(n-1) < kernel.SumBlock }

// Safe reports whether a kernel can write n elements at p while it reads or
// writes n at q: the two are apart, or are the same elements.
func Safe(n int, p unsafe.Pointer, pSize uintptr, q unsafe.Pointer, qSize uintptr) bool {
	// One comparison, which wraps, tells whether q's last byte is outside a window round p.
	last := uintptr(n)*qSize - 1
	return uintptr(q)+last-uintptr(p) >= uintptr(n)*pSize+last || p == q && pSize == qSize
}

// Fault returns the error that a map's result stands for.
func Fault(result kernel.Words) error {
	if result.Lo != 0 {
		return fault.ErrDivideByZero
	}
	return nil
}

func (c *Call) size(operand int) int { return c.Kernel.Types[operand].Size() }

func (c *Call) role(operand int) kernel.Role { return c.Kernel.Op.Operands[operand].Role }

// sizes returns the bytes in the widest operand's element, and in one of each.
func (c *Call) sizes() (widest, total int) {
	for i := range c.Kernel.Op.Vectors {
		widest, total = max(widest, c.size(i)), total+c.size(i)
	}
	return widest, total
}

// split returns how many elements go in a piece, a power of two, and how many
// goroutines the call is worth.
func (c *Call) split() (piece, workers int) {
	widest, total := c.sizes()
	workers = Workers(c.N, total, int(c.Kernel.Cost), c.Threads)
	return PieceLength(c.N, widest, workers), workers
}

// from sets p to the operands at an element.
func (c *Call) from(start int, p *[kernel.MaxOperands]unsafe.Pointer) {
	for i := range c.Kernel.Op.Vectors {
		p[i] = unsafe.Add(c.Vectors[i], start*c.size(i))
	}
}

// run calls the kernel on n elements.
func (c *Call) run(start, n int, stream bool) kernel.Words {
	var p [kernel.MaxOperands]unsafe.Pointer
	c.from(start, &p)
	result := Invoke(c.Kernel, n, &p, c.Scalars, stream)
	if stream {
		asm.Fence()
	}
	return result
}

// Invoke calls a kernel. Its prologue is where a goroutine that has been asked to
// stop does so, since assembly has no such place.
//
//go:noinline
func Invoke(k *kernel.Kernel, n int, p *[kernel.MaxOperands]unsafe.Pointer, scalars kernel.Words, stream bool) kernel.Words {
	return k.Funcs[asm.Level](n, p[0], p[1], p[2], p[3], scalars, stream)
}

// announce tells the race detector what assembly is about to touch.
func (c *Call) announce(first int) {
	for i := first; raceEnabled && i < c.Kernel.Op.Vectors; i++ {
		Touch(c.Vectors[i], c.N*c.size(i), c.role(i)&kernel.Out != 0)
	}
}
