package results

import (
	"fmt"
	"regexp"
	"strings"
)

// A page's table lies between a comment that names it and one that ends it.
var tablePlace = regexp.MustCompile(`(?s)<!-- table: (\w+)(.*?) -->\n.*?<!-- end -->`)

// Fill rewrites the tables in a Markdown page, from a file of results and its cells. A
// table's name may be followed by a regular expression that picks its cases.
func Fill(page, file string, cells []Cell) (_ string, err error) {
	return tablePlace.ReplaceAllStringFunc(page, func(old string) string {
		place := tablePlace.FindStringSubmatch(old)
		body, fault := tablesOf(place[1], strings.TrimSpace(place[2]), file, cells)
		if fault != nil {
			err = fault
		}
		return fmt.Sprintf("<!-- table: %s%s -->\n\n%s\n<!-- end -->", place[1], place[2], body)
	}), err
}

var tables = map[string]func([]Cell) Table{
	"headlines": Headlines,
	"groups":    ByGroup,
	"losses":    Losses,
	"jobs":      func(cells []Cell) Table { return ByCase(InGroup(cells, Jobs), JobSizes[1]) },
	"cases":     func(cells []Cell) Table { return ByCase(atHeadlineSizes(cells), HeadlineSizes[1]) },
}

// tablesOf returns a table for each instruction set.
func tablesOf(name, pattern, file string, cells []Cell) (string, error) {
	if name == "setup" {
		return setup(file).Markdown(), nil
	}
	picks, err := regexp.Compile(pattern)
	if err != nil {
		return "", err
	}
	if name == "timings" {
		if table := timings(file, picks); len(table) > 1 {
			return table.Markdown(), nil
		}
		return "", fmt.Errorf("the results have no lines of go test that match %s", pattern)
	}
	if tables[name] == nil {
		return "", fmt.Errorf("no table is named %q", name)
	}
	var texts []string
	for _, isa := range Distinct(cells, func(c Cell) string { return c.ISA }) {
		table := tables[name](Where(cells, func(c Cell) bool { return c.ISA == isa && picks.MatchString(c.Case) }))
		if len(table) < 2 {
			return "", fmt.Errorf("the results have nothing for the table %q on %s", name+" "+pattern, isa)
		}
		table[0] = strings.Replace(table[0], "\t", " ("+isa+")\t", 1)
		texts = append(texts, table.Markdown())
	}
	return strings.Join(texts, "\n"), nil
}

var setting = regexp.MustCompile(`(?m)^(?:# )?(\w+): (.+)$`)

// setup lists the machine, the seed and the version of each peer, as a file first gives them.
func setup(file string) Table {
	var machine, versions []string
	seen := map[string]bool{Loop: true, "pkg": true}
	for _, line := range setting.FindAllStringSubmatch(file, -1) {
		switch name, value := line[1], strings.TrimSpace(line[2]); {
		case seen[name]:
		case name == Ours:
			machine = append(machine, value)
		case line[0][0] == '#':
			versions = append(versions, name+" "+value)
		default:
			machine = append(machine, name+" "+value)
		}
		seen[line[1]] = true
	}
	return Table{"run\tpeers", strings.Join(machine, ", ") + "\t" + strings.Join(versions, ", ")}
}
