package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/gen/emit"
)

func TestUpdateReplacesOnlyEmittedFiles(t *testing.T) {
	root, header := t.TempDir(), "// "+emit.Header+"\n"
	require.NoError(t, os.CopyFS(root, fstest.MapFS{
		"stale.go": {Data: []byte(header + "old")}, "a/orphan.s": {Data: []byte(header)}, "a/mine.go": {Data: []byte("package a\n" + header)},
	}))
	want := emit.Files{"stale.go": []byte(header + "new"), "b/added.go": []byte(header)}
	require.NoError(t, update(root, want))
	got, err := emitted(root)
	require.NoError(t, err)
	require.Equal(t, want, got)
	require.FileExists(t, filepath.Join(root, "a", "mine.go"))
}

func dependencies(t *testing.T, patterns ...string) []string {
	output, err := exec.Command("go", append([]string{"list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}"}, patterns...)...).Output()
	require.NoError(t, err)
	return strings.Fields(string(output))
}

func TestImportsRunOneWay(t *testing.T) {
	for _, path := range dependencies(t, "../templates/...") {
		require.Regexp(t, `lanewise/templates(/|$)`, path, "the meanings need only the standard library")
	}
	for _, path := range dependencies(t, "../device/...") {
		require.NotRegexp(t, `lanewise/gen(/|$)|testkit|jennifer|x/tools|testify`, path, "users would link it")
	}
	for _, path := range dependencies(t, ".") {
		require.NotRegexp(t, `lanewise/(generated|asm|internal/kernel|device)`, path, "generating would need emitted files")
	}
}
