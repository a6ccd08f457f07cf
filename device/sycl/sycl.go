// Package sycl makes the places sycl, sycl:cpu and sycl:gpu work. Import it for that alone:
//
//	import _ "github.com/lanewise-go/lanewise/device/sycl"
//
// These places use OpenCL, not SYCL itself, to reach the devices that SYCL runtimes use.
// The package loads the system's OpenCL on first use, without cgo. With none, the
// program still starts and counts 0 devices.
//
// sycl:gpu:N and sycl:cpu:N count the devices of that type across all platforms. Plain
// sycl:N counts the GPUs, then the rest. An operation for which a device lacks float64,
// subnormals or correctly rounded division gives [errors.ErrUnsupported].
package sycl

import (
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/lanewise-go/lanewise/internal/fault"
	"github.com/lanewise-go/lanewise/internal/run/backend"
)

func init() {
	backend.Register("sycl", deviceTypes(typeAll))
	backend.Register("sycl:cpu", deviceTypes(typeCPU))
	backend.Register("sycl:gpu", deviceTypes(typeGPU))
}

const whatToInstall = "install an OpenCL runtime: the GPU maker's, or for the CPU Debian's pocl-opencl-icd and ocl-icd-libopencl1"

// found is a device that a platform lists.
type found struct {
	types  deviceTypes
	usable bool
	open   func() (backend.Device, error)
}

// discover loads OpenCL and returns its devices, GPUs first.
var discover = sync.OnceValues(func() (devices []found, err error) {
	startingRuntimes(func() { devices, err = listDevices() })
	return devices, err
})

func listDevices() ([]found, error) {
	library := "libOpenCL.so.1"
	if runtime.GOOS == "windows" {
		library = "OpenCL.dll"
	}
	if err := functions.Load(library); err != nil {
		return nil, err
	}
	platforms, err := list(clGetPlatformIDs)
	var gpus, others []found
	for _, platform := range platforms {
		// A platform with no devices reports an error, which must not hide the others.
		ids, _ := list(clGetDeviceIDs, platform, typeAll)
		for _, id := range ids {
			device := found{deviceTypes(info[uint64](id, deviceType)), refusal(id) == nil, sync.OnceValues(func() (backend.Device, error) { return open(id) })}
			if device.types&typeGPU != 0 {
				gpus = append(gpus, device)
			} else {
				others = append(others, device)
			}
		}
	}
	return append(gpus, others...), err
}

// deviceTypes is the backend.Backend for the devices of some types.
type deviceTypes uint64

func (t deviceTypes) devices() ([]found, error) {
	all, err := discover()
	return slices.DeleteFunc(slices.Clone(all), func(d found) bool { return d.types&t == 0 }), err
}

func (t deviceTypes) Usable() (indexes []int) {
	devices, _ := t.devices()
	for i, device := range devices {
		if device.usable {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func (t deviceTypes) Open(index int) (backend.Device, error) {
	switch devices, err := t.devices(); {
	case err != nil:
		return nil, fmt.Errorf("%w: %w; %s", fault.ErrNoDevice, err, whatToInstall)
	case len(devices) == 0:
		return nil, fmt.Errorf("%w: OpenCL has none of this type; %s", fault.ErrNoDevice, whatToInstall)
	case index >= len(devices):
		return nil, fmt.Errorf("%w: OpenCL has %d of this type", fault.ErrNoDevice, len(devices))
	default:
		return devices[index].open()
	}
}
