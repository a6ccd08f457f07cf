//go:build !unix && !windows

package host

import (
	"errors"
	"math"
)

// probe refuses what WebAssembly's 32-bit memory cannot hold beside the program.
func probe(bytes int) error {
	if bytes >= math.MaxInt32 {
		return errors.New("the limit is 2 GiB")
	}
	return nil
}
