package kerneltest

import (
	"flag"
	"hash/crc32"
	"os"
	"sync"
	"testing"

	"github.com/lanewise-go/lanewise/generated"
	"github.com/lanewise-go/lanewise/internal/kernel"
	"github.com/lanewise-go/lanewise/internal/testkit/oracle"
)

var catalogue = sync.OnceValue(generated.Catalogue)

func TestMain(m *testing.M) {
	// The command line is parsed later, so it overrides these.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func TestOracleKnowsEveryOperation(t *testing.T) {
	for _, kernels := range kernelsByOperation() {
		if _, err := oracle.For(kernels[0]); err != nil {
			t.Error(err)
		}
	}
}

// eachKernel runs check as a parallel subtest on each kernel that it applies to.
func eachKernel(t *testing.T, applies func(*kernel.Kernel) bool, check func(*rig)) {
	t.Parallel()
	kernels := kernelsWhere(applies)
	if len(kernels) == 0 {
		t.Fatal("the test applies to no kernel")
	}
	for _, k := range kernels {
		t.Run(k.String(), func(t *testing.T) {
			t.Parallel()
			if err := examine(k, check); err != nil {
				t.Error(err)
			}
		})
	}
}

func everyKernel(*kernel.Kernel) bool { return true }

func kernelsWhere(applies func(*kernel.Kernel) bool) (kernels []*kernel.Kernel) {
	for _, k := range catalogue() {
		if applies(k) {
			kernels = append(kernels, k)
		}
	}
	return kernels
}

func kernelsByOperation() map[string][]*kernel.Kernel {
	groups := map[string][]*kernel.Kernel{}
	for _, k := range catalogue() {
		groups[k.Op.Name] = append(groups[k.Op.Name], k)
	}
	return groups
}

func kernelNamed(t *testing.T, name string) *kernel.Kernel {
	t.Helper()
	kernels := kernelsWhere(func(k *kernel.Kernel) bool { return k.String() == name })
	if len(kernels) != 1 {
		t.Fatalf("%d kernels are named %s", len(kernels), name)
	}
	return kernels[0]
}

// seedFor depends on the name alone, so that a new kernel changes no other's inputs.
func seedFor(k *kernel.Kernel) uint64 { return uint64(crc32.ChecksumIEEE([]byte(k.String()))) }

// effort picks an amount of work by the -short flag.
func effort(full, short int) int {
	if testing.Short() {
		return short
	}
	return full
}

func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for -short")
	}
}

// unrolledLanes returns the most elements that any target's loop takes at a time.
func unrolledLanes(k *kernel.Kernel) int {
	widest := 1
	for _, t := range k.Types[:k.Op.Vectors] {
		widest = max(widest, t.Size())
	}
	if folds(k) {
		return 512 / widest
	}
	return 256 / widest
}

// folds reports whether k makes one value of all its elements.
func folds(k *kernel.Kernel) bool { return k.Op.Shape == kernel.Reduce || k.Op.Shape == kernel.Search }
