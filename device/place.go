package device

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
)

// Kind is a family of places.
type Kind uint8

// The kinds of place.
const (
	KindUndefined Kind = iota // that of the zero Place
	KindCPU                   // host memory
	KindCUDA                  // an NVIDIA GPU
	KindPinned                // host memory that a GPU copies faster
	KindMeta                  // a type and a length, with no storage
	KindSYCL                  // an OpenCL device, counting GPUs first
	KindSYCLCPU               // an OpenCL device that is a CPU
	KindSYCLGPU               // an OpenCL device that is a GPU
)

// Any is the index of a place that has none. It stands for the first device.
const Any = -1

const maxIndex = 1<<15 - 1

var kinds = [...]struct {
	name     string
	maxIndex int
	backEnd  string // the package under device/ that serves it
}{
	KindUndefined: {"undefined", Any, ""},
	KindCPU:       {"cpu", 0, ""},
	KindCUDA:      {"cuda", maxIndex, "cuda"},
	KindPinned:    {"cuda_pinned", Any, "cuda"},
	KindMeta:      {"meta", Any, ""},
	KindSYCL:      {"sycl", maxIndex, "sycl"},
	KindSYCLCPU:   {"sycl:cpu", maxIndex, "sycl"},
	KindSYCLGPU:   {"sycl:gpu", maxIndex, "sycl"},
}

// String returns the name by which places of the kind print.
func (k Kind) String() string {
	if !k.defined() && k != KindUndefined {
		return "Kind(" + strconv.Itoa(int(k)) + ")"
	}
	return kinds[k].name
}

func (k Kind) defined() bool { return k != KindUndefined && int(k) < len(kinds) }

func (k Kind) sycl() bool { return k == KindSYCL || k == KindSYCLCPU || k == KindSYCLGPU }

// Place names where a vector lives. It is only a name: the device need not exist.
// Places are comparable, and the zero Place is undefined.
type Place struct {
	kind    Kind
	indexed bool
	index   int
}

func place(k Kind, i int) Place {
	if i == Any {
		return Place{kind: k}
	}
	return Place{k, true, i}
}

// CPU returns the place of ordinary memory.
func CPU() Place { return Place{kind: KindCPU} }

// Pinned returns the place of host memory that is locked for fast copies to a GPU.
func Pinned() Place { return Place{kind: KindPinned} }

// Meta returns the place whose vectors have no storage, for checking shapes.
func Meta() Place { return Place{kind: KindMeta} }

// CUDA returns the place of NVIDIA GPU i, which may be [Any].
func CUDA(i int) Place { return place(KindCUDA, i) }

// SYCL returns the place of OpenCL device i, which may be [Any]. GPUs count first.
func SYCL(i int) Place { return place(KindSYCL, i) }

// SYCLCPU returns the place of OpenCL CPU i, which may be [Any].
func SYCLCPU(i int) Place { return place(KindSYCLCPU, i) }

// SYCLGPU returns the place of OpenCL GPU i, which may be [Any].
func SYCLGPU(i int) Place { return place(KindSYCLGPU, i) }

// NewPlace returns the place of a kind and an index, which may be [Any]. An index
// that the kind cannot have is [ErrOutOfRange].
func NewPlace(k Kind, i int) (Place, error) {
	switch {
	case !k.defined():
		return Place{}, fmt.Errorf("device.NewPlace: %w: %v is not a kind of place", ErrOutOfRange, k)
	case i < Any || i > kinds[k].maxIndex:
		return Place{}, fmt.Errorf("device.NewPlace: %w: index %d, but %s", ErrOutOfRange, i, k.indexRule())
	}
	return place(k, i), nil
}

func (k Kind) indexRule() string {
	switch kinds[k].maxIndex {
	case Any:
		return k.String() + " takes no index"
	case 0:
		return k.String() + " takes only the index 0"
	}
	return fmt.Sprintf("%v takes an index from 0 to %d", k, maxIndex)
}

// Kind returns p's kind.
func (p Place) Kind() Kind { return p.kind }

// Index returns p's index, or [Any] and false if it has none.
func (p Place) Index() (i int, ok bool) {
	if !p.indexed {
		return Any, false
	}
	return p.index, true
}

// Compare orders places by kind, then index, with no index first. It returns -1, 0 or +1.
func (p Place) Compare(q Place) int {
	i, _ := p.Index()
	j, _ := q.Index()
	return cmp.Or(cmp.Compare(p.kind, q.kind), cmp.Compare(i, j))
}

// String returns the text that [Parse] reads as p, or "undefined".
func (p Place) String() string {
	if i, ok := p.Index(); ok || p.kind.sycl() {
		return p.kind.String() + ":" + strconv.Itoa(i)
	}
	return p.kind.String()
}

// MarshalText returns the text of String, or none for the undefined place.
func (p Place) MarshalText() ([]byte, error) {
	if p.kind == KindUndefined {
		return nil, nil
	}
	if i, _ := p.Index(); i < Any || i > maxIndex {
		return nil, fmt.Errorf("device: %w: %v would not read back", ErrOutOfRange, p)
	}
	return []byte(p.String()), nil
}

// UnmarshalText reads what MarshalText writes. On an error p is unchanged.
func (p *Place) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		*p = Place{}
		return nil
	}
	return p.Set(string(text))
}

// GobEncode is MarshalText for package gob, which does not use that.
func (p Place) GobEncode() ([]byte, error) { return p.MarshalText() }

// GobDecode reads what GobEncode writes.
func (p *Place) GobDecode(text []byte) error { return p.UnmarshalText(text) }

// Set parses s into p, which makes *Place a [flag.Value]. On an error p is unchanged.
func (p *Place) Set(s string) error {
	parsed, err := Parse(s)
	if err == nil {
		*p = parsed
	}
	return err
}

type placeKey struct{}

// WithPlace returns a context in which p is the default place.
func WithPlace(ctx context.Context, p Place) context.Context {
	return context.WithValue(ctx, placeKey{}, p)
}

// PlaceFrom returns the default place of a context: cpu, unless [WithPlace] set another.
func PlaceFrom(ctx context.Context) Place {
	if p, ok := ctx.Value(placeKey{}).(Place); ok && p.kind != KindUndefined {
		return p
	}
	return CPU()
}
