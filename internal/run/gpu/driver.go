// Package gpu implements backend.Device for any driver with an in-order queue. It
// owns what CUDA and OpenCL have in common: lifetimes, batches of references, and the
// launches that make up a reduction, a filter or a formula.
package gpu

import (
	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/internal/run/backend"
)

// Driver is one device's queue. Running out of memory is fault.ErrOutOfMemory.
type Driver interface {
	// A [Device] calls these, and Memory.Release, from one goroutine at a time.

	Alloc(bytes int) (Memory, error)
	// Stage is Alloc with contents of up to StageBytes. It does not wait for queued work,
	// and keeps nothing of the slice.
	Stage(contents []byte) (Memory, error)
	// Trim waits for queued work, and gives freed memory back to the system.
	Trim() error
	Copy(dst, src Pointer, bytes int) error
	// Launch queues groups of gpucode.GroupSize threads. It keeps neither slice.
	Launch(f Function, groups int, buffers []Pointer, words []uint64) error
	Describe() (backend.Description, error)

	// These take time, so it calls them from any number of goroutines, beside the above.

	// Upload, Download and Synchronize wait for the work that was queued before them.
	Upload(dst Pointer, src []byte) error
	Download(dst []byte, src Pointer) error
	Synchronize() error
	// Load compiles a module of package cudasrc, and Compile makes one of some kernels.
	Load(module string) (Module, error)
	Compile(kernels []*gpucode.Kernel) (Module, error)
	Function(m Module, name string) (Function, error)
	// Unload undoes Compile and Function. No queued work uses either.
	Unload(m Module, functions []Function) error
}

// StageBytes is the most that Driver.Stage is given.
const StageBytes = batchRecords * recordBytes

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

// Plus returns the position some bytes on.
func (p Pointer) Plus(bytes int) Pointer { return Pointer{p.Handle, p.Offset + uint64(bytes)} }

// Limits says what a device's kernels may have.
type Limits struct {
	Features   gpucode.Features
	Parameters int
	Target     gpucode.Target
}
