// Package graph holds formulas as users build them, and finds their forms. A form is
// what is left of a formula without its memory, scalars and sizes, so formulas that are
// built by the same code share one, and with it their plans and machine code.
package graph

import (
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/kernel"
)

// Node is one step of a formula. It takes 64 bytes, and holds nothing that is derived
// from running it. Only the memory of a Var and the words of a Param ever change.
type Node struct {
	Op   *Op
	Args [3]*Node
	// Memory is, in a source, the first element of a slice or a *store.View.
	Memory unsafe.Pointer
	// Words holds a step's scalars, a view's sizes, or a source's length and Binding.
	Words kernel.Words
	Types
	hash uint32 // of the operations and types from here down
}

// Types says which of an operation's kernels a node stands for.
type Types struct {
	Result, Operand kernel.Type
	Output          uint16 // which result, if the kernel has two
}

// word returns the types as one number, which is quicker to compare.
func (t *Types) word() uint32 { return uint32(t.Result) | uint32(t.Operand)<<8 | uint32(t.Output)<<16 }

// Binding says what the Memory of a source points to.
type Binding uint64

// The bindings.
const (
	Unset Binding = iota
	ToSlice
	ToVector
)

// New returns the node that applies op to its arguments.
func New(op *Op, types Types, words kernel.Words, a, b, c *Node) *Node {
	n := &Node{Op: op, Args: [3]*Node{a, b, c}, Words: words, Types: types}
	h := Mix(seed(op, types), a.Hash())
	if b != nil {
		h = Mix(Mix(h, b.hash), c.Hash())
		if a == b {
			h++
		}
	}
	n.hash = h
	return n
}

// Follow is New for an operation whose result has the type of its first argument.
func Follow(op *Op, words kernel.Words, a, b, c *Node) *Node {
	var types Types
	if a != nil {
		types = Types{Result: a.Result, Operand: a.Result}
	}
	return New(op, types, words, a, b, c)
}

// SetLeaf makes a new node one with no arguments. It need not be on the heap.
func (n *Node) SetLeaf(op *Op, t kernel.Type, memory unsafe.Pointer, words kernel.Words) {
	n.Op, n.Memory, n.Words, n.Result, n.Operand, n.hash = op, memory, words, t, t, seed(op, Types{Result: t})
}

func seed(op *Op, t Types) uint32 {
	return uint32(uintptr(unsafe.Pointer(op))) ^ uint32(t.Result)<<27 ^ uint32(t.Operand)<<22 ^ uint32(t.Output)
}

// Mix adds a number to a hash.
func Mix(hash, x uint32) uint32 {
	product := uint64(hash^0x5bd1e995) * 0x9e3779b97f4a7c15
	return uint32(product>>32) + x
}

// Hash is equal for formulas that are built of the same operations in the same way.
func (n *Node) Hash() uint32 {
	if n == nil {
		return 0
	}
	return n.hash
}

// Sizes packs the sizes of a view, for its Words.
func Sizes(first, second int) kernel.Words {
	return kernel.Words{Lo: uint64(first), Hi: uint64(second)}
}

// Bound packs a source's binding and, for a slice, its length.
func Bound(b Binding, length int) kernel.Words {
	return kernel.Words{Lo: uint64(length), Hi: uint64(b)}
}

// Binding returns what a source's Memory points to.
func (n *Node) Binding() Binding { return Binding(n.Words.Hi) }
