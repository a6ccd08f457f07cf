package cuda

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"unsafe"

	"github.com/lanewise-go/lanewise/cudasrc"
	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/internal/fault"
	"github.com/lanewise-go/lanewise/internal/run/backend"
	"github.com/lanewise-go/lanewise/internal/run/dynlib"
	"github.com/lanewise-go/lanewise/internal/run/gpu"
)

// driver is the gpu.Driver of one device. All its work goes on one stream.
type driver struct {
	ordinal      int
	device       int32
	facts        backend.Description
	stream, pool uintptr

	// Arguments live here so that a launch allocates nothing.
	context, popped [1]uintptr
	previous        uintptr // only the driver writes it, and nothing reads it
	launch          [11]uintptr
	parameters      []uint64
	addresses       []*uint64 // of each parameter
}

// bind makes the context current. It belongs to the thread, which the goroutine must
// therefore keep, and pushing it leaves alone what another library has bound there.
func (d *driver) bind() error {
	runtime.LockOSThread()
	err := call(cuCtxPushCurrent, d.context[:]...)
	if err != nil {
		runtime.UnlockOSThread()
	}
	return err
}

func (d *driver) unbind() error {
	defer runtime.UnlockOSThread()
	return call(cuCtxPopCurrent, d.popped[:]...)
}

// call calls a function in the device's context.
//
//go:uintptrescapes
func (d *driver) call(f *dynlib.Function, args ...uintptr) error {
	if err := d.bind(); err != nil {
		return err
	}
	return cmp.Or(call(f, args...), d.unbind())
}

func address(p gpu.Pointer) uintptr { return uintptr(p.Handle + p.Offset) }

func (d *driver) Alloc(bytes int) (gpu.Memory, error) {
	var addr uint64
	switch err := d.call(cuMemAllocFromPoolAsync, uintptr(unsafe.Pointer(&addr)), uintptr(bytes), d.pool, d.stream); {
	case errors.Is(err, fault.ErrOutOfMemory), errors.Is(err, driverError{cuMemAllocFromPoolAsync.Name, errorInvalidValue}):
		// The size is the only argument that can be invalid.
		return gpu.Memory{}, fmt.Errorf("%w: %d bytes: %w", fault.ErrOutOfMemory, bytes, err)
	case err != nil:
		return gpu.Memory{}, err
	}
	return gpu.Memory{Handle: addr, Addr: addr, Release: func() error { return d.call(cuMemFreeAsync, uintptr(addr), d.stream) }}, nil
}

// Stage relies on the driver's taking its own copy of pageable memory before it returns.
func (d *driver) Stage(contents []byte) (gpu.Memory, error) {
	memory, err := d.Alloc(len(contents))
	if err != nil {
		return memory, err
	}
	if err := d.send(gpu.Pointer{Handle: memory.Handle}, contents); err != nil {
		return gpu.Memory{}, errors.Join(err, memory.Release())
	}
	return memory, nil
}

func (d *driver) Trim() error {
	if err := d.Synchronize(); err != nil {
		return err
	}
	return d.call(cuMemPoolTrimTo, d.pool, 0)
}

func (d *driver) send(dst gpu.Pointer, src []byte) error {
	return d.call(cuMemcpyHtoDAsync, address(dst), uintptr(unsafe.Pointer(&src[0])), uintptr(len(src)), d.stream)
}

// await waits for a copy, until when the driver may use its host memory.
func (d *driver) await(memory []byte, queued error) error {
	defer runtime.KeepAlive(&memory[0])
	if queued != nil {
		return queued
	}
	return d.Synchronize()
}

func (d *driver) Upload(dst gpu.Pointer, src []byte) error { return d.await(src, d.send(dst, src)) }

func (d *driver) Download(dst []byte, src gpu.Pointer) error {
	return d.await(dst, d.call(cuMemcpyDtoHAsync, uintptr(unsafe.Pointer(&dst[0])), address(src), uintptr(len(dst)), d.stream))
}

func (d *driver) Copy(dst, src gpu.Pointer, bytes int) error {
	return d.call(cuMemcpyDtoDAsync, address(dst), address(src), uintptr(bytes), d.stream)
}

func (d *driver) Load(module string) (gpu.Module, error) {
	ptx, err := cudasrc.PTX(module)
	if err != nil {
		return 0, err
	}
	return d.assemble(ptx)
}

func (d *driver) Compile(p *gpucode.Program) (gpu.Module, error) { return d.assemble(p.PTX()) }

func (d *driver) assemble(ptx string) (m gpu.Module, err error) {
	log := new([4096]byte)
	options := [...]int32{jitErrorLog, jitErrorLogSize}
	values := struct {
		log  *byte
		size uintptr
	}{&log[0], uintptr(len(log))}
	err = d.call(cuModuleLoadDataEx, uintptr(unsafe.Pointer(&m)), uintptr(unsafe.Pointer(dynlib.CString(ptx))),
		uintptr(len(options)), uintptr(unsafe.Pointer(&options)), uintptr(unsafe.Pointer(&values)))
	if message := dynlib.GoString(log[:]); err != nil && message != "" {
		err = fmt.Errorf("%w: %s", err, message)
	}
	return m, err
}

func (d *driver) Function(m gpu.Module, name string) (f gpu.Function, err error) {
	err = d.call(cuModuleGetFunction, uintptr(unsafe.Pointer(&f)), uintptr(m), uintptr(unsafe.Pointer(dynlib.CString(name))))
	return f, err
}

func (d *driver) Unload(m gpu.Module, _ gpu.Function) error {
	return d.call(cuModuleUnload, uintptr(m))
}

func (d *driver) Launch(f gpu.Function, groups int, vectors []gpu.Pointer, words []uint64) error {
	if uint64(groups) > math.MaxInt32 {
		return fmt.Errorf("%w: %d blocks are more than one launch can have", fault.ErrLength, groups)
	}
	if count := 2*len(vectors) + len(words); count > len(d.parameters) {
		d.parameters, d.addresses = make([]uint64, count), make([]*uint64, count)
		for i := range count {
			d.addresses[i] = &d.parameters[i]
		}
	}
	for i, v := range vectors {
		d.parameters[2*i], d.parameters[2*i+1] = v.Handle, v.Offset
	}
	copy(d.parameters[2*len(vectors):], words)
	d.launch = [...]uintptr{uintptr(f), uintptr(groups), 1, 1, gpucode.GroupSize, 1, 1, 0, d.stream, uintptr(unsafe.Pointer(&d.addresses[0])), 0}
	return d.call(cuLaunchKernel, d.launch[:]...)
}

func (d *driver) Synchronize() error { return d.call(cuStreamSynchronize, d.stream) }

// Describe counts what the pool keeps for reuse as free.
func (d *driver) Describe() (backend.Description, error) {
	facts := d.facts
	var reserved, used uint64
	err := cmp.Or(
		d.call(cuMemGetInfo, uintptr(unsafe.Pointer(&facts.Free)), uintptr(unsafe.Pointer(&facts.Total))),
		d.call(cuMemPoolGetAttribute, d.pool, poolReserved, uintptr(unsafe.Pointer(&reserved))),
		d.call(cuMemPoolGetAttribute, d.pool, poolUsed, uintptr(unsafe.Pointer(&used))))
	facts.Free += reserved - used
	return facts, err
}
