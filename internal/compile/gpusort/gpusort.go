// Package gpusort writes the GPU kernels behind sorts, running sums, scatters and histograms.
//
// Each job is several launches, since no group may wait for another: one finds a total for
// each group's span of the elements, the next turns those into offsets, and the last uses them.
package gpusort

import (
	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/internal/compile/gpuloop"
	"github.com/lanewise-go/lanewise/templates/lane"
)

type value = gpucode.Value

const threads = gpucode.GroupSize

// These shorten the constants and the built-in values.
var (
	u32, u64      = gpucode.Uint32, gpucode.Uint64
	member, group = gpucode.Member, gpucode.Group
)

// Cut returns how many of n elements each group takes, and how many groups that makes.
// They are about as many as the largest device runs at once.
func Cut(n int, target gpucode.Target) (span, groups int) {
	groups = 1024
	if target == gpucode.CPU {
		groups = 64
	}
	span = gpuloop.Pieces(gpuloop.Pieces(n, groups), tile) * tile
	return span, gpuloop.Pieces(n, span)
}

// spanned is a kernel whose first words are a number of elements and the span of each group.
type spanned struct {
	*gpucode.Kernel
	target     gpucode.Target
	start, end value // of this group's elements
}

func newSpanned(name string, target gpucode.Target) spanned {
	k := gpucode.New(name, target)
	n, span := k.Word(), k.Word()
	start := k.Let(group.Resize(64).Mul(span))
	return spanned{k, target, start, k.Let(start.Add(span).Min(n))}
}

// eachElement runs body for each element of the group's span. On a CPU one thread takes them
// all, in order, since the threads of a group would only take turns.
func (s spanned) eachElement(body func(i value)) {
	if s.target == gpucode.CPU {
		s.If(member.IsZero(), func() { s.For(s.start, s.end, 1, body) })
	} else {
		s.For(s.start.Add(member.Resize(64)), s.end, threads, body)
	}
}

// increment adds 1 to a counter in shared memory, within eachElement.
func (s spanned) increment(counter value) {
	if s.target == gpucode.CPU {
		s.Set(counter, counter.Add(u32(1)))
	} else {
		s.Atomic(lane.Add, counter, u32(1))
	}
}

// partAt returns the position of a part of element i.
func partAt(i value, parts, part int) value {
	return i.Mul(i.Bits(uint64(parts))).Add(i.Bits(uint64(part)))
}
