package host

import "syscall"

// yieldThread lets another thread that waits for this core run first.
func yieldThread() { _, _, _ = syscall.RawSyscall(syscall.SYS_SCHED_YIELD, 0, 0, 0) }
