package gputest

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/expr"
	"github.com/lanewise-go/lanewise/device/num"
	"github.com/lanewise-go/lanewise/internal/compile/toolkit"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/standin"
)

var operandBytes = flag.Int("bytes", 1<<30, "the size of the widest operand in bandwidth benchmarks")

// timed runs work once, so that it is compiled, then b.N times, and waits for it all.
func timed(b *testing.B, p device.Place, work func() error) {
	require.NoError(b, errors.Join(work(), device.Synchronize(p)))
	b.ResetTimer()
	for range b.N {
		if err := work(); err != nil {
			b.Fatal(err)
		}
	}
	require.NoError(b, device.Synchronize(p))
	b.StopTimer()
}

// operands are three vectors of bytes, to be viewed as any type.
type operands struct {
	*testing.B
	place    device.Place
	memory   [3]*device.Vector[uint8]
	copyRate float64
}

// as returns the start of an operand as n elements.
func as[T num.Number](o *operands, operand, n int) *device.Vector[T] {
	whole, err := device.Reinterpret[T](o.memory[operand])
	require.NoError(o, err)
	v, err := whole.Slice(0, n)
	require.NoError(o, err)
	return v
}

// measure reports the rate of reads plus writes, alone and against the copy's.
func (o *operands) measure(name string, bytes int, work func() error) (rate float64) {
	o.Run(name, func(b *testing.B) {
		timed(b, o.place, work)
		rate = float64(bytes) * float64(b.N) / b.Elapsed().Seconds() / 1e9
		if b.ReportMetric(rate, "GB/s"); o.copyRate > 0 {
			b.ReportMetric(100*rate/o.copyRate, "%copy")
		}
	})
	return rate
}

func width[T num.Number](o *operands) {
	t := num.TypeOf[T]()
	n := kernel.Count(t, *operandBytes)
	dst, x, y, two := as[T](o, 0, n), as[T](o, 1, n), as[T](o, 2, n), num.Cast[T](2)
	o.measure("Add/"+t.String(), 3**operandBytes, func() error { return device.Add(dst, x, y) })
	o.measure("AddScalar/"+t.String(), 2**operandBytes, func() error { return device.AddScalar(dst, x, two) })
}

func BenchmarkBandwidth(b *testing.B) {
	o, bytes := &operands{B: b, place: open(b)}, *operandBytes
	for i := range o.memory {
		v, err := device.Full[uint8](o.place, bytes, 0x3c) // an ordinary number in every type
		require.NoError(b, err)
		b.Cleanup(func() { require.NoError(b, v.Close()) })
		o.memory[i] = v
	}
	o.copyRate = o.measure("Copy", 2*bytes, func() error { return device.Copy(o.memory[0], o.memory[1]) })
	width[int8](o)
	width[num.Float16](o)
	width[float32](o)
	width[float64](o)
	width[complex128](o)

	n := bytes / 4
	dst, x, y, halves := as[float32](o, 0, n), as[float32](o, 1, n), as[float32](o, 2, n), as[num.Float16](o, 0, n)
	o.measure("Convert/Float16/float32", 6*n, func() error { return device.Convert(halves, x) })
	formula := expr.Clamp(expr.Add(expr.MulScalar(expr.Of(x), 3), expr.Of(y)), -1, 1)
	o.measure("Formula/float32", 12*n, func() error { return expr.Eval(dst, formula) })
	o.measure("Sum/float32", 4*n, func() error { _, err := device.Sum[float32](x); return err })
	o.measure("MaxOf/float32", 4*n, func() error { _, _, err := device.MaxOf(x); return err })

	flags := make([]bool, n)
	for i := range flags {
		flags[i] = i%4 < 2
	}
	mask, err := device.FromSlice(o.place, flags)
	require.NoError(b, err)
	o.measure("Filter/float32", (1+4+2)*n, func() error { _, err := device.Filter(dst, mask, x); return err })
	require.NoError(b, mask.Close())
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
			require.NoError(b, errors.Join(c.work(), c.work(), device.Synchronize(p))) // two make a batch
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
