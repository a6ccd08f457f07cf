//go:build !linux

package sycl

// These have nothing to do: on Windows, Go's handlers cannot be displaced.

func keepingSignals(call func())   { call() }
func startingRuntimes(call func()) { call() }
