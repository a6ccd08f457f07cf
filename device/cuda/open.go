package cuda

import (
	"cmp"
	"fmt"
	"math"
	"runtime"
	"sync"
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/internal/fault"
	"github.com/lanewise-go/lanewise/internal/run/backend"
	"github.com/lanewise-go/lanewise/internal/run/dynlib"
	"github.com/lanewise-go/lanewise/internal/run/gpu"
)

// What the embedded PTX needs, in the driver's own notation.
const (
	oldestDriver     = 12040
	oldestCapability = 75
)

func init() { backend.Register("cuda", &cards) }

// registry is the backend.Backend.
type registry struct {
	mutex  sync.Mutex
	opened map[int]*card
}

var cards = registry{opened: map[int]*card{}}

// start loads the driver, and returns how many devices it has.
var start = sync.OnceValues(func() (int, error) {
	library := "libcuda.so.1"
	if runtime.GOOS == "windows" {
		library = "nvcuda.dll"
	}
	var version, count int32
	err := functions.Load(library)
	if err == nil {
		err = call(cuDriverGetVersion, uintptr(unsafe.Pointer(&version)))
	}
	if err == nil && version < oldestDriver {
		err = fmt.Errorf("this one is for CUDA %d.%d", version/1000, version%1000/10)
	}
	if err != nil {
		return 0, fmt.Errorf("%w: it takes an NVIDIA driver for CUDA 12.4 or later (release 550): %w", fault.ErrNoDevice, err)
	}
	if err = call(cuInit, 0); err == nil {
		err = call(cuDeviceGetCount, uintptr(unsafe.Pointer(&count)))
	}
	if err != nil {
		return 0, fmt.Errorf("%w: %w", fault.ErrNoDevice, err)
	}
	return int(count), nil
})

func (r *registry) Count() int {
	count, _ := start()
	return count
}

func (r *registry) Open(index int) (backend.Device, error) {
	c, err := r.open(index)
	if err != nil {
		return nil, err
	}
	return c, nil
}

func (r *registry) open(index int) (*card, error) {
	count, err := start()
	if err != nil {
		return nil, err
	}
	if index < 0 || index >= count {
		return nil, fmt.Errorf("%w: the driver has %d", fault.ErrNoDevice, count)
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.opened[index] == nil {
		d := &driver{ordinal: index}
		if err := d.identify(); err != nil {
			return nil, fmt.Errorf("%w: %w", fault.ErrNoDevice, err)
		}
		if err := d.connect(); err != nil {
			return nil, err
		}
		r.opened[index] = &card{gpu.New(d, gpu.Limits{Features: gpucode.AllFeatures, Parameters: gpucode.PTXParameters}), d}
	}
	return r.opened[index], nil
}

// identify finds the device, and checks that it can run our kernels.
func (d *driver) identify() error {
	var name [256]byte
	var major, minor, pools int32
	if err := call(cuDeviceGet, uintptr(unsafe.Pointer(&d.device)), uintptr(d.ordinal)); err != nil {
		return err
	}
	err := cmp.Or(
		call(cuDeviceGetName, uintptr(unsafe.Pointer(&name)), uintptr(len(name)), uintptr(d.device)),
		call(cuDeviceGetAttribute, uintptr(unsafe.Pointer(&major)), attributeMajor, uintptr(d.device)),
		call(cuDeviceGetAttribute, uintptr(unsafe.Pointer(&minor)), attributeMinor, uintptr(d.device)),
		call(cuDeviceGetAttribute, uintptr(unsafe.Pointer(&pools)), attributePools, uintptr(d.device)))
	d.facts = backend.Description{Name: dynlib.GoString(name[:]), Major: int(major), Minor: int(minor)}
	switch {
	case err != nil:
		return err
	case 10*major+minor < oldestCapability:
		return fmt.Errorf("%s has compute capability %d.%d, and the kernels need 7.5", d.facts.Name, major, minor)
	case pools == 0:
		return fmt.Errorf("the driver has no stream-ordered memory pools for %s", d.facts.Name)
	}
	return nil
}

// connect joins the primary context, which other libraries in the process share. The
// pool is our own, so that keeping freed memory changes nothing for them.
func (d *driver) connect() error {
	if err := call(cuDevicePrimaryCtxRetain, uintptr(unsafe.Pointer(&d.context[0])), uintptr(d.device)); err != nil {
		return err
	}
	d.popped[0] = uintptr(unsafe.Pointer(&d.previous))
	properties := poolProperties{allocationType: allocationPinned, locationType: locationDevice, locationID: int32(d.ordinal)}
	if err := d.call(cuMemPoolCreate, uintptr(unsafe.Pointer(&d.pool)), uintptr(unsafe.Pointer(&properties))); err != nil {
		return err
	}
	keepAll := uint64(math.MaxUint64)
	if err := d.call(cuMemPoolSetAttribute, d.pool, poolReleaseThreshold, uintptr(unsafe.Pointer(&keepAll))); err != nil {
		return err
	}
	// A stream of this kind is in order with the default stream, which most libraries use.
	return d.call(cuStreamCreate, uintptr(unsafe.Pointer(&d.stream)), streamDefault)
}
