package peers

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sync/errgroup"

	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

//go:embed prelude.h
var cPrelude string

// cFlags let the compiler vectorise roots, roundings and marked sums. They stop
// short of -ffast-math, which changes what a loop means.
var cFlags = []string{"-O3", "-fwrapv", "-fno-math-errno", "-fno-trapping-math", "-fopenmp-simd", "-fPIC", "-shared"}

func cName(c *workload.Case) string { return strings.ReplaceAll(c.Name, "/", "_") }

// openC compiles a loop for each case that C can say, in a library for each processor.
func openC(setup Setup) (Peer, error) {
	version, err := exec.Command(setup.CC, "-dumpfullversion").Output()
	if err != nil {
		return Peer{}, err
	}
	dir, err := os.MkdirTemp("", "lanewise-bench")
	if err != nil {
		return Peer{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	march := "-march=native"
	if setup.ISA == "avx2" {
		march = "-march=haswell"
	}
	sources := make([]strings.Builder, runtime.NumCPU())
	for i, c := range setup.Cases {
		sources[i%len(sources)].WriteString(cFunction(c))
	}
	libraries := make([]uintptr, len(sources))
	var group errgroup.Group
	for i := range sources {
		group.Go(func() (err error) {
			path := filepath.Join(dir, fmt.Sprint(i, ".so"))
			compile := exec.Command(setup.CC, append([]string{march, "-xc", "-", "-o", path, "-lm"}, cFlags...)...)
			compile.Stdin = strings.NewReader(cPrelude + sources[i].String())
			if text, err := compile.CombinedOutput(); err != nil {
				return fmt.Errorf("%w: %.500s", err, text)
			}
			libraries[i], err = purego.Dlopen(path, purego.RTLD_NOW)
			return err
		})
	}
	return Peer{Version: strings.TrimSpace(string(version)) + " " + march, Bind: func(c *workload.Case, args *workload.Args) Call {
		for _, library := range libraries {
			if entry, err := purego.Dlsym(library, cName(c)); err == nil {
				return local{cRunner(entry), args}
			}
		}
		return nil
	}}, group.Wait()
}

func cRunner(entry uintptr) workload.Runner {
	return func(args *workload.Args, times int) {
		words := []uintptr{uintptr(times), uintptr(args.N)}
		for _, operand := range args.Operands { // which are outside Go's heap
			words = append(words, uintptr(unsafe.Pointer(&operand[0])))
		}
		purego.SyscallN(entry, words...)
	}
}
