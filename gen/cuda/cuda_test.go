package cuda

import (
	"bytes"
	"compress/gzip"
	"flag"
	"io"
	"os"
	"path"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/cudasrc"
)

var rebuild = flag.Bool("rebuild", false, "compile every module with nvcc, and compare it with the committed PTX")

func TestOnlyStalePTXNeedsNVCC(t *testing.T) {
	t.Chdir("../..")
	t.Setenv("CUDA_HOME", t.TempDir())
	files, err := Kernels()
	require.NoError(t, err)

	previous := fstest.MapFS{}
	for name, text := range files {
		committed, err := os.ReadFile(name)
		require.True(t, err == nil && bytes.Equal(committed, text), "%s is stale: run go generate", name)
		previous[name] = &fstest.MapFile{Data: text}
	}
	previous[directory+"ptx/move1.ptx.gz"] = previous[directory+"ptx/bits1.ptx.gz"]
	_, err = kernels(previous)
	require.ErrorContains(t, err, "move1.ptx.gz is stale")
	require.ErrorContains(t, err, "micromamba create")
}

func TestPTXIsWhatNVCCMakes(t *testing.T) {
	if !*rebuild {
		t.Skip("needs -rebuild")
	}
	t.Chdir("../..")
	files, err := kernels(fstest.MapFS{})
	require.NoError(t, err)
	compared := 0
	for name, compressed := range files {
		if module, isPTX := strings.CutSuffix(path.Base(name), ".ptx.gz"); isPTX {
			reader, err := gzip.NewReader(bytes.NewReader(compressed))
			require.NoError(t, err)
			rebuilt, err := io.ReadAll(reader)
			require.NoError(t, err)
			committed, err := cudasrc.PTX(module)
			require.True(t, err == nil && committed == string(rebuilt), "%s differs", name)
			compared++
		}
	}
	require.Equal(t, len(cudasrc.Modules), compared)
}
