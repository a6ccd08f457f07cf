//go:build !purego

#include "textflag.h"

// func jump(entry unsafe.Pointer, frame *uint64)
TEXT ·jump(SB), NOSPLIT|NOFRAME, $0-16
	MOVQ entry+0(FP), AX
	MOVQ frame+8(FP), R15
	JMP  AX
