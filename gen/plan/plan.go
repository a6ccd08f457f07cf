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
}

// Family is the bodies that are emitted together.
type Family struct {
	Name   string
	Bodies []*Body
}

// Plan is every body, in the order of the operation table.
type Plan struct {
	Families []Family
	byKernel map[string]*Body
}

// Get returns the plan for the operation table.
var Get = sync.OnceValue(func() *Plan {
	p := &Plan{byKernel: map[string]*Body{}}
	var bodies []*Body
	for _, source := range templates.Families {
		family := Family{Name: source.Name}
		for _, op := range source.Operations {
			for _, k := range op.Kernels() {
				program := k.Program().Flatten()
				at := slices.IndexFunc(bodies, func(b *Body) bool { return b.Program.Equal(program) })
				if at < 0 {
					at, bodies = len(bodies), append(bodies, &Body{Name: k.Ident(), Family: source.Name, Program: program})
					family.Bodies = append(family.Bodies, bodies[at])
				}
				body := bodies[at]
				body.Kernels = append(body.Kernels, k)
				p.byKernel[k.Ident()] = body
			}
		}
		p.Families = append(p.Families, family)
	}
	return p
})

// BodyOf returns the body that runs k.
func (p *Plan) BodyOf(k templates.Kernel) *Body { return p.byKernel[k.Ident()] }

// Bodies returns the bodies of every family.
func (p *Plan) Bodies() []*Body {
	var bodies []*Body
	for _, family := range p.Families {
		bodies = slices.Concat(bodies, family.Bodies)
	}
	return bodies
}

// Cost estimates the arithmetic for one element, as kernel.Kernel.Cost defines it.
func (b *Body) Cost() int {
	const slowOp = 16 // a division or a root takes as long as this many others
	cost := 0
	p := b.Program.Rewrite(templates.DivideByUniform)
	lane.Order(p.Body(), lane.Node.Uniform).Usual(func(step lane.Step) {
		switch n := step.Node; {
		case step.Action != lane.Compute || n.Op() == lane.Bitcast || n.Op() == lane.Load:
		case n.Op() == lane.Div || n.Op() == lane.Sqrt:
			cost += slowOp * max(n.Type().Bytes(), 4)
		default:
			cost += n.Type().Bytes()
		}
	})
	if p.Doubled {
		return 2 * cost
	}
	return cost
}
