// Package gpucode is the small statement language in which every GPU kernel is
// written, with a printer for the C that nvcc and OpenCL share and another for PTX.
//
// A kernel is built by calling a method of [Kernel] for each statement. Its
// expressions are those of package lane. An expression is a recipe, which is worked
// out by each statement that uses it: to keep the present value of one that reads a
// variable or memory, pass it to [Kernel.Let]. Both sides of a Select are computed.
//
// A launch runs some groups of [GroupSize] threads. The threads of one group can meet,
// but no group may wait for another, which might not be running.
package gpucode

import "github.com/lanewise-go/lanewise/templates/lane"

// The geometry that kernels and their callers agree on.
const (
	GroupSize   = 256 // threads in a group, which CUDA calls a block
	WarpSize    = 32  // neighbouring threads that a shuffle can reach
	AccessBytes = 16  // the widest load or store

	// SharedBytes is the shared memory that a kernel can count on. It is the least that
	// OpenCL allows a device, less what shuffles take there.
	SharedBytes = 32<<10 - 8*GroupSize
)

// Value is an expression.
type Value = lane.Value

// The integer types.
var (
	U8  = lane.IntOf(8)
	U16 = lane.IntOf(16)
	U32 = lane.IntOf(32)
	U64 = lane.IntOf(64)
)

// Uint32 returns a constant of 32 bits.
func Uint32(x int) Value { return lane.Bits(U32, uint64(x)) }

// Uint64 returns a constant of 64 bits.
func Uint64(x int) Value { return lane.Bits(U64, uint64(x)) }

// The primitives that this language adds to those of package lane.
const (
	opMember   lane.Op = "member"
	opGroup    lane.Op = "group"
	opInTurn   lane.Op = "inturn"
	opWord     lane.Op = "word"     // the parameter Index
	opVariable lane.Op = "variable" // the variable Index
	opElement  lane.Op = "element"  // of the memory Index, at a position and perhaps an offset in bytes
	opAddress  lane.Op = "address"  // of the buffer Index
)

// A thread's number in its group, and the group's in the launch. Both have 32 bits.
var (
	Member = lane.Leaf(opMember, U32, 0, 0)
	Group  = lane.Leaf(opGroup, U32, 0, 0)
)

// InTurn is the mask of whether the device is a CPU, which runs each thread of a group up
// to its next barrier before it starts another. There a thread should go through memory
// in a straight line, where on a GPU neighbouring threads should take neighbouring bytes.
// It is a constant once the kernel is compiled.
var InTurn = lane.Leaf(opInTurn, lane.Type{Kind: lane.Mask, Bits: 32}, 0, 0)

// Target is the compute capability that a kernel's PTX may need, such as 80.
type Target int

// The targets. The last two are named for the conversions that they add, and have no C.
const (
	CPU      Target = 1  // an OpenCL device on which InTurn is set; it runs Portable kernels too
	Portable Target = 75 // any CUDA card or OpenCL device
	BFloat16 Target = 80
	Float8   Target = 89
)

// TargetOf returns the best target for a CUDA card.
func TargetOf(major, minor int) Target {
	for _, target := range []Target{Float8, BFloat16} {
		if Target(10*major+minor) >= target {
			return target
		}
	}
	return Portable
}

// Kernel is a kernel being built, and then printed. Every parameter has eight bytes.
// The buffers come first, each as a handle and an offset in bytes, and then the words.
type Kernel struct {
	Name string
	// Needs is what a device must have to give the right bits.
	Needs Features
	// Better is the first target on which the kernel would be shorter, or 0.
	Better Target
	// Roomy lets ptxas use all the registers that it likes. Otherwise it aims to fit more
	// groups on a card, and for that will delay loads or even spill a little.
	Roomy bool

	target    Target
	lower     func(lane.Node) lane.Node
	tidied    map[lane.Node]lane.Node
	memories  []memory
	words     int
	variables int
	functions []*Function
	shuffles  bool
	body      []statement // of the innermost block that is open
}

// New returns an empty kernel.
func New(name string, target Target) *Kernel {
	k := &Kernel{Name: name, target: target, tidied: map[lane.Node]lane.Node{}}
	k.lower = lane.FirstOf(keepSign, k.convertSmall, expandCompound, promote, divideByUniform, expand).Rewriter()
	return k
}

// Word adds a parameter that is a number of 64 bits.
func (k *Kernel) Word() Value {
	k.words++
	return lane.Leaf(opWord, U64, k.words-1, 0)
}

// Lower returns n in the primitives that the target has. Every statement does this to
// its expressions; a caller does it first only to see what they will cost.
func (k *Kernel) Lower(n lane.Node) lane.Node {
	if !n.Exists() {
		return n
	}
	return k.tidy(k.lower(n))
}

// tidy simplifies a node, its arguments first, and adds to Needs what it needs.
func (k *Kernel) tidy(n lane.Node) lane.Node {
	if done, ok := k.tidied[n]; ok {
		return done
	}
	d := n.Def()
	for i, arg := range n.Args() {
		d.Args[i] = k.tidy(arg)
	}
	result := lane.Make(d)
	if simpler := simplify(result); simpler.Exists() {
		result = simpler.Node
	}
	k.tidied[n] = result
	k.Needs |= featuresOf(result)
	return result
}

func (k *Kernel) lowerAll(values []Value) []lane.Node {
	nodes := make([]lane.Node, len(values))
	for i, v := range values {
		nodes[i] = k.Lower(v.Node)
	}
	return nodes
}
