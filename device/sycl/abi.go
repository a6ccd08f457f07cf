package sycl

import (
	"fmt"
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/fault"
	"github.com/lanewise-go/lanewise/internal/run/dynlib"
)

// These are all in OpenCL 1.2.
var (
	functions dynlib.Table

	clGetPlatformIDs     = functions.Add("clGetPlatformIDs", "488")
	clGetDeviceIDs       = functions.Add("clGetDeviceIDs", "88488")
	clGetDeviceInfo      = functions.Add("clGetDeviceInfo", "84888")
	clCreateContext      = functions.Add("clCreateContext", "848888")
	clCreateCommandQueue = functions.Add("clCreateCommandQueue", "8888")
	clFlush              = functions.Add("clFlush", "8")

	clEnqueueMarkerWithWaitList = functions.Add("clEnqueueMarkerWithWaitList", "8488")
	clWaitForEvents             = functions.Add("clWaitForEvents", "48")
	clReleaseEvent              = functions.Add("clReleaseEvent", "8")

	clCreateBuffer       = functions.Add("clCreateBuffer", "88888")
	clReleaseMemObject   = functions.Add("clReleaseMemObject", "8")
	clEnqueueWriteBuffer = functions.Add("clEnqueueWriteBuffer", "884888488")
	clEnqueueReadBuffer  = functions.Add("clEnqueueReadBuffer", "884888488")
	clEnqueueFillBuffer  = functions.Add("clEnqueueFillBuffer", "888888488")
	clEnqueueCopyBuffer  = functions.Add("clEnqueueCopyBuffer", "888888488")

	clCreateProgramWithSource = functions.Add("clCreateProgramWithSource", "84888")
	clBuildProgram            = functions.Add("clBuildProgram", "848888")
	clGetProgramBuildInfo     = functions.Add("clGetProgramBuildInfo", "884888")
	clReleaseProgram          = functions.Add("clReleaseProgram", "8")
	clCreateKernel            = functions.Add("clCreateKernel", "888")
	clReleaseKernel           = functions.Add("clReleaseKernel", "8")
	clSetKernelArg            = functions.Add("clSetKernelArg", "8488")
	clEnqueueNDRangeKernel    = functions.Add("clEnqueueNDRangeKernel", "884888488")
)

const (
	typeCPU = 1 << 1
	typeGPU = 1 << 2
	typeAll = 0xffffffff

	deviceType          = 0x1000
	deviceGroupSize     = 0x1004
	deviceAddressBits   = 0x100d
	deviceLargestBuffer = 0x1010
	deviceParameterSize = 0x1017
	deviceFloat32       = 0x101b
	deviceMemory        = 0x101f
	deviceLittleEndian  = 0x1026
	deviceName          = 0x102b
	deviceProfile       = 0x102e
	deviceExtensions    = 0x1030
	deviceFloat64       = 0x1032
	programBuildLog     = 0x1183

	floatSubnormals      = 1 << 0
	floatRoundedDivision = 1 << 7

	memoryReadWrite = 1 << 0
	memoryCopyHost  = 1 << 5

	blocking = 1

	errorAllocation = -4
	errorResources  = -5
	errorHostMemory = -6
	errorBufferSize = -61
)

// errorNames has the errors that correct calls can meet.
var errorNames = map[int32]string{
	-1: "CL_DEVICE_NOT_FOUND", -2: "CL_DEVICE_NOT_AVAILABLE", -3: "CL_COMPILER_NOT_AVAILABLE",
	errorAllocation: "CL_MEM_OBJECT_ALLOCATION_FAILURE", errorResources: "CL_OUT_OF_RESOURCES", errorHostMemory: "CL_OUT_OF_HOST_MEMORY",
	-11: "CL_BUILD_PROGRAM_FAILURE", -14: "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST", -36: "CL_INVALID_COMMAND_QUEUE",
	-54: "CL_INVALID_WORK_GROUP_SIZE", errorBufferSize: "CL_INVALID_BUFFER_SIZE", -1001: "CL_PLATFORM_NOT_FOUND_KHR",
}

func check(f *dynlib.Function, code int32) error {
	name, known := errorNames[code]
	switch {
	case code == 0:
		return nil
	case code == errorAllocation, code == errorHostMemory, code == errorBufferSize,
		code == errorResources && f == clEnqueueFillBuffer: // how some runtimes refuse a buffer's first use
		return fmt.Errorf("%w: %s: %s", fault.ErrOutOfMemory, f.Name, name)
	case known:
		return fmt.Errorf("%s: %s", f.Name, name)
	}
	return fmt.Errorf("%s: OpenCL error %d", f.Name, code)
}

// call calls a function that returns a status.
//
//go:uintptrescapes
func call(f *dynlib.Function, args ...uintptr) error { return check(f, int32(f.Call(args...))) }

// callAfter calls a function whose first arguments are already in a slice.
//
//go:uintptrescapes
func callAfter(f *dynlib.Function, first []uintptr, rest ...uintptr) uintptr {
	return f.Call(append(first, rest...)...)
}

// create calls a function that returns an object, and adds the argument for its status.
//
//go:uintptrescapes
func create(f *dynlib.Function, args ...uintptr) (uintptr, error) {
	var code int32
	object := callAfter(f, args, uintptr(unsafe.Pointer(&code)))
	return object, check(f, code)
}

// list calls a function that lists objects, and adds the arguments for them.
func list(f *dynlib.Function, args ...uintptr) ([]uintptr, error) {
	var objects [256]uintptr
	var count uint32
	code := callAfter(f, args, uintptr(len(objects)), uintptr(unsafe.Pointer(&objects)), uintptr(unsafe.Pointer(&count)))
	return objects[:min(int(count), len(objects))], check(f, int32(code))
}

// info returns a fact about a device, or zero if the runtime does not tell.
func info[T uint32 | uint64 | [8192]byte](device, name uintptr) (value T) {
	clGetDeviceInfo.Call(device, name, unsafe.Sizeof(value), uintptr(unsafe.Pointer(&value)), 0)
	return value
}

func textInfo(device, name uintptr) string {
	text := info[[8192]byte](device, name)
	return dynlib.GoString(text[:])
}
