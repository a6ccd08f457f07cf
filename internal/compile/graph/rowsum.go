package graph

import (
	"unsafe"

	"github.com/lanewise-go/lanewise/generated"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/templates"
)

// rowSumKernel returns the kernel that adds elements in their own type, or nil if that
// type would soon wrap or saturate. The catalogue has all but the single-precision ones.
func rowSumKernel(t kernel.Type) *kernel.Kernel {
	switch {
	case kernel.Align(t) < 4:
		return nil
	case t == kernel.Float32:
		return &float32Sum
	case t == kernel.Complex64:
		return &complex64Sum
	}
	return &generated.Sum[t][t]
}

var (
	rowSumOp = kernel.Op{Name: "RowSum", Shape: kernel.Reduce, Vectors: 1, Operands: []kernel.Operand{{Name: "a", Role: kernel.In}}}

	float32Sum = kernel.Kernel{
		Op: &rowSumOp, Funcs: [kernel.Levels]kernel.Func{sumFloat32, sumFloat32, sumFloat32},
		Cost: 4, Result: kernel.Float32, Ordered: true, Combine: addFloat32,
	}
	complex64Sum = kernel.Kernel{
		Op: &rowSumOp, Funcs: [kernel.Levels]kernel.Func{sumComplex64, sumComplex64, sumComplex64},
		Cost: 8, Result: kernel.Complex64, Ordered: true, Combine: addComplex64,
	}
)

func addFloat32(x, y kernel.Words) kernel.Words {
	return kernel.Pack(kernel.Unpack[float32](x) + kernel.Unpack[float32](y))
}

func addComplex64(x, y kernel.Words) kernel.Words {
	return kernel.Pack(kernel.Unpack[complex64](x) + kernel.Unpack[complex64](y))
}

func sumFloat32(n int, p, _, _, _ unsafe.Pointer, _ kernel.Words, _ bool) kernel.Words {
	sums := sumParts(unsafe.Slice((*float32)(p), n), 1)
	return kernel.Pack(sums[0])
}

func sumComplex64(n int, p, _, _, _ unsafe.Pointer, _ kernel.Words, _ bool) kernel.Words {
	sums := sumParts(unsafe.Slice((*float32)(p), 2*n), 2)
	return kernel.Pack(complex(sums[0], sums[1]))
}

// sumParts adds a block in the documented order, until one sum is left for each part of an element.
func sumParts(x []float32, parts int) [2]float32 {
	var lanes [templates.RowSumBytes / 4]float32
	for ; len(x) >= len(lanes); x = x[len(lanes):] {
		for j, term := range (*[len(lanes)]float32)(x) {
			lanes[j] += term
		}
	}
	for width := len(lanes) / 2; width >= parts; width /= 2 {
		for j := range width {
			lanes[j] += lanes[j+width]
		}
		if len(x) >= width {
			for j, term := range x[:width] {
				lanes[j] += term
			}
			x = x[width:]
		}
	}
	return [2]float32(lanes[:])
}
