//go:build !darwin

package native

import "runtime"

// mayExecute is true where the system refuses with an error, if at all. OpenBSD may kill the process instead.
func mayExecute() bool { return runtime.GOOS != "openbsd" }
