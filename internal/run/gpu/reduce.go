package gpu

import (
	"encoding/binary"

	"github.com/lanewise-go/lanewise/cudasrc"
	"github.com/lanewise-go/lanewise/generated"
	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/host"
)

// reduce runs a job that leaves a partial result for each thread, and folds those.
func (d *Device) reduce(j *job, k *kernel.Kernel) (total kernel.Words, err error) {
	if k.Op.Shape == kernel.Search {
		first, err := d.reduce(j, &generated.MinOf[kernel.Uint64])
		return kernel.Words{Lo: min(first.Lo, uint64(j.n))}, err
	}
	e, err := d.entryOf(k)
	if err != nil {
		return total, err
	}
	span, groups := j.spans()
	threads, size := groups*gpucode.GroupSize, k.Result.Size()
	// Each pass writes to the part that the last one read.
	err = d.withScratch((threads+threads/gpucode.FoldWidth)*size, func(from Pointer) error {
		// A thread that had no element leaves a result that may mean nothing.
		to, count := Pointer{from.Handle, uint64(threads * size)}, min(threads, threads-gpucode.GroupSize+(j.n-1)%span+1)
		pass := func(name string, results int, words ...int) error {
			vectors := []Pointer{to, from}
			to, from, count = from, to, results
			return d.launchHelper(cudasrc.FoldModule, name+e.Combine, results, vectors, words...)
		}
		err := d.launch(j, 0, j.n, span, groups, from)
		if blocks := pieces(j.n, span); err == nil && k.Ordered {
			err = pass("Lanes", blocks, blocks, j.n%j.traits.Lanes)
		}
		const quickerOnHost = 1024
		for err == nil && count > quickerOnHost {
			err = pass("Pairs", pieces(count, gpucode.FoldWidth), count)
		}
		if err == nil {
			total, err = d.foldOnHost(k, from, count)
		}
		return err
	})
	return total, err
}

// spans returns how many elements a team of threads folds, and how many groups that takes.
func (j *job) spans() (span, groups int) {
	if lanes := j.traits.Lanes; lanes > 0 {
		teams := pieces(j.n, kernel.SumBlock) + 1 // the last is for the elements past whole rows
		return kernel.SumBlock, pieces(teams*lanes, gpucode.GroupSize)
	}
	// A few times as many groups as the largest card holds keep its last wave short.
	const mostGroups, fewestTiles = 4096, 8
	tile := gpucode.GroupSize * j.traits.Tile
	span = tile * min(max(pieces(j.n, tile*mostGroups), fewestTiles), kernel.MaxBlock/j.traits.Tile)
	return span, pieces(j.n, span)
}

func (d *Device) foldOnHost(k *kernel.Kernel, partials Pointer, count int) (kernel.Words, error) {
	size := k.Result.Size()
	memory := make([]byte, count*size)
	if err := d.driver.Download(memory, partials); err != nil {
		return kernel.Words{}, err
	}
	return host.Fold(k, 0, count, 1, func(i, _ int) host.Partial {
		var words [16]byte
		copy(words[:size], memory[i*size:])
		return host.Partial{Total: kernel.Words{Lo: binary.LittleEndian.Uint64(words[:]), Hi: binary.LittleEndian.Uint64(words[8:])}}
	}).Total, nil
}
