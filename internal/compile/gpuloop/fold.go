package gpuloop

import (
	"slices"

	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// fold is a lane.Fold with the Index of its Carry leaves. The parts of a pass's folds,
// one after another, make up the record that its threads carry and join.
type fold struct {
	lane.Fold
	number int
}

const (
	// MostFolds is for one pass. With carries of up to 16 bytes, it fits laneBytes.
	MostFolds = 4
	// laneBytes is the shared memory that a thread may take for the lanes of sums.
	laneBytes = 64
)

// groupFolds shares folds out among passes, of which it returns at least one. Sums with
// different numbers of lanes cannot share a pass, since the lanes decide which thread
// takes which element.
func groupFolds(folds []lane.Fold) [][]fold {
	groups := [][]fold{nil}
	for number, f := range folds {
		at := slices.IndexFunc(groups, func(group []fold) bool {
			lanes := lanesOf(group)
			return len(group) < MostFolds && (lanes == 0 || f.Lanes == 0 || lanes == f.Lanes)
		})
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], fold{byRank(f), number})
	}
	return groups
}

func lanesOf(folds []fold) (lanes int) {
	for _, f := range folds {
		lanes = max(lanes, f.Lanes)
	}
	return lanes
}

// mostLanesEach returns how many lanes one thread can keep, as a power of two.
func mostLanesEach(folds []fold) int {
	bytes, lanes := 0, 8
	for _, f := range folds {
		for _, n := range f.Identity.Parts() {
			bytes += n.Type().Bytes()
		}
	}
	for lanes*bytes > laneBytes {
		lanes /= 2
	}
	return lanes
}

// firstCarry returns where the parts of the fold with a number start in the record.
func (b *builder) firstCarry(number int) (at int) {
	for _, f := range b.folds {
		if f.number == number {
			break
		}
		at += len(f.Identity.Parts())
	}
	return at
}

// record returns one expression of each fold as a record. Carry leaves, which have as
// many parts as the expression, are renumbered to read such records.
func record(folds []fold, choose func(lane.Fold) lane.Pair) (values []value) {
	for _, f := range folds {
		first := len(values)
		renumber := lane.Substitute(func(leaf lane.Def) lane.Node {
			if leaf.Op == lane.Carry {
				leaf.Part += first
			}
			return lane.Make(leaf)
		})
		for _, n := range choose(f.Fold).Parts() {
			values = append(values, renumber(n).Value())
		}
	}
	return values
}

func (b *builder) identities() []value {
	return record(b.folds, func(f lane.Fold) lane.Pair { return f.Identity })
}

func (b *builder) joining(choose func(lane.Fold) lane.Pair) gpucode.Join {
	return b.Joining(record(b.folds, choose))
}

// finish turns a record of partial results into one of results.
func (b *builder) finish(carries []value) (results []value) {
	for _, f := range b.folds {
		read := lane.Substitute(func(leaf lane.Def) lane.Node {
			if leaf.Op == lane.Carry {
				return carries[b.firstCarry(f.number)+leaf.Part].Node
			}
			return lane.Make(leaf)
		})
		for _, n := range f.Finish.Parts() {
			results = append(results, read(n).Value())
		}
	}
	return results
}

// storeResults stores a record of results from the chosen threads, unless their team
// had nothing to do.
func (b *builder) storeResults(chosen value, results []value) {
	b.If(chosen.And(b.start.Lt(b.end)), func() {
		for _, f := range b.folds {
			for part := range f.Finish.Parts() {
				b.Set(b.operands[f.Into].at(b.part, part), results[0].Unsigned())
				results = results[1:]
			}
		}
	})
}
