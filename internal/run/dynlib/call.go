//go:build ((linux && !android) || windows) && (amd64 || arm64)

package dynlib

import "github.com/ebitengine/purego"

func call(entry uintptr, args []uintptr) uintptr {
	result, _, _ := purego.SyscallN(entry, args...)
	return result
}
