package ordertest

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
	"github.com/lanewise-go/lanewise/internal/testkit/sample"
)

// Types returns the storage types that pass a test.
func Types(passes func(kernel.Type) bool) (types []kernel.Type) {
	for t := range kernel.NumTypes {
		if passes(t) {
			types = append(types, t)
		}
	}
	return types
}

// IsReal reports whether a type can be sorted.
func IsReal(t kernel.Type) bool { return oracle.IsInteger(t) || oracle.IsFloat(t) }

// Integers returns some integers in a type, which wraps them.
func Integers(t kernel.Type, integers ...int) Vector {
	return made(t, len(integers), func(i int) kernel.Words { return oracle.Wrap(t, uint64(integers[i])) })
}

func made(t kernel.Type, n int, value func(i int) kernel.Words) Vector {
	v := Vector{t, make([]kernel.Words, n)}
	for i := range v.Values {
		v.Values[i] = value(i)
	}
	return v
}

// Any returns values of every sort, NaNs and the ends of the range included.
func Any(t kernel.Type, n int) Vector { return Vector{t, sample.New(uint64(n)).Values(t, n)} }

// Ordinary returns finite values whose sum depends on its order.
func Ordinary(t kernel.Type, n int) Vector {
	source := sample.New(uint64(n))
	return made(t, n, func(int) kernel.Words { return source.Ordinary(t) })
}

// Between returns random integers from low up to high.
func Between(t kernel.Type, n, low, high int) Vector {
	r := rand.New(rand.NewPCG(uint64(n), 1))
	return made(t, n, func(int) kernel.Words { return oracle.Wrap(t, uint64(low+r.IntN(high-low))) })
}

// Shapes returns the inputs that sorts get wrong or are slow on, by name.
func Shapes(t kernel.Type, n int) map[string]Vector {
	r, random, edges := rand.New(rand.NewPCG(uint64(n), 2)), Ordinary(t, n), sample.Edges(t)
	ranking := oracle.Ranking(t, random.Values, false)
	sorted := func(i int) kernel.Words { return random.Values[ranking[i]] }
	nan := oracle.Convert(t, kernel.Float64, kernel.Words{Lo: math.Float64bits(math.NaN())})
	numbers := slices.DeleteFunc(slices.Clone(edges), func(x kernel.Words) bool { return oracle.IsNaN(t, x) })
	zeros := []kernel.Words{{}, {Lo: 1 << (8*t.Size() - 1)}}
	return map[string]Vector{
		"random":     random,
		"any":        Any(t, n),
		"sorted":     made(t, n, sorted),
		"reversed":   made(t, n, func(i int) kernel.Words { return sorted(n - 1 - i) }),
		"rotated":    made(t, n, func(i int) kernel.Words { return sorted((i + 1) % n) }),
		"constant":   made(t, n, func(int) kernel.Words { return sorted(0) }),
		"few values": made(t, n, func(int) kernel.Words { return numbers[r.IntN(len(numbers))] }),
		"organ pipe": made(t, n, func(i int) kernel.Words { return sorted(2 * min(i, n-1-i)) }),
		"sawtooth":   made(t, n, func(i int) kernel.Words { return sorted(i % 64 * n / 64) }),
		"one +0":     made(t, n, func(i int) kernel.Words { return zeros[min(n-1-i, 1)] }),
		"close":      made(t, n, func(int) kernel.Words { return oracle.Wrap(t, sorted(r.IntN(3)*(n-1)/2).Lo^r.Uint64N(100)) }),
		"NaNs": made(t, n, func(i int) kernel.Words {
			if r.IntN(8) == 0 {
				return sorted(i)
			}
			return oracle.Wrap(t, nan.Lo|r.Uint64()&(zeros[1].Lo|3))
		}),
	}
}
