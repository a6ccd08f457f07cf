package sycl

import (
	"path/filepath"
	"runtime"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// signalState has room for the kernel's struct sigaction or stack_t.
type signalState [8]uint64

var signalMutex sync.Mutex

const threadCancel, threadSetID = 32, 33 // the C library's own signals

// keepingSignals makes a call into OpenCL that must leave Go's signal handlers alone.
// Runtimes built on LLVM install their own, under which a nil dereference crashes,
// signal.Notify hears nothing, and any signal deletes the files of a build in progress.
// Putting Go's back afterwards leaves them exposed meanwhile, so the call is made on a
// thread that cannot install any.
func keepingSignals(call func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread() // never unlocked, so that the thread ends with the goroutine
		// With the filter in place, this puts back only the thread's signal stack.
		defer saveSignals()()
		_ = ignoreNewHandlers()
		call()
	}()
	<-done
}

// startingRuntimes is keepingSignals for the call that loads them. NVIDIA's may need to run
// a setuid program then, nvidia-modprobe, which a thread with a filter cannot.
func startingRuntimes(call func()) {
	if nvidia, _ := filepath.Glob("/etc/OpenCL/vendors/*nvidia*"); len(nvidia) == 0 {
		keepingSignals(call)
		return
	}
	defer saveSignals()()
	call()
}

// ignoreNewHandlers makes setting a signal handler succeed with no effect, on this thread
// and those that it starts. It fails where the system has no seccomp filters.
func ignoreNewHandlers() error {
	const (
		load, jumpIfEqual, answer = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, unix.BPF_RET | unix.BPF_K
		// These are offsets in struct seccomp_data. Jumps count the instructions that they skip.
		callNumber, signal, actionLow, actionHigh = 0, 16, 24, 28
	)
	filter := []unix.SockFilter{
		{Code: load, K: callNumber},
		{Code: jumpIfEqual, K: unix.SYS_RT_SIGACTION, Jf: 8},
		{Code: load, K: signal},
		{Code: jumpIfEqual, K: threadCancel, Jt: 6},
		{Code: jumpIfEqual, K: threadSetID, Jt: 5},
		{Code: load, K: actionLow}, // with no new action, the call only reads
		{Code: jumpIfEqual, K: 0, Jf: 2},
		{Code: load, K: actionHigh},
		{Code: jumpIfEqual, K: 0, Jt: 1},
		{Code: answer, K: unix.SECCOMP_RET_ERRNO}, // an error number of 0 is success
		{Code: answer, K: unix.SECCOMP_RET_ALLOW},
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	if _, _, errno := syscall.RawSyscall(syscall.SYS_PRCTL, unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER, uintptr(unsafe.Pointer(&program))); errno != 0 {
		return errno
	}
	return nil
}

// saveSignals returns a function that puts the signal handlers, and this thread's signal
// stack, back as they are now.
func saveSignals() (restore func()) {
	signalMutex.Lock()
	runtime.LockOSThread()
	var stack signalState
	var actions [64]signalState
	_, _, _ = syscall.RawSyscall(syscall.SYS_SIGALTSTACK, 0, uintptr(unsafe.Pointer(&stack)), 0)
	for i := range actions {
		sigaction(i+1, nil, &actions[i])
	}
	return func() {
		defer signalMutex.Unlock()
		defer runtime.UnlockOSThread()
		for i := range actions {
			var now signalState
			if sigaction(i+1, nil, &now); now != actions[i] && i+1 != threadCancel && i+1 != threadSetID {
				sigaction(i+1, &actions[i], nil)
			}
		}
		_, _, _ = syscall.RawSyscall(syscall.SYS_SIGALTSTACK, uintptr(unsafe.Pointer(&stack)), 0, 0)
	}
}

// sigaction cannot fail: it sets only what the kernel has reported.
func sigaction(signal int, set, get *signalState) {
	const maskBytes = 8
	_, _, _ = syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(signal), uintptr(unsafe.Pointer(set)), uintptr(unsafe.Pointer(get)), maskBytes, 0, 0)
}
