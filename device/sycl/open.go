package sycl

import (
	"errors"
	"fmt"
	"strings"
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/internal/run/backend"
	"github.com/lanewise-go/lanewise/internal/run/gpu"
)

func open(id uintptr) (backend.Device, error) {
	features := featuresOf(info[uint64](id, deviceFloat32), info[uint64](id, deviceFloat64))
	if extensions := textInfo(id, deviceExtensions); strings.Contains(extensions, "cl_khr_int64_base_atomics") &&
		strings.Contains(extensions, "cl_khr_int64_extended_atomics") {
		features |= gpucode.WideAtomics
	}
	d, err := connect(id, features)
	if err != nil {
		return nil, err
	}
	if info[uint64](id, deviceType)&typeCPU != 0 {
		d.target = gpucode.CPU
	}
	return gpu.New(d, gpu.Limits{Features: features, Parameters: int(info[uint64](id, deviceParameterSize) / 8), Target: d.target}), nil
}

// featuresOf reads a device's float32 and float64 configurations. OpenCL allows no
// shortcuts in float64, so it is there in full or not at all.
func featuresOf(single, double uint64) (features gpucode.Features) {
	if double != 0 {
		features |= gpucode.Float64
	}
	if single&floatSubnormals != 0 {
		features |= gpucode.Subnormals
	}
	if single&floatRoundedDivision != 0 {
		features |= gpucode.RoundedDivision
	}
	return features
}

// refusal returns why a device cannot run our kernels, or nil.
func refusal(id uintptr) error {
	for _, need := range []struct {
		met  bool
		what string
	}{
		{textInfo(id, deviceProfile) == "FULL_PROFILE", "the full profile, with 64-bit integers and IEEE rounding"},
		{info[uint32](id, deviceLittleEndian) != 0, "little-endian memory"},
		{info[uint32](id, deviceAddressBits) == 64, "64-bit addresses"},
		{info[uint64](id, deviceGroupSize) >= gpucode.GroupSize, fmt.Sprint("work-groups of ", gpucode.GroupSize)},
	} {
		if !need.met {
			return fmt.Errorf("%w: %s lacks %s", errors.ErrUnsupported, textInfo(id, deviceName), need.what)
		}
	}
	return nil
}

func connect(id uintptr, features gpucode.Features) (d *driver, err error) {
	if err := refusal(id); err != nil {
		return nil, err
	}
	d = &driver{device: id, features: features, target: gpucode.Portable, name: textInfo(id, deviceName), total: info[uint64](id, deviceMemory)}
	d.largest = info[uint64](id, deviceLargestBuffer)
	keepingSignals(func() {
		if d.context, err = create(clCreateContext, 0, 1, uintptr(unsafe.Pointer(&d.device)), 0, 0); err == nil {
			d.queue, err = create(clCreateCommandQueue, d.context, id, 0)
		}
	})
	return d, err
}
