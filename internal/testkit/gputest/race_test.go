package gputest

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"text/tabwriter"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/device/num"
)

var sizes = flag.String("sizes", "10000,1000000,200000000", "the lengths that BenchmarkRace uses, each a multiple of 1000")

// heat is one event at one length.
type heat struct {
	name string
	n    int
}

// result is what a heat took, and how many bytes it read and wrote.
type result struct {
	heat
	seconds float64
	bytes   int
}

// track is what an event runs on.
type track struct {
	*testing.B
	place device.Place
	n     int
	// These hold normally distributed numbers.
	x, y *device.Vector[float32]
}

// made checks a new vector, and closes it after the event.
func made[T num.Element](b *testing.B, v *device.Vector[T], err error) *device.Vector[T] {
	if errors.Is(err, device.ErrOutOfMemory) {
		b.Skip(err)
	}
	require.NoError(b, err)
	b.Cleanup(func() { require.NoError(b, v.Close()) })
	return v
}

func output[T num.Element](t *track) *device.Vector[T] {
	v, err := device.New[T](t.place, t.n)
	return made(t.B, v, err)
}

// input returns x or y in another type.
func input[T num.Element](t *track, from *device.Vector[float32]) *device.Vector[T] {
	v := output[T](t)
	require.NoError(t, device.Convert(v, from))
	return v
}

// BenchmarkRace times each event at each length, has CUB and PyTorch do the same where
// they can run, and prints one table of it all.
func BenchmarkRace(b *testing.B) {
	p := open(b)
	var results []result
	for size := range strings.SplitSeq(*sizes, ",") {
		n, err := strconv.Atoi(size)
		require.True(b, err == nil && n > 0 && n%rowWidth == 0, "-sizes has %q, which is not a multiple of %d", size, rowWidth)
		b.Run(size, func(b *testing.B) { results = append(results, runEvents(b, p, n)...) })
	}
	if len(results) > 0 {
		printTable(b, p, results)
	}
}

func runEvents(b *testing.B, p device.Place, n int) (results []result) {
	x, err := device.Randn[float32](p, n, 1)
	made(b, x, err)
	y, err := device.Randn[float32](p, n, 2)
	made(b, y, err)
	for _, e := range events {
		r := result{heat: heat{e.name, n}}
		b.Run(e.name, func(b *testing.B) {
			bytesEach, work := e.prepare(&track{b, p, n, x, y})
			timed(b, p, work)
			r.seconds, r.bytes = b.Elapsed().Seconds()/float64(b.N), bytesEach*n
		})
		if r.seconds > 0 {
			results = append(results, r)
		}
	}
	return results
}

// printTable gives times in microseconds. The last column is the quicker peer's time over ours.
func printTable(b *testing.B, p device.Place, results []result) {
	var heats []heat
	for _, r := range results {
		heats = append(heats, r.heat)
	}
	peers := []map[heat]float64{raceCUB(b, p, heats), racePyTorch(b, p, heats)}

	table, copyRates := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight), map[int]float64{}
	figure := func(format string, x float64, known bool) string {
		if !known {
			return "-"
		}
		return fmt.Sprintf(format, x)
	}
	lines := []string{"\non " + p.String() + "\telements\tµs\tGB/s\tof copy\tCUB µs\tPyTorch µs\tspeed-up\t"}
	for _, r := range results {
		rate := float64(r.bytes) / r.seconds / 1e9
		if r.name == events[0].name {
			copyRates[r.n] = rate
		}
		cells := []string{r.name, strconv.Itoa(r.n), figure("%.2f", 1e6*r.seconds, true), figure("%.1f", rate, rate > 0),
			figure("%.0f%%", 100*rate/copyRates[r.n], rate > 0 && copyRates[r.n] > 0)}
		best := 0.0
		for _, peer := range peers {
			seconds, ran := peer[r.heat]
			if cells = append(cells, figure("%.2f", 1e6*seconds, ran)); ran && (best == 0 || seconds < best) {
				best = seconds
			}
		}
		lines = append(lines, strings.Join(append(cells, figure("%.2f", best/r.seconds, best > 0), ""), "\t"))
	}
	_, err := fmt.Fprintln(table, strings.Join(lines, "\n"))
	require.NoError(b, errors.Join(err, table.Flush()))
}
