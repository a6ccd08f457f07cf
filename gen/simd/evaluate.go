package simd

import (
	"slices"

	"github.com/lanewise-go/lanewise/templates/lane"
)

// evaluation is one pass through a schedule, for several spans side by side so
// that their instructions alternate.
type evaluation struct {
	*kernel
	lane.Schedule
	spans   []Span
	carried [][]Reg
	regs    [][]Reg // by step, then span; a uniform step has one for all
	last    []int
	skips   []string // the labels of open branches
}

// evaluate returns each root's register for each span. Carry nodes read carried,
// and roots are put in hints where that is safe.
func (k *kernel) evaluate(roots []lane.Node, spans []Span, carried [][]Reg, hints []Reg) [][]Reg {
	schedule := lane.Order(roots, func(n lane.Node) bool {
		return k.hoisted[n] != 0 || isConst(n) || n.Op() == lane.Carry || n.Op() == lane.Splat
	})
	e := evaluation{kernel: k, Schedule: schedule, spans: spans, carried: carried,
		regs: make([][]Reg, len(schedule.Steps)), last: lastUses(schedule)}
	for i := range e.Steps {
		e.run(i, e.hint(i, hints))
	}
	results := make([][]Reg, len(roots))
	for i, root := range e.Roots {
		results[i] = e.read(root)
	}
	return results
}

// hint returns the register that step i is wanted in, if nothing still reads it.
func (e *evaluation) hint(i int, hints []Reg) Reg {
	root := slices.Index(e.Roots, i)
	if root < 0 || hints == nil {
		return 0
	}
	for j, step := range e.Steps {
		if d := step.Node.Def(); d.Op == lane.Carry && d.Index == 0 && d.Part == root && e.last[j] > i {
			return 0
		}
	}
	return hints[root]
}

// read returns a step's register for each span. A constant that was not hoisted
// is loaded again for each use, which keeps registers free.
func (e *evaluation) read(step int) []Reg {
	regs := e.regs[step]
	if regs == nil {
		regs = []Reg{e.Compute(e.Steps[step].Node, e.lanes, nil, 0)}
	}
	return slices.Repeat(regs, len(e.spans)/len(regs))
}

// owns reports whether step i may overwrite the registers of its argument.
func (e *evaluation) owns(i, arg int) bool {
	step := e.Steps[arg]
	if step.Node.Uniform() && len(e.spans) > 1 {
		return false
	}
	return e.regs[arg] == nil || e.last[arg] == i && step.Action != lane.Given
}

func (e *evaluation) run(i int, hint Reg) {
	step := e.Steps[i]
	switch step.Action {
	case lane.Given:
		e.regs[i] = e.given(step.Node)
	case lane.Compute:
		if step.Node.Op() == lane.Load {
			e.load(i)
		} else {
			e.compute(i, hint)
		}
	case lane.Copy:
		e.regs[i] = e.read(step.Args[0])
		if !e.owns(i, step.Args[0]) {
			for span, src := range e.regs[i] {
				e.regs[i][span] = e.Copy(0, src)
			}
		}
	case lane.If:
		e.skips = append(e.skips, e.newLabel("usual"))
		e.JumpIf(false, e.read(step.Args[0]), step.Node.Type(), e.spans[0].Lanes, e.skips[len(e.skips)-1])
	case lane.Assign:
		for span, src := range e.read(step.Args[1]) {
			e.Copy(e.regs[step.Args[0]][span], src)
		}
	case lane.End:
		e.Label(e.skips[len(e.skips)-1])
		e.skips = e.skips[:len(e.skips)-1]
	}
}

func (e *evaluation) given(n lane.Node) []Reg {
	switch d := n.Def(); {
	case e.hoisted[n] != 0:
		return []Reg{e.hoisted[n]}
	case d.Op == lane.Carry:
		return []Reg{e.carried[d.Index][d.Part]}
	case d.Op == lane.Splat:
		few := e.evaluate(n.Args(), []Span{{Lanes: 2}}, nil, nil)[0][0]
		return []Reg{e.Compute(n, e.lanes, []Arg{{Reg: few}}, 0)}
	}
	return nil
}

// load reads, at the first step that needs either, both parts of an operand.
func (e *evaluation) load(i int) {
	if e.regs[i] != nil {
		return
	}
	operand := e.Steps[i].Node.Def().Index
	var steps [2]int
	var needed [2]bool
	for j := len(e.Steps) - 1; j >= i; j-- {
		if d := e.Steps[j].Node.Def(); d.Op == lane.Load && d.Index == operand {
			steps[d.Part], needed[d.Part] = j, true
		}
	}
	for _, at := range e.spans {
		for part, reg := range e.Load(operand, at, needed) {
			if needed[part] {
				e.regs[steps[part]] = append(e.regs[steps[part]], reg)
			}
		}
	}
}

func (e *evaluation) compute(i int, hint Reg) {
	step := e.Steps[i]
	args := make([][]Reg, len(step.Args))
	for j, arg := range step.Args {
		args[j] = e.read(arg)
	}
	for span, at := range e.spans {
		if span > 0 && step.Node.Uniform() {
			break
		}
		operands := make([]Arg, len(args))
		for j, arg := range step.Args {
			repeated := slices.Index(step.Args, arg) != j || slices.Contains(step.Args[j+1:], arg)
			operands[j] = Arg{args[j][span], e.owns(i, arg) && !repeated}
		}
		e.regs[i] = append(e.regs[i], e.Compute(step.Node, at.Lanes, operands, hint))
	}
}
