// Package sample makes test inputs for any element type, and compares results.
// It is for tests only. A seed gives the same values on every architecture.
//
// [Edges], [Boundaries] and [All] are fixed lists. A [Source] draws values, or
// whole rows that suit a kernel. [Store] and [Load] move values to and from
// memory, and [Compare] says what is wrong with a result.
package sample

import (
	"encoding/binary"
	"sync"

	"github.com/lanewise-go/lanewise/internal/kernel"
)

// Load returns element i of memory that holds elements of type t.
func Load(t kernel.Type, memory []byte, i int) kernel.Words {
	order := binary.LittleEndian
	switch t.Size() {
	case 1:
		return kernel.Words{Lo: uint64(memory[i])}
	case 2:
		return kernel.Words{Lo: uint64(order.Uint16(memory[2*i:]))}
	case 4:
		return kernel.Words{Lo: uint64(order.Uint32(memory[4*i:]))}
	case 8:
		return kernel.Words{Lo: order.Uint64(memory[8*i:])}
	}
	return kernel.Words{Lo: order.Uint64(memory[16*i:]), Hi: order.Uint64(memory[16*i+8:])}
}

// Store sets element i of memory that holds elements of type t.
func Store(t kernel.Type, memory []byte, i int, x kernel.Words) {
	var bytes [16]byte
	binary.LittleEndian.PutUint64(bytes[:], x.Lo)
	binary.LittleEndian.PutUint64(bytes[8:], x.Hi)
	copy(memory[i*t.Size():][:t.Size()], bytes[:])
}

// Bytes returns values laid out as a vector of type t.
func Bytes(t kernel.Type, values []kernel.Words) []byte {
	memory := make([]byte, len(values)*t.Size())
	for i, x := range values {
		Store(t, memory, i, x)
	}
	return memory
}

// lists keeps a list of distinct values for each type, made on first use.
type lists [kernel.NumTypes]struct {
	once   sync.Once
	values []kernel.Words
}

func (l *lists) get(t kernel.Type, list func(kernel.Type) []kernel.Words) []kernel.Words {
	entry := &l[t]
	entry.once.Do(func() {
		seen := map[kernel.Words]bool{}
		for _, x := range list(t) {
			if !seen[x] {
				seen[x] = true
				entry.values = append(entry.values, x)
			}
		}
	})
	return entry.values
}
