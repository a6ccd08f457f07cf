package evaluate

import "github.com/lanewise-go/lanewise/internal/compile/planner"

// lattice is the bits of memory that a touch covers in this run: runs of equal length, at
// the points of a grid. Its dimensions are those in which the touch moves and leaves gaps.
type lattice struct {
	*planner.Touch
	// space tells apart the storages of meta vectors, whose addresses are only offsets.
	space uintptr
	// first and end bound the addresses. The first run starts some bits into first.
	first, end uint64

	run          int64
	rank         int
	size, stride [planner.MaxRank]int64
}

func (r *run) latticeOf(t *planner.Touch) (l lattice) {
	l.Touch, l.run = t, t.Length
	extent := t.Length
	for i, size := range t.Pass.Size[:t.Pass.Rank] {
		if i == 0 {
			size *= r.groups(&r.plan.Stages[t.Stage])
		}
		if size > 1 && t.Stride[i] > 0 {
			l.size[l.rank], l.stride[l.rank] = int64(size), t.Stride[i]
			l.rank++
			extent += int64(size-1) * t.Stride[i]
		}
	}
	for l.rank > 0 && l.stride[l.rank-1] == l.run {
		l.rank--
		l.run *= l.size[l.rank]
	}
	address := r.sources[t.Source].address
	l.first, l.end = address+uint64(t.Start/8), address+uint64((t.Start+extent+7)/8)
	return l
}

// eachRun visits the start of every run, over the dimensions from one on.
func (l *lattice) eachRun(dimension int, start int64, visit func(bit int64)) {
	if dimension == l.rank {
		visit(start)
		return
	}
	for i := range l.size[dimension] {
		l.eachRun(dimension+1, start+i*l.stride[dimension], visit)
	}
}

// distance returns how many bits after l another lattice starts.
func (l *lattice) distance(to *lattice) int64 {
	return 8*int64(to.first-l.first) + to.Start%8 - l.Start%8
}

// span returns how many bits l covers of each period, counted from its start.
func (l *lattice) span(period int64) int64 {
	span := l.run
	for i, stride := range l.stride[:l.rank] {
		if stride%period != 0 {
			span += (l.size[i] - 1) * stride
		}
	}
	return span
}

// interleaves reports whether two lattices plainly share nothing, because they keep to
// different parts of some period, as columns of the same rows do.
func (l *lattice) interleaves(m *lattice) bool {
	distance := l.distance(m)
	apart := func(period int64) bool {
		offset := (distance%period + period) % period
		return l.span(period) <= offset && offset+m.span(period) <= period
	}
	var common int64
	for _, strides := range [][]int64{l.stride[:l.rank], m.stride[:m.rank]} {
		for _, stride := range strides {
			if apart(stride) {
				return true
			}
			for stride != 0 {
				common, stride = stride, common%stride
			}
		}
	}
	return common > 0 && apart(common)
}

// next returns the first bit of a destination's lattice that is not before a given one.
// Both count from its start, over the dimensions from one on.
func (l *lattice) next(dimension int, from int64) (bit int64, found bool) {
	from = max(from, 0)
	if dimension == l.rank {
		return from, from < l.run
	}
	stride := l.stride[dimension]
	for i := from / stride; i < l.size[dimension]; i++ {
		if bit, found = l.next(dimension+1, from-i*stride); found {
			return i*stride + bit, true
		}
	}
	return 0, false
}

// meets reports whether the lattices of two destinations share a bit.
func (l *lattice) meets(m *lattice) bool {
	if l.interleaves(m) {
		return false
	}
	distance := l.distance(m)
	for from := int64(0); ; {
		mine, found := l.next(0, from)
		if !found {
			return false
		}
		theirs, found := m.next(0, mine-distance)
		if from = theirs + distance; !found || from == mine {
			return found
		}
	}
}
