package simd

import (
	"slices"

	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// evaluation is one pass through a recipe, for several spans side by side so that their instructions alternate.
type evaluation struct {
	*builder
	*recipe
	spans   []Span
	carried [][][]code.Reg // by span, then the Index and Part of a Carry
	regs    []code.Reg     // by step, then span; a uniform step has the same for all
}

// evaluate returns each root's register for each span.
func (b *builder) evaluate(r *recipe, spans []Span, carried [][][]code.Reg) [][]code.Reg {
	e := evaluation{b, r, spans, carried, make([]code.Reg, len(r.Steps)*len(spans))}
	e.runFrom(0)
	results := make([][]code.Reg, len(r.Roots))
	for i, root := range r.Roots {
		results[i] = e.of(root)
	}
	return results
}

// of returns a step's register for each span.
func (e *evaluation) of(step int) []code.Reg { return e.regs[step*len(e.spans):][:len(e.spans)] }

// each sets a step's registers. For a uniform step it asks for just one.
func (e *evaluation) each(step int, compute func(span int) code.Reg) {
	regs, uniform := e.of(step), e.Steps[step].Node.Uniform()
	for span := range regs {
		if span > 0 && uniform {
			regs[span] = regs[0]
		} else {
			regs[span] = compute(span)
		}
	}
}

// owns reports whether step i may overwrite the registers of its argument.
func (e *evaluation) owns(i, arg int) bool {
	step := e.Steps[arg]
	shared := step.Node.Uniform() && !e.Steps[i].Node.Uniform() && len(e.spans) > 1
	return e.last[arg] == i && step.Action != lane.Given && !shared
}

// runFrom writes the steps from i up to the End of their branch, and returns where that is.
func (e *evaluation) runFrom(i int) int {
	for ; i < len(e.Steps) && e.Steps[i].Action != lane.End; i++ {
		if len(e.f.Instructions) > maxInstructions {
			panic(ErrTooLong)
		}
		switch step := e.Steps[i]; step.Action {
		case lane.Given:
			e.each(i, func(span int) code.Reg { return e.given(step.Node, span) })
		case lane.Compute:
			e.compute(i)
		case lane.Copy:
			e.each(i, func(span int) code.Reg {
				if e.owns(i, step.Args[0]) {
					return e.of(step.Args[0])[span]
				}
				return e.Copy(0, e.of(step.Args[0])[span])
			})
		case lane.If:
			i = e.branch(i)
		case lane.Assign:
			e.each(step.Args[0], func(span int) code.Reg { return e.Copy(e.of(step.Args[0])[span], e.of(step.Args[1])[span]) })
		}
	}
	return i
}

// branch writes a rare path out of the way of the usual one, and returns where it ends.
func (e *evaluation) branch(i int) (end int) {
	step, usual := e.Steps[i], e.f.NewLabel("usual")
	masks, t, lanes := e.of(step.Args[0]), step.Node.Type(), e.spans[0].Lanes
	if e.f.InSeldom() {
		e.JumpIfAny(false, masks, t, lanes, usual)
		end = e.runFrom(i + 1)
	} else {
		rare := e.f.NewLabel("rare")
		e.JumpIfAny(true, masks, t, lanes, rare)
		e.f.Seldom(func() {
			e.f.Bind(rare)
			end = e.runFrom(i + 1)
			e.Jump(usual)
		})
	}
	e.f.Bind(usual)
	return end
}

func (e *evaluation) given(n lane.Node, span int) code.Reg {
	switch d := n.Def(); {
	case e.hoisted[n] != 0:
		return e.hoisted[n]
	case d.Op == lane.Carry:
		return e.carried[span][d.Index][d.Part]
	case d.Op == lane.Splat:
		// Two lanes are few enough for any width, and enough for rules that work on pairs.
		few := e.evaluate(e.prepare(n.Args()), spansOf(1, 2), nil)[0][0]
		return e.Broadcast(code.Read(few, BlockBytes), d.Type.Bytes())
	}
	return e.Constant(constantBytes(n))
}

func (e *evaluation) compute(i int) {
	step := e.Steps[i]
	switch d := step.Node.Def(); d.Op {
	case lane.Load:
		e.load(d.Index, e.parts[i])
	case lane.Lookup:
		e.each(i, func(span int) code.Reg { return e.lookUp(d, e.of(step.Args[0])[span], e.spans[span].Lanes) })
	case withinRecords:
		e.each(i, func(span int) code.Reg {
			return e.Shuffle(e.of(step.Args[0])[span], d.Aux.([BlockBytes]byte), e.spans[span].Lanes*d.Type.Bytes())
		})
	case lane.Native:
		e.each(i, func(span int) code.Reg { return e.native(i, span) })
	default:
		e.each(i, func(int) code.Reg { return e.uniformLeaf(d) })
	}
}

// load reads an operand once for all the steps that take a part of it.
func (e *evaluation) load(operand int, steps []int) {
	if steps == nil {
		return // an earlier step did
	}
	needed := make([]bool, max(e.program.Operands[operand].Parts, 2))
	for _, step := range steps {
		needed[e.Steps[step].Node.Def().Part] = true
	}
	for span, at := range e.spans {
		parts := e.loadSpan(operand, at, needed)
		for n, step := range steps {
			part := e.Steps[step].Node.Def().Part
			e.of(step)[span] = parts[part]
			// Each step owns its register, so one that reads the same part as another type needs a copy.
			if slices.ContainsFunc(steps[:n], func(other int) bool { return e.Steps[other].Node.Def().Part == part }) {
				e.of(step)[span] = e.Copy(0, parts[part])
			}
		}
	}
}

func (e *evaluation) native(i, span int) code.Reg {
	step := e.Steps[i]
	args := make([]Arg, len(step.Args))
	for n, arg := range step.Args {
		repeated := slices.Index(step.Args, arg) != n || slices.Contains(step.Args[n+1:], arg)
		args[n] = Arg{e.of(arg)[span], e.owns(i, arg) && !repeated}
	}
	var hint code.Reg
	if c, ok := e.replaces[i]; ok {
		if hint = e.carried[span][c.index][c.part]; hint == 0 {
			return e.Copy(0, args[1].Reg) // the total starts with this term
		}
	}
	return e.Compute(step.Node, e.spans[span].Lanes, args, hint)
}
