//go:build !linux

package host

func yieldThread() {}
