// Package results saves measurements in benchstat's format, and reports on them.
package results

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The names of the peers that reports treat apart.
const (
	Ours = "lanewise"
	Loop = "loop"
	C    = "gcc"
)

// Key names a cell: one case at one length and layout.
type Key struct {
	Case, Group, ISA string
	Size             int // what N was drawn near
	N                int
	Layout           string
}

// Sample is one timing of one peer.
type Sample struct {
	Key
	Peer      string
	Times     int
	Nanos     float64 // for each call
	CopyShare float64 // its bytes in a second over those of a copy
}

// String returns the line that benchstat reads.
func (s Sample) String() string {
	return fmt.Sprintf("Benchmark%s/group=%s/isa=%s/size=%d/n=%d/layout=%s/peer=%s %d %.2f ns/op %.4g of-copy",
		s.Case, s.Group, s.ISA, s.Size, s.N, s.Layout, s.Peer, s.Times, s.Nanos, s.CopyShare)
}

var sampleLine = regexp.MustCompile(`^Benchmark(\S+)/group=(\S+)/isa=(\S+)/size=(\d+)/n=(\d+)/layout=(\S+)/peer=(\S+) (\d+) (\S+) ns/op (\S+) of-copy$`)

func parse(line string) (s Sample, err error) {
	fields := sampleLine.FindStringSubmatch(line)
	if fields == nil {
		return s, fmt.Errorf("not a result: %s", strconv.Quote(line))
	}
	_, err = fmt.Sscan(strings.Join(fields[1:], " "), &s.Case, &s.Group, &s.ISA, &s.Size, &s.N, &s.Layout, &s.Peer, &s.Times, &s.Nanos, &s.CopyShare)
	return s, err
}

// Notice starts a line that reports repeat, such as one about a skipped peer.
const Notice = "! "

// Cell is each peer's fastest sample.
type Cell struct {
	Key
	Peers map[string]Sample
}

// Best returns the fastest peer, which is the zero Sample if there is none.
func (c Cell) Best() Sample { return c.bestBut(Ours) }

func (c Cell) bestBut(other string) (best Sample) {
	for _, name := range slices.Sorted(maps.Keys(c.Peers)) {
		if s := c.Peers[name]; name != Ours && name != other && (best.Peer == "" || s.Nanos < best.Nanos) {
			best = s
		}
	}
	return best
}

// OverBest returns how many times faster Lanewise is than the best peer, or 0.
func (c Cell) OverBest() float64 { return c.Best().Nanos / c.Peers[Ours].Nanos }

// OverC returns how many times faster Lanewise is than C, or 0.
func (c Cell) OverC() float64 { return c.Peers[C].Nanos / c.Peers[Ours].Nanos }

// OverLibrary returns how many times faster Lanewise is than the best peer other than C, or 0.
func (c Cell) OverLibrary() float64 { return c.bestBut(C).Nanos / c.Peers[Ours].Nanos }

// OverLoop returns how many times faster Lanewise is than the plain loop, or 0.
func (c Cell) OverLoop() float64 { return c.Peers[Loop].Nanos / c.Peers[Ours].Nanos }

// CopyShare returns Lanewise's share of the copy bandwidth.
func (c Cell) CopyShare() float64 { return c.Peers[Ours].CopyShare }

// Read returns the cells made of the samples that pass a test, and the notices.
func Read(r io.Reader, keep func(Sample) bool) (cells []Cell, notices []string, err error) {
	index := map[Key]int{}
	lines := bufio.NewScanner(r)
	for lines.Scan() {
		if notice, ok := strings.CutPrefix(lines.Text(), Notice); ok && !slices.Contains(notices, notice) {
			notices = append(notices, notice)
		}
		// Lines of go test -bench may follow those of a race, and have tabs.
		if !strings.HasPrefix(lines.Text(), "Benchmark") || strings.Contains(lines.Text(), "\t") {
			continue
		}
		s, err := parse(lines.Text())
		if err != nil {
			return nil, nil, err
		}
		if !keep(s) {
			continue
		}
		if _, known := index[s.Key]; !known {
			index[s.Key] = len(cells)
			cells = append(cells, Cell{s.Key, map[string]Sample{}})
		}
		peers := cells[index[s.Key]].Peers
		if old, known := peers[s.Peer]; !known || s.Nanos < old.Nanos {
			peers[s.Peer] = s
		}
	}
	return slices.DeleteFunc(cells, func(c Cell) bool { return c.Peers[Ours].Peer == "" }), notices, lines.Err()
}

// Where returns the cells that pass a test.
func Where(cells []Cell, keep func(Cell) bool) []Cell {
	return slices.DeleteFunc(slices.Clone(cells), func(c Cell) bool { return !keep(c) })
}

// Distinct returns the values of a field, in order.
func Distinct[T cmp.Ordered](cells []Cell, field func(Cell) T) []T {
	seen := map[T]bool{}
	for _, c := range cells {
		seen[field(c)] = true
	}
	return slices.Sorted(maps.Keys(seen))
}

// Mean returns the geometric mean and the least of a ratio, over the cells that
// have it, and how many those are.
func Mean(cells []Cell, ratio func(Cell) float64) (mean, least float64, count int) {
	least = math.Inf(1)
	for _, c := range cells {
		if r := ratio(c); r > 0 {
			mean, least, count = mean+math.Log(r), min(least, r), count+1
		}
	}
	return math.Exp(mean / float64(count)), least, count
}

// Load is Read on a file, which must have some cell.
func Load(path string, keep func(Sample) bool) ([]Cell, []string, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	cells, notices, err := Read(bytes.NewReader(text), keep)
	if err == nil && len(cells) == 0 {
		err = fmt.Errorf("%s has no results that pass the filters", path)
	}
	return cells, notices, err
}
