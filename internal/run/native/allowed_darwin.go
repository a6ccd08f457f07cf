package native

import (
	"os"
	"runtime"
	"sync"
	"syscall"
	"unsafe"
)

// mayExecute asks for the process's code-signing flags. A process with the hardened
// runtime or with enforced signing is not refused executable memory, but killed when it runs it.
var mayExecute = sync.OnceValue(func() bool {
	const status, enforcement, hardenedRuntime = 0, 0x1000, 0x10000 // from cs_blobs.h and codesign.h
	var flags uint32
	_, _, errno := syscall.Syscall6(syscall.SYS_CSOPS, uintptr(os.Getpid()), status, uintptr(unsafe.Pointer(&flags)), unsafe.Sizeof(flags), 0, 0)
	return runtime.GOOS != "ios" && errno == 0 && flags&(enforcement|hardenedRuntime) == 0
})
