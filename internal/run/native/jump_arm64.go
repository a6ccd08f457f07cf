//go:build !purego

package native

import (
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/compile/arm64"
	"github.com/lanewise-go/lanewise/internal/compile/simd"
)

// targets is indexed by asm.Level.
var targets = []*simd.Target{nil, arm64.NEON}

// jump goes to the code, which returns to jump's caller.
//
//go:noescape
func jump(entry unsafe.Pointer, frame *uint64)
