package peers

import (
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
	"github.com/klauspost/cpuid/v2"
	"golang.org/x/sync/errgroup"

	"github.com/lanewise-go/lanewise/bench/results"
	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

//go:embed c
var cFiles embed.FS

func cFile(name string) string {
	text, _ := cFiles.ReadFile("c/" + name) // it is embedded
	return string(text)
}

// cFlags let the compiler vectorise roots, roundings and marked sums. They stop
// short of -ffast-math, which changes what a loop means.
var cFlags = []string{"-O3", "-fwrapv", "-fno-math-errno", "-fno-trapping-math", "-fopenmp-simd"}

// cFastFlags are for jobs and functions, since only -ffast-math makes GCC call glibc's
// vector functions. Such code keeps none of Lanewise's rules on accuracy.
var cFastFlags = []string{"-O3", "-ffast-math", "-fopenmp-simd"}

func cName(c *workload.Case) string { return strings.ReplaceAll(c.Name, "/", "_") }

// compiler builds shared libraries, and keeps them for later runs.
type compiler struct {
	command, march string
	identity       string // changes with the compiler and with what -march stands for
	cache          string
}

func newCompiler(setup Setup) (*compiler, error) {
	cc := &compiler{command: setup.CC, march: "-march=native"}
	if setup.ISA == "avx2" && cpuid.CPU.Has(cpuid.AVX512F) {
		cc.march = "-march=haswell"
	}
	version, err := exec.Command(cc.command, "-dumpfullversion").Output()
	if err != nil {
		return nil, err
	}
	target, targetErr := exec.Command(cc.command, cc.march, "-Q", "--help=target").Output()
	cache, cacheErr := os.UserCacheDir()
	cc.identity, cc.cache = string(version)+string(target), filepath.Join(cache, "lanewise", "bench")
	if err := errors.Join(targetErr, cacheErr); err != nil {
		return nil, err
	}
	return cc, os.MkdirAll(cc.cache, 0o777)
}

// load returns the library for some source.
func (cc *compiler) load(source string, flags []string) (uintptr, error) {
	path := filepath.Join(cc.cache, fmt.Sprintf("%x.so", sha256.Sum256(fmt.Append(nil, cc.identity, flags, source))))
	if _, err := os.Stat(path); err != nil {
		if err := cc.build(path, source, flags); err != nil {
			return 0, err
		}
	}
	return purego.Dlopen(path, purego.RTLD_NOW)
}

func (cc *compiler) build(path, source string, flags []string) error {
	dir, err := os.MkdirTemp(cc.cache, "build")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	// Linking with -ffast-math would make the whole process flush subnormals, so it is a step of its own.
	object, library := filepath.Join(dir, "loops.o"), filepath.Join(dir, "loops.so")
	compile := exec.Command(cc.command, slices.Concat(flags, []string{cc.march, "-fPIC", "-c", "-xc", "-", "-o", object})...)
	compile.Stdin = strings.NewReader(source)
	for _, step := range []*exec.Cmd{compile, exec.Command(cc.command, "-shared", object, "-o", library, "-lm")} {
		if text, err := step.CombinedOutput(); err != nil {
			return fmt.Errorf("%w: %.500s", err, text)
		}
	}
	return os.Rename(library, path)
}

// openC compiles a loop for each case that C can say, in a library for each operation.
func openC(setup Setup) (Peer, error) {
	cc, err := newCompiler(setup)
	if err != nil {
		return Peer{}, err
	}
	byOperation := map[string][]*workload.Case{}
	for _, c := range setup.Cases {
		if results.GroupOf(c) != results.Sorts {
			byOperation[c.Op()] = append(byOperation[c.Op()], c)
		}
	}
	var libraries sync.Map
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	for op, cases := range byOperation {
		group.Go(func() error {
			flags := cFlags
			if group := results.GroupOf(cases[0]); group == results.Jobs || group == results.Functions {
				flags = cFastFlags
			}
			library, err := cc.load(cSource(cases), flags)
			libraries.Store(op, library)
			return err
		})
	}
	version, _, _ := strings.Cut(cc.identity, "\n")
	return Peer{Version: version + " " + cc.march, Bind: func(c *workload.Case, args *workload.Args) Call {
		if library, ok := libraries.Load(c.Op()); ok {
			if entry, err := purego.Dlsym(library.(uintptr), cName(c)); err == nil {
				return local{cRunner(entry), args}
			}
		}
		return nil
	}}, group.Wait()
}

// cSource returns the source for some cases of one operation.
func cSource(cases []*workload.Case) string {
	var source strings.Builder
	source.WriteString(cFile("prelude.h"))
	switch {
	case cases[0].Is("Formula"):
		source.WriteString(cFile("formulas.c"))
	case cases[0].Is("Job"):
		source.WriteString(cFile("jobs.c"))
	}
	for _, c := range cases {
		if c.Is("Formula", "Job") {
			source.WriteString(cRepeater(c))
		} else {
			source.WriteString(cFunction(c))
		}
	}
	return source.String()
}

// cRepeater returns the entry point that repeats a loop written by hand.
func cRepeater(c *workload.Case) string {
	params, args := "long n", "n"
	if c.Is("Job") {
		params, args = "long n, long width", "n, width"
	}
	for _, o := range c.Operands {
		params += ", void *" + o.Name + "_"
		if o.Role == workload.Scalar {
			args += fmt.Sprintf(", *(%s *)%s_", cStored(o.Type), o.Name)
		} else {
			args += ", " + o.Name + "_"
		}
	}
	return fmt.Sprintf("void %s(long times, %s) { while (times--) %s(%s); }\n", cName(c), params, loopName(c), args)
}

// loopName is the name of the function that does a formula or a job in C or Python.
func loopName(c *workload.Case) string { return strings.ToLower(cName(c)) }

func cRunner(entry uintptr) workload.Runner {
	return func(args *workload.Args, times int) {
		words := []uintptr{uintptr(times), uintptr(args.N)}
		if args.Width > 0 {
			words = append(words, uintptr(args.Width))
		}
		for _, operand := range args.Operands { // which are outside Go's heap
			words = append(words, uintptr(unsafe.Pointer(&operand[0])))
		}
		purego.SyscallN(entry, words...)
	}
}
