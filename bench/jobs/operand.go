package jobs

import (
	"math/rand/v2"
	"unsafe"

	"github.com/lanewise-go/lanewise/device/cpu"
	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

type (
	args = workload.Args

	// length gives an operand's elements, from the job's and the width of its rows.
	length func(n, width int) int

	// values returns up to n elements, which are repeated to fill an input.
	values func(r *rand.Rand, n int) []byte

	operand struct {
		workload.Operand
		length length
		values values
	}
)

func each(n, _ int) int          { return n }
func perColumn(_, width int) int { return width }
func bitmap(n, _ int) int        { return (n + 7) / 8 }
func perRow(k int) length        { return func(n, width int) int { return n / width * k } }
func fixed(k int) length         { return func(int, int) int { return k } }

func out[T num.Element](name string, l length) operand {
	return operand{workload.Operand{Name: name, Role: workload.Out, Type: num.TypeOf[T]()}, l, nil}
}

// period is the most values that are drawn, which is too many for a branch predictor to learn.
const period = 1 << 16

func bytesOf[T any](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), len(s)*int(unsafe.Sizeof(s[0])))
}

// drawn is an input with values from a function.
func drawn[T num.Element](name string, l length, v values) operand {
	return operand{workload.Operand{Name: name, Role: workload.In, Type: num.TypeOf[T]()}, l, v}
}

// in is an input whose values, or their parts, are spread from lo up to hi.
func in[T num.Element](name string, l length, lo, hi float64) operand {
	return drawn[T](name, l, func(r *rand.Rand, n int) []byte {
		wide, elements := make([]complex128, min(n, period)), make([]T, min(n, period))
		for i := range wide {
			wide[i] = complex(lo+(hi-lo)*r.Float64(), lo+(hi-lo)*r.Float64())
		}
		cpu.Convert(elements, wide)
		return bytesOf(elements)
	})
}

// given is an input that always has the same elements.
func given[T num.Element](name string, elements ...T) operand {
	return drawn[T](name, fixed(len(elements)), func(*rand.Rand, int) []byte { return bytesOf(elements) })
}

func scalar[T num.Element](name string, x T) operand {
	o := given(name, x)
	o.Role = workload.Scalar
	return o
}

// blocks is an input of quantized blocks of some size, each of which starts with a scale.
func blocks[T num.Element](size int, scale func(*rand.Rand) T) operand {
	return drawn[byte]("blocks", perRow(size), func(r *rand.Rand, n int) []byte {
		memory := make([]byte, min(n, period/size*size))
		for i := range memory {
			memory[i] = byte(r.Uint32())
		}
		for start := 0; start < len(memory); start += size {
			copy(memory[start:], bytesOf([]T{scale(r)}))
		}
		return memory
	})
}

// validity is a bitmap with about one null in 16.
func validity(name string) operand {
	return drawn[byte](name, bitmap, func(r *rand.Rand, n int) []byte {
		memory := make([]byte, min(n, period))
		for i := range memory {
			memory[i] = byte(r.Uint32() | r.Uint32() | r.Uint32() | r.Uint32())
		}
		return memory
	})
}

// Slice returns the whole of operand i.
func Slice[T any](x *workload.Args, i int) []T {
	first := workload.Single[T](x, i)
	return unsafe.Slice(first, len(x.Operands[i])/int(unsafe.Sizeof(*first)))
}

// Value returns operand i as one value, which may be an array.
func Value[T any](x *workload.Args, i int) T { return *workload.Single[T](x, i) }
