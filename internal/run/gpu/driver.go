// Package gpu implements backend.Device for any driver with an in-order queue. It
// owns what CUDA and OpenCL have in common: lifetimes, batches of references, and the
// launches that make up a reduction, a filter or a formula.
package gpu

import (
	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/internal/run/backend"
)

// Driver is one device's queue. A [Device] calls it from one goroutine at a time.
// Running out of memory is fault.ErrOutOfMemory.
type Driver interface {
	Alloc(bytes int) (Memory, error)
	// Stage is Alloc with contents. It need not wait for queued work.
	Stage(contents []byte) (Memory, error)
	// Trim waits for queued work, and gives freed memory back to the system.
	Trim() error

	// Upload and Download wait; Copy does not.
	Upload(dst Pointer, src []byte) error
	Download(dst []byte, src Pointer) error
	Copy(dst, src Pointer, bytes int) error

	// Load compiles a module of package cudasrc, and Compile makes one of a program.
	Load(module string) (Module, error)
	Compile(p *gpucode.Program) (Module, error)
	Function(m Module, name string) (Function, error)
	// Unload undoes Compile and Function. No queued work uses either.
	Unload(m Module, f Function) error
	// Launch queues groups of gpucode.GroupSize threads. It keeps neither slice.
	Launch(f Function, groups int, vectors []Pointer, words []uint64) error
	Synchronize() error

	Describe() (backend.Description, error)
}

// Module is a driver's handle for compiled code.
type Module uintptr

// Function is a driver's handle for a kernel in a module.
type Function uintptr

// Memory is something that a driver has acquired.
type Memory struct {
	Handle uint64 // what a kernel takes
	Addr   uint64 // as in backend.Buffer
	Bytes  int    // how much a forgotten buffer would waste; a Driver need not set it
	// Release gives the memory back once queued work is done with it.
	Release func() error
}

// Pointer is a position in memory, as a kernel takes it.
type Pointer struct{ Handle, Offset uint64 }

// Limits says what a device's kernels may have.
type Limits struct {
	Features   gpucode.Features
	Parameters int
}
