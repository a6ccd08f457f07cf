// Package plan works out the distinct kernel bodies that every target must emit.
package plan

import (
	"slices"
	"sync"

	"github.com/lanewise-go/lanewise/templates"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// Body is a program that one or more kernels share. It is named, and filed,
// after the first of them.
type Body struct {
	Name    string
	Family  string
	Program lane.Program
	Kernels []templates.Kernel

	// Composed is set if the body has no code of its own, but calls that of others.
	Composed bool
}

// Family is the bodies that are emitted together.
type Family struct {
	Name   string
	Bodies []*Body
}

// Plan is every body, in the order of the operation table.
type Plan struct {
	Families []Family
	Composed []*Body // these are in no family
	byKernel map[string]*Body
}

// Get returns the plan for the operation table.
var Get = sync.OnceValue(func() *Plan {
	p := &Plan{byKernel: map[string]*Body{}}
	var bodies []*Body
	// place gives k the body that has its program, which it adds to a list if it is new.
	place := func(k templates.Kernel, family string, list *[]*Body) {
		program := k.Program().Flatten()
		at := slices.IndexFunc(bodies, func(b *Body) bool { return b.Program.Equal(program) })
		if at < 0 {
			_, composed := k.CoreKernel()
			at, bodies = len(bodies), append(bodies, &Body{Name: k.Ident(), Family: family, Program: program, Composed: composed})
			*list = append(*list, bodies[at])
		}
		bodies[at].Kernels = append(bodies[at].Kernels, k)
		p.byKernel[k.Ident()] = bodies[at]
	}
	// Composed kernels come last, since one may equal a body that is there anyway.
	var later []templates.Kernel
	for _, source := range templates.Families {
		family := Family{Name: source.Name}
		for _, op := range source.Operations {
			for _, k := range op.Kernels() {
				if _, composed := k.CoreKernel(); composed {
					later = append(later, k)
				} else {
					place(k, source.Name, &family.Bodies)
				}
			}
		}
		p.Families = append(p.Families, family)
	}
	for _, k := range later {
		place(k, "", &p.Composed)
	}
	return p
})

// BodyOf returns the body that runs k.
func (p *Plan) BodyOf(k templates.Kernel) *Body { return p.byKernel[k.Ident()] }

// Bodies returns the bodies of every family, which are those that have code of their own.
func (p *Plan) Bodies() []*Body {
	var bodies []*Body
	for _, family := range p.Families {
		bodies = slices.Concat(bodies, family.Bodies)
	}
	return bodies
}

// Cost estimates the arithmetic for one element, as kernel.Kernel.Cost defines it.
func (b *Body) Cost() int {
	const (
		slowOp    = 16 // a division or a root takes as long as this many others
		chainedOp = 3  // and so does a step of a polynomial, which waits for the one before
	)
	cost := 0
	float8 := func(n lane.Node) lane.Value { // no CPU has instructions for these
		if op := n.Op(); op == lane.ToE4M3 || op == lane.FromE4M3 || op == lane.ToE5M2 {
			return templates.Compound(n)
		}
		return lane.Value{}
	}
	p := b.Program.Rewrite(lane.FirstOf(float8, templates.DivideByUniform))
	lane.Order(p.Body(), lane.Node.Uniform).Usual(func(step lane.Step) {
		switch n := step.Node; {
		case step.Action != lane.Compute || n.Op() == lane.Bitcast || n.Op() == lane.Load:
		case n.Op() == lane.Div || n.Op() == lane.Sqrt:
			cost += slowOp * max(n.Type().Bytes(), 4)
		case n.Op() == lane.FMA && !n.Def().Exact:
			cost += chainedOp * n.Type().Bytes()
		default:
			cost += n.Type().Bytes()
		}
	})
	if p.Doubled {
		return 2 * cost
	}
	return cost
}
