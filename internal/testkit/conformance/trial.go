package conformance

import (
	"bytes"
	"errors"
	"slices"
	"unsafe"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/generated"
	"github.com/lanewise-go/lanewise/internal/compile/graph"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/evaluate"
	"github.com/lanewise-go/lanewise/internal/run/host"
	"github.com/lanewise-go/lanewise/internal/run/store"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
	"github.com/lanewise-go/lanewise/internal/testkit/sample"
	"github.com/lanewise-go/lanewise/templates"
)

// trial is one call of a kernel. Its operands lie in one arena, with guard bytes round
// each, and a copy of that on the host gets the portable kernel's results.
type trial struct {
	suite
	name    string
	kernel  *kernel.Kernel
	rows    []oracle.Row // repeated as often as n needs
	n       int
	skew    [kernel.MaxOperands]int // parts by which each operand is off alignment
	inPlace bool                    // the output is the last vector operand
	locates bool                    // it checks where a minimum or maximum is too
	singly  bool                    // each element has a call of its own, as with references

	// runner runs n elements from start on the place.
	runner  func(t *trial, start, n int) (kernel.Words, error)
	offsets [kernel.MaxOperands]int
	scalars kernel.Words
	arena   *store.View
}

func (t *trial) check() {
	t.Helper()
	want := t.layOut()
	arena, err := device.FromSlice(t.place, want)
	t.must.NoError(err)
	t.arena = store.Of(arena)
	result, err := t.run()
	if errors.Is(err, errors.ErrUnsupported) {
		t.Skip(err)
	}
	t.must.NoError(err, t.name)
	if t.locates {
		t.checkLocation(want)
	}
	got := contents(t.suite, arena)
	t.must.NoError(arena.Close())

	k, resultType := t.kernel, kernel.Uint64
	if k.Op.Shape == kernel.Reduce {
		resultType = k.Result
	}
	t.must.NoError(sample.Compare(resultType, result, oracle.Exactly(t.portable(want))), "%s: the result for %d elements", t.name, t.n)
	for i := 0; i < k.Op.Vectors && !bytes.Equal(got, want); i++ {
		if k.Op.Operands[i].Role&kernel.Out != 0 {
			t.compare(k.Types[i], got[t.offsets[i]:], want[t.offsets[i]:])
		}
	}
	t.must.True(bytes.Equal(got, want), "%s: memory outside the outputs has changed", t.name)
}

// checkLocation compares ArgMin or ArgMax with a search for the portable extreme.
func (t *trial) checkLocation(memory []byte) {
	find := *t
	find.kernel, find.scalars = &generated.Find[t.kernel.Result], t.portable(memory)
	c := t.bind(0, t.n)
	at, err := c.Locate()
	t.must.NoError(err)
	t.must.EqualValues(find.portable(memory).Lo, at, "%s: where the result is", t.name)
}

// run returns the result as a kernel.Func would.
func (t *trial) run() (result kernel.Words, err error) {
	n, byZero := t.n, uint64(0)
	if t.singly {
		n = 1
	}
	for start := 0; start < t.n && err == nil; start += n {
		if result, err = t.runner(t, start, n); errors.Is(err, device.ErrDivideByZero) {
			byZero, err = 1, nil
		}
	}
	result.Lo |= byZero
	return result, err
}

// compare checks an output, and then makes got equal where it has another NaN.
func (t *trial) compare(of kernel.Type, got, want []byte) {
	copies := slices.Contains([]string{"Swap", "Fill", "Select", "Filter"}, t.kernel.Op.Name)
	for i := range t.n {
		expected := oracle.Exactly(sample.Load(of, want, i))
		expected.KeepsBits = copies
		if err := sample.Compare(of, sample.Load(of, got, i), expected); err != nil {
			t.Fatalf("%s: element %d of %d: %s: %v", t.name, i, t.n, sample.RowText(t.kernel, t.rows[i%len(t.rows)]), err)
		}
	}
	copy(got, want[:t.n*of.Size()])
}

// layOut returns the arena's first contents.
func (t *trial) layOut() []byte {
	const guard = 64
	k, end := t.kernel, 0
	for i := range k.Op.Vectors {
		t.offsets[i] = (end/guard+2)*guard + t.skew[i]*kernel.Align(k.Types[i])
		end = t.offsets[i] + t.n*k.Types[i].Size()
	}
	if t.inPlace {
		t.offsets[0] = t.offsets[k.Op.Vectors-1]
	}
	memory := host.Allocate(end + guard)
	copy(memory, bytes.Repeat([]byte{0xc7}, len(memory)))
	for _, i := range sample.Inputs(k) {
		switch x := t.rows[0][i]; {
		case i == k.Op.Vectors:
			t.scalars = x
		case i > k.Op.Vectors:
			t.scalars.Hi = x.Lo
		default:
			operand := memory[t.offsets[i]:][:t.n*k.Types[i].Size()]
			for j, row := range t.rows[:min(t.n, len(t.rows))] {
				sample.Store(k.Types[i], operand, j, row[i])
			}
			for done := len(t.rows) * k.Types[i].Size(); done < len(operand); done *= 2 {
				copy(operand[done:], operand[:done])
			}
		}
	}
	return memory
}

// portable runs the portable kernel on the host's arena.
func (t *trial) portable(memory []byte) kernel.Words {
	k, scalars := t.kernel, t.scalars
	run := func(start, n int) host.Partial {
		var p [kernel.MaxOperands]unsafe.Pointer
		for i := range k.Op.Vectors {
			p[i] = unsafe.Pointer(&memory[t.offsets[i]+start*k.Types[i].Size()])
		}
		return host.Partial{Total: k.Funcs[0](n, p[0], p[1], p[2], p[3], scalars, false)}
	}
	switch k.Op.Shape {
	case kernel.Reduce:
		return host.Fold(k, 0, t.n, kernel.SumBlock, run).Total
	case kernel.Filter:
		scalars.Lo = uint64(t.n - bytes.Count(memory[t.offsets[1]:][:t.n], []byte{0}))
		run(0, t.n)
		return scalars
	}
	return run(0, t.n).Total
}

func (t *trial) views(start, n int) []*store.View {
	views := make([]*store.View, t.kernel.Op.Vectors)
	for i := range views {
		views[i] = new(store.View)
		views[i].Share(t.arena, t.kernel.Types[i], t.offsets[i]+start*t.kernel.Types[i].Size(), n)
	}
	return views
}

func (t *trial) bind(start, n int) store.Call {
	c := store.Call{Kernel: t.kernel, Scalars: t.scalars}
	t.must.NoError(c.Bind(t.views(start, n)...))
	return c
}

// asKernel runs the kernel as package device does.
func asKernel(t *trial, start, n int) (kernel.Words, error) {
	switch c := t.bind(start, n); t.kernel.Op.Shape {
	case kernel.Map:
		return kernel.Words{}, c.Map()
	case kernel.Filter:
		kept, err := c.Filter()
		return kernel.Words{Lo: uint64(kept)}, err
	default:
		return c.Reduce()
	}
}

// asFormula runs the kernel as the only step of a formula.
func asFormula(t *trial, start, n int) (kernel.Words, error) {
	k, views := t.kernel, t.views(start, n)
	var args [3]*graph.Node
	op := &graph.Op{Name: k.Op.Name, Words: len(k.Op.Operands) > k.Op.Vectors, Kernels: &[kernel.NumTypes]kernel.Kernel{*k}}
	op.Row = slices.IndexFunc(templates.Operations(), func(row *templates.Operation) bool { return row.Name == op.Name })
	for i, view := range views {
		if k.Op.Operands[i].Role == kernel.In {
			args[op.Inputs] = new(graph.Node)
			args[op.Inputs].SetLeaf(&graph.Of, view.Type, unsafe.Pointer(view), graph.Bound(graph.ToVector, 0))
			op.Inputs++
		}
	}
	switch {
	case k.Op.Shape == kernel.Reduce:
		outcome, err := evaluate.Reduce(graph.Ending{Op: op, Kernel: k}, args[0], args[1])
		return outcome.Total, err
	case op.Inputs == 0:
		op = &graph.Fill
	}
	// The table has the kernel in its first entry, whatever the operand's type is.
	value := graph.New(op, graph.Types{Result: k.Types[0]}, t.scalars, args[0], args[1], args[2])
	return kernel.Words{}, evaluate.Into(views[0], k.Types[0], value)
}
