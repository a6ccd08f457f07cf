package gputest

import (
	"errors"
	"flag"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device"
	_ "github.com/lanewise-go/lanewise/device/cuda"
	"github.com/lanewise-go/lanewise/device/expr"
	_ "github.com/lanewise-go/lanewise/device/sycl"
	"github.com/lanewise-go/lanewise/internal/testkit/conformance"
	"github.com/lanewise-go/lanewise/internal/testkit/standin"
)

var (
	place      device.Place
	useStandIn = flag.Bool("standin", false, "use the stand-in for the CUDA driver")
)

func init() {
	flag.Var(&place, "place", "where to run, which must then exist (default cuda:0, if there is one)")
}

// open returns the place, and skips only if none was asked for and there is no GPU.
func open(t testing.TB) device.Place {
	t.Helper()
	if *useStandIn {
		standin.Use(t, false)
	}
	if place != (device.Place{}) {
		require.NoError(t, device.Synchronize(place))
		return place
	}
	if err := device.Synchronize(device.CUDA(0)); errors.Is(err, device.ErrNoDevice) {
		t.Skip(err)
	}
	return device.CUDA(0)
}

func TestConformance(t *testing.T) {
	p := open(t)
	conformance.Run(t, p)
	conformance.Queued(t, p)
	if p.Kind() == device.KindCUDA {
		t.Run("Pinned", func(t *testing.T) { conformance.Run(t, device.Pinned()) })
	}
}

func TestOrders(t *testing.T) {
	p := open(t)
	if conformance.OrdersOfEachWidth(t, p, true); !*useStandIn {
		conformance.LongOrders(t, p)
	}
}

func TestCatalogue(t *testing.T) { conformance.Catalogue(t, open(t), conformance.Every(1)) }

func TestFormulas(t *testing.T) {
	p := open(t)
	conformance.RandomFormulas(t, p, 60)
	conformance.RandomRuns(t, p, 6, 300)
	if p.Kind() != device.KindCPU && p.Kind() != device.KindPinned {
		conformance.RandomLoops(t, p, 60)
	}
	if p.Kind() == device.KindCUDA { // elsewhere a formula's code is that of the kernels
		conformance.CatalogueAsFormulas(t, p, conformance.Every(1))
	}
}

func TestIndexesPast32Bits(t *testing.T) {
	p, length := open(t), uint64(1<<32+12_345)
	if *useStandIn || length > math.MaxInt {
		t.Skip("too long for this machine")
	}
	n := int(length)
	v, err := device.Full[uint8](p, n, 1)
	if errors.Is(err, device.ErrOutOfMemory) {
		t.Skip(err)
	}
	require.NoError(t, errors.Join(err, v.At(n-2).Store(10), device.Add(v, v, v), expr.Eval(v, expr.AddScalar(expr.Of(v), 1))))
	whole, wholeErr := device.Sum[int](v)
	float, floatErr := expr.Sum[float64](expr.Of(v))
	at, atErr := device.ArgMax(v)
	require.NoError(t, errors.Join(wholeErr, floatErr, atErr))
	require.Equal(t, []int{3*n + 18, 3*n + 18, n - 2}, []int{whole, int(float), at})

	counts, countsErr := device.New[int](p, 22)
	best, bestErr := device.New[int](p, 2)
	require.NoError(t, errors.Join(countsErr, bestErr, device.Histogram(counts, v), device.TopK(best, v), v.Close()))
	counted, countsErr := counts.ToSlice()
	found, bestErr := best.ToSlice()
	require.NoError(t, errors.Join(countsErr, bestErr, counts.Close(), best.Close()))
	require.Equal(t, []int{n - 1, 1, n - 2, 0}, []int{counted[3], counted[21], found[0], found[1]})
}
