package cuda

import (
	"cmp"
	"fmt"
	"runtime"
	"unsafe"

	"github.com/lanewise-go/lanewise/cudasrc"
	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/internal/run/backend"
	"github.com/lanewise-go/lanewise/internal/run/dynlib"
	"github.com/lanewise-go/lanewise/internal/run/gpu"
)

// driver is the gpu.Driver of one device. All its work goes on one stream.
type driver struct {
	ordinal  int
	device   int32
	facts    backend.Description
	stream   uintptr
	hasPools bool
	pool     uintptr          // or 0, if the card has none
	spare    map[int][]uint64 // without a pool: freed blocks, by their size
	couriers couriers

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

func (d *driver) Compile(kernels []*gpucode.Kernel) (gpu.Module, error) {
	return d.assemble(printPTX(kernels...))
}

// printPTX is a variable so that tests can have the stand-in run the kernels' C.
var printPTX = gpucode.PTX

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

func (d *driver) Unload(m gpu.Module, _ []gpu.Function) error {
	return d.call(cuModuleUnload, uintptr(m))
}

func (d *driver) Launch(f gpu.Function, groups int, buffers []gpu.Pointer, words []uint64) error {
	if count := 2*len(buffers) + len(words); count > len(d.parameters) {
		d.parameters, d.addresses = make([]uint64, count), make([]*uint64, count)
		for i := range count {
			d.addresses[i] = &d.parameters[i]
		}
	}
	for i, v := range buffers {
		d.parameters[2*i], d.parameters[2*i+1] = v.Handle, v.Offset
	}
	copy(d.parameters[2*len(buffers):], words)
	d.launch = [...]uintptr{uintptr(f), uintptr(groups), 1, 1, gpucode.GroupSize, 1, 1, 0, d.stream, uintptr(unsafe.Pointer(&d.addresses[0])), 0}
	return d.call(cuLaunchKernel, d.launch[:]...)
}
