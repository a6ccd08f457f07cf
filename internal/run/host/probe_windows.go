package host

import "golang.org/x/sys/windows"

// probe asks the system for memory as the runtime would, and gives it back untouched.
func probe(bytes int) error {
	addr, err := windows.VirtualAlloc(0, uintptr(bytes), windows.MEM_RESERVE|windows.MEM_COMMIT, windows.PAGE_READWRITE)
	if err != nil {
		return err
	}
	return windows.VirtualFree(addr, 0, windows.MEM_RELEASE)
}
