package device

import (
	"errors"
	"math"
	"math/rand/v2"
	"unsafe"

	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/generated"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/host"
	"github.com/lanewise-go/lanewise/internal/run/store"
)

// Randn returns n samples of the standard normal distribution. A seed gives the
// same bits on every machine and place, and asking for more samples does not change the earlier ones.
func Randn[T num.Float](on Target, n int, seed uint64) (*Vector[T], error) {
	return create[T]("Randn", on, n, func(r store.Region) error { return fillNormal(r, num.TypeOf[T](), n, seed) })
}

// fillNormal is the method of Box and Muller: a point at a uniform angle, with
// the right radius, has two independent normal coordinates.
func fillNormal(r store.Region, t kernel.Type, n int, seed uint64) error {
	pairs := min(n/2+1, 1<<13)
	source := rand.NewPCG(seed, 0)
	uniform := func() float64 { return float64(source.Uint64()>>11+1) * 0x1p-53 } // in (0, 1]
	radius, angle, points := make([]float64, pairs), make([]float64, pairs), make([]float64, 2*pairs)
	converted := host.Allocate(2 * pairs * t.Size())
	for done := 0; done < n && !r.Meta; done += len(points) {
		for i := range pairs {
			radius[i], angle[i] = math.Sqrt(-2*logarithm(uniform())), 2*math.Pi*uniform()
		}
		count := min(len(points), n-done)
		err := errors.Join(
			mapSlices(&generated.Polar[kernel.Complex128][kernel.Float64], pairs, bytesOf(points), bytesOf(radius), bytesOf(angle)),
			mapSlices(&generated.Convert[t][kernel.Float64], count, converted, bytesOf(points)),
			r.Plus(done*t.Size()).Write(converted[:count*t.Size()]))
		if err != nil {
			return err
		}
	}
	return nil
}

func mapSlices(k *kernel.Kernel, n int, operands ...[]byte) error {
	c := host.Call{Kernel: k, N: n, Threads: 1}
	for i, operand := range operands {
		c.Vectors[i] = unsafe.Pointer(&operand[0])
	}
	return c.Map()
}

// logarithm is log m = 2 atanh((m-1)/(m+1)), by its series. The last bits of
// math.Log differ between architectures; the conversions here prevent fusing.
func logarithm(x float64) float64 {
	m, exponent := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, exponent = m+m, exponent-1
	}
	s := (m - 1) / (m + 1)
	square, sum := s*s, 0.0
	for k := 21.0; k > 0; k -= 2 {
		sum = float64(sum*square) + 2/k
	}
	return float64(float64(exponent)*math.Ln2) + float64(sum*s)
}
