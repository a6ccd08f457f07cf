//go:build !purego

#include "textflag.h"

// func jump(entry unsafe.Pointer, frame *uint64)
TEXT ·jump(SB), NOSPLIT|NOFRAME, $0-16
	MOVD entry+0(FP), R0
	MOVD frame+8(FP), R25
	JMP  (R0)
