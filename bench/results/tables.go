package results

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Table is rows of cells that tabs divide. The first row is the header.
type Table []string

// Markdown returns the table with its figures aligned to the right.
func (t Table) Markdown() string {
	var text strings.Builder
	for i, row := range t {
		text.WriteString("| " + strings.ReplaceAll(row, "\t", " | ") + " |\n")
		if i == 0 && len(t) > 1 {
			for cell := range strings.SplitSeq(t[len(t)-1], "\t") {
				if cell != "" && strings.ContainsAny(cell[:1], "0123456789-") {
					text.WriteString("|---:")
				} else {
					text.WriteString("|---")
				}
			}
			text.WriteString("|\n")
		}
	}
	return text.String()
}

// HeadlineSizes are lengths that fit the first-level cache, the second, and neither.
var HeadlineSizes = []int{1000, 30_000, 12_000_000}

// InGroup returns the cells of a group.
func InGroup(cells []Cell, group string) []Cell {
	return Where(cells, func(c Cell) bool { return c.Group == group })
}

func atSizes(cells []Cell, sizes ...int) []Cell {
	return Where(cells, func(c Cell) bool { return slices.Contains(sizes, c.Size) })
}

// atHeadlineSizes returns the cells at HeadlineSizes, the last of which is shorter for sorts.
func atHeadlineSizes(cells []Cell) []Cell {
	return Where(cells, func(c Cell) bool {
		return slices.Contains(HeadlineSizes, c.Size) || c.Group == Sorts && c.Size == slices.Max(SortSizes)
	})
}

func catalogue(cells []Cell) []Cell {
	return Where(cells, func(c Cell) bool { return c.Group != Jobs && c.Group != Formulas })
}

func caseNames(cells []Cell) []string { return Distinct(cells, func(c Cell) string { return c.Case }) }

func sizesOf(cells []Cell) []int { return Distinct(cells, func(c Cell) int { return c.Size }) }

func figure(x float64) string {
	if x >= 9.995 {
		return fmt.Sprintf("%.0f", x)
	}
	return fmt.Sprintf("%.2f", x)
}

func meanOf(cells []Cell, ratio func(Cell) float64) string {
	if mean, _, count := Mean(cells, ratio); count > 0 {
		return figure(mean)
	}
	return "-"
}

// Headlines has a row for each kind of work that users do.
func Headlines(cells []Cell) Table {
	usual := atHeadlineSizes(cells)
	own := Where(catalogue(usual), Cell.onGoTypes)
	table := Table{"times as fast as\tcases\tthe best peer\tC fused by hand\tthe best library\tplain Go\tleast\tunder 0.8"}
	for _, line := range []struct {
		name  string
		cells []Cell
	}{
		{"jobs", InGroup(cells, Jobs)},
		{"formulas", InGroup(usual, Formulas)},
		{"maths functions", InGroup(own, Functions)},
		{"sorts, scans and lookups", InGroup(own, Sorts)},
		{"the catalogue on Go's own types", own},
		{"the whole catalogue", catalogue(usual)},
	} {
		mean, least, count := Mean(line.cells, Cell.OverBest)
		if count == 0 {
			continue
		}
		complete := Where(line.cells, func(c Cell) bool { return TimesEveryPeer(c.Group) })
		table = append(table, fmt.Sprintf("%s\t%d\t%s\t%s\t%s\t%s\t%.2f\t%.0f%%", line.name, len(caseNames(line.cells)), figure(mean),
			meanOf(complete, Cell.OverC), meanOf(complete, Cell.OverLibrary), meanOf(line.cells, Cell.OverLoop),
			least, 100*float64(len(Where(line.cells, Cell.loses)))/float64(count)))
	}
	return table
}

// ByCase has a row for each case: its speed-up over the best peer at each size, then more
// about one size. Times are nanoseconds for 1,000 elements.
func ByCase(cells []Cell, detailed int) Table {
	sizes, header := sizesOf(cells), "case"
	for _, size := range sizes {
		header += "\t" + SizeName(size)
	}
	table := Table{header + "\tLanewise, ns\tC, ns\tbest library, ns\twhich\tplain Go, ns"}
	for _, name := range caseNames(cells) {
		these := Where(cells, func(c Cell) bool { return c.Case == name })
		row := strings.TrimPrefix(strings.TrimPrefix(name, "Job/"), "Formula/")
		for _, size := range sizes {
			row += "\t" + meanOf(atSizes(these, size), Cell.OverBest)
		}
		var c Cell
		if at := atSizes(these, detailed); len(at) > 0 {
			c = at[0]
		}
		nanos := func(s Sample) string {
			if s.Peer == "" {
				return "-"
			}
			return fmt.Sprintf("%.0f", 1000*s.Nanos/float64(c.N))
		}
		library := c.bestBut(C)
		table = append(table, strings.Join([]string{row, nanos(c.Peers[Ours]), nanos(c.Peers[C]), nanos(library), cmp.Or(library.Peer, "none"), nanos(c.Peers[Loop])}, "\t"))
	}
	return table
}

// ByGroup has the mean speed-up of each group of the catalogue over the best peer, by size.
func ByGroup(cells []Cell) Table {
	cells = catalogue(cells)
	sizes, header := sizesOf(cells), "group\tcases"
	for _, size := range sizes {
		header += "\t" + SizeName(size)
	}
	table := Table{header + "\tmean\tover plain Go"}
	for _, group := range Groups {
		members := InGroup(cells, group)
		row := fmt.Sprint(group, "\t", len(caseNames(members)))
		for _, size := range sizes {
			row += "\t" + meanOf(atSizes(members, size), Cell.OverBest)
		}
		if usual := atHeadlineSizes(members); len(members) > 0 {
			table = append(table, row+"\t"+meanOf(usual, Cell.OverBest)+"\t"+meanOf(usual, Cell.OverLoop))
		}
	}
	return table
}
