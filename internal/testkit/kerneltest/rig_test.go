package kerneltest

import (
	"bytes"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/lanewise-go/lanewise/asm"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
	"github.com/lanewise-go/lanewise/internal/testkit/sample"
)

// rig calls one kernel on every level and judges all that each call does. A check
// loads a batch of rows, then runs windows of it in chosen layouts.
type rig struct {
	*workspace
	k       *kernel.Kernel
	meaning *oracle.Meaning
	source  *sample.Source

	// These describe the latest call.
	level    int
	layout   layout
	regions  [kernel.MaxOperands]region
	portable []byte // what level 0 gave, if the kernel is approximate

	err error // the first fault, after which nothing more runs
}

// examine returns the first fault that check finds in k. Touching a guard page is one.
func examine(k *kernel.Kernel, check func(*rig)) (err error) {
	meaning, err := oracle.For(k)
	if err != nil {
		return err
	}
	r := &rig{workspace: acquireWorkspace(), k: k, meaning: meaning, source: sample.New(seedFor(k))}
	defer r.release()
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = r.describe(fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
		}
	}()
	check(r)
	return r.err
}

// run checks the kernel on n rows of the batch from start, in each layout.
func (r *rig) run(start, n int, layouts ...layout) {
	if r.err != nil || n == 0 && r.needsAnElement() {
		return
	}
	r.look(start, n)
	for _, r.layout = range layouts {
		for r.level = range asm.Level + 1 {
			if err := r.call(); err != nil {
				r.err = r.describe(err)
				return
			}
		}
	}
}

func (r *rig) needsAnElement() bool { return r.k.Op.Name == "MinOf" || r.k.Op.Name == "MaxOf" }

func (r *rig) describe(err error) error {
	return fmt.Errorf("%v on %s: %w\n(n = %d, %v)", r.k, asm.Names[r.level], err, r.window.n, r.layout)
}

func (r *rig) call() error {
	w, regions := &r.window, &r.regions
	*regions = [kernel.MaxOperands]region{}
	for i := r.k.Op.Vectors - 1; i >= 0; i-- {
		if owner := r.layout.aliasing.owner(i); owner != i {
			regions[i] = regions[owner]
			continue
		}
		regions[i] = r.layout.place(r.arenas[i], i, max(len(w.inputs[i]), len(w.outputs[i])))
		copy(regions[i].data, w.inputs[i])
	}

	result := r.k.Funcs[r.level](w.n, regions[0].pointer, regions[1].pointer, regions[2].pointer, regions[3].pointer,
		w.scalars, r.layout.stream)

	var written [kernel.MaxOperands]int
	for i := range r.k.Op.Vectors {
		owner := r.layout.aliasing.owner(i)
		written[owner] = max(written[owner], len(w.outputs[i]))
		if err := r.judgeOperand(i, written[owner]); err != nil {
			return fmt.Errorf("%s: %w", r.k.Op.Operands[i].Name, err)
		}
	}
	return r.judgeResult(result)
}

// judgeOperand is told how many bytes of the operand's memory belong to an output.
func (r *rig) judgeOperand(operand, written int) error {
	region, input := &r.regions[operand], r.window.inputs[operand]
	switch {
	case !region.canariesIntact():
		return errors.New("the kernel wrote outside it")
	case written < len(input) && !bytes.Equal(region.data[written:], input[written:]):
		return errors.New("the kernel changed an input")
	case !writes(r.k, operand):
		return nil
	}
	t, nearest := r.k.Types[operand], r.window.outputs[operand]
	got := region.data[:len(nearest)]
	err := eachDifference(t, got, nearest, func(i int, x, nearest kernel.Words) error {
		if r.k.Op.Shape == kernel.Filter {
			return sample.Compare(t, x, oracle.Range{Low: nearest, Nearest: nearest, High: nearest, KeepsBits: true})
		}
		return r.withInputs(i, sample.Compare(t, x, r.batch.results[r.rowIndex(i)].Outputs[operand]))
	})
	if err != nil || r.meaning.UlpBound() == 0 {
		return err
	}
	return r.judgeAgainstPortable(t, got)
}

// judgeAgainstPortable holds the levels to the same bits where the oracle allows several.
func (r *rig) judgeAgainstPortable(t kernel.Type, got []byte) error {
	if r.level == 0 {
		r.portable = append(r.portable[:0], got...)
	}
	return eachDifference(t, got, r.portable, func(i int, x, portable kernel.Words) error {
		if err := sample.Compare(t, x, oracle.Exactly(portable)); err != nil {
			return r.withInputs(i, fmt.Errorf("%w as portable Go gave", err))
		}
		return nil
	})
}

func (r *rig) judgeResult(got kernel.Words) error {
	w := &r.window
	switch r.k.Op.Shape {
	case kernel.Map:
		// With no elements, a zero scalar divisor may or may not count as met.
		if flagged := got != (kernel.Words{}); flagged != (w.result.Lo != 0) && (w.n > 0 || len(r.k.Op.Operands) == r.k.Op.Vectors) {
			return fmt.Errorf("the zero-divisor result is %#x, want it set: %t", got, !flagged)
		}
	case kernel.Search:
		if got.Lo != w.result.Lo {
			first := int(min(got.Lo, w.result.Lo))
			return r.withInputs(first, fmt.Errorf("got index %d, want %d", got.Lo, w.result.Lo))
		}
	case kernel.Reduce:
		if r.k.Result.Size() <= 8 {
			got.Hi = 0
		}
		return r.withInputs(0, sample.Compare(r.k.Result, got, oracle.Exactly(w.result)))
	}
	return nil
}

func (r *rig) withInputs(element int, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w, for %s", err, sample.RowText(r.k, r.batch.rows[r.rowIndex(element)]))
}

// eachDifference lets judge decide on each element whose bits differ.
func eachDifference(t kernel.Type, got, want []byte, judge func(i int, got, want kernel.Words) error) error {
	if bytes.Equal(got, want) {
		return nil
	}
	for i := range len(got) / t.Size() {
		if x, y := sample.Load(t, got, i), sample.Load(t, want, i); x != y {
			if err := judge(i, x, y); err != nil {
				return fmt.Errorf("element %d: %w", i, err)
			}
		}
	}
	return nil
}
