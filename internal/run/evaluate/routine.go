package evaluate

import (
	"fmt"
	"hash/maphash"
	"sync"
	"sync/atomic"

	"github.com/lanewise-go/lanewise/internal/compile/planner"
	"github.com/lanewise-go/lanewise/internal/run/native"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// Policy says when a loop is compiled to machine code, where that is allowed at all.
type Policy uint8

// The policies.
const (
	WhenItPays Policy = iota
	Never
	// Always also makes it an error if the compiler refuses a loop.
	Always
)

// Compiling is the policy in force. Only tests change it, and not during a run.
var Compiling Policy

// routine is a loop with the means to run it. Plans for different sizes share one.
type routine struct {
	*planner.Loop
	tiling  func() *tiling
	program func() *lane.Program // for devices

	// code is freed by package native, once no cache, plan or run refers to it.
	code atomic.Pointer[native.Code]
	// lost is the nanoseconds that machine code would have saved so far.
	lost    atomic.Int64
	claimed atomic.Bool // by the goroutine that compiles it
}

var (
	routines cache[routine]
	keySeed  = maphash.MakeSeed()
)

func routineOf(l *planner.Loop) *routine {
	hash := uint32(maphash.String(keySeed, l.Key))
	set := routines.set(hash)
	for way := range set {
		if known := set[way].Load(); known != nil && known.value.Key == l.Key {
			return known.use()
		}
	}
	added := &entry[routine]{hash: hash, weight: len(l.Steps)}
	r := &added.value
	r.Loop = l
	r.tiling = sync.OnceValue(func() *tiling { return newTiling(l) })
	r.program = sync.OnceValue(func() *lane.Program {
		p := l.Program()
		return &p
	})
	routines.add(added)
	return r
}

// codeFor returns the machine code for a run on some rows, or nil if that is to use tiles.
// It compiles once tiles have lost as much time as compiling takes, counting this run, so
// that no formula takes much over twice as long as it would with foresight.
func (r *routine) codeFor(rows, width int) (*native.Code, error) {
	code := r.code.Load()
	switch {
	case Compiling == Never:
		return nil, nil
	case code != nil || !native.Available():
		return code, nil
	case Compiling == WhenItPays && (r.claimed.Load() || r.lost.Add(r.loss(rows, width)) < r.compileTime() || r.claimed.Swap(true)):
		return nil, nil
	}
	code, err := native.Compile(r.Program())
	if err != nil && Compiling == Always {
		return nil, fmt.Errorf("compiling a loop: %w", err)
	}
	r.code.Store(code)
	return code, nil
}

// loss estimates the nanoseconds by which tiles are slower than machine code.
func (r *routine) loss(rows, width int) int64 {
	const (
		perRun, perStep, perFoldedRow = 100, 15, 10
		bytesPerNanosecond            = 64
		elementsPerNanosecond         = 2 // that Go moves one at a time
	)
	elements, steps := int64(rows)*int64(width), int64(len(r.Steps))
	loss := perRun + perStep*steps + elements*steps*int64(r.Widest)/bytesPerNanosecond + int64(rows)*int64(len(r.Folds))*perFoldedRow
	for _, o := range r.Operands {
		if o.Access != lane.Dense && (o.Access != lane.PerRow || !o.Written) || o.Parts > 2 || o.Packed {
			loss += elements / elementsPerNanosecond
		}
	}
	return loss
}

// compileTime estimates the nanoseconds that compiling takes.
func (r *routine) compileTime() int64 {
	const fixed, perStep, perCost = 100_000, 15_000, 1000
	return fixed + perStep*int64(len(r.Steps)) + perCost*int64(r.Cost)
}
