package evaluate

import (
	"cmp"
	"fmt"
	"slices"
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/fault"
)

// sweep has the indexes of lattices: all in order of address, and those that reach the one being looked at.
type sweep struct{ order, reads, writes []int }

// checkOverlap refuses destinations that share memory, and copies each source that one
// of them could overwrite before it has been read.
func (r *run) checkOverlap() error {
	if r.plan.flat && r.length == 0 {
		return nil
	}
	s := &r.sweep
	s.order, s.reads, s.writes = s.order[:0], s.reads[:0], s.writes[:0]
	for i := range r.plan.Touches {
		r.lattices, s.order = append(r.lattices, r.latticeOf(&r.plan.Touches[i])), append(s.order, i)
		if l := &r.lattices[i]; r.site.Meta {
			l.space = uintptr(unsafe.Pointer(r.sources[l.Source].region.Storage))
		}
	}
	slices.SortFunc(s.order, func(i, j int) int {
		a, b := &r.lattices[i], &r.lattices[j]
		return cmp.Or(cmp.Compare(a.space, b.space), cmp.Compare(a.first, b.first))
	})
	for _, i := range s.order {
		if err := r.meet(i, &s.writes); err != nil {
			return err
		}
		if !r.lattices[i].Writes {
			s.reads = append(s.reads, i)
			continue
		}
		if err := r.meet(i, &s.reads); err != nil {
			return err
		}
		s.writes = append(s.writes, i)
	}
	return nil
}

// meet compares a lattice with some that start no later, and drops those that end before it.
func (r *run) meet(index int, earlier *[]int) (err error) {
	l, kept := &r.lattices[index], (*earlier)[:0]
	for _, i := range *earlier {
		m := &r.lattices[i]
		if m.space != l.space || m.end <= l.first {
			continue
		}
		switch kept = append(kept, i); {
		case !l.Writes:
			err = r.protect(l, m)
		case !m.Writes:
			err = r.protect(m, l)
		case l.meets(m):
			err = fmt.Errorf("%w: two destinations share memory", fault.ErrOverlap)
		}
		if err != nil {
			return err
		}
	}
	*earlier = kept
	return nil
}

// protect copies what is read, unless the plan reads each part of it before the write gets there.
func (r *run) protect(read, write *lattice) error {
	r.inPlace = true
	distance := read.distance(write)
	switch {
	case read.Stage < write.Stage:
	case read.Pass == write.Pass && distance == 0 && read.Length == write.Length && read.Stride == write.Stride:
	case read.Stage == write.Stage && read.Pass.Index < write.Pass.Index && r.keepToGroups(read, write, distance):
	case read.interleaves(write):
	default:
		return r.sources[read.Source].copyAside(r.site)
	}
	return nil
}

// keepToGroups reports whether each group of a stage writes only what no other group reads.
func (r *run) keepToGroups(read, write *lattice, distance int64) bool {
	// group returns the distance from one group to the next, and the bits that one covers.
	group := func(l *lattice) (period, extent int64) {
		extent = l.Length
		for i, size := range l.Pass.Size[:l.Pass.Rank] {
			extent += int64(size-1) * l.Stride[i]
		}
		return int64(l.Pass.Size[0]) * l.Stride[0], extent
	}
	period, readExtent := group(read)
	writePeriod, writeExtent := group(write)
	both := max(readExtent, distance+writeExtent) - min(0, distance)
	return r.groups(&r.plan.Stages[read.Stage]) == 1 || period == writePeriod && both <= period
}
