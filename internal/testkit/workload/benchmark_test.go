package workload_test

import (
	"fmt"
	"testing"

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
