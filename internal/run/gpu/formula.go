package gpu

import (
	"errors"
	"runtime"

	"github.com/lanewise-go/lanewise/internal/compile/gpuloop"
	"github.com/lanewise-go/lanewise/internal/fault"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/backend"
	"github.com/lanewise-go/lanewise/templates"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// fuse returns the loop for a formula. Its operands are the inputs and then the result.
func fuse(f *backend.Formula) lane.Program {
	var p lane.Program
	values, words := map[int]lane.Pair{}, 0
	for i, input := range f.Inputs {
		t := templates.Element.Types[input]
		p.Operands = append(p.Operands, lane.Operand{Layout: t.Layout()})
		values[i] = templates.Leaf(lane.Load, t, i).Pair()
	}
	var last lane.Pair
	for _, step := range f.Steps {
		source := gpuloop.AsMap(Template(step.Kernel).Program())
		bind := lane.Substitute(func(leaf lane.Def) lane.Node {
			if leaf.Op == lane.Load && leaf.Index < kernel.MaxOperands {
				return values[step.Values[leaf.Index]][leaf.Part]
			} else if leaf.Op == lane.Param {
				leaf.Index += words
			}
			return lane.Make(leaf)
		})
		if flag := bind(source.Flags[0]); flag.Exists() && p.Flags[0].Exists() {
			p.Flags[0] = p.Flags[0].Value().Or(flag.Value()).Node
		} else if flag.Exists() {
			p.Flags[0] = flag
		}
		for i, o := range source.Operands {
			if o.Written() {
				copy(last[:], append(o.Store, lane.Node{}))
				last = last.Map(bind)
				values[step.Values[i]] = last
			}
		}
		for _, fold := range source.Folds {
			fold.Step, fold.Into = fold.Step.Map(bind), len(p.Operands)
			p.Folds, p.Operands = []lane.Fold{fold}, append(p.Operands, source.Operands[len(source.Operands)-1])
		}
		if hasScalars(step.Kernel) {
			words += 2
		}
	}
	if p.Folds == nil {
		p.Operands = append(p.Operands, lane.Operand{Layout: gpuloop.LayoutOf(last), Store: last.Parts()})
	}
	return p
}

// Evaluate is as in backend.Device.
func (d *Device) Evaluate(e backend.Evaluation) (result kernel.Words, err error) {
	var flagged bool
	if (len(e.Inputs)+1)*backend.OperandWords+2*len(e.Scalars) > d.Room() {
		result, flagged, err = d.stepByStep(&e)
	} else {
		result, flagged, err = d.evaluate(&e)
	}
	runtime.KeepAlive(&e) // as in Run
	for i, step := range e.Formula.Steps {
		flagged = flagged || byScalarZero(step.Kernel, e.Scalars[i])
	}
	if err == nil && flagged {
		err = fault.ErrDivideByZero
	}
	return result, err
}

func (d *Device) evaluate(e *backend.Evaluation) (result kernel.Words, flagged bool, err error) {
	c, err := d.library.get(codeKey{kind: "formula", name: e.Formula.Key}, func(c *code) error {
		return d.library.compileLoop(c, "Formula", fuse(e.Formula), gpuloop.Class{})
	})
	if err != nil {
		return result, false, err
	}
	defer d.library.release(c)
	steps := e.Formula.Steps
	last := backend.Call{Kernel: steps[len(steps)-1].Kernel, N: e.N}
	a, err := d.submit(func(q *queue) {
		for i, input := range e.Inputs {
			q.addOperand(input, lane.Dense, e.Formula.Inputs[i].Size())
		}
		if size := resultSize(&last); size > 0 {
			q.operands = append(q.operands, operand{Pointer: q.result(), access: lane.PerRow, size: size})
		} else {
			q.addOperand(e.Dst, lane.Dense, last.Kernel.Types[0].Size())
		}
		scalars := make([]uint64, 0, 160)
		for i, step := range steps {
			if hasScalars(step.Kernel) {
				scalars = append(scalars, e.Scalars[i].Lo, e.Scalars[i].Hi)
			}
		}
		q.loop(&c.loop, extent{1, 1, e.N}, scalars)
	})
	return resultOf(&last, a.result), a.flags[lane.ZeroDivisor], err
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
