package gpucode

import "github.com/lanewise-go/lanewise/templates/lane"

// A statement is one of the types below. Its nodes have been lowered.
type statement interface{ isStatement() }

type (
	declare struct {
		variable, value lane.Node
		changes         bool
	}
	declareArray struct{ memory int }
	// The target of an assignment is a variable or an element.
	assign struct{ target, value lane.Node }
	// A move is one wide access to a buffer, at an element that is taken as its first.
	move struct {
		private, buffer lane.Node
		stores          bool
	}
	branch struct {
		condition       lane.Node
		then, otherwise []statement
	}
	loop struct {
		condition lane.Node
		body      []statement
	}
	unrolled struct {
		counter lane.Node
		count   int
		body    []statement
	}
	call struct {
		function      *Function
		args, results []lane.Node
	}
	barrier struct{}
	shuffle struct{ result, value, from lane.Node }
	atomic  struct {
		op                     lane.Op
		result, element, value lane.Node
	}
)

func (declare) isStatement()      {}
func (declareArray) isStatement() {}
func (assign) isStatement()       {}
func (move) isStatement()         {}
func (branch) isStatement()       {}
func (loop) isStatement()         {}
func (unrolled) isStatement()     {}
func (call) isStatement()         {}
func (barrier) isStatement()      {}
func (shuffle) isStatement()      {}
func (atomic) isStatement()       {}

func (k *Kernel) add(s statement) { k.body = append(k.body, s) }

// block returns the statements that build adds.
func (k *Kernel) block(build func()) []statement {
	outer := k.body
	k.body = nil
	build()
	inner := k.body
	k.body = outer
	return inner
}

// variableLike returns a new variable with the type and sign of v.
func (k *Kernel) variableLike(v Value) Value {
	k.variables++
	return lane.Leaf(opVariable, v.Type(), k.variables-1, 0).WithSign(v.IsSigned())
}

// Let works v out now, and returns the result. It lasts until the end of the block.
func (k *Kernel) Let(v Value) Value {
	if _, constant := v.Constant(); constant {
		return v
	}
	result := k.variableLike(v)
	k.add(declare{variable: result.Node, value: k.Lower(v.Node)})
	return result
}

// Var is Let for a variable that Set may change.
func (k *Kernel) Var(v Value) Value {
	result := k.variableLike(v)
	k.add(declare{variable: result.Node, value: k.Lower(v.Node), changes: true})
	return result
}

// Set changes a variable that Var returned, or an element that [Array.At] did.
func (k *Kernel) Set(target, v Value) {
	if target.Op() != opVariable && target.Op() != opElement || target.Type() != v.Type() && v.Type().Kind != lane.Mask {
		panic("gpucode: cannot set " + string(target.Op()) + " of " + target.Type().String() + " to " + v.Type().String())
	}
	k.add(assign{k.Lower(target.Node), k.Lower(v.Node)})
}

// If runs then in the threads for which a mask is set.
func (k *Kernel) If(condition Value, then func()) { k.IfElse(condition, then, func() {}) }

// IfElse is If, and runs otherwise in the other threads.
func (k *Kernel) IfElse(condition Value, then, otherwise func()) {
	k.add(branch{k.Lower(condition.Node), k.block(then), k.block(otherwise)})
}

// While repeats body as long as a mask is set. The loop is never unrolled.
func (k *Kernel) While(condition Value, body func()) {
	k.add(loop{k.Lower(condition.Node), k.block(body)})
}

// For runs body for i = start, start+step and so on, while i is below end.
func (k *Kernel) For(start, end Value, step int, body func(i Value)) {
	i := k.Var(start)
	k.While(i.Lt(end), func() {
		body(i)
		k.Set(i, i.Add(i.Bits(uint64(step))))
	})
}

// Unrolled repeats body in the code, for each i below count. Sums and products of such
// counters, which have 32 bits, may index private arrays.
func (k *Kernel) Unrolled(count int, body func(i Value)) {
	if count == 1 {
		body(Uint32(0))
		return
	}
	i := k.variableLike(Uint32(0))
	k.add(unrolled{i.Node, count, k.block(func() { body(i) })})
}

// Barrier waits for the whole group, every thread of which must reach it. What one
// thread stored before it, the others can load after it.
func (k *Kernel) Barrier() { k.add(barrier{}) }

// Shuffle returns the v of the thread that has the number from, modulo WarpSize, in
// this one's warp. On OpenCL it goes through shared memory, so every thread of the
// group must reach it; but it cannot stand in for a barrier.
func (k *Kernel) Shuffle(v, from Value) Value {
	bits := v.Unsigned().Resize(max(v.Type().Bits, 32))
	result := k.variableLike(bits)
	k.add(shuffle{result.Node, k.Lower(bits.Node), k.Lower(from.Node)})
	k.shuffles = true
	return result.Resize(v.Type().Bits).As(v.Type()).WithSign(v.IsSigned())
}

// Atomic applies lane.Add, Min, Max or Or to an element and v, as one step, and returns
// what the element held. It is an unsigned integer of 32 or 64 bits, in a buffer or in
// shared memory.
func (k *Kernel) Atomic(op lane.Op, element, v Value) Value {
	if element.Type() == U64 {
		k.Needs |= WideAtomics
	}
	result := k.variableLike(element)
	k.add(atomic{op, result.Node, k.Lower(element.Node), k.Lower(v.Node)})
	return result
}
