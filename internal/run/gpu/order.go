package gpu

import (
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/lanewise-go/lanewise/generated"
	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/internal/compile/gpuloop"
	"github.com/lanewise-go/lanewise/internal/compile/gpusort"
	"github.com/lanewise-go/lanewise/internal/compile/planner"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/backend"
	"github.com/lanewise-go/lanewise/internal/run/order"
	"github.com/lanewise-go/lanewise/internal/sizes"
	"github.com/lanewise-go/lanewise/templates"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// Order is as in backend.Device.
func (d *Device) Order(c backend.Ordering) (badIndex bool, err error) {
	defer runtime.KeepAlive(&c) // or making room for scratch memory could free an operand
	switch c.Op {
	case "Sort", "ArgSort", "TopK":
		return false, d.sort(&c)
	case "CumSum":
		return false, d.cumSum(&c)
	case "Take":
		return d.take(&c)
	case "Put":
		return d.put(&c)
	}
	return d.histogram(c.Dst, c.A)
}

func bitsOf(t kernel.Type) int { return 8 * t.Size() }

func layoutOf(t kernel.Type) lane.Layout { return templates.Element.Types[t].Layout() }

// limitOf returns the number that an index into some elements must be below, when it is read without its sign.
func limitOf(indexed, index backend.Array) int { return min(indexed.N, order.Reach(index.Type)) }

// withKernels lets work queue some kernels, which build writes on first use, and reports whether they met a bad index.
func (d *Device) withKernels(name string, build func(gpucode.Target) []*gpucode.Kernel, work func(*queue, []Function)) (badIndex bool, err error) {
	code, err := d.library.kernels(codeKey{kind: "order", name: name}, build)
	if err != nil {
		return false, err
	}
	defer d.library.release(code)
	a, err := d.submit(func(q *queue) { work(q, code.functions) })
	return a.flags[lane.BadIndex], err
}

func (d *Device) cumSum(c *backend.Ordering) error {
	t := order.ScanType(c.Dst.Type, c.A.Type)
	_, err := d.withKernels(fmt.Sprint("CumSum", c.Dst.Type, c.A.Type), func(target gpucode.Target) []*gpucode.Kernel {
		scan := gpusort.Scan{
			Total: gpusort.Total{Part: lane.IntOf(layoutOf(t).Bits), Parts: layoutOf(t).Parts},
			In:    Template(&generated.Convert[t][c.A.Type]).Program(),
			Out:   Template(&generated.Convert[c.Dst.Type][t]).Program(),
		}
		if kernel.ClassOf(t) >= kernel.Floating {
			scan.Part = lane.F64
		}
		return []*gpucode.Kernel{scan.Totals(target), scan.Offsets(target), scan.Finish(target)}
	}, func(q *queue, functions []Function) {
		totals, offsets, finish := functions[0], functions[1], functions[2]
		dst, src := q.pointer(c.Dst.Span), q.pointer(c.A.Span)
		blocks, sections := gpuloop.Pieces(c.A.N, sizes.ScanBlock), gpuloop.Pieces(c.A.N, sizes.ScanSection)
		blockSums, sectionSums := q.scratch(blocks*t.Size()), q.scratch((sections+1)*t.Size())
		if blocks > 1 {
			q.launch(totals, blocks, []Pointer{src, blockSums}, c.A.N)
			q.launch(offsets, sections, []Pointer{blockSums, sectionSums}, blocks, sizes.ScanSection/sizes.ScanBlock)
		}
		if sections > 1 {
			q.launch(offsets, 1, []Pointer{sectionSums, sectionSums.Plus(sections * t.Size())}, sections, sections)
		}
		q.launch(finish, blocks, []Pointer{src, blockSums, sectionSums, dst}, c.A.N)
	})
	return err
}

// taking is what the loop of a Take depends on.
type taking struct {
	element, index kernel.Type
	checked        bool // an index can be out of range
}

// takings holds the *lane.Program of each taking that has been used.
var takings sync.Map

// program returns the loop that the formula Take has. Its operands are the destination, the table and the index.
func (t taking) program() *lane.Program {
	if known, ok := takings.Load(t); ok {
		return known.(*lane.Program)
	}
	loop := planner.Loop{
		Operands: []planner.Operand{{Layout: layoutOf(t.element)}, {Layout: layoutOf(t.element), Access: lane.Table}, {Layout: layoutOf(t.index)}},
		Steps: []planner.Step{
			{Kind: planner.Load, Result: t.index, Operand: 2},
			{Kind: planner.Lookup, Result: t.element, Operand: 1, Args: []int{0}, Checked: t.checked, Flags: t.checked},
			{Kind: planner.Store, Result: t.element, Operand: 0, Args: []int{1}},
		},
	}
	program := loop.Program()
	takings.Store(t, &program)
	return &program
}

func (d *Device) take(c *backend.Ordering) (badIndex bool, err error) {
	limit := limitOf(c.A, c.Index)
	t := taking{c.A.Type, c.Index.Type, kernel.ClassOf(c.Index.Type) == kernel.Signed || limit < order.Reach(c.Index.Type)}
	flags, err := d.Launch(&backend.Launch{
		Key: fmt.Sprint("Take", t), Program: t.program(), Layers: 1, Rows: 1, Width: c.Dst.N,
		Operands: []backend.Operand{{Span: c.Dst.Span}, {Span: c.A.Span}, {Span: c.Index.Span}}, Scalars: []uint64{uint64(limit)},
	})
	return flags[lane.BadIndex], err
}

func (d *Device) put(c *backend.Ordering) (badIndex bool, err error) {
	layout, limit := layoutOf(c.A.Type), limitOf(c.Dst, c.Index)
	return d.withKernels(fmt.Sprint("Put", layout, bitsOf(c.Index.Type)), func(target gpucode.Target) []*gpucode.Kernel {
		return gpusort.Put(layout, bitsOf(c.Index.Type), target)
	}, func(q *queue, functions []Function) {
		dst, src, indexes, lasts := q.pointer(c.Dst.Span), q.pointer(c.A.Span), q.pointer(c.Index.Span), q.scratch(4*limit)
		for done := 0; done < c.A.N; done += gpusort.MostPut {
			n := min(c.A.N-done, gpusort.MostPut)
			span, groups := gpusort.Cut(n, d.library.limits.Target)
			buffers := []Pointer{indexes.Plus(done * c.Index.Type.Size()), q.flags(), lasts, src.Plus(done * c.A.Type.Size()), dst}
			for _, f := range functions {
				q.launch(f, groups, buffers, n, span, limit, int(q.stamp))
			}
		}
	})
}

func (d *Device) histogram(counts, a backend.Array) (badIndex bool, err error) {
	if counts.Type.Size() < 4 { // there are no narrower atomics
		wide := backend.Array{Type: kernel.Uint32, N: counts.N}
		if wide.Buffer, err = d.Alloc(4 * counts.N); err != nil {
			return false, err
		}
		if badIndex, err = d.histogram(wide, a); err == nil {
			_, err = d.Run(backend.Call{Kernel: &generated.Convert[counts.Type][wide.Type], N: counts.N, Vectors: [kernel.MaxOperands]backend.Span{counts.Span, wide.Span}})
		}
		return badIndex, errors.Join(err, wide.Buffer.Free())
	}
	_, err = d.Run(backend.Call{Kernel: &generated.Fill[counts.Type], N: counts.N, Vectors: [kernel.MaxOperands]backend.Span{counts.Span}})
	if err != nil || a.N == 0 {
		return false, err
	}
	return d.withKernels(fmt.Sprint("Histogram", bitsOf(counts.Type), bitsOf(a.Type)), func(target gpucode.Target) []*gpucode.Kernel {
		return []*gpucode.Kernel{gpusort.Histogram(bitsOf(counts.Type), bitsOf(a.Type), target)}
	}, func(q *queue, functions []Function) {
		span, groups := gpusort.Cut(a.N, d.library.limits.Target)
		q.launch(functions[0], groups, []Pointer{q.pointer(a.Span), q.flags(), q.pointer(counts.Span)}, a.N, span, limitOf(counts, a), int(q.stamp))
	})
}
