package workload_test

import (
	"fmt"
	"testing"

	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
	"github.com/lanewise-go/lanewise/internal/testkit/sample"
	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

// BenchmarkKernels times every kernel beside its plain Go loop. Choose some with,
// for example, -bench 'Kernels/^Add$/float32/n=1000$'.
func BenchmarkKernels(b *testing.B) {
	var memory []byte
	for _, c := range workload.Cases {
		for _, n := range []int{16, 1000, 30_000, 12_000_000} {
			measure := func(name string, run workload.Runner) {
				b.Run(fmt.Sprintf("%s/n=%d/%s", c.Name, n, name), func(b *testing.B) {
					if run == nil {
						b.Skip("no plain loop")
					}
					if len(memory) < c.Room(n) {
						memory = make([]byte, c.Room(n))
					}
					args := c.Place(memory, n, workload.Layout{})
					run(args, 1) // takes the page faults
					b.SetBytes(int64(n * c.Traffic()))
					b.ResetTimer()
					run(args, b.N)
				})
			}
			measure("lanewise", c.Lanewise)
			measure("loop", c.Loop)
		}
	}
}

// BenchmarkSpecialValues times the functions on vectors whose first input is one special value throughout.
func BenchmarkSpecialValues(b *testing.B) {
	const n = 1000
	for _, c := range workload.Cases {
		if !c.IsFunction() || c.Has(workload.IsSmall) {
			continue
		}
		t := c.Source()
		f := oracle.FormatOf(t)
		for _, special := range []struct {
			name string
			bits uint64
		}{{"NaN", f.NaN()}, {"Inf", f.Overflow()}, {"-Inf", f.SignBit() | f.Overflow()}, {"zero", 0}, {"subnormal", 12345}} {
			args := c.Place(make([]byte, c.Room(n)), n, workload.Layout{})
			for i := range n {
				sample.Store(t, args.Operands[1], i, oracle.FromParts(t, special.bits, special.bits))
			}
			b.Run(c.Name+"/"+special.name+"/lanewise", func(b *testing.B) { c.Lanewise(args, b.N) })
			b.Run(c.Name+"/"+special.name+"/loop", func(b *testing.B) { c.Loop(args, b.N) })
		}
	}
}
