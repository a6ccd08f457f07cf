package code

import (
	"errors"
	"slices"
)

// Registers is what the allocator needs to know of a target.
type Registers interface {
	// Usable returns the numbers of the registers that code may use, the best first.
	Usable(Class) []uint8
	// SpillSize returns the bytes in a register.
	SpillSize(Class) int
	// Reload and Spill emit one move between a whole register and memory.
	Reload(dst Reg, from Operand)
	Spill(to Operand, src Reg)
}

var errTooFewRegisters = errors.New("one instruction needs more registers than there are")

// Allocate gives each virtual register a real one, and puts the function in its final order.
//
// It works in two passes. The first finds each point where more values are alive than
// there are registers, and sends the least valuable of them to memory for its whole
// life. After that the rest are sure to fit, and the second pass hands out registers.
func (f *Function) Allocate(target Registers) error {
	f.loadConstants(target)
	lives := f.lifetimes()
	spilled, err := f.chooseSpills(target, lives)
	if err != nil {
		return err
	}
	if slices.Contains(spilled, true) {
		f.placeSpills(target, lives, spilled)
		f.rewriteSpills(target, spilled)
		lives = f.lifetimes()
	}
	if err := f.assign(target, lives); err != nil {
		return err
	}
	f.arrange()
	return nil
}

// loadConstants puts a load of each preloaded register at the entry.
func (f *Function) loadConstants(target Registers) {
	body := f.Instructions
	f.Instructions = make([]Instruction, 0, len(f.preloaded)+len(body))
	for r := range f.registers {
		if f.IsPreloaded(Reg(r)) {
			target.Reload(Reg(r), f.registers[r].home)
		}
	}
	f.Instructions = append(f.Instructions, body...)
}

// assign gives each value the first register that is free when its life starts.
func (f *Function) assign(target Registers, lives []lifetime) (err error) {
	var busyUntil [classes][32]int // the first time at which each real register is free
	for position := range f.Instructions {
		i := &f.Instructions[position]
		i.eachRegister(func(r *Reg, _ Use, _ *Operand) {
			life, reg := &lives[*r], &f.registers[*r]
			if !life.used {
				return
			}
			life.used = false // it has its register from here on
			busy, choices := &busyUntil[reg.class], target.Usable(reg.class)
			free := slices.IndexFunc(choices, func(number uint8) bool { return busy[number] <= life.start })
			if free < 0 {
				err = errTooFewRegisters
				return
			}
			reg.number = choices[free]
			if source := i.Operands[len(i.Operands)-1]; i.IsCopy && source.Kind == InRegister && busy[f.Number(source.Reg)] <= life.start {
				reg.number = f.registers[source.Reg].number
			}
			busy[reg.number] = life.end + 1
		})
	}
	return err
}

// arrange drops what does nothing, and moves the code that seldom runs to the end.
func (f *Function) arrange() {
	wanted := make([]bool, len(f.labels))
	for position := range f.Instructions {
		if label, jumps := f.Instructions[position].Target(); jumps {
			wanted[label] = true
		}
	}
	var seldom []Instruction
	usual := f.Instructions[:0]
	for _, i := range f.Instructions {
		label, binds := i.Binds()
		switch {
		case i.Op == nil && (!binds || !wanted[label]):
		case i.IsCopy && i.Operands[1].Kind == InRegister && f.Number(i.Operands[0].Reg) == f.Number(i.Operands[1].Reg):
		case i.cold:
			seldom = append(seldom, i)
		default:
			usual = append(usual, i)
		}
	}
	f.Instructions = slices.Concat(usual, seldom)
}
