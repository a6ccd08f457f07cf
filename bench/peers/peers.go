// Package peers runs the cases of package workload on Lanewise and on each
// library that it is compared with. All of them work on the same memory.
package peers

import (
	"errors"
	"time"

	"github.com/lanewise-go/lanewise/internal/testkit/workload"
)

// ErrLacks is wrapped by the error of a call that a peer turns out not to have.
var ErrLacks = errors.New("not offered")

// Call is a peer's way to do a case, bound to its operands.
type Call interface {
	// Time does the work warm times, then returns how long it takes to do it some more.
	Time(warm, times int) (time.Duration, error)
	// Once does the work, and leaves the answers in the operands.
	Once() error
}

// Peer is a library that is ready to run.
type Peer struct {
	Name    string
	Version string
	Bind    func(*workload.Case, *workload.Args) Call // nil for a case that it lacks
	Close   func()                                    // may be nil
}

// Setup is what peers need to start.
type Setup struct {
	Cases      []*workload.Case
	Memory     *Memory
	ISA        string // as cpu.ISA names it
	Python, CC string // commands
}

// Opener starts a peer, or says why it cannot.
type Opener struct {
	Name string
	Open func(Setup) (Peer, error)
}

// All has every peer, after Lanewise itself.
var All = []Opener{
	{"lanewise", inProcess("", func(c *workload.Case, _ bool) workload.Runner { return c.Lanewise })},
	{"loop", inProcess("", func(c *workload.Case, _ bool) workload.Runner { return c.Loop })},
	{"tphakala", inProcess("github.com/tphakala/simd", tphakala().find)},
	{"vek", inProcess("github.com/viterin/vek", viterin().find)},
	{"kelindar", inProcess("github.com/kelindar/simd", kelindar().find)},
	{"gonum", inProcess("gonum.org/v1/gonum", gonum().find)},
	{"arrow", openArrow},
	{"gcc", openC},
	{"numpy", python("numpy", numpyCode)},
	{"torch", python("torch", torchCode)},
	{"numexpr", python("numexpr", numexprCode)},
}

// Caps returns the environment that holds Lanewise, and each peer that allows it,
// to an instruction set. Most read it as they start.
func Caps(isa string) []string {
	caps := []string{"LANEWISE_ISA=" + isa}
	if isa == "avx2" {
		caps = append(caps, "SIMD_DISABLE=avx512", "GODEBUG=cpu.avx512f=off",
			"NPY_DISABLE_CPU_FEATURES=X86_V4 AVX512_ICL AVX512_SPR", "ATEN_CPU_CAPABILITY=avx2",
			"MKL_ENABLE_INSTRUCTIONS=AVX2", "ONEDNN_MAX_CPU_ISA=AVX2", "GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX512F,-AVX512VL")
	}
	return caps
}

// local is a call that runs in this process.
type local struct {
	run  workload.Runner
	args *workload.Args
}

func (l local) Time(warm, times int) (time.Duration, error) {
	l.run(l.args, warm)
	start := time.Now()
	l.run(l.args, times)
	return time.Since(start), nil
}

func (l local) Once() error {
	l.run(l.args, 1)
	return nil
}

func inProcess(module string, find func(c *workload.Case, inPlace bool) workload.Runner) func(Setup) (Peer, error) {
	return func(Setup) (Peer, error) {
		return Peer{Version: moduleVersion(module), Bind: func(c *workload.Case, args *workload.Args) Call {
			if run := find(c, args.InPlace); run != nil {
				return local{run, args}
			}
			return nil
		}}, nil
	}
}
