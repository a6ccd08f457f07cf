package standin

import (
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/lanewise-go/lanewise/cudasrc"
	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
	"github.com/lanewise-go/lanewise/internal/compile/toolkit"
)

//go:embed driver
var driverFiles embed.FS

var commonOptions = []string{"-std=c++20", "-shared", "-fPIC", "-ffp-contract=off", "-fno-strict-aliasing"}

func buildDriver(header string) (library string, err error) {
	files := map[string]string{}
	names, _ := fs.Glob(driverFiles, "driver/*")
	for _, name := range names {
		text, _ := driverFiles.ReadFile(name)
		files[filepath.Base(name)] = string(text)
		if filepath.Ext(name) == ".cpp" { // as one file, they share the time that C++'s headers take
			files["all.cpp"] += fmt.Sprintf("#include %q\n", filepath.Base(name))
		}
	}
	dir, err := build(files, [][]string{{
		"-O1", "-fno-semantic-interposition", "-I", filepath.Dir(header), "-Wl,-soname,libcuda.so.1", "-o", "libcuda.so.1", "all.cpp", "-ldl",
	}})
	return filepath.Join(dir, "libcuda.so.1"), err
}

// buildModules returns a directory with a library for each module of package cudasrc.
func buildModules() (string, error) {
	modules := map[string]string{}
	for _, module := range cudasrc.Modules {
		var err error
		if modules[module], err = cudasrc.Source(module); err != nil {
			return "", err
		}
	}
	return buildKernels(modules)
}

// buildKernels returns a directory with a library for each text of C. Undefined behaviour
// in one ends the process.
func buildKernels(modules map[string]string) (string, error) {
	prelude, _ := driverFiles.ReadFile("driver/prelude_host.h")
	files := map[string]string{}
	var commands [][]string
	for _, module := range slices.Sorted(maps.Keys(modules)) {
		files[module+".cpp"] = gpucode.Unit(string(prelude), cudasrc.Common, modules[module])
		commands = append(commands, []string{
			"-fsanitize=undefined,float-cast-overflow", "-fno-sanitize-recover=all", "-o", module + ".so", module + ".cpp", library,
		})
	}
	return build(files, commands)
}

// FromC stands in for gpucode.PTX. What it returns makes the stand-in run the kernels' C,
// if it runs that of package cudasrc.
func FromC(kernels ...*gpucode.Kernel) string {
	dir, err := buildKernels(map[string]string{"kernels": gpucode.C(kernels...)})
	if err != nil {
		panic(err)
	}
	return fmt.Sprintf("// Source: %s sha256:\n%s", filepath.Join(dir, "kernels.so"), gpucode.PTX(kernels...))
}

// build runs g++ with each list of arguments in a directory of files, and returns the
// directory. It is named by its inputs, so that a later process finds the work done.
func build(files map[string]string, commands [][]string) (dir string, err error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir = filepath.Join(cache, "lanewise-standin", fmt.Sprintf("%.12x", sha256.Sum256(fmt.Append(nil, files, commonOptions, commands))))
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	work := fmt.Sprint(dir, ".", os.Getpid())
	if err := os.MkdirAll(work, 0o777); err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(work)) }()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(work, name), []byte(text), 0o666); err != nil {
			return "", err
		}
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, arguments := range commands {
		group.Go(func() error {
			command := exec.Command("g++", slices.Concat(commonOptions, arguments)...)
			command.Dir = work
			if _, err := toolkit.Run(command); err != nil {
				return fmt.Errorf("%s: %w", strings.Join(arguments, " "), err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return "", err
	}
	if err := os.Rename(work, dir); err != nil && !errors.Is(err, fs.ErrExist) { // another process may have won
		return "", err
	}
	return dir, nil
}
