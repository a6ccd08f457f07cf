//go:build !purego

package asm

import (
	"unsafe"

	"github.com/klauspost/cpuid/v2"
)

// Names lists this architecture's instruction sets, oldest first.
var Names = [...]string{"portable", "avx2", "avx512"}

// Fence orders streamed stores before any later ones.
func Fence()

// Prefetch starts to bring some bytes into the first-level cache.
//
//go:noescape
func Prefetch(p unsafe.Pointer, bytes int)

func detect() int {
	switch cpu := &cpuid.CPU; {
	case !cpu.Supports(cpuid.AVX2, cpuid.FMA3, cpuid.F16C, cpuid.BMI1, cpuid.BMI2, cpuid.POPCNT):
		return 0
	case !cpu.Supports(cpuid.AVX512F, cpuid.AVX512BW, cpuid.AVX512CD, cpuid.AVX512DQ, cpuid.AVX512VL) || !systemKeepsMasks():
		return 1
	}
	return 2
}

// CacheSize returns the bytes in one data cache of a level from 1 to 3, or 0 if that is unknown.
func CacheSize(level int) int {
	cache := &cpuid.CPU.Cache
	return max([]int{cache.L1D, cache.L2, cache.L3}[level-1], 0)
}
