package simd

import (
	"slices"

	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// Machine appends one target's instructions to a code.Function. A value of fewer lanes
// than a register holds is in the low ones, and the others hold anything.
type Machine interface {
	code.Registers
	Words
	Vectors
	Blocks
	Sorter
	// Keep appends the flagged elements of one step to a filter's output.
	Keep(f Filter, at Span)
	Return()
}

// Words is what a Machine does with general registers. An operand is a number, a register or memory.
type Words interface {
	// NewWord returns a new register that holds src. Memory of one byte is extended with zeros.
	NewWord(src code.Operand) code.Reg
	StoreWord(to code.Operand, src code.Reg)
	// Update sets dst to "dst op src". Shifts take only numbers.
	Update(op WordOp, dst code.Reg, src code.Operand)
	// AddScaled adds src*scale to dst. The scale is 1, 2, 4 or 8.
	AddScaled(dst, src code.Reg, scale int)
	// TrailingZeros counts the low zero bits of a register that is not zero.
	TrailingZeros(src code.Reg) code.Reg
	Jump(to code.Label)
	// JumpIf jumps if "a c b" holds for signed numbers.
	JumpIf(a code.Reg, c Condition, b code.Operand, to code.Label)
}

// WordOp is arithmetic on general registers.
type WordOp uint8

// The operations. ShiftRight brings in zeros.
const (
	Add WordOp = iota
	Subtract
	Multiply
	And
	Or
	ShiftLeft
	ShiftRight
)

// Condition compares two words.
type Condition uint8

// The conditions.
const (
	Equal Condition = iota
	Unequal
	Below
	AtLeast
	Above
)

// Vectors is what a Machine does with whole vector and mask registers.
type Vectors interface {
	// Constant returns a register that is filled with repeats of some bytes, and must not be written.
	Constant(pattern string) code.Reg
	// Compute evaluates a Native node. It may put the result in hint, if that is not zero.
	Compute(n lane.Node, lanes int, args []Arg, hint code.Reg) code.Reg
	// Copy moves src to dst, or to a new register if dst is zero.
	Copy(dst, src code.Reg) code.Reg
	// Broadcast fills a register from memory, a general register or a vector's first lane.
	Broadcast(src code.Operand, laneBytes int) code.Reg
	// Upper returns src moved down by a number of bytes, which is a power of two.
	Upper(src code.Reg, bytes int) code.Reg

	// Load returns the parts that are needed of some elements, and Store writes all the parts.
	// Only a PairMover is given elements of two parts.
	Load(from Elements, needed [2]bool) [2]code.Reg
	Store(to Elements, parts ...code.Reg)

	// JumpIfAny jumps if some lane of masks is set, or with set false, if none is.
	// Where the lanes do not fill a register, it may take the spare ones for set.
	JumpIfAny(set bool, masks []code.Reg, t lane.Type, lanes int, to code.Label)
	// MaskBits returns the lanes of a span as bits of a word, and how many bits each lane takes.
	MaskBits(mask code.Reg, t lane.Type, at Span) (bits code.Reg, perLane int)
}

// BlockBytes is the size of a block: the part of a register within which every target can move bytes freely.
const BlockBytes = 16

// Blocks is what a Machine does to move elements about. Where a method takes a number
// of bytes, it works on each block of that much of its registers separately.
type Blocks interface {
	// Block returns block i of src, as the first of a register.
	Block(src code.Reg, i int) code.Reg
	// JoinBlocks returns a register made of the first block of each of one, two or four others.
	JoinBlocks(blocks []code.Reg) code.Reg

	// LoadLane sets a lane of the first block of dst, or lane 0 of a new register if dst is zero.
	// The size of the memory is that of a lane.
	LoadLane(dst code.Reg, lane int, from code.Operand) code.Reg
	StoreLane(to code.Operand, src code.Reg, lane int)
	// LaneWord returns a lane of the first block, extended with zeros.
	LaneWord(src code.Reg, lane, laneBytes int) code.Reg

	// Shuffle returns the bytes of src at the given positions, and zero for the position NoByte.
	Shuffle(src code.Reg, positions [BlockBytes]byte, bytes int) code.Reg
	// Merge returns a|b.
	Merge(a, b code.Reg, bytes int) code.Reg
	// Unzip returns the even and the odd lanes of a followed by b. Zip undoes that.
	Unzip(a, b code.Reg, laneBytes, bytes int) (even, odd code.Reg)
	Zip(even, odd code.Reg, laneBytes, bytes int) (a, b code.Reg)
}

// NoByte is the position that Shuffle reads as zero.
const NoByte = 0x80

// Masker is a Machine whose loads and stores can skip lanes.
type Masker interface {
	// ChooseLanes makes Masked spans cover the first count lanes, or all if there are fewer. The count is below 256.
	ChooseLanes(count code.Reg)
}

// PairMover is a Machine that has quicker ways than Blocks to load and store complex numbers.
type PairMover interface{ MovesPairs() }

// Arg is a register that an instruction reads.
type Arg struct {
	Reg  code.Reg
	Last bool // nothing reads it afterwards, so it may be overwritten
}

// Overwritable returns the index of the best argument to put a result in, or -1.
func Overwritable(args []Arg, hint code.Reg) int {
	if i := slices.IndexFunc(args, func(arg Arg) bool { return arg.Reg == hint }); i >= 0 {
		return i
	}
	return slices.IndexFunc(args, func(arg Arg) bool { return arg.Last })
}

// Span is the elements that one register's worth of work covers.
type Span struct {
	Offset int  // from the current position
	Lanes  int  // a power of two
	Masked bool // only those of the lanes that a Masker chose
	Stream bool // a store may bypass the caches
}

// Elements is a span of an operand in memory.
type Elements struct {
	lane.Layout
	Span
	Address code.Operand // of the span's first element
	// AnyOrder is set if the elements may take any order in their lanes, as long as it is always the same.
	AnyOrder bool
}

// Bytes returns plain memory of a size that is a power of two.
func Bytes(address code.Operand, size int) Elements {
	return Elements{Layout: lane.Layout{Bits: 8, Parts: 1}, Span: Span{Lanes: size}, Address: address}
}

// Filter is the state of a filter's loop.
type Filter struct {
	ElementBytes         int
	Output, Flags, Input code.Reg
	// LastWhole is the last position in the output that has room for all the elements of a step.
	LastWhole code.Reg
}
