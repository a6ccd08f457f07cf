package gputest

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/expr"
	"github.com/lanewise-go/lanewise/internal/compile/toolkit"
	"github.com/lanewise-go/lanewise/internal/testkit/standin"
)

// timed runs work first, so that it is compiled, then b.N times, and waits for it all.
func timed(b *testing.B, p device.Place, work func() error) {
	require.NoError(b, errors.Join(work(), work(), device.Synchronize(p))) // two references make a batch
	b.ResetTimer()
	for range b.N {
		if err := work(); err != nil {
			b.Fatal(err)
		}
	}
	require.NoError(b, device.Synchronize(p))
	b.StopTimer()
}

// BenchmarkSmall times calls on 256 elements. With -standin the launches are dropped,
// which leaves the library's own time.
func BenchmarkSmall(b *testing.B) {
	p := open(b)
	v, err := device.New[int32](p, 256)
	require.NoError(b, err)
	if *useStandIn {
		standin.Discard.Set(b, 1)
	}
	i, formula := 0, expr.Neg(expr.AddScalar(expr.Of(v), 1))
	for _, c := range []struct {
		name string
		work func() error
	}{
		{"Launch", func() error { return device.Add(v, v, v) }},
		{"LaunchFormula", func() error { return expr.Eval(v, formula) }},
		{"LaunchAndWait", func() error { return errors.Join(device.Add(v, v, v), device.Synchronize(p)) }},
		{"ReferenceRun", func() error { i++; return v.At(i % 256).Add(3) }},
		{"ReferenceLoad", func() error { _, err := v.At(0).Load(); return err }},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			timed(b, p, c.work)
		})
	}
	require.NoError(b, v.Close())
}

const firstResult = "LANEWISE_FIRST_RESULT"

// TestFirstResult is the child process of the benchmark.
func TestFirstResult(t *testing.T) {
	report := os.Getenv(firstResult)
	if report == "" {
		t.Skip("only BenchmarkFirstResult runs this")
	}
	start := time.Now()
	v, err := device.FromSlice(open(t), []float32{1, 2})
	require.NoError(t, errors.Join(err, device.Add(v, v, v)))
	x, err := v.At(1).Load()
	require.NoError(t, errors.Join(err, os.WriteFile(report, []byte(strconv.Itoa(int(time.Since(start).Microseconds()))), 0o666)))
	require.EqualValues(t, 4, x)
}

// BenchmarkFirstResult times a new process from its first use of the place to the result
// of an addition, with the driver's cache of compiled code empty and then filled.
func BenchmarkFirstResult(b *testing.B) {
	p := open(b)
	for _, cache := range []string{"Cold", "Warm"} {
		b.Run(cache, func(b *testing.B) {
			dir, best := b.TempDir(), 1<<30
			for range max(b.N, 3) {
				if cache == "Cold" {
					dir = b.TempDir()
				}
				child := exec.Command(os.Args[0], "-test.run=^TestFirstResult$", "-place="+p.String(), "-standin="+strconv.FormatBool(*useStandIn))
				child.Env = append(os.Environ(), firstResult+"="+dir+"/report", "CUDA_CACHE_PATH="+dir, "POCL_CACHE_DIR="+dir)
				_, runErr := toolkit.Run(child)
				text, readErr := os.ReadFile(dir + "/report")
				microseconds, err := strconv.Atoi(strings.TrimSpace(string(text)))
				require.NoError(b, errors.Join(runErr, readErr, err))
				best = min(best, microseconds)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(best)/1000, "ms")
		})
	}
}
