package results

import (
	"regexp"
	"slices"
	"strconv"
)

// goTestLine matches a line of go test -bench, whose name may end in the number of processors.
var goTestLine = regexp.MustCompile(`(?m)^Benchmark(\S+?)(?:-\d+)? *\t\s*\d+\s+(\S+) ns/op`)

// timings arranges the least nanoseconds of the benchmarks of go test in a file. A pattern
// picks them by name, and its groups "row" and "column" say where each goes.
func timings(file string, pattern *regexp.Regexp) Table {
	var rows, columns []string
	least := map[[2]string]float64{}
	for _, line := range goTestLine.FindAllStringSubmatch(file, -1) {
		match := pattern.FindStringSubmatchIndex(line[1])
		nanos, err := strconv.ParseFloat(line[2], 64)
		if match == nil || err != nil {
			continue
		}
		place := func(group string, list *[]string) string {
			name := string(pattern.ExpandString(nil, group, line[1], match))
			if !slices.Contains(*list, name) {
				*list = append(*list, name)
			}
			return name
		}
		at := [2]string{place("$row", &rows), place("$column", &columns)}
		if old, known := least[at]; !known || nanos < old {
			least[at] = nanos
		}
	}
	table := Table{"ns for a call"}
	for _, column := range columns {
		table[0] += "\t" + column
	}
	for _, row := range rows {
		text := "`" + row + "`"
		for _, column := range columns {
			if nanos, known := least[[2]string{row, column}]; known {
				text += "\t" + figure(nanos)
			} else {
				text += "\t-"
			}
		}
		table = append(table, text)
	}
	return table
}
