package gpu

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/lanewise-go/lanewise/cudasrc"
	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/internal/compile/gpuloop"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/templates"
)

// entry is a kernel of the catalogue that this device can run.
type entry struct {
	cudasrc.Entry // zero if package cudasrc does not have it
	template      templates.Kernel
	// These are set on first use, and are never unloaded. The second is for ArgMin and ArgMax.
	loop, locating atomic.Pointer[loop]
}

// Template returns the row of the operation table that k was made from.
func Template(k *kernel.Kernel) templates.Kernel {
	operations := templates.Operations()
	t := templates.Kernel{Operation: operations[slices.IndexFunc(operations, func(op *templates.Operation) bool { return op.Name == k.Op.Name })]}
	for _, operand := range k.Op.TypeOperands {
		t.TypeArgs = append(t.TypeArgs, templates.Element.Types[k.TypeOf(operand)])
	}
	return t
}

func (d *Device) entryOf(k *kernel.Kernel) (*entry, error) {
	if known, ok := d.kernels.Load(k); ok {
		return known.(*entry), nil
	}
	e := &entry{template: Template(k)}
	if embedded := cudasrc.Find(e.template.Ident()); embedded != nil {
		e.Entry = *embedded
	}
	if err := d.library.limits.supports(e.Traits.Needs); err != nil {
		return nil, fmt.Errorf("%v: %w", k, err)
	}
	known, _ := d.kernels.LoadOrStore(k, e)
	return known.(*entry), nil
}

// loopOf returns the loop of a kernel, which it loads on first use. The caller must not
// hold the device's lock.
func (d *Device) loopOf(e *entry, locates bool) (l *loop, err error) {
	slot := &e.loop
	if locates {
		slot = &e.locating
	}
	if l = slot.Load(); l != nil {
		return l, nil
	}
	// The embedded code is for the oldest cards, and has no use for newer conversions.
	outdated := e.Traits.Better != 0 && e.Traits.Better <= d.library.limits.Target
	if locates || outdated || e.Module == "" {
		l, err = d.library.compileKernel(e.template, locates)
	} else {
		l, err = d.library.loadKernel(e)
	}
	if err != nil {
		return nil, err
	}
	slot.Store(l)
	return l, nil
}

func (l *library) compileKernel(t templates.Kernel, locates bool) (*loop, error) {
	c, err := l.get(codeKey{kind: "kernel", name: t.Ident(), locates: locates}, func(c *code) error {
		return l.compileLoop(c, t.Ident(), gpuloop.AsMap(t.Program().Flatten()), gpuloop.Class{}, locates)
	})
	return &c.loop, err
}

func (l *library) loadKernel(e *entry) (*loop, error) {
	f, err := l.embedded(e.Module, e.Body)
	if err != nil || !e.Traits.HasFolds {
		return &loop{passes: []pass{{Traits: e.Traits, function: f}}}, err
	}
	// Reductions with one way of combining their results share the kernel for it.
	p := gpuloop.AsMap(e.template.Program())
	c, err := l.kernels(codeKey{kind: "combine", combine: p.Folds[0].Combine}, func(target gpucode.Target) []*gpucode.Kernel {
		return []*gpucode.Kernel{gpuloop.Combine("Combine", p.Folds, target)}
	})
	if err != nil {
		return nil, err
	}
	return &loop{passes: []pass{{e.Traits, f, c.functions[0], []int{p.Folds[0].Into}}}, resultBytes: resultBytes(p)}, nil
}
