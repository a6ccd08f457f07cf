package cuda

import (
	"cmp"
	"fmt"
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

// usable lists the devices that can run our kernels, without making a context on any.
var usable = sync.OnceValue(func() (indexes []int) {
	count, _ := start()
	for index := range count {
		if _, err := identify(index); err == nil {
			indexes = append(indexes, index)
		}
	}
	return indexes
})

func (r *registry) Usable() []int { return usable() }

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
		d, err := identify(index)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", fault.ErrNoDevice, err)
		}
		if err := d.connect(); err != nil {
			return nil, err
		}
		limits := gpu.Limits{Features: gpucode.AllFeatures, Parameters: gpucode.PTXParameters, Target: gpucode.TargetOf(d.facts.Major, d.facts.Minor)}
		r.opened[index] = &card{gpu.New(d, limits), d}
	}
	return r.opened[index], nil
}

// identify finds a device, and checks that it can run our kernels.
func identify(ordinal int) (*driver, error) {
	d := &driver{ordinal: ordinal, spare: map[int][]uint64{}}
	if err := call(cuDeviceGet, uintptr(unsafe.Pointer(&d.device)), uintptr(ordinal)); err != nil {
		return nil, err
	}
	var name [256]byte
	err := call(cuDeviceGetName, uintptr(unsafe.Pointer(&name)), uintptr(len(name)), uintptr(d.device))
	attribute := func(which uintptr) int {
		var value int32
		err = cmp.Or(err, call(cuDeviceGetAttribute, uintptr(unsafe.Pointer(&value)), which, uintptr(d.device)))
		return int(value)
	}
	major, minor, mode := attribute(attributeMajor), attribute(attributeMinor), attribute(attributeMode)
	d.facts, d.hasPools = backend.Description{Name: dynlib.GoString(name[:]), Major: major, Minor: minor}, attribute(attributePools) != 0
	switch {
	case err != nil:
		return nil, err
	case 10*major+minor < oldestCapability:
		return nil, fmt.Errorf("%s has compute capability %d.%d, and the kernels need 7.5", d.facts.Name, major, minor)
	case mode == modeProhibited:
		return nil, fmt.Errorf("the compute mode of %s prohibits all use", d.facts.Name)
	}
	return d, nil
}

// connect joins the primary context, which other libraries in the process share.
func (d *driver) connect() error {
	if err := call(cuDevicePrimaryCtxRetain, uintptr(unsafe.Pointer(&d.context[0])), uintptr(d.device)); err != nil {
		return err
	}
	d.popped[0] = uintptr(unsafe.Pointer(&d.previous))
	if d.hasPools {
		if err := d.createPool(); err != nil {
			return err
		}
	}
	// A stream of this kind is in order with the default stream, which most libraries use.
	return d.call(cuStreamCreate, uintptr(unsafe.Pointer(&d.stream)), streamDefault)
}
