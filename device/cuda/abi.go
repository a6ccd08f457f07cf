package cuda

import (
	"fmt"
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/fault"
	"github.com/lanewise-go/lanewise/internal/run/dynlib"
)

// A test checks everything in this file against cuda.h. Where a name has a _v2 form,
// the plain one is the old 32-bit interface.
var (
	functions dynlib.Table

	cuInit                   = functions.Add("cuInit", "4")
	cuDriverGetVersion       = functions.Add("cuDriverGetVersion", "8")
	cuGetErrorName           = functions.Add("cuGetErrorName", "48")
	cuDeviceGetCount         = functions.Add("cuDeviceGetCount", "8")
	cuDeviceGet              = functions.Add("cuDeviceGet", "84")
	cuDeviceGetName          = functions.Add("cuDeviceGetName", "844")
	cuDeviceGetAttribute     = functions.Add("cuDeviceGetAttribute", "844")
	cuDevicePrimaryCtxRetain = functions.Add("cuDevicePrimaryCtxRetain", "84")
	cuCtxPushCurrent         = functions.Add("cuCtxPushCurrent_v2", "8")
	cuCtxPopCurrent          = functions.Add("cuCtxPopCurrent_v2", "8")
	cuStreamCreate           = functions.Add("cuStreamCreate", "84")
	cuEventCreate            = functions.Add("cuEventCreate", "84")
	cuEventRecord            = functions.Add("cuEventRecord", "88")
	cuEventSynchronize       = functions.Add("cuEventSynchronize", "8")

	cuMemGetInfo            = functions.Add("cuMemGetInfo_v2", "88")
	cuMemPoolCreate         = functions.Add("cuMemPoolCreate", "88")
	cuMemPoolSetAttribute   = functions.Add("cuMemPoolSetAttribute", "848")
	cuMemPoolGetAttribute   = functions.Add("cuMemPoolGetAttribute", "848")
	cuMemPoolTrimTo         = functions.Add("cuMemPoolTrimTo", "88")
	cuMemAllocFromPoolAsync = functions.Add("cuMemAllocFromPoolAsync", "8888")
	cuMemFreeAsync          = functions.Add("cuMemFreeAsync", "88")
	cuMemAlloc              = functions.Add("cuMemAlloc_v2", "88")
	cuMemFree               = functions.Add("cuMemFree_v2", "8")
	cuMemGetAddressRange    = functions.Add("cuMemGetAddressRange_v2", "888")
	cuMemHostAlloc          = functions.Add("cuMemHostAlloc", "884")
	cuMemHostRegister       = functions.Add("cuMemHostRegister_v2", "884")
	cuMemHostUnregister     = functions.Add("cuMemHostUnregister", "8")
	cuPointerGetAttribute   = functions.Add("cuPointerGetAttribute", "848")
	cuMemcpyHtoDAsync       = functions.Add("cuMemcpyHtoDAsync_v2", "8888")
	cuMemcpyDtoHAsync       = functions.Add("cuMemcpyDtoHAsync_v2", "8888")
	cuMemcpyDtoDAsync       = functions.Add("cuMemcpyDtoDAsync_v2", "8888")

	cuModuleLoadDataEx  = functions.Add("cuModuleLoadDataEx", "88488")
	cuModuleUnload      = functions.Add("cuModuleUnload", "8")
	cuModuleGetFunction = functions.Add("cuModuleGetFunction", "888")
	cuLaunchKernel      = functions.Add("cuLaunchKernel", "84444444888")
)

const (
	errorInvalidValue = 1
	errorOutOfMemory  = 2
	errorNotFound     = 500

	attributeMode  = 20
	attributeMajor = 75
	attributeMinor = 76
	attributePools = 115

	poolReleaseThreshold = 4
	poolReserved         = 5
	poolUsed             = 7

	pointerMemoryType = 2
	pointerOrdinal    = 9
	pointerRangeStart = 11

	jitErrorLog     = 5
	jitErrorLogSize = 6

	allocationPinned = 1
	locationDevice   = 1
	memoryDevice     = 2
	registerPortable = 1
	streamDefault    = 0
	eventUntimed     = 2
	modeProhibited   = 2
)

// poolProperties is CUmemPoolProps.
type poolProperties struct {
	allocationType, _        uint32
	locationType, locationID int32
	_                        [72]byte
}

// driverError is a CUresult other than success.
type driverError struct {
	function string
	code     uint32
}

func (e driverError) Error() string {
	var name *byte
	if uint32(cuGetErrorName.Call(uintptr(e.code), uintptr(unsafe.Pointer(&name)))) != 0 {
		return fmt.Sprintf("%s: CUDA error %d", e.function, e.code)
	}
	length := 0
	for *(*byte)(unsafe.Add(unsafe.Pointer(name), length)) != 0 {
		length++
	}
	return e.function + ": " + unsafe.String(name, length)
}

func (e driverError) Is(target error) bool {
	return e.code == errorOutOfMemory && target == fault.ErrOutOfMemory
}

// call calls a function that needs no context, or whose context is bound.
//
//go:uintptrescapes
func call(f *dynlib.Function, args ...uintptr) error {
	if code := uint32(f.Call(args...)); code != 0 {
		return driverError{f.Name, code}
	}
	return nil
}
