//go:build !purego

package asm

import "syscall"

func systemKeepsMasks() bool {
	release, err := syscall.Sysctl("kern.osrelease")
	return err == nil && darwinKeepsMasks(release)
}
