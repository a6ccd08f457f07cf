package order_test

import (
	"runtime"
	"testing"
	"unsafe"

	"github.com/lanewise-go/lanewise/asm"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/order"
	"github.com/lanewise-go/lanewise/internal/sizes"
	"github.com/lanewise-go/lanewise/internal/testkit/guard"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
	"github.com/lanewise-go/lanewise/internal/testkit/ordertest"
)

// onEachLevel returns the suite for every instruction set of this machine.
func onEachLevel(t *testing.T, run ordertest.Runner) ordertest.Suite {
	s := ordertest.Suite{T: t, Runners: map[string]ordertest.Runner{}}
	for level := range asm.Level + 1 {
		s.Runners[asm.Names[level]] = func(op *order.Op, c order.Call) error {
			defer func(best int) { asm.Level = best }(asm.Level)
			asm.Level = level
			return run(op, c)
		}
	}
	return s
}

var pages = [2][]byte{guard.Pages(1 << 16), guard.Pages(1 << 16)}

// guarded runs a call on operands that start, or end, next to memory that faults.
func guarded(op *order.Op, c order.Call) error {
	moved := func(a order.Array, memory []byte) order.Array {
		if c.A.N%2 == 0 && a.N > 0 {
			memory = memory[len(memory)-a.Bytes():]
		}
		copy(memory, ordertest.Memory(a))
		a.Start = unsafe.Pointer(&memory[0])
		return a
	}
	near := order.Call{Dst: moved(c.Dst, pages[0]), A: moved(c.A, pages[1]), Index: c.Index}
	if c.Dst.Start == c.A.Start {
		near.A.Start = near.Dst.Start
	}
	err := op.Run(near)
	copy(ordertest.Memory(c.A), ordertest.Memory(near.A))
	copy(ordertest.Memory(c.Dst), ordertest.Memory(near.Dst))
	return err
}

// threaded returns the suite for every instruction set with one goroutine, and for the best with several.
func threaded(t *testing.T) ordertest.Suite {
	processors := runtime.GOMAXPROCS(5)
	t.Cleanup(func() { runtime.GOMAXPROCS(processors) })
	s := onEachLevel(t, func(op *order.Op, c order.Call) error {
		c.Threads = 1
		return op.Run(c)
	})
	s.Runners["threads"] = (*order.Op).Run
	return s
}

func effort[T any](full, short T) T {
	if testing.Short() {
		return short
	}
	return full
}

func TestEveryLength(t *testing.T) {
	s := onEachLevel(t, guarded)
	// The largest network takes 2048 bytes, and a partition's steps repeat every 512.
	for _, typ := range []kernel.Type{kernel.Float32, kernel.Int64} {
		for n := 0; n < 2600/typ.Size(); n += effort(1, 1+n/64*2) {
			s.Sorts(kernel.Uint16, ordertest.Any(typ, n))
		}
	}
	for n := range 70 {
		s.TopK(kernel.Int8, ordertest.Ordinary(kernel.Float64, n), 0, 1, 3, n)
		for _, typ := range []kernel.Type{kernel.Int32, kernel.Uint64, kernel.Float32, kernel.Float64, kernel.Complex128} {
			s.CumSum(typ, ordertest.Ordinary(typ, n))
		}
	}
}

func TestEveryType(t *testing.T) {
	s, indexes := onEachLevel(t, guarded), ordertest.Types(oracle.IsInteger)
	for i, typ := range ordertest.Types(ordertest.IsReal) {
		s.Sorts(indexes[i%len(indexes)], ordertest.Any(typ, 128))
		s.Sorts(kernel.Uint8, ordertest.Any(typ, 256))
		for n := range 70 {
			s.Sorts(kernel.Int64, ordertest.Any(typ, n))
		}
		for name, a := range ordertest.Shapes(typ, effort(2100, 300)) {
			s.Run(typ.String()+"/"+name, func(t *testing.T) {
				s.In(t).Sorts(indexes[1+i%3], a)
				s.In(t).TopK(indexes[5+i%3], a, 1, 20, 200)
			})
		}
	}
}

func TestLongSorts(t *testing.T) {
	s := threaded(t)
	// These are just over a piece, and enough of 16 bits to be counted.
	for _, a := range []ordertest.Vector{ordertest.Any(kernel.Uint64, 33_000), ordertest.Any(kernel.Float16, 66_000)} {
		s.Sorts(kernel.Int32, a)
	}
	if testing.Short() {
		return
	}
	for name, a := range ordertest.Shapes(kernel.Float32, 66_000) {
		t.Run(name, func(t *testing.T) { s.In(t).Sorts(kernel.Int32, a) })
	}
}

func TestLongTopK(t *testing.T) {
	threaded(t).TopK(kernel.Int32, ordertest.Between(kernel.Int64, effort(200_000, 10_000), -50_000, 50_000), 1, 100, 3000, 50_000)
}

func TestCumSumOfEveryPair(t *testing.T) {
	s := onEachLevel(t, guarded)
	for to := kernel.Bool + 1; to < kernel.NumTypes; to++ {
		for from := range kernel.NumTypes {
			s.CumSum(to, ordertest.Any(from, 21))
			s.CumSum(to, ordertest.Ordinary(from, effort(1100, 40)))
		}
	}
}

func TestLongCumSum(t *testing.T) {
	s := threaded(t)
	s.CumSum(kernel.Float64, ordertest.Ordinary(kernel.Float64, effort(sizes.ScanSection, 0)+3*sizes.ScanBlock+5))
	for _, typ := range []kernel.Type{kernel.Int32, kernel.Int64, kernel.Float32, kernel.Complex64, kernel.Complex128} {
		s.CumSum(typ, ordertest.Ordinary(typ, effort(100_001, 4200)))
	}
}

func TestIndexes(t *testing.T) {
	s, integers := onEachLevel(t, guarded), ordertest.Types(oracle.IsInteger)
	for _, index := range integers {
		for _, a := range []ordertest.Vector{ordertest.Between(index, 2050, 0, 100), ordertest.Between(index, 2051, -3, 400), ordertest.Any(index, 99), {Type: index}} {
			for i, bins := range []int{0, 100, 256, 300} {
				s.Histogram(integers[(i+int(index))%len(integers)], bins, a)
			}
			for _, typ := range []kernel.Type{kernel.Bool, kernel.Float16, kernel.Complex32, kernel.Float64, kernel.Complex128} {
				some := ordertest.Vector{Type: index, Values: a.Values[:len(a.Values)/30]}
				s.Put(200, some, ordertest.Any(typ, len(some.Values)))
				s.Take(ordertest.Any(typ, 200), some)
				s.Take(ordertest.Vector{Type: typ}, some)
			}
		}
	}
	s = threaded(t)
	a := ordertest.Between(kernel.Int32, effort(150_000, 20_000), 0, 1001)
	s.Histogram(kernel.Uint8, 256, ordertest.Between(kernel.Uint8, len(a.Values), 0, 256))
	s.Histogram(kernel.Int64, 1000, a)
	s.Take(ordertest.Any(kernel.Float32, 1000), a)
}
