//go:build purego || !(amd64 || arm64)

package native

import (
	"unsafe"

	"github.com/lanewise-go/lanewise/internal/compile/simd"
)

var targets []*simd.Target

func jump(unsafe.Pointer, *uint64) { panic("native: no code can have been compiled") }
