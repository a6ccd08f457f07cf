// Package cudasrc holds the GPU kernels: hand-written preludes, the emitted C that
// CUDA and OpenCL share, the PTX that nvcc made of it, and an index.
package cudasrc

import (
	"compress/gzip"
	_ "embed" // for the headers
	"io"
	"slices"
	"strings"

	"github.com/lanewise-go/lanewise/internal/compile/gpuloop"
)

// The hand-written text that goes before a module.
var (
	//go:embed prelude_cuda.h
	CUDAPrelude string
	//go:embed prelude_opencl.h
	OpenCLPrelude string
	//go:embed common.h
	Common string
)

// ReferencesModule holds the kernel References, which does a batch of calls on one
// element each. Its buffers are ReferenceBuffers of those that the calls use, and then
// their records. Its word is how many there are.
const ReferencesModule = "references"

// Entry says where a kernel of the catalogue is, and how to launch it.
type Entry struct {
	Kernel       string // as templates.Kernel.Ident gives it
	Module, Body string
	Traits       gpuloop.Traits
	// Reference is the kernel's number in a batch of references, or 0.
	Reference int
}

// Find returns the entry of a kernel, or nil if it has no code here, being composed or a filter.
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
