package device

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/lanewise-go/lanewise/asm"
	"github.com/lanewise-go/lanewise/internal/run/backend"
)

// CPUPlace is a place in host memory, pinned or not. The zero value is cpu.
type CPUPlace struct{ pinned, indexed bool }

// AsCPU returns p as a CPUPlace, if it is cpu or cuda_pinned.
func (p Place) AsCPU() (CPUPlace, bool) {
	if p.kind != KindCPU && p.kind != KindPinned {
		return CPUPlace{}, false
	}
	return CPUPlace{p.kind == KindPinned, p.indexed}, true
}

// Place returns the general form of p.
func (p CPUPlace) Place() Place {
	if p.pinned {
		return Pinned()
	}
	return Place{kind: KindCPU, indexed: p.indexed}
}

// String returns the text of p's Place.
func (p CPUPlace) String() string { return p.Place().String() }

// Pinned reports whether p is cuda_pinned.
func (p CPUPlace) Pinned() bool { return p.pinned }

// ISA returns the instruction set in use, as cpu.ISA does.
func (CPUPlace) ISA() string { return asm.Names[asm.Level] }

// Cores returns how many processors the program may use at once.
func (CPUPlace) Cores() int { return runtime.GOMAXPROCS(0) }

// ordinal is an index whose zero value is 0, where a Place's is none.
type ordinal struct {
	index    int
	unstated bool
}

func (p Place) ordinal() ordinal { return ordinal{p.index, !p.indexed} }

func (o ordinal) place(k Kind) Place { return Place{k, !o.unstated, o.index} }

// CUDAPlace is an NVIDIA GPU. The zero value is cuda:0.
type CUDAPlace struct{ ordinal ordinal }

// AsCUDA returns p as a CUDAPlace, if it is one.
func (p Place) AsCUDA() (CUDAPlace, bool) {
	if p.kind != KindCUDA {
		return CUDAPlace{}, false
	}
	return CUDAPlace{p.ordinal()}, true
}

// Place returns the general form of p.
func (p CUDAPlace) Place() Place { return p.ordinal.place(KindCUDA) }

// String returns the text of p's Place.
func (p CUDAPlace) String() string { return p.Place().String() }

// Index returns the GPU's number, which is 0 if the place did not state one.
func (p CUDAPlace) Index() int { return p.ordinal.index }

// Name returns the GPU's model.
func (p CUDAPlace) Name() (string, error) {
	d, err := p.Place().describe("CUDAPlace.Name")
	return d.Name, err
}

// ComputeCapability returns the GPU's generation, such as 9, 0.
func (p CUDAPlace) ComputeCapability() (major, minor int, err error) {
	d, err := p.Place().describe("CUDAPlace.ComputeCapability")
	return d.Major, d.Minor, err
}

// Memory returns how many bytes of the GPU's memory are free now, and how many it has.
func (p CUDAPlace) Memory() (free, total uint64, err error) {
	d, err := p.Place().describe("CUDAPlace.Memory")
	return d.Free, d.Total, err
}

// SYCLPlace is an OpenCL device. The zero value is sycl:0.
type SYCLPlace struct {
	kind    Kind // counted from KindSYCL
	ordinal ordinal
}

// AsSYCL returns p as a SYCLPlace, if it is sycl, sycl:cpu or sycl:gpu.
func (p Place) AsSYCL() (SYCLPlace, bool) {
	if !p.kind.sycl() {
		return SYCLPlace{}, false
	}
	return SYCLPlace{p.kind - KindSYCL, p.ordinal()}, true
}

// Place returns the general form of p.
func (p SYCLPlace) Place() Place { return p.ordinal.place(KindSYCL + p.kind) }

// String returns the text of p's Place.
func (p SYCLPlace) String() string { return p.Place().String() }

// Index returns the device's number among its kind, which is 0 if the place did not state one.
func (p SYCLPlace) Index() int { return p.ordinal.index }

// Name returns the device's name, as its driver gives it.
func (p SYCLPlace) Name() (string, error) {
	d, err := p.Place().describe("SYCLPlace.Name")
	return d.Name, err
}

// Memory returns how many bytes of memory the device has.
func (p SYCLPlace) Memory() (total uint64, err error) {
	d, err := p.Place().describe("SYCLPlace.Memory")
	return d.Total, err
}

func (p Place) describe(function string) (d backend.Description, err error) {
	device, err := p.open()
	if err == nil {
		d, err = device.Describe()
	}
	return d, failed(function, err)
}

// Handlers are the branches of [Dispatch], one for each kind of place. Those that are not needed may be nil.
type Handlers struct {
	CPU  func(CPUPlace) error // pinned memory comes here too
	CUDA func(CUDAPlace) error
	SYCL func(SYCLPlace) error
	Meta func() error
}

// Dispatch calls the handler for p's kind and returns its error. If there is
// none, the error is [errors.ErrUnsupported].
func Dispatch(p Place, h Handlers) error {
	if typed, ok := p.AsCPU(); ok && h.CPU != nil {
		return h.CPU(typed)
	}
	if typed, ok := p.AsCUDA(); ok && h.CUDA != nil {
		return h.CUDA(typed)
	}
	if typed, ok := p.AsSYCL(); ok && h.SYCL != nil {
		return h.SYCL(typed)
	}
	if p.kind == KindMeta && h.Meta != nil {
		return h.Meta()
	}
	return fmt.Errorf("device.Dispatch: %w: no handler for %v", errors.ErrUnsupported, p)
}
