package sorts

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/lanewise-go/lanewise/device/cpu"
	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

// All has every case.
var All = []*Case{
	sorting[float32](), sorting[float64](), sorting[int32](), sorting[int64](), sorting[int16](), sorting[uint8](),
	ranking[float32](), ranking[float64](), ranking[int64](), ranking[uint8](),
	topK[float32](), topK[int64](),
	summing[float32](), summing[float64](), summing[int32](), summing[int64](),
	taking[float32, int32](), taking[float64, int64](),
	putting[float32, int32](), putting[float64, int64](),
	counting[uint8](256), counting[int32](1000),
}

type (
	args = workload.Args

	plainReal interface {
		num.Integer | float32 | float64
	}
)

func named[T num.Element]() string { return "/" + num.TypeOf[T]().String() }

// anyValue draws floats from a normal distribution, and integers from their whole range.
func anyValue[T plainReal](r *rand.Rand, _ int) T {
	if kernel.ClassOf(num.TypeOf[T]()) == kernel.Floating {
		return T(r.NormFloat64())
	}
	return T(r.Uint64())
}

func anyIndex[I num.Integer](r *rand.Rand, n int) I { return I(r.IntN(n)) }

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func sorting[T plainReal]() *Case {
	return define("Sort"+named[T](),
		func(x *args) { cpu.Sort(Operand[T](x, 0), Window[T](x)) },
		func(x *args) {
			copy(Operand[T](x, 0), Window[T](x))
			slices.Sort(Operand[T](x, 0))
		}, out[T](each), in("a", windows, anyValue[T]))
}

func ranking[T plainReal]() *Case {
	return define("ArgSort/int64"+named[T](),
		func(x *args) { cpu.ArgSort(Operand[int64](x, 0), Window[T](x)) },
		func(x *args) {
			dst, a := Operand[int64](x, 0), Window[T](x)
			for i := range dst {
				dst[i] = int64(i)
			}
			slices.SortFunc(dst, func(i, j int64) int { return cmp.Or(cmp.Compare(a[i], a[j]), int(i-j)) })
		}, out[int64](each), in("a", windows, anyValue[T]))
}

// topK takes 40, as samplers of language models do.
func topK[T plainReal]() *Case {
	return define("TopK/int64"+named[T](),
		func(x *args) { cpu.TopK(Operand[int64](x, 0), Window[T](x)) },
		func(x *args) { keepHighest(Operand[int64](x, 0), Window[T](x)) },
		out[int64](func(n int) int { return min(40, (n+1)/2) }), in("a", windows, anyValue[T]))
}

// keepHighest keeps the best so far in order, which for so few beats a heap.
func keepHighest[T plainReal](best []int64, a []T) {
	var bar T
	for i, x := range a {
		if i >= len(best) && x <= bar {
			continue
		}
		last := min(i, len(best)-1)
		j := last
		for ; j > 0 && a[best[j-1]] < x; j-- {
			best[j] = best[j-1]
		}
		best[j] = int64(i)
		bar = a[best[last]]
	}
}

func summing[T plainReal]() *Case {
	return define("CumSum"+named[T]()+named[T](),
		func(x *args) { cpu.CumSum(Operand[T](x, 0), Operand[T](x, 1)) },
		func(x *args) {
			dst, a := Operand[T](x, 0), Operand[T](x, 1)
			var sum T
			for i, x := range a[:len(dst)] {
				sum += x
				dst[i] = sum
			}
		}, out[T](each), in("a", each, func(r *rand.Rand, _ int) T { return T(100 * r.Float64()) }))
}

func taking[T plainReal, I num.Integer]() *Case {
	return define("Take"+named[T]()+named[I](),
		func(x *args) { must(cpu.Take(Operand[T](x, 0), Operand[T](x, 1), Operand[I](x, 2))) },
		func(x *args) {
			dst, table, index := Operand[T](x, 0), Operand[T](x, 1), Operand[I](x, 2)
			for i, at := range index[:len(dst)] {
				dst[i] = table[at]
			}
		}, out[T](each), in("table", each, anyValue[T]), in("index", each, anyIndex[I]))
}

func putting[T plainReal, I num.Integer]() *Case {
	return define("Put"+named[T]()+named[I](),
		func(x *args) { must(cpu.Put(Operand[T](x, 0), Operand[I](x, 1), Operand[T](x, 2))) },
		func(x *args) {
			dst, index, a := Operand[T](x, 0), Operand[I](x, 1), Operand[T](x, 2)
			for i, at := range index[:len(a)] {
				dst[at] = a[i]
			}
		}, out[T](each), in("index", each, anyIndex[I]), in("a", each, anyValue[T]))
}

func counting[I num.Integer](bins int) *Case {
	return define("Histogram/int64"+named[I](),
		func(x *args) { must(cpu.Histogram(Operand[int64](x, 0), Operand[I](x, 1))) },
		func(x *args) {
			counts := Operand[int64](x, 0)
			clear(counts)
			for _, v := range Operand[I](x, 1) {
				counts[v]++
			}
		}, out[int64](func(int) int { return bins }), in("a", each, func(r *rand.Rand, _ int) I { return anyIndex[I](r, bins) }))
}
