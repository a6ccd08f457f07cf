package cuda

import (
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/lanewise-go/lanewise/cudasrc"
	"github.com/lanewise-go/lanewise/device"
	"github.com/lanewise-go/lanewise/internal/compile/toolkit"
	"github.com/lanewise-go/lanewise/internal/testkit/need"
	"github.com/lanewise-go/lanewise/internal/testkit/standin"
)

func TestABIMatchesHeader(t *testing.T) {
	header, headerErr := toolkit.File("include/cuda.h")
	compiler, compilerErr := exec.LookPath("g++")
	need.Have(t, errors.Join(headerErr, compilerErr))
	var properties poolProperties
	facts := map[string]uintptr{
		"CUDA_VERSION": oldestDriver, "sizeof(CUresult)": 4,
		"CUDA_ERROR_INVALID_VALUE": errorInvalidValue, "CUDA_ERROR_OUT_OF_MEMORY": errorOutOfMemory,
		"CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR": attributeMajor, "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR": attributeMinor,
		"CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED": attributePools, "CU_MEMPOOL_ATTR_RELEASE_THRESHOLD": poolReleaseThreshold,
		"CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT": poolReserved, "CU_MEMPOOL_ATTR_USED_MEM_CURRENT": poolUsed,
		"CU_POINTER_ATTRIBUTE_MEMORY_TYPE": pointerMemoryType, "CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL": pointerOrdinal,
		"CU_POINTER_ATTRIBUTE_RANGE_START_ADDR": pointerRangeStart, "CUDA_ERROR_NOT_FOUND": errorNotFound,
		"CU_DEVICE_ATTRIBUTE_COMPUTE_MODE": attributeMode, "CU_COMPUTEMODE_PROHIBITED": modeProhibited, "CU_EVENT_DISABLE_TIMING": eventUntimed,
		"CU_JIT_ERROR_LOG_BUFFER": jitErrorLog, "CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES": jitErrorLogSize, "sizeof(CUjit_option)": 4,
		"CU_MEM_ALLOCATION_TYPE_PINNED": allocationPinned, "CU_MEM_LOCATION_TYPE_DEVICE": locationDevice,
		"CU_MEMORYTYPE_DEVICE": memoryDevice, "CU_MEMHOSTREGISTER_PORTABLE": registerPortable, "CU_STREAM_DEFAULT": streamDefault,
		"sizeof(CUmemPoolProps)":                  unsafe.Sizeof(properties),
		"offsetof(CUmemPoolProps, allocType)":     unsafe.Offsetof(properties.allocationType),
		"offsetof(CUmemPoolProps, location.type)": unsafe.Offsetof(properties.locationType),
		"offsetof(CUmemPoolProps, location.id)":   unsafe.Offsetof(properties.locationID),
	}
	checks := `#include <cstddef>
#define TEXT(name) #name
#define SYMBOL(name) TEXT(name)
template <class... A> constexpr long sizes(CUresult (*)(A...)) { long digits = 0; ((digits = 10 * digits + sizeof(A)), ...); return digits; }
`
	for expression, value := range facts {
		checks += fmt.Sprintf("static_assert(%s == %d);\n", expression, value)
	}
	for _, f := range functions {
		// The header's macros turn a plain name into its current symbol.
		plain := strings.TrimSuffix(f.Name, "_v2")
		checks += fmt.Sprintf("static_assert(sizes(%s) == %s && __builtin_strcmp(SYMBOL(%[1]s), %[3]q) == 0);\n", plain, f.Sizes, f.Name)
	}
	command := exec.Command(compiler, "-std=c++17", "-fsyntax-only", "-include", header, "-xc++", "-")
	command.Stdin = strings.NewReader(checks)
	_, err := toolkit.Run(command)
	require.NoError(t, err)
}

func TestStubHasEverySymbol(t *testing.T) {
	path, err := toolkit.File("lib/stubs/libcuda.so")
	need.Have(t, err)
	stub, err := elf.Open(path)
	require.NoError(t, err)
	symbols, err := stub.DynamicSymbols()
	require.NoError(t, errors.Join(err, stub.Close()))
	for _, f := range functions {
		require.True(t, slices.ContainsFunc(symbols, func(s elf.Symbol) bool { return s.Name == f.Name }), f.Name)
	}
}

// The toolkit's stub is a real libcuda.so.1 with no driver behind it.
func TestStubCountsNoDevices(t *testing.T) {
	path, err := toolkit.File("lib/stubs/libcuda.so")
	if need.Have(t, err); !need.OwnProcess(t, 1) {
		return
	}
	require.NoError(t, functions.Load(path))
	require.Zero(t, device.Count(device.KindCUDA))
	_, err = device.New[int8](gpu0, 1)
	require.ErrorIs(t, err, device.ErrNoDevice)
}

func TestComplexLayoutInDeviceCode(t *testing.T) {
	standin.Use(t, *source)
	nvcc, err := toolkit.Tool("nvcc")
	need.Have(t, err)
	out := filepath.Join(t.TempDir(), "complex.ptx")
	_, err = toolkit.Run(exec.Command(nvcc, "-std=c++20", "--expt-relaxed-constexpr", "--fmad=false", "-ptx", "-arch=compute_75", "-o", out, "testdata/complex.cu"))
	require.NoError(t, err)
	ptx, err := os.ReadFile(out)
	require.NoError(t, err)

	singles, doubles := vec[complex64](t, gpu0, 1+2i, 3+4i, 5+6i, 7+8i), vec[complex128](t, gpu0, 1+2i, 3+4i, 5+6i, 1.23+4.56i)
	c, err := cardOf(gpu0)
	require.NoError(t, err)
	require.NoError(t, launchRaw(c, string(ptx), "Exchange", uint64(singles.Ptr(0).Addr()), uint64(doubles.Ptr(0).Addr())))
	holds(t, singles, 2+2i, 4+6i, 6+10i, 8+14i)
	holds(t, doubles, 2+2i, 4+6i, 6+10i, 4.56+2.46i)
}

// assemble requires that ptxas takes a module, for the oldest card that it allows and a recent one.
func assemble(t *testing.T, name, ptx string, flags ...string) {
	ptxas, err := toolkit.Tool("ptxas")
	need.Have(t, err)
	in := filepath.Join(t.TempDir(), name+".ptx")
	require.NoError(t, os.WriteFile(in, []byte(ptx), 0o666))
	oldest := regexp.MustCompile(`sm_\d+`).FindString(ptx)
	architectures := []string{oldest, "sm_90"}
	if slices.Contains(flags, unoptimised) { // it checks only the text, which is the same for both
		architectures = architectures[:1]
	}
	for _, architecture := range architectures {
		_, err := toolkit.Run(exec.Command(ptxas, append(flags, "--warning-as-error", "--gpu-name", architecture, "-o", in+".cubin", in)...))
		require.NoError(t, err)
	}
}

func TestEmbeddedPTX(t *testing.T) {
	// The driver may fuse arithmetic that states no rounding, and the rest lose bits.
	inexact := regexp.MustCompile(`\s(add|sub|mul|mad|div|abs)\.f(32|64)|\.(ftz|approx|full)\b`)
	for _, module := range cudasrc.Modules {
		ptx, err := cudasrc.PTX(module)
		require.NoError(t, err)
		require.Empty(t, inexact.FindString(ptx), module)
		require.True(t, strings.Contains(ptx, "\n.version 8.4\n.target sm_75\n"), module)
		if *full {
			assemble(t, module, ptx, noSpills)
		}
	}
}

func TestInterop(t *testing.T) {
	if standin.Use(t, *source); !*full {
		t.Skip("needs -full")
	}
	header, headerErr := toolkit.File("include/cuda.h")
	stub, stubErr := toolkit.File("lib/stubs/libcuda.so")
	require.NoError(t, errors.Join(headerErr, stubErr))
	command := exec.Command("go", "test", "-count=1", "-tags=cu", "./cuinterop")
	command.Env = append(os.Environ(), "CGO_ENABLED=1", "CGO_CFLAGS=-I"+filepath.Dir(header), "CGO_LDFLAGS=-L"+filepath.Dir(stub),
		"LD_LIBRARY_PATH="+filepath.Dir(standin.Library()))
	_, err := toolkit.Run(command)
	require.NoError(t, err)
}
