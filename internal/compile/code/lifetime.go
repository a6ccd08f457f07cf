package code

// Time counts two moments for each instruction: it reads at the first and writes at the
// second. So a result can take the register of an operand that is not needed again.
func readTime(position int) int  { return 2 * position }
func writeTime(position int) int { return 2*position + 1 }

// lifetime is the stretch of the instruction list over which a register holds a value.
type lifetime struct {
	used       bool
	start, end int
	// traffic is what it would cost to keep the value in memory.
	traffic float32
	// busiest is the frequency of the most frequent use.
	busiest float32
}

// worth says how much a register saves for each moment that it is held.
func (l *lifetime) worth() float32 { return l.traffic / float32(l.end-l.start+1) }

// eachRegister calls visit for each mention of a register, which visit may replace.
func (i *Instruction) eachRegister(visit func(r *Reg, use Use, o *Operand)) {
	for n := range i.Operands {
		o := &i.Operands[n]
		if o.Reg != 0 {
			visit(&o.Reg, o.Use, o)
		}
		if o.Index != 0 {
			visit(&o.Index, Reads, o)
		}
	}
}

// lifetimes returns the lifetime of each register.
func (f *Function) lifetimes() []lifetime {
	lives := make([]lifetime, len(f.registers))
	bound := make([]int, len(f.labels)) // one more than the position of each label met so far
	for position := range f.Instructions {
		i := &f.Instructions[position]
		i.eachRegister(func(r *Reg, use Use, o *Operand) {
			switch l := &lives[*r]; {
			case o.MayBeMemory:
				l.include(readTime(position), i.frequency, operandCost)
			case use&Reads != 0:
				l.include(readTime(position), i.frequency, loadCost)
			}
			if use&Writes != 0 {
				lives[*r].include(writeTime(position), i.frequency, storeCost)
			}
		})
		if label, binds := i.Binds(); binds {
			bound[label] = position + 1
		}
		if label, jumps := i.Target(); jumps && bound[label] > 0 {
			keepThroughLoop(lives, readTime(bound[label]-1), writeTime(position))
		}
	}
	return lives
}

// What it costs to use a value that is in memory. A store is dear because a later load must wait for it.
const operandCost, loadCost, storeCost = 0.25, 1, 3

func (l *lifetime) include(time int, frequency, cost float32) {
	if !l.used {
		l.used, l.start = true, time
	}
	l.start, l.end = min(l.start, time), max(l.end, time)
	l.traffic, l.busiest = l.traffic+frequency*cost, max(l.busiest, frequency)
}

// keepThroughLoop extends each value that a loop inherits, since the next round needs it again.
func keepThroughLoop(lives []lifetime, start, end int) {
	for r := range lives {
		if l := &lives[r]; l.used && l.start < start && l.end >= start {
			l.end = max(l.end, end)
		}
	}
}
