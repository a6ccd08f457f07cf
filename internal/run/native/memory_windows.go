package native

import (
	"errors"
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

var flushInstructionCache = windows.NewLazySystemDLL("kernel32.dll").NewProc("FlushInstructionCache")

// mapExecutable returns a copy of text that can be run but not written.
func mapExecutable(text []byte) ([]byte, error) {
	size := uintptr(len(text))
	address, err := windows.VirtualAlloc(0, size, windows.MEM_COMMIT|windows.MEM_RESERVE, windows.PAGE_READWRITE)
	if err != nil {
		return nil, err
	}
	memory := unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), size)
	copy(memory, text)
	var before uint32
	if err := windows.VirtualProtect(address, size, windows.PAGE_EXECUTE_READ, &before); err != nil {
		unmap(memory)
		return nil, errors.Join(os.ErrPermission, err)
	}
	if done, _, err := flushInstructionCache.Call(uintptr(windows.CurrentProcess()), address, size); done == 0 {
		unmap(memory)
		return nil, err
	}
	return memory, nil
}

func unmap(memory []byte) {
	_ = windows.VirtualFree(uintptr(unsafe.Pointer(&memory[0])), 0, windows.MEM_RELEASE) // a cleanup has nobody to tell
}
