// Package backend is the one interface through which package device reaches
// memory and kernels that are not the CPU's. Every method may be called from many
// goroutines, and its errors wrap those of package fault where one fits.
package backend

import (
	"sync"

	"github.com/lanewise-go/lanewise/internal/kernel"
)

// Backend finds the devices of one kind of place.
type Backend interface {
	// Usable returns, in order, the indexes of the devices that Open will not refuse for
	// what they are. There are none, and never a crash, with no driver.
	Usable() []int
	// Open returns the same Device each time for one device, or ErrNoDevice with the reason.
	Open(index int) (Device, error)
}

var backends sync.Map

// Register makes b serve the places of a kind, which is named as it prints: "cuda",
// "sycl", "sycl:cpu" or "sycl:gpu".
func Register(kind string, b Backend) { backends.Store(kind, b) }

// Lookup returns the back end of a kind of place, if its package has been imported.
func Lookup(kind string) (b Backend, ok bool) {
	value, _ := backends.Load(kind)
	b, ok = value.(Backend)
	return b, ok
}

// Buffer is memory on a device. One that becomes unreachable frees itself.
type Buffer interface {
	// Addr is where the buffer starts, aligned for every type. Live buffers of one
	// device have ranges that overlap only if their memory does.
	Addr() uint64
	// Free gives the memory back once queued work is done with it. Any later use,
	// from any goroutine, is ErrClosed.
	Free() error
}

// Span is a position in a buffer, aligned to one part of an element.
type Span struct {
	Buffer Buffer
	Offset int // in bytes
}

// Call is a kernel with its arguments. N is above 0, every span has N elements,
// and an output is either the same elements as another operand or apart from it.
type Call struct {
	Kernel  *kernel.Kernel
	N       int
	Vectors [kernel.MaxOperands]Span
	Scalars kernel.Words
	// Locates asks a minimum or a maximum for the index of its first occurrence, in Lo.
	Locates bool
}

// Device queues work and does it in order.
type Device interface {
	// Alloc returns more than 0 bytes with any contents.
	Alloc(bytes int) (Buffer, error)
	// Upload and Download are complete when they return.
	Upload(dst Span, src []byte) error
	Download(dst []byte, src Span) error
	// Copy copies between spans of this device that do not overlap.
	Copy(dst, src Span, bytes int) error

	// Run does what kernel.Func does, for any N: a reduction gives its whole result,
	// in the order of host.Fold. A filter's output is apart from its inputs; it is
	// told the room there in Scalars.Lo, returns how many it keeps, and writes none
	// unless all fit. Run waits only if it has a result to give: that of a reduction,
	// a search, a filter or a division by a vector. References come here too, as calls with N of 1.
	Run(c Call) (kernel.Words, error)
	Looper
	// Order sorts, scans, gathers, scatters or counts. It waits only if there can be a bad index.
	Order(c Ordering) (badIndex bool, err error)
	// Synchronize waits for all queued work.
	Synchronize() error

	Describe() (Description, error)
}

// Description is what a typed place tells of its device.
type Description struct {
	Name         string
	Major, Minor int    // CUDA's compute capability
	Free, Total  uint64 // bytes of memory; Free is 0 where the driver does not tell
}

// Pinner is a Device that can lock host memory, to copy it faster.
type Pinner interface {
	// Pin locks memory, which starts and ends on page boundaries, until the buffer is freed.
	Pin(memory []byte) (Buffer, error)
}

// Adopter is a Device that can work on memory that another library owns.
type Adopter interface {
	// Adopt checks that the range is this device's memory. Freeing the buffer leaves it alone.
	Adopt(addr uint64, bytes int) (Buffer, error)
}
