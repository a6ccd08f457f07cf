package gpu

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lanewise-go/lanewise/cudasrc"
	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/templates"
)

// entry is a kernel of the catalogue that this device can run.
type entry struct {
	*cudasrc.Entry
	program  *gpucode.Program // of a composed kernel, which is compiled at its first use
	function Function         // once loaded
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
	e := d.kernels[k]
	if e == nil {
		t := Template(k)
		if e = (&entry{Entry: cudasrc.Find(t.Ident())}); e.Entry == nil {
			e.program = gpucode.New(t.Ident(), t.Program().Flatten())
			e.Entry = &cudasrc.Entry{Traits: e.program.Traits}
		}
		if err := d.supports(e.Traits.Needs); err != nil {
			return nil, fmt.Errorf("%v: %w", k, err)
		}
		d.kernels[k] = e
	}
	return e, nil
}

// load returns the function of an entry.
func (d *Device) load(e *entry) (Function, error) {
	if e.program == nil {
		return d.function(e.Module, e.Body)
	}
	m, err := d.driver.Compile(e.program)
	if err != nil {
		return 0, fmt.Errorf("compiling %s: %w", e.program.Name, err)
	}
	return d.driver.Function(m, e.program.Name)
}

func (d *Device) supports(needs gpucode.Features) error {
	if missing := needs &^ d.limits.Features; missing != 0 {
		return fmt.Errorf("%w: the device lacks %v", errors.ErrUnsupported, missing)
	}
	return nil
}

// function returns a kernel of package cudasrc, loading its module on first use.
func (d *Device) function(module, name string) (f Function, err error) {
	key := [2]string{module, name}
	if f, loaded := d.functions[key]; loaded {
		return f, nil
	}
	m, loaded := d.modules[module]
	if !loaded {
		if m, err = d.driver.Load(module); err != nil {
			return 0, fmt.Errorf("loading the module %s: %w", module, err)
		}
		d.modules[module] = m
	}
	if f, err = d.driver.Function(m, name); err == nil {
		d.functions[key] = f
	}
	return f, err
}

// launchHelper runs a kernel that has one thread for each of some items.
func (d *Device) launchHelper(module, name string, threads int, vectors []Pointer, words ...int) error {
	f, err := d.function(module, name)
	if err != nil {
		return err
	}
	wide := make([]uint64, len(words))
	for i, word := range words {
		wide[i] = uint64(word)
	}
	return d.driver.Launch(f, pieces(threads, gpucode.GroupSize), vectors, wide)
}

// pieces returns how many pieces of a size cover n, which is above 0.
func pieces(n, size int) int { return (n-1)/size + 1 }
