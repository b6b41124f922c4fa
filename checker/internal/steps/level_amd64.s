//go:build !purego && !race

#include "textflag.h"

// func nextLevel(entries, states *uint64, inside uint64, found, origins *uint64) (still uint64)
TEXT ·nextLevel(SB), NOSPLIT, $0-48
	MOVQ entries+0(FP), AX
	MOVQ states+8(FP), BX
	MOVQ inside+16(FP), DI
	MOVQ found+24(FP), SI
	MOVQ origins+32(FP), R8
	MOVQ DI, DX

next:
	// BSF waits for its destination, unless that is cleared.
	XORL R9, R9
	BSFQ DI, R9
	MOVQ (SI)(R9*8), CX

	// The word of the state that the node asks for.
	MOVL (R8)(R9*8), R10
	SHRL $8, R10
	MOVWLZX CX, R11
	SHRL $6, R11
	ADDL R11, R10
	MOVQ (BX)(R10*8), R10

	// The child that its bits choose.
	SHRQ CX, R10
	MOVL CX, R11
	SHRL $16, R11
	ANDL R11, R10
	SHRQ $32, CX
	ADDQ CX, R10
	MOVQ (AX)(R10*8), R10
	MOVQ R10, (SI)(R9*8)

	MOVQ    DX, R11
	BTRQ    R9, R11
	TESTL   $0xFFFF0000, R10
	CMOVQEQ R11, DX

	LEAQ -1(DI), R11
	ANDQ R11, DI
	JNE  next
	MOVQ DX, still+40(FP)
	RET
