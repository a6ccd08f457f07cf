package workload

import "unsafe"

// Layout says how operands lie in memory.
type Layout struct {
	Unaligned bool // each starts at another distance from a cache line
	InPlace   bool // the destination is an input
}

func (l Layout) String() string {
	name := "aligned"
	if l.Unaligned {
		name = "unaligned"
	}
	if l.InPlace {
		name += "-inplace"
	}
	return name
}

const page = 4096

// Room returns the bytes that Place needs for n elements.
func (c *Case) Room(n int) int { return n*c.Traffic() + (2*len(c.Operands)+1)*page }

// reusable returns the input that can be the destination too, or 0. Integer
// division, functions and Filter have none, since repeating them would wear their input down
// to an easy case. Nor has Convert, which would have nothing to do, or a formula,
// whose destination holds the steps of a library that cannot fuse them.
func (c *Case) reusable() int {
	dst := c.Operands[0]
	if dst.Role != Out || c.Is("Filter", "Convert", "Formula") || c.IsFunction() || c.Is("Div", "Mod") && IsInteger(dst.Type) {
		return 0
	}
	for i, o := range c.Operands {
		if o.Role == In && o.Type == dst.Type && o.Name != "mask" {
			return i
		}
	}
	return 0
}

// RunsInPlace reports whether Layout.InPlace applies to c.
func (c *Case) RunsInPlace() bool { return c.reusable() != 0 }

// Place lays out the operands for n elements in memory, and fills the inputs.
func (c *Case) Place(memory []byte, n int, layout Layout) *Args {
	// Operands at one offset in their pages would stall loads behind unrelated stores.
	const stagger = 9 * 64
	args := &Args{N: n, InPlace: layout.InPlace && c.RunsInPlace()}
	for i, o := range c.Operands {
		start, size := int(-uintptr(unsafe.Pointer(&memory[0]))%page)+i*stagger, o.Type.Size()
		if o.IsVector() {
			if layout.Unaligned {
				start += (2*i + 1) * size
			}
			size *= n
		}
		args.Operands = append(args.Operands, memory[start:start+size:start+size])
		memory = memory[start+size:]
	}
	if args.InPlace {
		args.Operands[0] = args.Operands[c.reusable()]
	}
	c.fill(args)
	return args
}
