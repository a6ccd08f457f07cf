package conformance

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/order"
	"github.com/lanewise-go/lanewise/internal/run/store"
	"github.com/lanewise-go/lanewise/internal/sizes"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
	"github.com/lanewise-go/lanewise/internal/testkit/ordertest"
)

// OrderSuite returns the checks of sorts, running sums and indexes for a place.
func OrderSuite(t *testing.T, p device.Place) ordertest.Suite {
	return ordertest.Suite{T: t, Runners: map[string]ordertest.Runner{p.String(): func(op *order.Op, c order.Call) error { return inArena(p, op, c) }}}
}

// inArena runs a call on views of one vector, and checks that the bytes round them stay as they are.
// For an odd length, the views are aligned only as their types need.
func inArena(p device.Place, op *order.Op, c order.Call) error {
	const gap, filler = 64, 0xa5
	arrays := []order.Array{c.Dst, c.A}
	if op == &order.Take || op == &order.Put {
		arrays = append(arrays, c.Index)
	}
	var memory []byte
	starts := make([]int, len(arrays))
	for i, a := range arrays {
		memory = append(memory, bytes.Repeat([]byte{filler}, 2*gap-len(memory)%gap+c.A.N%2*kernel.Align(a.Type))...)
		starts[i], memory = len(memory), append(memory, ordertest.Memory(a)...)
	}
	if c.Dst.Start == c.A.Start {
		starts[1] = starts[0]
	}
	memory = append(memory, bytes.Repeat([]byte{filler}, gap)...)
	arena, err := device.FromSlice(p, memory)
	if err != nil {
		return err
	}
	operands := make([]store.Operand, len(arrays))
	for i, a := range arrays {
		operands[i].View = new(store.View)
		operands[i].View.Share(store.Of(arena), a.Type, starts[i], a.N)
	}
	outcome := store.Order(op, operands...)
	after, err := arena.ToSlice()
	if err = errors.Join(err, arena.Close()); err != nil {
		return err
	}
	result := after[starts[0]:][:c.Dst.Bytes()]
	copy(ordertest.Memory(c.Dst), result)
	if copy(memory[starts[0]:], result); !bytes.Equal(memory, after) {
		return errors.New("memory outside the destination changed")
	}
	return outcome
}

// orders checks each operation once, on more elements than one group of a device takes.
// It has the types of the examples, so that a device compiles no more.
func orders(t *testing.T, p device.Place) {
	s := OrderSuite(t, p)
	s.Sorts(kernel.Int16, ordertest.Any(kernel.Float32, 4001))
	s.TopK(kernel.Int16, ordertest.Any(kernel.Float32, 4002), 300)
	s.CumSum(kernel.Float64, ordertest.Ordinary(kernel.Float64, 9000))
	index := ordertest.Between(kernel.Int16, 4003, -1, 1000)
	s.Take(ordertest.Any(kernel.Int16, 900), index)
	s.Put(900, index, ordertest.Any(kernel.Int16, len(index.Values)))
	s.Histogram(kernel.Int16, 900, index)
}

// OrdersOfEachWidth checks the other widths of key, index, count and sum. With every set, it checks
// each type too, and the inputs that sorts are slow on.
func OrdersOfEachWidth(t *testing.T, p device.Place, every bool) {
	s, integers := OrderSuite(t, p), ordertest.Types(oracle.IsInteger)
	keys := []kernel.Type{kernel.Float8E4M3, kernel.Uint64}
	sums := [][2]kernel.Type{{kernel.Int64, kernel.Bool}, {kernel.Complex64, kernel.Complex32}}
	if every {
		keys = ordertest.Types(ordertest.IsReal)
		for from := range kernel.NumTypes {
			sums = append(sums, [2]kernel.Type{max(from, kernel.Int8), from}, [2]kernel.Type{1 + (5*from)%(kernel.NumTypes-1), from})
		}
		for name, a := range ordertest.Shapes(kernel.Float32, 12_000) {
			t.Run(name, func(t *testing.T) {
				s.In(t).Sorts(kernel.Int32, a)
				s.In(t).TopK(kernel.Int32, a, 1, 5000)
			})
		}
	}
	for i, key := range keys {
		a := ordertest.Any(key, 126)
		s.Sorts(integers[3*i%len(integers)], a)
		s.TopK(integers[3*i%len(integers)], a, 40)
	}
	for i, types := range sums {
		s.CumSum(types[0], ordertest.Ordinary(types[1], sizes.ScanBlock+17+i))
	}
	for i, index := range []kernel.Type{kernel.Uint8, kernel.Int8, kernel.Uint32, kernel.Int64} {
		a, values := ordertest.Between(index, 600, -i, 5000>>i), []kernel.Type{kernel.Bool, kernel.Complex32, kernel.Float64, kernel.Complex128}[i]
		s.Take(ordertest.Any(values, 300), a)
		s.Put(300, a, ordertest.Any(values, 600))
		s.Histogram(integers[3-i], 4200, a)
	}
	s.TopK(kernel.Int32, ordertest.Any(kernel.Int8, 66_000), 5000) // more groups than add up their own counts
	s.Histogram(kernel.Uint8, 4200, ordertest.Between(kernel.Uint32, 3000, 4094, 4099))
}

// LongOrders checks lengths at which each group takes several tiles, and running sums have several sections.
func LongOrders(t *testing.T, p device.Place) {
	s, a := OrderSuite(t, p), ordertest.Any(kernel.Float16, 4_000_001)
	s.Sorts(kernel.Uint32, a)
	s.TopK(kernel.Uint32, a, 100_000)
	s.CumSum(kernel.Float64, ordertest.Ordinary(kernel.Float64, 2*sizes.ScanSection+5000))
}

// orderExamples goes through the public functions.
func orderExamples(s suite) {
	nan, inf, minusZero := float32(nan), float32(inf), float32(minusZero)
	a, indexes := vec(s, 2, nan, 0, -inf, minusZero, 2, nan), zeros[int16](s, 7)
	s.must.NoError(device.ArgSort(indexes, a))
	holds(s, indexes, 1, 6, 3, 4, 2, 0, 5)
	s.must.NoError(device.TopK(view(s, indexes, 0, 6), a))
	holds(s, indexes, 1, 6, 0, 5, 2, 4, 5)
	s.must.NoError(device.Sort(a, a))
	holds(s, a, nan, nan, -inf, minusZero, 0, 2, 2)

	v := vec[int16](s, 3, 1, 2, 0)
	s.must.NoError(device.CumSum(view(s, v, 1, 4), view(s, v, 0, 3)))
	holds(s, v, 3, 3, 4, 6)
	s.must.ErrorIs(device.Take(v, indexes, vec[int16](s, 1, -1, 7, 3)), device.ErrOutOfRange)
	holds(s, v, 6, 0, 0, 5)
	s.must.ErrorIs(device.Put(v, vec[int16](s, 2, 4, 2), vec[int16](s, 7, 8, 1)), device.ErrOutOfRange)
	holds(s, v, 6, 0, 1, 5)
	s.must.ErrorIs(device.Histogram(v, v), device.ErrOutOfRange)
	holds(s, v, 1, 1, 0, 0)
	s.must.NoError(device.Take(v, v, vec[int16](s, 3, 2, 1, 0)))
	holds(s, v, 0, 0, 1, 1)

	none, noValues := zeros[int16](s, 0), zeros[float64](s, 0)
	s.must.NoError(errors.Join(device.Sort(none, none), device.ArgSort(none, noValues), device.TopK(none, a), device.CumSum(none, none)))
	s.must.NoError(errors.Join(device.Take(none, none, none), device.Put(v, none, none), device.Histogram(none, none)))
	s.must.ErrorIs(device.Put(none, v, v), device.ErrOutOfRange)
	s.must.ErrorIs(device.Histogram(none, v), device.ErrOutOfRange)
	s.must.ErrorIs(device.Take(view(s, v, 0, 3), none, view(s, v, 1, 4)), device.ErrOutOfRange)
	for _, err := range []error{
		device.Sort(v, indexes), device.ArgSort(v, a), device.TopK(indexes, v), device.TopK(zeros[int8](s, 1), zeros[int8](s, 129)),
		device.CumSum(v, a), device.Take(v, v, indexes), device.Put(v, indexes, v),
	} {
		s.must.ErrorIs(err, device.ErrLength)
	}
	holds(s, v, 0, 0, 0, 1)
	s.must.NoError(device.Histogram(v, none))
	holds(s, v, 0, 0, 0, 0)
	s.must.ErrorIs(device.Sort(v, nil), device.ErrClosed)
}

// runningSumProperties checks what samplers rely on, with terms so uneven that most additions round.
func runningSumProperties(s suite) {
	terms := make([]float64, sizes.ScanBlock+300)
	for i, x := range ordertest.Ordinary(kernel.Uint16, len(terms)).Values {
		terms[i] = []float64{0, 0, 1e-17, 1e-14, 1}[x.Lo%5] * float64(x.Lo) / 7
	}
	sumsOf := func(terms []float64) []float64 {
		v := vec(s, terms...)
		s.must.NoError(device.CumSum(v, v))
		return contents(s, v)
	}
	all := sumsOf(terms)
	s.must.True(slices.IsSorted(all), "a running sum fell")
	for _, n := range []int{1, 23, 1000, sizes.ScanBlock + 1} {
		s.must.Equal(all[:n], sumsOf(terms[:n]), "a sum depends on the length")
		s.must.Equal(all[:n], sumsOf(append(terms[:n:n], nan, inf))[:n], "a sum depends on later elements")
	}
}
