package sycl

import (
	"errors"
	"flag"
	"maps"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/cudasrc"
	"github.com/lanewise-go/lanewise/device"
	_ "github.com/lanewise-go/lanewise/device/cuda"
	"github.com/lanewise-go/lanewise/device/expr"
	"github.com/lanewise-go/lanewise/generated"
	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/run/backend"
	"github.com/lanewise-go/lanewise/internal/run/gpu"
	"github.com/lanewise-go/lanewise/internal/testkit/conformance"
	"github.com/lanewise-go/lanewise/internal/testkit/need"
	"github.com/lanewise-go/lanewise/internal/testkit/ordertest"
	"github.com/lanewise-go/lanewise/internal/testkit/standin"
)

var (
	full  = flag.Bool("full", false, "run the conformance suite and build every module, which takes minutes of compiling")
	every = flag.Int("every", 5, "with -full, run one kernel in this many")
)

var place = device.SYCLCPU(0)

func needLinux(t *testing.T) {
	t.Helper()
	if runtime.GOOS != "linux" || math.MaxInt == math.MaxInt32 {
		t.Skip("these tests use PoCL on 64-bit Linux")
	}
}

func needDevice(t *testing.T) {
	t.Helper()
	needLinux(t)
	need.Have(t, device.Synchronize(place))
}

func TestConformance(t *testing.T) {
	if needDevice(t); !*full {
		conformance.RandomFormulas(t, place, 2)
		return
	}
	conformance.Run(t, place)
	conformance.Queued(t, place)
	conformance.RandomLoops(t, place, 15)
}

// connected returns a driver for the first device, as if it were a GPU with some features.
func connected(t *testing.T, features gpucode.Features) *driver {
	platforms, err := list(clGetPlatformIDs)
	require.NoError(t, err)
	ids, err := list(clGetDeviceIDs, platforms[0], typeAll)
	require.NoError(t, err)
	d, err := connect(ids[0], features)
	require.NoError(t, err)
	return d
}

// registerGPUs makes some devices those of sycl:gpu, for the length of a test.
func registerGPUs(t *testing.T, devices lesser) {
	backend.Register("sycl:gpu", devices)
	t.Cleanup(func() { backend.Register("sycl:gpu", deviceTypes(typeGPU)) })
}

// On a CPU each thread takes a run of elements, so this checks the code that a GPU gets.
func TestCodeForGPUs(t *testing.T) {
	if needDevice(t); !*full {
		t.Skip("needs -full")
	}
	d := connected(t, gpucode.AllFeatures)
	conformance.Statements(t, d)
	registerGPUs(t, lesser{0: gpu.New(d, gpu.Limits{Features: d.features, Parameters: 128, Target: d.target})})
	conformance.Catalogue(t, device.SYCLGPU(0), []*kernel.Kernel{
		&generated.Filter[kernel.Int8], &generated.Filter[kernel.Complex128], &generated.MaxOf[kernel.Float32],
	})
	conformance.OrderSuite(t, device.SYCLGPU(0)).Sorts(kernel.Int16, ordertest.Any(kernel.Float16, 9000))
}

func TestCatalogue(t *testing.T) {
	needDevice(t)
	if *full {
		d := connected(t, gpucode.AllFeatures)
		d.target = gpucode.CPU // as the place builds them, which then finds them in PoCL's cache
		for _, module := range cudasrc.Modules {
			_, err := d.Load(module)
			require.NoError(t, err, module)
		}
		conformance.Catalogue(t, place, conformance.Every(*every))
		conformance.CatalogueAsFormulas(t, place, conformance.Every(97))
	} else {
		conformance.Catalogue(t, place, conformance.Every(331))
	}
}

func TestPlaces(t *testing.T) {
	needDevice(t)
	gpus, cpus := device.Count(device.KindSYCLGPU), device.Count(device.KindSYCLCPU)
	require.GreaterOrEqual(t, device.Count(device.KindSYCL), gpus+cpus)
	typed, _ := place.AsSYCL()
	name, nameErr := typed.Name()
	total, totalErr := typed.Memory()
	require.NoError(t, errors.Join(nameErr, totalErr))
	require.NotEmpty(t, name)

	// The two names of one device mix.
	a, aErr := device.FromSlice(place, []int8{1})
	b, bErr := device.New[int8](device.SYCL(gpus), 1)
	require.NoError(t, errors.Join(aErr, bErr, device.Swap(a, b), a.Close()))
	x, err := b.At(0).Load()
	require.NoError(t, errors.Join(err, b.Close()))
	require.EqualValues(t, 1, x)

	_, err = device.New[int8](device.SYCLCPU(cpus), 1)
	require.ErrorIs(t, err, device.ErrNoDevice)
	for _, bytes := range []uint64{total + 1, total - 1024} { // the second is over the limit for one buffer
		_, err = device.New[int8](place, int(bytes))
		require.ErrorIs(t, err, device.ErrOutOfMemory)
	}
}

func TestCopiesWithOtherPlaces(t *testing.T) {
	needDevice(t)
	standin.Use(t, false)
	for _, other := range []device.Place{device.CPU(), device.Pinned(), device.CUDA(1)} {
		v, err := device.FromSlice(place, []int8{1, 2})
		require.NoError(t, errors.Join(err, device.Neg(v, v)))
		there, err := v.To(other)
		require.NoError(t, errors.Join(err, there.At(1).Dec(), device.Copy(v, there)))
		require.ErrorIs(t, device.Add(v, v, there), device.ErrPlaceMismatch)
		got, err := v.ToSlice()
		require.NoError(t, errors.Join(err, v.Close(), there.Close()))
		require.Equal(t, []int8{-1, -3}, got, other)
	}
}

func TestNoRuntime(t *testing.T) {
	if needLinux(t); !need.OwnProcess(t, 1, "OCL_ICD_VENDORS="+t.TempDir()) {
		return
	}
	require.Zero(t, device.Count(device.KindSYCL))
	_, err := device.New[int8](device.SYCL(device.Any), 1)
	require.ErrorIs(t, err, device.ErrNoDevice)
	require.ErrorContains(t, err, "pocl-opencl-icd")
}

// GPUs convert Float16 by the standard functions, which the prelude avoids on x86.
func TestStandardHalf(t *testing.T) {
	if needDevice(t); need.OwnProcess(t, 1, "POCL_EXTRA_BUILD_FLAGS=-DSTANDARD_HALF") {
		conformance.CatalogueAsFormulas(t, place, []*kernel.Kernel{
			&generated.Convert[kernel.Float16][kernel.Float32], &generated.Convert[kernel.Float32][kernel.Float16],
		})
	}
}

// lesser is a back end whose device N is the CPU with the features N.
type lesser map[int]backend.Device

func (l lesser) Usable() []int { return slices.Sorted(maps.Keys(l)) }

func (l lesser) Open(features int) (backend.Device, error) { return l[features], nil }

func TestMissingFeatures(t *testing.T) {
	needDevice(t)
	require.Equal(t, gpucode.AllFeatures&^gpucode.WideAtomics, featuresOf(0xbf, 0x3f))
	require.Equal(t, gpucode.Subnormals, featuresOf(0x3f, 0))
	require.Equal(t, gpucode.Float64, featuresOf(0x06, 0x3f))

	devices := lesser{}
	for _, features := range []gpucode.Features{0, gpucode.Subnormals} {
		d := connected(t, features)
		devices[int(features)] = gpu.New(d, gpu.Limits{Features: features, Parameters: 128, Target: d.target})
		for _, module := range []string{cudasrc.Find("SumFloat64Int8").Module, cudasrc.ReferencesModule, cudasrc.Find("ConvertFloat64Int8").Module} {
			if *full && features == 0 { // with the type f64 undefined, any unguarded use fails
				_, err := d.Load(module)
				require.NoError(t, err)
			}
		}
	}
	registerGPUs(t, devices)

	refused := func(err error, feature string) {
		t.Helper()
		require.ErrorIs(t, err, errors.ErrUnsupported)
		require.ErrorContains(t, err, feature)
	}
	v, err := device.FromSlice(device.SYCLGPU(0), []float32{1, 2})
	require.NoError(t, err)
	refused(device.Add(v, v, v), "subnormals")
	refused(v.At(0).Inc(), "subnormals")

	v, err = v.To(device.SYCLGPU(int(gpucode.Subnormals)))
	require.NoError(t, errors.Join(err, device.Add(v, v, v)))
	refused(device.Div(v, v, v), "correctly rounded")
	refused(expr.Eval(v, expr.Neg(expr.Sqrt(expr.Of(v)))), "correctly rounded")
	_, err = device.Sum[float32](v)
	refused(err, "float64")
	got, err := v.ToSlice()
	require.NoError(t, err)
	require.Equal(t, []float32{2, 4}, got)
}
