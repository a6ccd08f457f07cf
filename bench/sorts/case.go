// Package sorts is the benchmarks of sorts, running sums and indexes, with their plain loops.
package sorts

import (
	"fmt"
	"math"
	"math/rand/v2"
	"unsafe"

	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

// Case is a workload whose operands have lengths and values of their own.
type Case struct {
	*workload.Case
	operands []operand
}

type operand struct {
	workload.Operand
	length func(n int) int
	fill   func(memory []byte, n int, r *rand.Rand) // nil for the output
}

func define(name string, ours, loop func(*workload.Args), operands ...operand) *Case {
	repeated := func(call func(*workload.Args)) workload.Runner {
		return func(args *workload.Args, times int) {
			for range times {
				call(args)
			}
		}
	}
	c := &Case{&workload.Case{Name: name, Lanewise: repeated(ours), Loop: repeated(loop)}, operands}
	for _, o := range operands {
		c.Operands = append(c.Operands, o.Operand)
	}
	return c
}

func each(n int) int { return n }

func out[T num.Element](length func(int) int) operand {
	return operand{workload.Operand{Name: "dst", Role: workload.Out, Type: num.TypeOf[T]()}, length, nil}
}

// in is an input whose values are all drawn afresh, however many they are.
func in[T num.Element](name string, length func(int) int, draw func(r *rand.Rand, n int) T) operand {
	return operand{workload.Operand{Name: name, Role: workload.In, Type: num.TypeOf[T]()}, length, func(memory []byte, n int, r *rand.Rand) {
		values := view[T](memory)
		for i := range values {
			values[i] = draw(r, n)
		}
	}}
}

func view[T any](memory []byte) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(&memory[0])), len(memory)/int(unsafe.Sizeof(*new(T))))
}

// Operand returns all of operand i.
func Operand[T any](args *workload.Args, i int) []T { return view[T](args.Operands[i]) }

// unlearnable is more elements than a branch predictor can remember its way through.
const unlearnable = 1 << 16

// windows is the length of an input that is cut into runs of n, which the calls take in turn.
func windows(n int) int { return (unlearnable + n - 1) / n * n }

var turn int

// Window returns the run of operand 1 whose turn it is.
func Window[T any](args *workload.Args) []T {
	all := Operand[T](args, 1)
	if turn += args.N; turn+args.N > len(all) {
		turn = 0
	}
	return all[turn : turn+args.N]
}

const page = 4096

// Room returns the bytes that Place needs for n elements.
func (c *Case) Room(n int) int { return (n+unlearnable)*c.Traffic() + (2*len(c.operands)+1)*page }

// Place lays out the operands for n elements in memory, and fills the inputs. For a check, there is only one window.
func (c *Case) Place(memory []byte, n int, check bool) *workload.Args {
	const stagger = 9 * 64 // as in package workload
	args, r := &workload.Args{N: n}, rand.New(rand.NewPCG(1, uint64(n)))
	for i, o := range c.operands {
		length := o.length(n)
		if check {
			length = min(length, n)
		}
		start := int(-uintptr(unsafe.Pointer(&memory[0]))%page) + i*stagger
		end := start + length*o.Type.Size()
		args.Operands, memory = append(args.Operands, memory[start:end:end]), memory[end:]
		if o.fill != nil {
			o.fill(args.Operands[i], n, r)
		}
	}
	return args
}

// Outputs runs work once, and returns a copy of the output.
func (c *Case) Outputs(args *workload.Args, work func() error) ([][]byte, error) {
	for i := range args.Operands[0] {
		args.Operands[0][i] = 0x5a
	}
	err := work()
	return [][]byte{append([]byte(nil), args.Operands[0]...)}, err
}

// Compare returns an error unless two Outputs agree. Peers may add floats in another order, and in their own type.
func (c *Case) Compare(got, want [][]byte) error {
	t, tolerance := c.Target(), 0.0
	if c.Is("CumSum") && kernel.ClassOf(t) == kernel.Floating {
		tolerance = 1e-5
	}
	for i := range kernel.Count(t, len(want[0])) {
		if g, w := real(workload.Element(t, got[0], i)), real(workload.Element(t, want[0], i)); !(math.Abs(g-w) <= tolerance*math.Abs(w)) {
			return fmt.Errorf("dst[%d] is %v, not %v", i, g, w)
		}
	}
	return nil
}
