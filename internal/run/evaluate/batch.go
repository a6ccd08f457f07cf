package evaluate

import (
	"math/bits"

	"github.com/lanewise-go/lanewise/internal/compile/planner"
	"github.com/lanewise-go/lanewise/internal/kernel"
)

// batch is some groups of a stage, whose temporaries have room for capacity of them.
type batch struct{ first, groups, capacity int }

// offset returns where a place starts within its memory, at some index of a pass's first dimension.
func (b batch) offset(p *planner.Place, index int) int {
	offset := p.Start + index*p.Stride[0]
	if p.Storage == planner.InBatch {
		return offset - b.first*p.GroupBytes + p.Offset*b.capacity
	}
	return offset + p.Offset
}

// recordSlack is the bytes after the last temporary that loading a record may reach.
const recordSlack = 64

// box is the part of a pass that one batch does: rows of a width, in layers.
type box struct {
	*planner.Pass
	batch
	start               int // along the first dimension
	size                [planner.MaxRank]int
	layers, rows, width int
}

// boxOf returns the box of some indexes of a pass's first dimension.
func (b batch) boxOf(pass *planner.Pass, start, count int) (x box) {
	x = box{Pass: pass, batch: b, start: start, size: pass.Size, layers: 1, rows: 1}
	x.size[0] = count
	x.width = x.size[pass.Rank-1]
	for i, size := range x.size[:pass.Rank-1] {
		if i == pass.Along {
			x.rows = size
		} else {
			x.layers *= size
		}
	}
	return x
}

// whole returns the box of all of the batch's groups.
func (b batch) whole(pass *planner.Pass) box {
	return b.boxOf(pass, b.first*pass.Size[0], b.groups*pass.Size[0])
}

// strides returns a place's distances between rows, and between the elements of one.
func (x *box) strides(p *planner.Place) (pitch, step int) {
	if x.Rank > 1 {
		pitch = p.Stride[x.Along]
	}
	return pitch, p.Stride[x.Rank-1]
}

// layerOffset returns where a place starts in one layer.
func (x *box) layerOffset(p *planner.Place, layer int) int {
	offset := x.offset(p, x.start)
	for i := x.Rank - 2; layer > 0; i-- {
		if i != x.Along {
			offset, layer = offset+layer%x.size[i]*p.Stride[i], layer/x.size[i]
		}
	}
	return offset
}

// pieces divides the elements of a run's ending into lengths that keep the order of
// additions. The groups of its stage need not end where a piece does, so a group on the
// border of two pieces is computed for both.
type pieces struct {
	elements, length int
	perGroup         int // elements
	capacity         int // the most groups that one piece needs
}

// piecesOf returns pieces of about some number of groups each.
func piecesOf(s *planner.Stage, groups, wanted int) pieces {
	const fewestGroups = 4 // keeps down the share that is computed twice
	p := pieces{elements: groups * s.Total.Size[0], perGroup: s.Total.Size[0]}
	if len(s.Passes) > 0 {
		wanted = max(wanted, fewestGroups)
	}
	p.length = max(kernel.SumBlock, 1<<bits.Len(uint(min(wanted, groups)*p.perGroup-1)))
	p.capacity = min(p.length/p.perGroup+2, groups)
	return p
}

// batchFor returns the groups that some elements come from.
func (p pieces) batchFor(start, n int) batch {
	first := start / p.perGroup
	return batch{first, (start+n-1)/p.perGroup + 1 - first, p.capacity}
}
