package code

import (
	"cmp"
	"slices"
)

// spiller walks through a function and keeps count of the values that need registers.
type spiller struct {
	*Function
	target  Registers
	lives   []lifetime
	spilled []bool
	alive   [classes][]Reg // those that still hope for a register of their own
}

// chooseSpills returns which registers must live in memory. Each instruction that uses
// one of those borrows a register for a moment, so the count leaves room for that.
func (f *Function) chooseSpills(target Registers, lives []lifetime) ([]bool, error) {
	s := spiller{Function: f, target: target, lives: lives, spilled: make([]bool, len(lives))}
	for r := range lives {
		// Loading a constant early saves nothing unless a loop uses it.
		s.spilled[r] = f.IsPreloaded(Reg(r)) && lives[r].busiest <= 1
	}
	for position := range f.Instructions {
		i := &f.Instructions[position]
		if !s.makeRoom(i, Reads, readTime(position)) || !s.makeRoom(i, Writes, writeTime(position)) {
			return nil, errTooFewRegisters
		}
	}
	return s.spilled, nil
}

// makeRoom spills values until those that an instruction reads, or those that it writes, have registers.
func (s *spiller) makeRoom(i *Instruction, moment Use, time int) bool {
	var borrowed [classes]int
	var touched [classes]bool
	needed := make([]Reg, 0, 8)
	i.eachRegister(func(r *Reg, use Use, o *Operand) {
		if use&moment == 0 || slices.Contains(needed, *r) || s.spilled[*r] && s.readsFromHome(o) {
			return
		}
		class := s.ClassOf(*r)
		needed, touched[class] = append(needed, *r), true
		if s.spilled[*r] {
			borrowed[class]++
		} else if s.lives[*r].start == time {
			s.alive[class] = append(s.alive[class], *r)
		}
	})
	for class := range classes {
		room := len(s.target.Usable(class)) - borrowed[class]
		if !touched[class] || len(s.alive[class]) <= room {
			continue
		}
		s.alive[class] = slices.DeleteFunc(s.alive[class], func(r Reg) bool { return s.lives[r].end < time })
		for len(s.alive[class]) > room {
			if !s.spillCheapest(class, needed) {
				return false
			}
		}
	}
	return true
}

func (s *spiller) spillCheapest(class Class, needed []Reg) bool {
	alive, cheapest := s.alive[class], -1
	for n, r := range alive {
		if !slices.Contains(needed, r) && (cheapest < 0 || s.lives[r].worth() < s.lives[alive[cheapest]].worth()) {
			cheapest = n
		}
	}
	if cheapest < 0 {
		return false
	}
	s.spilled[alive[cheapest]] = true
	s.alive[class] = slices.Delete(alive, cheapest, cheapest+1)
	return true
}

// readsFromHome reports whether a spilled operand can be read straight from memory.
// The home of a constant may be too short for that, as it can be one word to broadcast.
func (f *Function) readsFromHome(o *Operand) bool {
	return o.MayBeMemory && (!f.IsPreloaded(o.Reg) || f.registers[o.Reg].home.Size >= o.Size)
}

// placeSpills gives each spilled value a home. Values that are never alive together share one.
func (f *Function) placeSpills(target Registers, lives []lifetime, spilled []bool) {
	var byStart []Reg
	for r := range spilled {
		if spilled[r] && !f.IsPreloaded(Reg(r)) {
			byStart = append(byStart, Reg(r))
		}
	}
	byEnd := slices.Clone(byStart)
	slices.SortStableFunc(byStart, func(a, b Reg) int { return cmp.Compare(lives[a].start, lives[b].start) })
	slices.SortStableFunc(byEnd, func(a, b Reg) int { return cmp.Compare(lives[a].end, lives[b].end) })
	var vacant [classes][]Operand
	for _, r := range byStart {
		for ; lives[byEnd[0]].end < lives[r].start; byEnd = byEnd[1:] {
			ended := &f.registers[byEnd[0]]
			vacant[ended.class] = append(vacant[ended.class], ended.home)
		}
		reg := &f.registers[r]
		if homes := vacant[reg.class]; len(homes) > 0 {
			reg.home, vacant[reg.class] = homes[len(homes)-1], homes[:len(homes)-1]
			continue
		}
		size := target.SpillSize(reg.class)
		offset := (f.SpillBytes + size - 1) / size * size
		reg.home, f.SpillBytes = Operand{Kind: InSpill, Size: uint8(size), Value: int64(offset)}, offset+size
	}
}

// rewriteSpills gives each use of a spilled value a short-lived stand-in, which is
// loaded before the instruction and stored after it.
func (f *Function) rewriteSpills(target Registers, spilled []bool) {
	type standIn struct {
		value, reg Reg
		use        Use
	}
	var standIns []standIn
	original := f.Instructions
	f.Instructions = make([]Instruction, 0, len(original)*5/4)
	for _, i := range original {
		if len(i.Operands) > 0 && i.Operands[0].Use == Writes && f.IsPreloaded(i.Operands[0].Reg) && spilled[i.Operands[0].Reg] {
			continue // the load at the entry
		}
		standIns = standIns[:0]
		i.eachRegister(func(r *Reg, use Use, o *Operand) {
			if !spilled[*r] {
				return
			}
			if f.readsFromHome(o) {
				*o = f.registers[*r].home.Sized(int(o.Size))
				return
			}
			n := slices.IndexFunc(standIns, func(s standIn) bool { return s.value == *r })
			if n < 0 {
				n, standIns = len(standIns), append(standIns, standIn{value: *r, reg: f.NewReg(f.ClassOf(*r))})
			}
			standIns[n].use |= use
			*r = standIns[n].reg
		})
		f.cold, f.frequency = i.cold, i.frequency
		for _, s := range standIns {
			if s.use&Reads != 0 {
				target.Reload(s.reg, f.registers[s.value].home)
			}
		}
		f.Instructions = append(f.Instructions, i)
		for _, s := range standIns {
			if s.use&Writes != 0 {
				target.Spill(f.registers[s.value].home, s.reg)
			}
		}
	}
}
