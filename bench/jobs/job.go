// Package jobs has the cases that are whole jobs. Lanewise's side is the code under
// examples/, called as a user would call it, so building each formula is part of its time.
package jobs

import (
	"bytes"
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

// Job is a case whose operands differ in length. Args.N counts the elements of its main one.
type Job struct {
	*workload.Case
	shape    shape
	operands []operand

	// A peer's floats may be out by this share of the largest one.
	tolerance float64
	// A peer that rounds otherwise may differ in this share of the integers or small floats.
	mismatches float64
}

// shape says which rows a job can have.
type shape struct {
	narrowest, widest int
	step              int // of which the width is a multiple
	group             int // of which the number of rows is a multiple
}

func rows(narrowest, widest int) shape { return shape{narrowest, widest, 1, 1} }

func records(width int) shape { return rows(width, width) }

var flat = records(1)

// Bytes returns the size of all the operands.
func (j *Job) Bytes(n, width int) (total int) {
	for _, o := range j.operands {
		total += o.length(n, width) * o.Type.Size()
	}
	return total
}

// Draw returns a length and a width at which the operands take about some bytes. Each
// doubling of the width is as likely as another, while at least a few rows fit.
func (j *Job) Draw(r *rand.Rand, bytes int) (n, width int) {
	const fewestGroups = 2
	s := j.shape
	width = int(math.Round(float64(s.narrowest) * math.Pow(float64(s.widest)/float64(s.narrowest), r.Float64())))
	for ; ; width = max(width*2/3, s.narrowest) {
		width -= width % s.step
		unit := width * s.group
		fixed := j.Bytes(0, width)
		groups := 8 * (bytes - fixed) / (j.Bytes(8*unit, width) - fixed) // eight fill a byte of a bitmap
		if groups >= fewestGroups || width == s.narrowest {
			return max(groups, 1) * unit, width
		}
	}
}

const page = 4096

// Room returns the memory that Place needs for operands of about some bytes.
func Room(bytes int) int { return bytes + 1<<20 }

// Place lays out the operands in memory, and fills the inputs.
func (j *Job) Place(memory []byte, n, width int, unaligned bool) *workload.Args {
	// Operands at one offset in their pages would stall loads behind unrelated stores.
	const stagger = 5 * 64
	args := &workload.Args{N: n, Width: width}
	for i, o := range j.operands {
		start := int(-uintptr(unsafe.Pointer(&memory[0]))%page) + i*stagger
		if unaligned {
			start += 8 * (1 + 2*i%7)
		}
		end := start + o.length(n, width)*o.Type.Size()
		args.Operands, memory = append(args.Operands, memory[start:end:end]), memory[end:]
		if o.values != nil {
			values := o.values(rand.New(rand.NewPCG(1, uint64(i))), o.length(n, width))
			for rest := args.Operands[i]; len(rest) > 0; {
				rest = rest[copy(rest, values):]
			}
		}
	}
	return args
}

// Outputs runs work once, and returns a copy of each operand.
func (j *Job) Outputs(args *workload.Args, work func() error) (outputs [][]byte, err error) {
	for i, o := range j.operands {
		if o.IsWritten() { // what the last run left must not pass for an answer
			copy(args.Operands[i], bytes.Repeat([]byte{0x5a}, len(args.Operands[i])))
		}
	}
	err = work()
	for _, memory := range args.Operands {
		outputs = append(outputs, slices.Clone(memory))
	}
	return outputs, err
}

// Compare returns an error unless two sets of Outputs agree. Neither may have changed an input.
func (j *Job) Compare(got, want [][]byte) error {
	for i, o := range j.operands {
		n := len(want[i]) / o.Type.Size()
		allowed, spare := 0.0, 0
		switch {
		case !o.IsWritten():
		case workload.IsInteger(o.Type) || workload.IsSmall(o.Type):
			spare = int(j.mismatches * float64(n))
		default:
			for k := range n {
				allowed = max(allowed, j.tolerance*cmplx.Abs(workload.Element(o.Type, want[i], k)))
			}
		}
		for k := range n {
			if g, w := workload.Element(o.Type, got[i], k), workload.Element(o.Type, want[i], k); !(cmplx.Abs(g-w) <= allowed) {
				if spare--; spare < 0 {
					return fmt.Errorf("%s[%d] is %v, not %v", o.Name, k, g, w)
				}
			}
		}
	}
	return nil
}

// define returns a job, given how Lanewise and plain Go do it.
func define(name string, s shape, operands []operand, ours func(*args) error, loop func(*args)) *Job {
	j := &Job{Case: &workload.Case{Name: "Job/" + name}, shape: s, operands: operands, tolerance: 1e-4}
	for _, o := range operands {
		j.Operands = append(j.Operands, o.Operand)
	}
	j.Loop = Repeated(loop)
	j.Lanewise = Repeated(func(x *args) {
		if err := ours(x); err != nil {
			panic(err) // the operands of a job always agree
		}
	})
	return j
}

// rounding marks a job in which peers may round some values the other way.
func (j *Job) rounding() *Job {
	j.mismatches = 0.02
	return j
}

// within sets the tolerance of a job's floats.
func (j *Job) within(tolerance float64) *Job {
	j.tolerance = tolerance
	return j
}

// Repeated returns the Runner of some work.
func Repeated(work func(*workload.Args)) workload.Runner {
	return func(x *workload.Args, times int) {
		for range times {
			work(x)
		}
	}
}
