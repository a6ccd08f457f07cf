//go:build unix

package native

import (
	"errors"

	"golang.org/x/sys/unix"
)

// mapExecutable returns a copy of text that can be run but not written. On arm64,
// the system brings the instruction cache up to date when a new page becomes executable.
func mapExecutable(text []byte) ([]byte, error) {
	memory, err := unix.Mmap(-1, 0, len(text), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, err
	}
	copy(memory, text)
	if err := unix.Mprotect(memory, unix.PROT_READ|unix.PROT_EXEC); err != nil {
		return nil, errors.Join(err, unix.Munmap(memory))
	}
	return memory, nil
}

func unmap(memory []byte) { _ = unix.Munmap(memory) } // a cleanup has nobody to tell
