// Package sorting writes the vector code behind sorts and running sums, once for every
// target. The generator puts it in package asm, and package order calls it.
//
// Keys are signed integers of 32 or 64 bits, since AVX2 compares no others. Each
// routine is a kernel.Func, and says here what it makes of the arguments.
package sorting

import (
	"fmt"

	"github.com/lanewise-go/lanewise/internal/compile/code"
	"github.com/lanewise-go/lanewise/internal/compile/frame"
	"github.com/lanewise-go/lanewise/internal/compile/simd"
	"github.com/lanewise-go/lanewise/templates/lane"
)

// Routine is a function that every target has.
type Routine struct {
	Name    string
	Compile func(*simd.Target, simd.Options) (*code.Function, error)
}

// Routines lists them all.
func Routines() (all []Routine) {
	for _, bits := range []int{8, 16, 32, 64} {
		keyBits := max(bits, 32)
		all = append(all, mapping(fmt.Sprint("ToKeys", bits), keyBits, bits, toKey), mapping(fmt.Sprint("FromKeys", bits), bits, keyBits, fromKey))
	}
	for _, bits := range []int{32, 64} {
		t := lane.IntOf(bits)
		all = append(all,
			written(fmt.Sprint("Partition", bits), t, partition),
			written(fmt.Sprint("ScanInt", bits), t, scan{stored: t, parts: 1}.write))
		for registers := 2; registers <= mostRegisters; registers *= 2 {
			all = append(all, written(fmt.Sprintf("Network%dx%d", bits, registers), t, func(w writer) { sortRegisters(w, registers) }))
		}
	}
	return append(all,
		written("ScanFloat32", lane.F64, scan{stored: lane.F32, parts: 1}.write),
		written("ScanFloat64", lane.F64, scan{stored: lane.F64, parts: 1}.write),
		written("ScanComplex128", lane.F64, scan{stored: lane.F64, parts: 2}.write))
}

// toKey follows kernel.Keys, for an order that needs no more than Flip and Bias. fromKey undoes it.
func toKey(x, flip, bias lane.Value) lane.Value   { return flipNegative(x, flip).Add(bias) }
func fromKey(x, flip, bias lane.Value) lane.Value { return flipNegative(x.Sub(bias), flip) }

func flipNegative(x, flip lane.Value) lane.Value {
	return x.Xor(x.IsNegative().Select(flip, x.Bits(0)))
}

// mapping returns the routine that sets each of n elements at p0 to f of the one at p1 and
// the two scalars. It works in the narrower of the two widths.
func mapping(name string, toBits, fromBits int, f func(x, first, second lane.Value) lane.Value) Routine {
	t := lane.IntOf(min(toBits, fromBits))
	result := f(lane.Leaf(lane.Load, lane.IntOf(fromBits), 1, 0).Resize(t.Bits), lane.Leaf(lane.Param, t, 0, 0), lane.Leaf(lane.Param, t, 1, 0))
	input := lane.Operand{Layout: lane.Layout{Bits: fromBits, Parts: 1}}
	output := lane.Operand{Layout: lane.Layout{Bits: toBits, Parts: 1}, Store: []lane.Node{result.Unsigned().Resize(toBits).Node}}
	return Routine{name, func(target *simd.Target, options simd.Options) (*code.Function, error) {
		return target.Compile(lane.Program{Operands: []lane.Operand{output, input}}, options)
	}}
}

// writer builds a routine that works on lanes of one type.
type writer struct {
	*simd.Routine
	arguments    frame.Offsets
	lane         lane.Type
	lanes, bytes int // in a register
}

func written(name string, t lane.Type, write func(writer)) Routine {
	return Routine{name, func(target *simd.Target, options simd.Options) (*code.Function, error) {
		return target.Assemble(func(r *simd.Routine) {
			write(writer{r, options.Arguments, t, target.RegisterBytes / t.Bytes(), target.RegisterBytes})
		})
	}}
}

// pointer returns a register that holds p0, p1 or p2.
func (w writer) pointer(i int) code.Reg { return w.NewWord(code.Argument(w.arguments.Start(i))) }

// input stands for a register that is given to Eval, whose integers are signed.
func (w writer) input(i int) lane.Value { return simd.Input(w.lane, i).WithSign(true) }

func (w writer) eval(v lane.Value, inputs ...code.Reg) code.Reg { return w.Eval(w.lanes, inputs, v)[0] }

// plus returns a new register that holds a+b.
func (w writer) plus(a code.Reg, b code.Operand) code.Reg {
	sum := w.NewWord(code.Word(a))
	w.Update(simd.Add, sum, b)
	return sum
}

// load returns some vectors that follow one another in memory.
func (w writer) load(from code.Reg, count int) []code.Reg {
	vectors := make([]code.Reg, count)
	for i := range vectors {
		vectors[i] = w.Load(simd.Bytes(code.At(from).Plus(i*w.bytes), w.bytes), [2]bool{true})[0]
	}
	return vectors
}

func (w writer) store(to code.Operand, v code.Reg) { w.Store(simd.Bytes(to, w.bytes), v) }

// until repeats body, which may be no times, until a equals b.
func (w writer) until(a code.Reg, b code.Operand, body func()) {
	again, done := w.Function.NewLabel("again"), w.Function.NewLabel("done")
	w.JumpIf(a, simd.Equal, b, done)
	w.Function.Repeated(func() {
		w.Function.Bind(again)
		body()
		w.JumpIf(a, simd.Unequal, b, again)
	})
	w.Function.Bind(done)
}
