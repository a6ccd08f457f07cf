package examples_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestCookbookQuotesTheTestedCode(t *testing.T) {
	read := func(path string) string {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		return strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	paths, err := filepath.Glob("*/*.go")
	require.NoError(t, err)
	var code strings.Builder
	for _, path := range paths {
		code.WriteString(read(path))
	}
	functions := regexp.MustCompile(`(?ms)^func .*?^}$`).FindAllString(read("../docs/cookbook.md"), -1)
	require.NotEmpty(t, functions)
	for _, function := range functions {
		require.True(t, strings.Contains(code.String(), function), "this is not in examples/:\n%s", function)
	}
}
