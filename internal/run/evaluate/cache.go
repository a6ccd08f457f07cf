package evaluate

import (
	"sync"
	"sync/atomic"
)

// cache keeps a bounded number and weight of values, and is read without a lock. A hash
// chooses a set of a few slots, in which the caller looks for its value.
type cache[T any] struct {
	sets [sets][ways]atomic.Pointer[entry[T]]

	mutex        sync.Mutex
	weight, hand int
}

const (
	sets = 512
	ways = 4
	// mostWeight is in nodes or steps, each of which takes a few hundred bytes at most.
	mostWeight = 1 << 16
)

type entry[T any] struct {
	value  T
	hash   uint32
	used   atomic.Bool // since it was last considered for eviction
	weight int
}

func (c *cache[T]) set(hash uint32) *[ways]atomic.Pointer[entry[T]] { return &c.sets[hash%sets] }

// use returns the entry's value, and spares it from the next eviction.
func (e *entry[T]) use() *T {
	if !e.used.Load() {
		e.used.Store(true)
	}
	return &e.value
}

// add puts an entry first in its set, which loses its last that has not been used lately if it is full.
func (c *cache[T]) add(e *entry[T]) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for c.weight > 0 && c.weight+e.weight > mostWeight {
		c.hand = (c.hand + 1) % (sets * ways)
		c.evictUnused(&c.sets[c.hand/ways][c.hand%ways])
	}
	set, way := c.set(e.hash), 0
	for way < ways-1 && set[way].Load() != nil {
		way++
	}
	for !c.evictUnused(&set[way]) {
		way = (way + ways - 1) % ways
	}
	for ; way > 0; way-- {
		set[way].Store(set[way-1].Load())
	}
	set[0].Store(e)
	c.weight += e.weight
}

// evictUnused empties a slot unless its entry has been used, and reports whether it is empty.
func (c *cache[T]) evictUnused(slot *atomic.Pointer[entry[T]]) bool {
	e := slot.Load()
	if e == nil {
		return true
	}
	if e.used.Swap(false) {
		return false
	}
	slot.Store(nil)
	c.weight -= e.weight
	return true
}
