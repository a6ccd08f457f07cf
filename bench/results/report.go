package results

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"text/tabwriter"
)

// Sizes that lengths are drawn near. MainSizes are those of the overall mean. The
// other default size is there to show where kernels overtake plain loops.
var (
	Sizes     = []int{16, 40, 1000, 30_000, 1_000_000, 12_000_000}
	MainSizes = []int{16, 1000, 30_000, 1_000_000, 12_000_000}
)

// SortSizes stop sooner, since the plain loops take seconds even there.
var SortSizes = []int{16, 1000, 30_000, 3_000_000}

// JobSizes are bytes of operands, which fit the first-level cache, the second, and neither.
var JobSizes = []int{24_000, 300_000, 100_000_000}

// SizeName returns a size in short, such as 30k.
func SizeName(size int) string {
	switch {
	case size%1_000_000 == 0:
		return fmt.Sprint(size/1_000_000, "M")
	case size%1000 == 0:
		return fmt.Sprint(size/1000, "k")
	}
	return fmt.Sprint(size)
}

type report struct {
	strings.Builder
	limit int
}

// Report returns, for each instruction set, up to limit cells in each list of the
// worst, and the means.
func Report(cells []Cell, notices []string, limit int) string {
	r := report{limit: limit}
	for _, isa := range Distinct(cells, func(c Cell) string { return c.ISA }) {
		these := Where(cells, func(c Cell) bool { return c.ISA == isa })
		r.WriteString("==== " + isa + "\n")
		r.list("Every cell, worst first", these, Cell.OverBest)
		r.list("Under 0.8x the best peer, from 1,000 elements up", Where(these, func(c Cell) bool {
			return c.Size >= 1000 && c.loses()
		}), Cell.OverBest)
		r.list("Slower than the plain loop, from 32 elements up", Where(these, func(c Cell) bool {
			return c.N >= 32 && c.OverLoop() > 0 && c.OverLoop() < 1
		}), Cell.OverLoop)
		if flat := Where(these, func(c Cell) bool { return c.Group != Jobs }); len(flat) > 0 {
			r.means("Speed-up over the best peer", flat, Cell.OverBest)
			r.means("Speed-up over the plain loop", flat, Cell.OverLoop)
			r.means("Share of the copy bandwidth", flat, Cell.CopyShare)
		}
		if jobs := tables["jobs"](these); len(jobs) > 1 {
			r.table("Jobs: speed-up over the best peer by bytes, and times for 1,000 elements at "+SizeName(JobSizes[1]), jobs)
		}
		r.wins(these)
		r.table("Headlines: geometric means", append(Headlines(these), ""))
	}
	for _, notice := range notices {
		r.WriteString(notice + "\n")
	}
	return r.String()
}

func (r *report) table(title string, rows []string) {
	r.WriteString("\n" + title + "\n")
	w := tabwriter.NewWriter(r, 0, 0, 2, ' ', 0)
	_, _ = w.Write([]byte(strings.Join(rows, "\n") + "\n")) // a strings.Builder cannot fail
	_ = w.Flush()
}

func times(ratio float64) string {
	if ratio == 0 {
		return "-"
	}
	return fmt.Sprintf("%.2fx", ratio)
}

func (r *report) list(title string, cells []Cell, ratio func(Cell) float64) {
	cells = slices.Clone(cells)
	rank := func(c Cell) float64 { return cmp.Or(ratio(c), math.Inf(1)) } // those with no peer go last
	slices.SortStableFunc(cells, func(a, b Cell) int { return cmp.Compare(rank(a), rank(b)) })
	rows := []string{"vs best\tcase\tn\tlayout\tour ns\tbest peer\tits ns\tvs loop\tof copy"}
	for _, c := range cells[:min(r.limit, len(cells))] {
		best := c.Best()
		rows = append(rows, fmt.Sprintf("%s\t%s\t%d\t%s\t%.1f\t%s\t%.1f\t%s\t%.0f%%", times(c.OverBest()), c.Case, c.N, c.Layout,
			c.Peers[Ours].Nanos, cmp.Or(best.Peer, "none"), best.Nanos, times(c.OverLoop()), 100*c.CopyShare()))
	}
	r.table(fmt.Sprintf("%s (%d of %d)", title, len(rows)-1, len(cells)), rows)
}

func (r *report) means(title string, cells []Cell, ratio func(Cell) float64) {
	var columns [][]int
	header := "group\tcases"
	for _, size := range Distinct(cells, func(c Cell) int { return c.Size }) {
		columns, header = append(columns, []int{size}), header+"\t"+SizeName(size)
	}
	columns = append(columns, HeadlineSizes, MainSizes)
	rows := []string{header + "\t1k 30k 12M\t16 1k 30k 1M 12M"}
	for _, group := range slices.Concat(Groups, []string{"all"}) {
		members := Where(cells, func(c Cell) bool { return c.Group == group || group == "all" })
		row := fmt.Sprint(group, "\t", len(Distinct(members, func(c Cell) string { return c.Case })))
		for _, sizes := range columns {
			text := "-"
			if mean, least, count := Mean(Where(members, func(c Cell) bool { return slices.Contains(sizes, c.Size) }), ratio); count > 0 {
				text = fmt.Sprintf("%.2f (%.2f)", mean, least)
			}
			row += "\t" + text
		}
		if len(members) > 0 {
			rows = append(rows, row)
		}
	}
	r.table(title+": geometric mean (least)", rows)
}

func (r *report) wins(cells []Cell) {
	rows := []string{"peer\tcells timed\tbest peer in\tahead of us in"}
	timed, best, ahead := map[string]int{}, map[string]int{}, map[string]int{}
	for _, c := range cells {
		best[c.Best().Peer]++
		for name, s := range c.Peers {
			timed[name]++
			if s.Nanos < c.Peers[Ours].Nanos {
				ahead[name]++
			}
		}
	}
	delete(timed, Ours)
	for _, name := range slices.Sorted(maps.Keys(timed)) {
		rows = append(rows, fmt.Sprintf("%s\t%d\t%d\t%d", name, timed[name], best[name], ahead[name]))
	}
	r.table("Peers", rows)
}
