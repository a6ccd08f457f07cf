// Package cudasrc holds the GPU kernels: hand-written preludes, the emitted C that
// CUDA and OpenCL share, the PTX that nvcc made of it, and an index.
package cudasrc

import (
	"compress/gzip"
	_ "embed" // for the headers
	"io"
	"slices"
	"strings"

	"github.com/lanewise-go/lanewise/internal/compile/gpucode"
)

// The hand-written text that goes before a module.
var (
	//go:embed prelude_cuda.h
	CUDAPrelude string
	//go:embed prelude_opencl.h
	OpenCLPrelude string
	//go:embed common.h
	Common string
	//go:embed filter.h
	filter string
)

// The modules that do not hold a family's loops.
const (
	FilterModule     = "filter"
	FoldModule       = "fold"
	ReferencesModule = "references"
)

// Entry says where a kernel of the catalogue is, and how to launch it.
type Entry struct {
	Kernel       string // as templates.Kernel.Ident gives it
	Module, Body string
	Traits       gpucode.Traits
	// Reference is the kernel's number in a batch of references, or 0.
	Reference int
	// Combine is the suffix of the kernels that fold a reduction's partial results.
	Combine string
}

// Find returns the entry of a kernel, or nil if it is composed and so has no code here.
func Find(kernel string) *Entry {
	i, found := slices.BinarySearchFunc(entries[:], kernel, func(e Entry, name string) int { return strings.Compare(e.Kernel, name) })
	if !found {
		return nil
	}
	return &entries[i]
}

// Source returns a module's kernels in C, to follow a prelude and [Common].
func Source(module string) (string, error) {
	text, err := sources.ReadFile(module + ".cu")
	if module == FilterModule {
		return filter + string(text), err
	}
	return string(text), err
}

// PTX returns a module as nvcc compiled it.
func PTX(module string) (string, error) {
	file, err := compiled.Open("ptx/" + module + ".ptx.gz")
	if err != nil {
		return "", err
	}
	reader, err := gzip.NewReader(file)
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(reader)
	return string(text), err
}
