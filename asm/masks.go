package asm

import (
	"strconv"
	"strings"
)

// darwinKeepsMasks reports whether a release of Darwin is at least 21.3, which is macOS
// 12.2. Earlier ones can corrupt the AVX-512 mask registers on return from a signal.
// Package cpuid knows that macOS turns AVX-512 on at first use, but does not check this.
func darwinKeepsMasks(release string) bool {
	numbers := strings.Split(release+".", ".")
	major, _ := strconv.Atoi(numbers[0]) // a release that cannot be read counts as old
	minor, _ := strconv.Atoi(numbers[1])
	return major > 21 || major == 21 && minor >= 3
}
