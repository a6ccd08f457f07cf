package code

// Kind says what an operand is.
type Kind uint8

// The kinds. Those from AtAddress on are memory.
const (
	None       Kind = iota
	InRegister      // Reg
	Merging         // Reg is a mask of the lanes to write; the others are left alone
	Zeroing         // Reg is a mask of the lanes to write; the others become zero
	Immediate       // Value
	ToLabel         // Value is a Label
	AtAddress       // Reg + Index*Scale + Value
	InArgument      // Value bytes into the function's arguments
	InSpill         // Value bytes into the allocator's own room
	InConstant      // Value bytes into the function's Constant
)

// Use says what an instruction does with a register. The registers of an address are only read.
type Use uint8

// The uses are bits.
const (
	Reads Use = 1 << iota
	Writes
)

// Operand is a register, a number, a label or some memory.
type Operand struct {
	Kind  Kind
	Use   Use
	Size  uint8 // how many bytes of the register or the memory are used
	Scale uint8
	// MayBeMemory is set on a register that the instruction could read from memory instead.
	MayBeMemory bool

	Reg, Index Reg
	Constant   int32
	Value      int64
}

// Read returns the low bytes of a register that is read.
func Read(r Reg, size int) Operand {
	return Operand{Kind: InRegister, Use: Reads, Size: uint8(size), Reg: r}
}

// Write returns a register that is replaced by a value of the given size.
func Write(r Reg, size int) Operand {
	return Operand{Kind: InRegister, Use: Writes, Size: uint8(size), Reg: r}
}

// Modify returns a register that is read and then written.
func Modify(r Reg, size int) Operand {
	return Operand{Kind: InRegister, Use: Reads | Writes, Size: uint8(size), Reg: r}
}

// Word returns a general register that is read.
func Word(r Reg) Operand { return Read(r, 8) }

// Number returns an immediate.
func Number(n int) Operand { return Operand{Kind: Immediate, Value: int64(n)} }

// To returns a jump's target.
func To(l Label) Operand { return Operand{Kind: ToLabel, Value: int64(l)} }

// At returns the memory that a register points to. Its size is still to be set.
func At(base Reg) Operand { return Operand{Kind: AtAddress, Use: Reads, Reg: base} }

// Argument returns the word that is some bytes into the function's arguments.
func Argument(offset int) Operand { return Operand{Kind: InArgument, Size: 8, Value: int64(offset)} }

// Indexed returns the memory that is index*scale bytes further on. The scale is 1, 2, 4 or 8.
func (o Operand) Indexed(index Reg, scale int) Operand {
	o.Index, o.Scale = index, uint8(scale)
	return o
}

// Plus returns the memory that is some bytes further on.
func (o Operand) Plus(bytes int) Operand {
	o.Value += int64(bytes)
	return o
}

// Sized returns the operand with another size.
func (o Operand) Sized(bytes int) Operand {
	o.Size = uint8(bytes)
	return o
}

// OrMemory returns the operand with MayBeMemory set. An instruction may have one
// such operand, and then no other memory.
func (o Operand) OrMemory() Operand {
	o.MayBeMemory = true
	return o
}

// IsMemory reports whether the operand is in memory.
func (o Operand) IsMemory() bool { return o.Kind >= AtAddress }
