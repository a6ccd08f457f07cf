// Package dynlib loads C libraries at run time, without cgo, on Linux and Windows
// for amd64 and arm64. Elsewhere loading is an error.
package dynlib

import (
	"bytes"
	"fmt"
)

// Function is a C function whose parameters are integers or pointers.
type Function struct {
	Name string
	// Sizes has a digit for each parameter: its size in bytes.
	Sizes string
	entry uintptr
}

// Table lists the functions that a binding needs of one library.
type Table []*Function

// Add declares a function.
func (t *Table) Add(name, sizes string) *Function {
	f := &Function{Name: name, Sizes: sizes}
	*t = append(*t, f)
	return f
}

// Load opens a library for good, and finds every function in it.
func (t Table) Load(library string) error {
	handle, err := open(library)
	if err != nil {
		return err
	}
	for _, f := range t {
		if f.entry, err = find(handle, f.Name); err != nil {
			return fmt.Errorf("%s has no %s", library, f.Name)
		}
	}
	return nil
}

// Call calls the function. A pointer that is converted in the argument list stays valid
// for the call. Passing a slice that is already on the heap allocates nothing.
//
//go:uintptrescapes
func (f *Function) Call(args ...uintptr) uintptr {
	if len(args) != len(f.Sizes) {
		panic("native: wrong number of arguments to " + f.Name)
	}
	return call(f.entry, args)
}

// Redirect sends calls to another entry point until undo is called, so that a test can
// make a library fail.
func (f *Function) Redirect(entry uintptr) (undo func()) {
	entry, f.entry = f.entry, entry
	return func() { f.entry = entry }
}

// CString returns s with a zero after it.
func CString(s string) *byte { return &append([]byte(s), 0)[0] }

// GoString returns the text in a buffer that C has filled.
func GoString(buffer []byte) string {
	text, _, _ := bytes.Cut(buffer, []byte{0})
	return string(bytes.TrimSpace(text))
}
