package gpu

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/internal/fault"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/backend"
	"github.com/lanewise-go/lanewise/templates"
)

// fused is a formula's kernel. It has no function if it would take too many parameters.
type fused struct {
	traits   gpucode.Traits
	module   Module
	function Function
}

// mostFormulas bounds the compiled formulas that a device keeps.
const mostFormulas = 512

// Fuse returns the program for a formula.
func Fuse(f *backend.Formula) *gpucode.Program {
	inputs, steps := make([]*templates.Type, len(f.Inputs)), make([]gpucode.Step, len(f.Steps))
	for i, t := range f.Inputs {
		inputs[i] = templates.Element.Types[t]
	}
	for i, step := range f.Steps {
		steps[i] = gpucode.Step{Kernel: Template(step.Kernel), Values: step.Values}
	}
	return gpucode.Fuse(inputs, steps)
}

// Evaluate is as in backend.Device.
func (d *Device) Evaluate(e backend.Evaluation) (result kernel.Words, err error) {
	var f *fused
	var flagged bool
	err = d.Do(func() (err error) {
		if f, err = d.compile(e.Formula); err == nil && f.function != 0 {
			result, flagged, err = d.evaluate(&e, f)
		}
		return err
	})
	runtime.KeepAlive(&e) // as in Run
	if err == nil && f.function == 0 {
		result, flagged, err = d.stepByStep(&e)
	}
	for i, step := range e.Formula.Steps {
		flagged = flagged || byScalarZero(step.Kernel, e.Scalars[i])
	}
	if err == nil && flagged {
		err = fault.ErrDivideByZero
	}
	return result, err
}

func (d *Device) evaluate(e *backend.Evaluation, f *fused) (result kernel.Words, flagged bool, err error) {
	j, steps := d.newJob(f.traits, e.N), e.Formula.Steps
	j.function = f.function
	for i, input := range e.Inputs {
		if err := j.addOperand(input, e.Formula.Inputs[i]); err != nil {
			return result, false, err
		}
	}
	last := steps[len(steps)-1].Kernel
	if last.Op.Shape == kernel.Map {
		if err := j.addOperand(e.Dst, last.Types[0]); err != nil {
			return result, false, err
		}
	}
	for i, step := range steps {
		if hasScalars(step.Kernel) {
			j.words = append(j.words, e.Scalars[i].Lo, e.Scalars[i].Hi)
		}
	}
	return d.execute(j, last)
}

func (d *Device) compile(formula *backend.Formula) (f *fused, err error) {
	if f = d.formulas[formula.Key]; f != nil {
		return f, nil
	}
	for _, step := range formula.Steps {
		if _, err := d.entryOf(step.Kernel); err != nil {
			return nil, err
		}
	}
	if len(d.formulas) >= mostFormulas {
		if err := d.forgetFormulas(); err != nil {
			return nil, err
		}
	}
	program := Fuse(formula)
	if f = (&fused{traits: program.Traits}); program.Parameters() <= d.limits.Parameters {
		if f.module, err = d.driver.Compile(program); err == nil {
			f.function, err = d.driver.Function(f.module, program.Name)
		}
		if err != nil {
			return nil, fmt.Errorf("compiling the formula: %w", err)
		}
	}
	d.formulas[formula.Key] = f
	return f, nil
}

func (d *Device) forgetFormulas() (err error) {
	if err := d.driver.Synchronize(); err != nil {
		return err
	}
	for _, f := range d.formulas {
		if f.function != 0 {
			err = errors.Join(err, d.driver.Unload(f.module, f.function))
		}
	}
	clear(d.formulas)
	return err
}

// stepByStep runs a formula through temporary vectors, each freed after its last use.
func (d *Device) stepByStep(e *backend.Evaluation) (result kernel.Words, flagged bool, err error) {
	steps := e.Formula.Steps
	lastUse, temporaries := map[int]int{}, map[int]backend.Buffer{}
	for i, step := range steps {
		for _, value := range step.Values[:step.Kernel.Op.Vectors] {
			lastUse[value] = i
		}
	}
	for i := 0; i < len(steps) && err == nil; i++ {
		k := steps[i].Kernel
		call := backend.Call{Kernel: k, N: e.N, Scalars: e.Scalars[i]}
		for operand, value := range steps[i].Values[:k.Op.Vectors] {
			switch output := k.Op.Operands[operand].Role == kernel.Out; {
			case output && i == len(steps)-1:
				call.Vectors[operand] = e.Dst
			case value < len(e.Inputs):
				call.Vectors[operand] = e.Inputs[value]
			case output && err == nil:
				temporaries[value], err = d.Alloc(e.N * k.Types[operand].Size())
				fallthrough
			default:
				call.Vectors[operand].Buffer = temporaries[value]
			}
		}
		if err == nil {
			result, err = d.Run(call)
			flagged = flagged || k.Divides && result.Lo != 0
		}
		for value, temporary := range temporaries {
			if temporary != nil && (lastUse[value] == i || err != nil) {
				err = errors.Join(err, temporary.Free())
				delete(temporaries, value)
			}
		}
	}
	if steps[len(steps)-1].Kernel.Op.Shape == kernel.Map {
		result = kernel.Words{}
	}
	return result, flagged, err
}
