package simd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/lanewise-go/lanewise/gen/emit"
	"github.com/lanewise-go/lanewise/gen/plan"
	"github.com/lanewise-go/lanewise/templates"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// Architecture is a GOARCH that has assembly.
type Architecture struct {
	Name    string
	Targets []*Target // oldest first
	Emit    emit.Emitter
}

// Target is an instruction set.
type Target struct {
	Name          string
	RegisterBytes int
	Registers     int
	// LoadsOutrunJoins is set if over four loads can start while one addition runs.
	LoadsOutrunJoins bool

	// Select rewrites each primitive to Native nodes, or to other primitives.
	Select lane.Rule
	// Scalar, if set, says why a body is better left to its portable kernel.
	Scalar func(*plan.Body) string
}

// Symbol names a body's function in package asm.
func (t *Target) Symbol(body *plan.Body) string { return body.Name + strings.ToUpper(t.Name) }

// WhyScalar returns the reason that a body has no assembly, or "" if it has.
func (t *Target) WhyScalar(body *plan.Body) string {
	if t.Scalar == nil {
		return ""
	}
	return t.Scalar(body)
}

// Vectorized returns those of bodies that have assembly.
func (t *Target) Vectorized(bodies []*plan.Body) []*plan.Body {
	return slices.DeleteFunc(slices.Clone(bodies), func(b *plan.Body) bool { return t.WhyScalar(b) != "" })
}

// Declare adds the Go declarations of an architecture's functions.
func Declare(files emit.Files, architecture string, targets []*Target) error {
	return files.Go("asm/kernels_"+architecture+".go", "!purego", func(f *jen.File) {
		for _, t := range targets {
			for _, body := range t.Vectorized(plan.Get().Bodies()) {
				f.Commentf("%s is a kernel.Func.", t.Symbol(body))
				f.Add(emit.KernelFunc(t.Symbol(body)))
			}
		}
	})
}

// Build writes a body's function on the last machine that it gets from start. It
// begins with the unrolling and hoisting that should fit in the registers, and
// gives up some of each until they do.
func (t *Target) Build(body *plan.Body, start func(Program) Machine) (err error) {
	lower := lane.FirstOf(structural, templates.DivideByUniform, t.Select, templates.Compound)
	p := kernelProgram(body.Program.Rewrite(lower))
	usual, rare := body.Program.Usual()
	k := kernel{Program: p, usual: usual.Rewrite(lower).Body(), lanes: t.lanes(p)}
	if k.hasRare = rare.Exists(); k.hasRare {
		k.usual = append(k.usual, lower.Rewriter()(rare))
	}
	var peak int
	k.size, peak = measure(k.usual)

	// A computed value saves more by being hoisted than a constant does.
	uniform := lane.Hoistable(k.usual)
	computed := slices.DeleteFunc(slices.Clone(uniform), isConst)
	uniform = slices.Concat(computed, slices.DeleteFunc(uniform, func(n lane.Node) bool { return !isConst(n) }))

	const scratch = 1 // for a constant that is not hoisted
	for k.copies = k.unrolling(t); k.copies > 0; k.copies /= 2 {
		spare := t.Registers - scratch - k.copies*peak
		if p.Shape == lane.Reduce {
			spare = t.Registers - scratch - peak - k.copies*len(p.Step.Parts())
		}
		if k.copies == 1 || p.Lanes > 0 {
			spare = max(spare, len(computed))
		}
		for hoisted := min(spare, len(uniform)); hoisted >= len(computed); hoisted-- {
			m := start(p)
			k.write(m, uniform[:hoisted])
			if err = m.Allocate(); err == nil {
				return nil
			}
		}
		if p.Lanes > 0 {
			break // the order of additions fixes the unrolling
		}
	}
	return fmt.Errorf("%s: %w", t.Symbol(body), err)
}

func isConst(n lane.Node) bool { return n.Op() == lane.Const }

// lanes returns how many elements fit in a register at their widest.
func (t *Target) lanes(p Program) int {
	widest := 1
	for _, layout := range p.Vectors {
		widest = max(widest, layout.Bits/8)
	}
	if p.Shape == lane.Filter {
		// Machines pack whole elements, in lanes of at least 32 bits.
		widest = max(4, p.Vectors[0].Bytes())
	}
	lane.Walk(p.Body(), func(n lane.Node) bool {
		if !n.Uniform() {
			widest = max(widest, n.Type().Bytes())
		}
		return !n.Uniform()
	})
	return t.RegisterBytes / widest
}

// measure returns the number of steps in roots, and the most varying values that are live at once.
func measure(roots []lane.Node) (size, peak int) {
	schedule := lane.Order(roots, lane.Node.Uniform)
	last, live := lastUses(schedule), 0
	dying := make([]int, len(schedule.Steps)+1)
	for i, step := range schedule.Steps {
		live -= dying[i]
		if step.Action == lane.Compute && step.Node.Op() != lane.Carry {
			size, live = size+1, live+1
			dying[last[i]]++
		}
		peak = max(peak, live)
	}
	return size, peak
}

// lastUses returns the last step that reads each step. Roots outlive them all.
func lastUses(s lane.Schedule) []int {
	last := make([]int, len(s.Steps))
	for i, step := range s.Steps {
		for _, arg := range step.Args {
			last[arg] = i
		}
	}
	for _, root := range s.Roots {
		last[root] = len(s.Steps)
	}
	return last
}
