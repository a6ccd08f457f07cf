// Package code is the list of instructions that both CPU targets build, and the
// allocator that gives its virtual registers real ones. It knows no instruction set:
// all it needs is which registers each instruction reads and writes, and where it jumps.
//
// Functions that append to the list are not inlined, since copies of them would make up much of the compiler.
package code

import "fmt"

// Class is a set of registers that can stand in for one another.
type Class uint8

// The classes. Only AVX-512 has mask registers.
const (
	General Class = iota
	Vector
	Mask
	classes
)

// Reg is a virtual register. It may be written many times. Zero means none.
type Reg int32

// Label is a place that can be jumped to.
type Label int32

// Opcode is a row in a target's table of instructions.
type Opcode interface{ Name() string }

// Instruction is one step of a function. With no Op it only binds the label in its operand, if it has one.
type Instruction struct {
	Op       Opcode
	Operands []Operand // a result comes first
	LaneBits uint8     // for a target whose opcodes do not say
	IsCopy   bool      // it does nothing if both operands get the same register

	cold      bool
	frequency float32 // how often it runs, compared with the function's entry
}

// Function is the instructions of one kernel or formula.
type Function struct {
	Instructions []Instruction
	// Constants holds read-only data, by the numbers that operands use.
	Constants []string
	// SpillBytes is the room that the allocator needed beyond the registers.
	SpillBytes int

	registers []register // by Reg
	labels    []string
	operands  []Operand // room for more, so that an instruction needs no allocation of its own
	constants map[string]int32
	preloaded map[Operand]Reg
	frequency float32
	cold      bool
}

type register struct {
	class  Class
	number uint8   // of the real register
	home   Operand // where the value is when it is in no register
}

// NewFunction returns a function with no instructions.
func NewFunction() *Function {
	return &Function{registers: make([]register, 1, 64), constants: map[string]int32{}, preloaded: map[Operand]Reg{}, frequency: 1}
}

// NewReg returns a new virtual register.
//
//go:noinline
func (f *Function) NewReg(class Class) Reg {
	f.registers = append(f.registers, register{class: class})
	return Reg(len(f.registers) - 1)
}

// ClassOf returns a register's class.
func (f *Function) ClassOf(r Reg) Class { return f.registers[r].class }

// Number returns the real register that Allocate gave to r.
func (f *Function) Number(r Reg) int { return int(f.registers[r].number) }

// Emit appends an instruction. The result is valid until the next one is appended.
//
//go:noinline
func (f *Function) Emit(op Opcode, operands ...Operand) *Instruction {
	if len(f.operands) < len(operands) {
		f.operands = make([]Operand, 256)
	}
	count := copy(f.operands, operands)
	f.Instructions = append(f.Instructions, Instruction{Op: op, Operands: f.operands[:count:count], cold: f.cold, frequency: f.frequency})
	f.operands = f.operands[count:]
	return &f.Instructions[len(f.Instructions)-1]
}

// Remove turns the instruction at a position into nothing.
func (f *Function) Remove(position int) { f.Instructions[position] = Instruction{} }

// NewLabel returns a label, which Bind must then put in its place.
//
//go:noinline
func (f *Function) NewLabel(name string) Label {
	f.labels = append(f.labels, name)
	return Label(len(f.labels) - 1)
}

// Bind makes a label stand for the next instruction.
//
//go:noinline
func (f *Function) Bind(l Label) { f.Emit(nil, To(l)) }

// Labels returns how many labels there are.
func (f *Function) Labels() int { return len(f.labels) }

// LabelName returns a name that no other label of the function has.
func (f *Function) LabelName(l Label) string { return fmt.Sprint(f.labels[l], l) }

// Repeated marks what body emits as a loop, so that its values get registers first.
func (f *Function) Repeated(body func()) {
	const usualRounds = 16
	f.frequency *= usualRounds
	body()
	f.frequency /= usualRounds
}

// Seldom marks what body emits as code that hardly ever runs. Its values get registers
// last, and it moves to the end of the function, so it must begin with a label and end with a jump.
func (f *Function) Seldom(body func()) {
	before := f.frequency
	f.cold, f.frequency = true, before/(1<<24)
	body()
	f.cold, f.frequency = false, before
}

// InSeldom reports whether Seldom is under way.
func (f *Function) InSeldom() bool { return f.cold }

// Constant returns the address of read-only data. Its Size is that of the first register's worth.
func (f *Function) Constant(data string) Operand {
	number, known := f.constants[data]
	if !known {
		number = int32(len(f.Constants))
		f.constants[data], f.Constants = number, append(f.Constants, data)
	}
	return Operand{Kind: InConstant, Size: uint8(min(len(data), 64)), Constant: number}
}

// Preloaded returns a vector register that holds a constant, and must not be written.
// The allocator loads it once at the entry if a loop uses it and there is room, and else at each use.
func (f *Function) Preloaded(constant Operand) Reg {
	r, known := f.preloaded[constant]
	if !known {
		r = f.NewReg(Vector)
		f.preloaded[constant], f.registers[r].home = r, constant
	}
	return r
}

// IsPreloaded reports whether r came from Preloaded.
func (f *Function) IsPreloaded(r Reg) bool { return f.registers[r].home.Kind == InConstant }

// Binds returns the label that an instruction binds, if that is what it does.
func (i *Instruction) Binds() (Label, bool) {
	if i.Op != nil || len(i.Operands) == 0 {
		return 0, false
	}
	return Label(i.Operands[0].Value), true
}

// Target returns the label that an instruction jumps to, if it does.
func (i *Instruction) Target() (Label, bool) {
	if last := len(i.Operands) - 1; i.Op != nil && last >= 0 && i.Operands[last].Kind == ToLabel {
		return Label(i.Operands[last].Value), true
	}
	return 0, false
}
