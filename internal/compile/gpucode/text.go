package gpucode

import (
	"fmt"
	"strings"
)

// Text collects lines of code, and indents them by their braces.
type Text struct {
	strings.Builder
	depth int
}

// Line adds a formatted line.
func (t *Text) Line(format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	if strings.HasPrefix(line, "}") {
		t.depth--
	}
	t.WriteString(strings.Repeat("\t", t.depth) + line + "\n")
	if strings.HasSuffix(line, "{") {
		t.depth++
	}
}

func commas(items []string) string { return strings.Join(items, ", ") }
