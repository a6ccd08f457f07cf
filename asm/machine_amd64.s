//go:build !purego

#include "textflag.h"

// func Fence()
TEXT ·Fence(SB), NOSPLIT, $0
	SFENCE
	RET

// func Prefetch(p unsafe.Pointer, bytes int)
TEXT ·Prefetch(SB), NOSPLIT, $0-16
	MOVQ p+0(FP), AX
	MOVQ bytes+8(FP), CX

line:
	PREFETCHT0 (AX)
	ADDQ       $64, AX
	SUBQ       $64, CX
	JGT        line
	RET
