package gpu

import (
	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/internal/compile/gpuloop"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/backend"
	"github.com/lanewise-go/lanewise/templates"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// filter runs the two kernels of a filter, and returns how many elements it keeps.
func (d *Device) filter(c *backend.Call) (kept kernel.Words, err error) {
	layout := templates.Element.Types[c.Kernel.Types[lane.FilterInput]].Layout()
	code, err := d.library.kernels(codeKey{kind: "filter", layout: layout}, func(target gpucode.Target) []*gpucode.Kernel {
		return []*gpucode.Kernel{gpuloop.FilterCount(target), gpuloop.FilterMove(layout, target)}
	})
	if err != nil {
		return kept, err
	}
	defer d.library.release(code)
	count, move := code.functions[0], code.functions[1]

	a, err := d.submit(func(q *queue) {
		dst, mask, src := q.pointer(c.Vectors[lane.FilterOutput]), q.pointer(c.Vectors[lane.FilterFlags]), q.pointer(c.Vectors[lane.FilterInput])
		header := gpuloop.Header{Rows: 1, Width: c.N, Cut: gpuloop.FilterCut(c.N, d.library.limits.Target)}
		counts := q.scratch(8 * header.Groups)
		q.buffers, q.words = append(q.buffers[:0], mask, counts), header.Append(q.words[:0], gpuloop.Class{})
		q.launchPrepared(count, header.Groups)
		q.launch(move, header.Groups, []Pointer{dst, mask, src, counts, q.result()}, c.N, header.Span, header.Groups, int(c.Scalars.Lo))
	})
	return kernel.Words{Lo: a.result.Lo}, err
}
