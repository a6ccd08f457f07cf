package gpucode

import "github.com/lanewise-go/lanewise/templates/lane"

// space says where some memory is.
type space uint8

const (
	global  space = iota // a buffer that the launch names
	shared               // one for each group
	private              // one for each thread, in registers
)

type memory struct {
	space  space
	t      lane.Type
	length int // in elements; 0 for a buffer
	chunk  int // the elements of a private array that one wide access moves
}

// Array is memory, seen as elements of one type.
type Array struct {
	memory int
	t      lane.Type
	offset Value // in bytes, if it exists
}

func (k *Kernel) newArray(m memory) Array {
	k.memories = append(k.memories, m)
	return Array{memory: len(k.memories) - 1, t: m.t}
}

// Buffer adds a parameter that is memory on the device.
func (k *Kernel) Buffer(t lane.Type) Array { return k.newArray(memory{space: global, t: t}) }

// Shared returns memory for the threads of a group, which starts with any contents. A
// barrier must part one thread's store to an element from another's use of it.
func (k *Kernel) Shared(t lane.Type, length int) Array {
	a, bytes := k.newArray(memory{space: shared, t: t, length: length}), 0
	for _, m := range k.memories {
		if m.space == shared {
			bytes += m.length * m.t.Bytes()
		}
	}
	if bytes > SharedBytes {
		panic("gpucode: too much shared memory in " + k.Name)
	}
	return a
}

// Private returns an array in a thread's registers, which only constants and unrolled
// counters can index. LoadChunk and StoreChunk move chunk of its elements at once,
// which must be a power of two and fit in AccessBytes.
func (k *Kernel) Private(t lane.Type, length, chunk int) Array {
	a := k.newArray(memory{space: private, t: t, length: length, chunk: chunk})
	k.add(declareArray{a.memory})
	return a
}

// At returns an element, to be read or Set. The index is unsigned.
func (a Array) At(index Value) Value {
	index = index.Unsigned().Resize(max(index.Type().Bits, 32))
	return lane.Make(lane.Def{Op: opElement, Type: a.t, Index: a.memory, Args: [3]lane.Node{index.Node, a.offset.Node}}).Value()
}

// As returns a buffer as elements of another type.
func (a Array) As(t lane.Type) Array {
	a.t = t
	return a
}

// Plus returns a buffer from some bytes on.
func (a Array) Plus(bytes Value) Array {
	if bytes = bytes.Resize(64); a.offset.Exists() {
		bytes = a.offset.Add(bytes)
	}
	a.offset = bytes
	return a
}

// Aligned returns the mask of whether a buffer starts at a multiple of a power of two.
func (a Array) Aligned(bytes int) Value {
	address := lane.Leaf(opAddress, U64, a.memory, 0)
	if a.offset.Exists() {
		address = address.Add(a.offset)
	}
	return address.And(Uint64(bytes - 1)).IsZero()
}

// LoadChunk fills a chunk of a private array, from the element to, with one access
// that starts at the element from of a buffer. Both are aligned to the chunk.
func (k *Kernel) LoadChunk(to, from Value) {
	k.add(move{private: k.Lower(to.Node), buffer: k.Lower(from.Node)})
}

// StoreChunk is the reverse of LoadChunk.
func (k *Kernel) StoreChunk(to, from Value) {
	k.add(move{private: k.Lower(from.Node), buffer: k.Lower(to.Node), stores: true})
}

// buffers returns the memories that are parameters.
func (k *Kernel) buffers() (numbers []int) {
	for i, m := range k.memories {
		if m.space == global {
			numbers = append(numbers, i)
		}
	}
	return numbers
}

// Parameters returns how many parameters the kernel has.
func (k *Kernel) Parameters() int { return 2*len(k.buffers()) + k.words }
