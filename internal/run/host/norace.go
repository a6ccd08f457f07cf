//go:build !race

package host

import "unsafe"

const raceEnabled = false

// Touch tells the race detector of an access that it cannot see.
func Touch(unsafe.Pointer, int, bool) {}
