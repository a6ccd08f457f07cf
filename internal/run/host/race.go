//go:build race

package host

import (
	"runtime"
	"unsafe"
)

const raceEnabled = true

// Touch tells the race detector of an access that it cannot see.
func Touch(p unsafe.Pointer, bytes int, write bool) {
	switch {
	case bytes == 0:
	case write:
		runtime.RaceWriteRange(p, bytes)
	default:
		runtime.RaceReadRange(p, bytes)
	}
}
