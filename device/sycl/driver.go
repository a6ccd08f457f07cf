package sycl

import (
	"errors"
	"fmt"
	"sync/atomic"
	"unsafe"

	"github.com/lanewise-go/lanewise/cudasrc"
	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/internal/run/backend"
	"github.com/lanewise-go/lanewise/internal/run/dynlib"
	"github.com/lanewise-go/lanewise/internal/run/gpu"
)

// driver is the gpu.Driver of one device.
type driver struct {
	device, context, queue uintptr
	features               gpucode.Features
	target                 gpucode.Target
	name                   string

	// Some runtimes hand out more than the device has, so the count is kept here.
	used, total uint64
	largest     uint64 // the most bytes in one buffer
	lastAddr    uint64 // OpenCL has no addresses, so buffers get numbers that serve as such

	// These count from the last wait, which any goroutine may make.
	released atomic.Uint64 // bytes given up, which queued work may still hold
	queued   atomic.Int32  // commands

	// Arguments live here so that a launch allocates nothing.
	args          [9]uintptr
	value         uint64
	global, local uintptr
}

func (d *driver) transfer(f *dynlib.Function, p gpu.Pointer, memory []byte) error {
	d.startWaiting()
	return call(f, d.queue, uintptr(p.Handle), blocking, uintptr(p.Offset), uintptr(len(memory)), uintptr(unsafe.Pointer(&memory[0])), 0, 0, 0)
}

func (d *driver) Upload(dst gpu.Pointer, src []byte) error {
	return d.transfer(clEnqueueWriteBuffer, dst, src)
}

func (d *driver) Download(dst []byte, src gpu.Pointer) error {
	return d.transfer(clEnqueueReadBuffer, src, dst)
}

func (d *driver) Copy(dst, src gpu.Pointer, bytes int) error {
	return d.enqueue(clEnqueueCopyBuffer, d.queue, uintptr(src.Handle), uintptr(dst.Handle), uintptr(src.Offset), uintptr(dst.Offset), uintptr(bytes), 0, 0, 0)
}

// quick is call for arguments that point, if anywhere, into d.
func (d *driver) quick(f *dynlib.Function, args ...uintptr) error {
	return call(f, d.args[:copy(d.args[:], args)]...)
}

// enqueue queues a command and starts it. A runtime's queue has no bound, so now and
// then this waits.
func (d *driver) enqueue(f *dynlib.Function, args ...uintptr) error {
	const mostQueued = 1024
	if err := d.quick(f, args...); err != nil {
		return err
	}
	if d.queued.Add(1) >= mostQueued {
		return d.Synchronize()
	}
	return d.quick(clFlush, d.queue)
}

func (d *driver) Load(module string) (gpu.Module, error) {
	kernels, err := cudasrc.Source(module)
	if err != nil {
		return 0, err
	}
	return d.build(kernels)
}

func (d *driver) Compile(kernels []*gpucode.Kernel) (gpu.Module, error) {
	return d.build(gpucode.C(kernels...))
}

func (d *driver) build(kernels string) (gpu.Module, error) {
	options := "-cl-std=CL1.2 -w"
	if d.features&gpucode.RoundedDivision != 0 {
		options += " -cl-fp32-correctly-rounded-divide-sqrt"
	}
	if d.features&gpucode.Float64 == 0 {
		options += " -DNO_FLOAT64"
	}
	if d.target == gpucode.CPU {
		options += " -DIN_TURN=1"
	}
	source := dynlib.CString(gpucode.Unit(cudasrc.OpenCLPrelude, cudasrc.Common, kernels))
	program, err := create(clCreateProgramWithSource, d.context, 1, uintptr(unsafe.Pointer(&source)), 0)
	if err != nil {
		return 0, err
	}
	keepingSignals(func() {
		err = call(clBuildProgram, program, 1, uintptr(unsafe.Pointer(&d.device)), uintptr(unsafe.Pointer(dynlib.CString(options))), 0, 0)
	})
	if err != nil {
		log := make([]byte, 1<<20)
		logErr := call(clGetProgramBuildInfo, program, d.device, programBuildLog, uintptr(len(log)), uintptr(unsafe.Pointer(&log[0])), 0)
		return 0, errors.Join(fmt.Errorf("%w: %.2000s", err, dynlib.GoString(log)), logErr, call(clReleaseProgram, program))
	}
	return gpu.Module(program), nil
}

func (d *driver) Function(m gpu.Module, name string) (gpu.Function, error) {
	f, err := create(clCreateKernel, uintptr(m), uintptr(unsafe.Pointer(dynlib.CString(name))))
	return gpu.Function(f), err
}

func (d *driver) Unload(m gpu.Module, kernels []gpu.Function) (err error) {
	for _, f := range kernels {
		err = errors.Join(err, call(clReleaseKernel, uintptr(f)))
	}
	return errors.Join(err, call(clReleaseProgram, uintptr(m)))
}

func (d *driver) Launch(f gpu.Function, groups int, buffers []gpu.Pointer, words []uint64) (err error) {
	index := uintptr(0)
	set := func(value uint64) {
		if err == nil {
			d.value = value
			err = d.quick(clSetKernelArg, uintptr(f), index, 8, uintptr(unsafe.Pointer(&d.value)))
			index++
		}
	}
	for _, v := range buffers {
		set(v.Handle)
		set(v.Offset)
	}
	for _, word := range words {
		set(word)
	}
	if err != nil {
		return err
	}
	d.global, d.local = uintptr(groups)*gpucode.GroupSize, gpucode.GroupSize
	return d.enqueue(clEnqueueNDRangeKernel, d.queue, uintptr(f), 1, 0, uintptr(unsafe.Pointer(&d.global)), uintptr(unsafe.Pointer(&d.local)), 0, 0, 0)
}

func (d *driver) startWaiting() {
	d.queued.Store(0)
	d.released.Store(0)
}

// Synchronize waits for a marker, and so not for what other goroutines queue meanwhile.
func (d *driver) Synchronize() error {
	d.startWaiting()
	var marker uintptr
	if err := call(clEnqueueMarkerWithWaitList, d.queue, 0, 0, uintptr(unsafe.Pointer(&marker))); err != nil {
		return err
	}
	return errors.Join(call(clWaitForEvents, 1, uintptr(unsafe.Pointer(&marker))), call(clReleaseEvent, marker))
}

func (d *driver) Describe() (backend.Description, error) {
	return backend.Description{Name: d.name, Total: d.total}, nil
}
