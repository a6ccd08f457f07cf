package gpu

import (
	"github.com/lanewise-go/lanewise/cudasrc"
	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// filter queues the stages of cudasrc/filter.h.
func (d *Device) filter(j *job, e *entry, kept int) error {
	dst, flags, src := j.operands[lane.FilterOutput].Pointer, j.operands[lane.FilterFlags].Pointer, j.operands[lane.FilterInput].Pointer
	runs := pieces(j.n, gpucode.MarkWidth)
	return d.withScratch((8+4)*runs, func(counts Pointer) error {
		marks := Pointer{counts.Handle, uint64(8 * runs)}
		if err := d.launchHelper(cudasrc.FilterModule, "Mark", runs, []Pointer{marks, counts, flags}, j.n); err != nil {
			return err
		}
		if err := d.scan(counts, runs); err != nil {
			return err
		}
		return d.launchHelper(cudasrc.FilterModule, e.Body, j.n, []Pointer{dst, src, marks, counts}, j.n, kept)
	})
}

// scan replaces each of n counts by the sum of those before it.
func (d *Device) scan(counts Pointer, n int) error {
	runs := pieces(n, gpucode.FoldWidth)
	return d.withScratch(8*runs, func(totals Pointer) error {
		vectors := []Pointer{totals, counts}
		if err := d.launchHelper(cudasrc.FilterModule, "Scan", runs, vectors, n); err != nil || runs == 1 {
			return err
		}
		if err := d.scan(totals, runs); err != nil {
			return err
		}
		return d.launchHelper(cudasrc.FilterModule, "Spread", n, vectors, n)
	})
}
