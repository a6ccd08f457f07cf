//go:build !purego

package native

import (
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/compile/simd"
	"github.com/lanewise-go/lanewise/internal/compile/x86"
)

// targets is indexed by asm.Level.
var targets = []*simd.Target{nil, x86.AVX2, x86.AVX512}

// jump goes to the code, which returns to jump's caller.
//
//go:noescape
func jump(entry unsafe.Pointer, frame *uint64)
