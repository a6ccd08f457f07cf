package planner

import (
	"fmt"
	"slices"

	"github.com/lanewise-go/lanewise/internal/fault"
	"github.com/lanewise-go/lanewise/internal/kernel"
)

// Arena hands out offsets, and hands out again those that are no longer needed.
type Arena struct {
	Size int
	free map[int][]int // offsets, by size
}

// Take returns the offset of some bytes.
func (a *Arena) Take(bytes int) (offset int) {
	if spare := a.free[bytes]; len(spare) > 0 {
		a.free[bytes] = spare[:len(spare)-1]
		return spare[len(spare)-1]
	}
	offset, a.Size = a.Size, a.Size+bytes
	return offset
}

// Release gives back what Take returned.
func (a *Arena) Release(offset, bytes int) {
	if a.free == nil {
		a.free = map[int][]int{}
	}
	a.free[bytes] = append(a.free[bytes], offset)
}

// allocate gives each temporary its place, and returns the bytes of those that outlive a stage.
func (p *planner) allocate(stages [][]*nest, results []Stage) int {
	var lasting Arena
	remaining := map[*memory]int{} // accesses, of each temporary that has a place
	for i, members := range stages {
		var batch Arena
		var ended []*memory
		for _, n := range members {
			for _, a := range n.accesses {
				if _, placed := remaining[a.memory]; !placed && a.memory.temporary() {
					remaining[a.memory] = len(a.memory.readers) + len(a.memory.writers)
					p.place(a.memory, n.find(), &batch, &lasting)
				}
			}
			for _, a := range n.accesses {
				m := a.memory
				if !m.temporary() {
					continue
				}
				switch remaining[m]--; {
				case remaining[m] > 0:
				case m.storage == InBatch:
					batch.Release(m.offset, m.reserved)
				default:
					ended = append(ended, m)
				}
			}
		}
		// The batches of a stage take turns, so it needs what they share until its end.
		for _, m := range ended {
			lasting.Release(m.offset, m.reserved)
		}
		results[i].Scratch = batch.Size
	}
	return lasting.Size
}

// place finds room for a temporary that is first written in some stage.
func (p *planner) place(m *memory, stage *nest, batch, lasting *Arena) {
	const line = 64
	arena, count := lasting, m.count
	outside := func(n *nest) bool { return n.find() != stage || !n.follows(m) }
	if !slices.ContainsFunc(m.readers, outside) && !slices.ContainsFunc(m.writers, outside) {
		m.storage, arena, count = InBatch, batch, m.count/stage.groups
	}
	if count > (maxCount-line-arena.Size)/m.elements.Size() {
		p.fail(fmt.Errorf("%w: a temporary of %d elements cannot be addressed", fault.ErrOutOfMemory, count))
		return
	}
	bytes, multiple := count*m.elements.Size(), line
	if m.storage == InBatch {
		// Small groups come in batches of many, which puts their temporaries on lines too.
		if m.groupBytes = bytes; bytes < line {
			multiple = kernel.Complex128.Size()
		}
	}
	m.reserved = (bytes + multiple - 1) / multiple * multiple
	m.offset = arena.Take(m.reserved)
}
