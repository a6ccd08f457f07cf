//go:build unix

package guard

import "golang.org/x/sys/unix"

// Pages returns whole pages of memory between two pages that fault when touched.
func Pages(size int) []byte {
	page := unix.Getpagesize()
	all, err := unix.Mmap(-1, 0, size+2*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err == nil {
		err = unix.Mprotect(all[page:page+size], unix.PROT_READ|unix.PROT_WRITE)
	}
	if err != nil {
		panic(err)
	}
	return all[page : page+size]
}
