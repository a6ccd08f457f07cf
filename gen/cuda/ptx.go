package cuda

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/lanewise-go/lanewise/gen/emit"
	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/internal/compile/toolkit"
)

// The float options are what IEEE 754 needs: no fusing, and no shortcuts.
var options = []string{"-std=c++17", "-ptx", "-arch=compute_75", "--fmad=false", "--ftz=false", "--prec-div=true", "--prec-sqrt=true"}

// addPTX adds each module's PTX to files. It keeps the previous one if that is stamped
// with the hash of its source, so nvcc is needed only after a change.
func addPTX(files emit.Files, modules []string, previous fs.FS) error {
	prelude, preludeErr := os.ReadFile(directory + "prelude_cuda.h")
	common, commonErr := os.ReadFile(directory + "common.h")
	if err := errors.Join(preludeErr, commonErr); err != nil {
		return err
	}
	name := func(module string) string { return directory + "ptx/" + module + ".ptx.gz" }
	results := make([][]byte, len(modules))
	compiler := sync.OnceValues(findCompiler)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, module := range modules {
		source := gpucode.Unit(string(prelude), string(common), string(files[directory+module+".cu"]))
		stamp := fmt.Sprintf("%s Source: %s sha256:%x", emit.Header, module, sha256.Sum256(fmt.Append(nil, toolkit.Release, options, source)))
		group.Go(func() error {
			if results[i], _ = fs.ReadFile(previous, name(module)); stampOf(results[i]) == stamp {
				return nil
			}
			nvcc, err := compiler()
			if err == nil {
				results[i], err = compile(nvcc, source, stamp)
			}
			if err != nil {
				return fmt.Errorf("%s is stale: %w", name(module), err)
			}
			return nil
		})
	}
	err := group.Wait()
	for i, module := range modules {
		files[name(module)] = results[i]
	}
	return err
}

func stampOf(compressed []byte) string {
	reader, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return ""
	}
	return reader.Comment
}

func findCompiler() (string, error) {
	nvcc, err := toolkit.Tool("nvcc")
	if err != nil {
		return "", err
	}
	version, err := toolkit.Run(exec.Command(nvcc, "--version"))
	if err == nil && !strings.Contains(version, "release "+toolkit.Release+",") {
		err = fmt.Errorf("%s is not release %s; to get that: %s", nvcc, toolkit.Release, toolkit.Install)
	}
	return nvcc, err
}

// comments name the compiler's build, which must not change what is committed.
var comments = regexp.MustCompile(`(?m)^\s*//.*\n`)

// compile returns compressed PTX, with the stamp in its first line and its gzip header.
func compile(nvcc, source, stamp string) (compressed []byte, err error) {
	dir, err := os.MkdirTemp("", "lanewise")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	in, out := filepath.Join(dir, "module.cu"), filepath.Join(dir, "module.ptx")
	if err := os.WriteFile(in, []byte(source), 0o666); err != nil {
		return nil, err
	}
	if _, err := toolkit.Run(exec.Command(nvcc, append([]string{"-o", out, in}, options...)...)); err != nil {
		return nil, err
	}
	ptx, err := os.ReadFile(out)
	if err != nil {
		return nil, err
	}
	var buffer bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&buffer, gzip.BestCompression)
	writer.Comment = stamp
	_, err = fmt.Fprintf(writer, "// %s\n%s", stamp, comments.ReplaceAll(ptx, nil))
	err = errors.Join(err, writer.Close())
	return buffer.Bytes(), err
}
