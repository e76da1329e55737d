#include "go_asm.h"
#include "textflag.h"

// A rowSet is 256 bytes, or eight registers.
#define EIGHT(DO) DO(0, Y0); DO(32, Y1); DO(64, Y2); DO(96, Y3); DO(128, Y4); DO(160, Y5); DO(192, Y6); DO(224, Y7)

// DIVIDE splits the rows at R8 by the sets at R9 and R10, to R11 on the left and R12 on the right, which Y keeps.
#define DIVIDE(at, Y) \
	VMOVDQU at(R8), Y       \
	VMOVDQU at(R9), Y8      \
	VPOR    at(R10), Y8, Y8 \
	VPAND   Y, Y8, Y8       \
	VPXOR   Y, Y8, Y        \
	VMOVDQU Y8, at(R11)     \
	VMOVDQU Y, at(R12)

#define FLIP(at, Y) VPXOR at(R8), Y, Y8; VMOVDQU Y8, at(R8)
#define ZERO(at, Y) VMOVDQU Y8, at(R8)
#define LOAD(at, Y) VMOVDQU (8*at)(DX), Y
#define STORE(at, Y) VMOVDQU Y, at(DI)

#define SWAP(A, B, shift, mask) \
	VPSRLQ $shift, A, Y8  \
	VPXOR  B, Y8, Y8      \
	VPAND  mask, Y8, Y8   \
	VPXOR  Y8, B, B       \
	VPSLLQ $shift, Y8, Y8 \
	VPXOR  Y8, A, A

#define BYTES(value, X, Y) MOVQ $value, AX; VMOVQ AX, X; VPBROADCASTB X, Y

// PUT sets the bit in AX, in one byte of the set that a row's rank names.
#define PUT(at, Y) \
	MOVL (at/8)(SI), R8 \
	SHLQ $8, R8         \
	ORB  AX, (at/32)(DX)(R8*1)

#define CARRY(at, Y) VPXOR at(DI), Y, Y; VMOVDQU Y, at(DI)
#define FIRST(at, Y) VMOVDQU at(DI), Y

// func gatherAVX2(sets []rowSet, ranks *[blockRows]int32, nested int)
TEXT ·gatherAVX2(SB), NOSPLIT, $0-40
	MOVQ sets_base+0(FP), DI
	MOVQ ranks+24(FP), SI
	XORL CX, CX

stretch: // of 256 rows
	MOVL $1, AX

bit:
	LEAQ (DI)(CX*1), DX
	MOVL $4, BX

eight:
	EIGHT(PUT)
	ADDQ $32, SI
	ADDQ $8, DX
	DECL BX
	JNZ  eight
	ADDB AX, AX
	JNZ  bit
	ADDL $32, CX
	CMPL CX, $256
	JB   stretch

	MOVQ nested+32(FP), CX
	EIGHT(FIRST)
	JMP  more

carry:
	ADDQ $256, DI
	EIGHT(CARRY)

more:
	DECQ CX
	JG   carry
	VZEROUPPER
	RET

// func numberAVX2(out *numbers, steps []step, sets []rowSet, d *descent)
TEXT ·numberAVX2(SB), NOSPLIT, $0-64
	MOVQ  out+0(FP), DI
	MOVQ  steps_base+8(FP), SI
	MOVQ  steps_len+16(FP), CX
	MOVQ  sets_base+32(FP), BX
	MOVQ  d+56(FP), DX
	LEAQ  descent_stack(DX), R13
	MOVQ  DX, R8
	VPXOR Y8, Y8, Y8

clear:
	EIGHT(ZERO)
	ADDQ $256, R8
	CMPQ R8, R13
	JB   clear
	JMP  more

step:
	MOVBQZX step_from(SI), R8
	MOVBQZX step_to(SI), R12
	MOVL    test_passing(SI), R9
	MOVL    test_gaps(SI), R10
	MOVBQZX test_flips(SI), AX
	SHLQ    $8, R8
	SHLQ    $8, R12
	SHLQ    $8, R9
	SHLQ    $8, R10
	ADDQ    R13, R8
	ADDQ    R13, R12
	ADDQ    BX, R9
	ADDQ    BX, R10
	LEAQ    256(R12), R11
	EIGHT(DIVIDE)

flip: // every step flips at least one bit
	TZCNTQ AX, R8
	SHLQ   $8, R8
	ADDQ   DX, R8
	EIGHT(FLIP)
	BLSRQ  AX, AX
	JNZ    flip
	ADDQ   $step__size, SI

more:
	SUBQ $1, CX
	JGE  step

	BYTES(0x0f, X9, Y9)
	BYTES(0x33, X10, Y10)
	BYTES(0x55, X11, Y11)
	MOVQ $8, CX

transpose:
	EIGHT(LOAD)
	SWAP(Y0, Y4, 4, Y9)
	SWAP(Y1, Y5, 4, Y9)
	SWAP(Y2, Y6, 4, Y9)
	SWAP(Y3, Y7, 4, Y9)
	SWAP(Y0, Y2, 2, Y10)
	SWAP(Y1, Y3, 2, Y10)
	SWAP(Y4, Y6, 2, Y10)
	SWAP(Y5, Y7, 2, Y10)
	SWAP(Y0, Y1, 1, Y11)
	SWAP(Y2, Y3, 1, Y11)
	SWAP(Y4, Y5, 1, Y11)
	SWAP(Y6, Y7, 1, Y11)
	EIGHT(STORE)
	ADDQ $32, DX
	ADDQ $256, DI
	DECQ CX
	JNZ  transpose
	VZEROUPPER
	RET

#define COUNT(at, Y) \
	POPCNTQ (at+0)(R11), BX  \
	POPCNTQ (at+8)(R11), CX  \
	POPCNTQ (at+16)(R11), DX \
	POPCNTQ (at+24)(R11), SI \
	ADDQ    CX, BX           \
	ADDQ    SI, DX           \
	ADDQ    BX, AX           \
	ADDQ    DX, AX

// func divideAVX2(left, right, rows, passing, gaps *rowSet) (count int)
TEXT ·divideAVX2(SB), NOSPLIT, $0-48
	MOVQ left+0(FP), R11
	MOVQ right+8(FP), R12
	MOVQ rows+16(FP), R8
	MOVQ passing+24(FP), R9
	MOVQ gaps+32(FP), R10
	XORQ AX, AX
	EIGHT(DIVIDE)
	EIGHT(COUNT)
	MOVQ AX, count+40(FP)
	VZEROUPPER
	RET

// LIST appends to the list at R10 the rows of the lowest byte of AX. X1 has the first of those eight rows.
#define LIST \
	MOVBQZX   AX, R8         \
	SHRQ      $8, AX         \
	VPMOVZXBW (R9)(R8*8), X0 \
	VPADDW    X1, X0, X0     \
	VMOVDQU   X0, (R10)      \
	VPADDW    X2, X1, X1     \
	POPCNTL   R8, R8         \
	LEAQ      (R10)(R8*2), R10

// func moveAVX2(scores []float64, from, to *numbers, leaves *lookupTable)
// It first lists the rows that differ, with no branch to mispredict.
TEXT ·moveAVX2(SB), 0, $4112-48
	MOVQ         scores_base+0(FP), DI
	MOVQ         from+24(FP), SI
	MOVQ         to+32(FP), DX
	MOVQ         leaves+40(FP), BX
	LEAQ         ·setBits(SB), R9
	MOVQ         SP, R10
	MOVQ         $8, AX
	VMOVQ        AX, X2
	VPBROADCASTW X2, X2
	VPXOR        X1, X1, X1
	XORQ         CX, CX

compare:
	VMOVDQU   (SI)(CX*1), Y0
	VPCMPEQB  (DX)(CX*1), Y0, Y0
	VPMOVMSKB Y0, AX
	NOTL      AX
	LIST
	LIST
	LIST
	LIST
	ADDQ      $32, CX
	CMPQ      CX, $const_blockRows
	JB        compare

	MOVQ SP, R11
	JMP  more

change:
	MOVWQZX (R11), CX
	MOVBQZX (DX)(CX*1), R8
	MOVBQZX (SI)(CX*1), R9
	VMOVSD  (BX)(R8*8), X0
	VSUBSD  (BX)(R9*8), X0, X0
	VADDSD  (DI)(CX*8), X0, X0
	VMOVSD  X0, (DI)(CX*8)
	ADDQ    $2, R11

more:
	CMPQ R11, R10
	JB   change
	VZEROUPPER
	RET

// func branchAVX2(left, right *products, states []uint8, ratios *sides)
TEXT ·branchAVX2(SB), NOSPLIT, $0-48
	MOVQ left+0(FP), DI
	MOVQ right+8(FP), DX
	MOVQ states_base+16(FP), SI
	MOVQ states_len+24(FP), CX
	MOVQ ratios+40(FP), BX
	ADDQ SI, CX

row:
	MOVBQZX (SI), AX
	SHLQ    $6, AX
	VMOVUPD (DX), Y0
	VMULPD  (BX)(AX*1), Y0, Y1
	VMULPD  32(BX)(AX*1), Y0, Y0
	VMOVUPD Y1, (DI)
	VMOVUPD Y0, (DX)
	ADDQ    $32, DI
	ADDQ    $32, DX
	INCQ    SI
	CMPQ    SI, CX
	JB      row
	VZEROUPPER
	RET

// func joinAVX2(left, right *products, states []uint8, gains *sides, values []float64)
TEXT ·joinAVX2(SB), NOSPLIT, $0-72
	MOVQ left+0(FP), DI
	MOVQ right+8(FP), DX
	MOVQ states_base+16(FP), SI
	MOVQ states_len+24(FP), CX
	MOVQ gains+40(FP), BX
	MOVQ values_base+48(FP), R8
	XORQ R9, R9

row:
	MOVBQZX      (SI)(R9*1), AX
	SHLQ         $6, AX
	VMOVUPD      (DI), Y0
	VMOVUPD      (DX), Y1
	VADDPD       Y0, Y1, Y2
	VMOVUPD      Y2, (DX)
	VMULPD       (BX)(AX*1), Y0, Y0
	VMULPD       32(BX)(AX*1), Y1, Y1
	VADDPD       Y1, Y0, Y0
	VEXTRACTF128 $1, Y0, X1
	VADDPD       X1, X0, X0
	VUNPCKHPD    X0, X0, X1
	VADDSD       X1, X0, X0
	VADDSD       (R8)(R9*8), X0, X0
	VMOVSD       X0, (R8)(R9*8)
	ADDQ         $32, DI
	ADDQ         $32, DX
	INCQ         R9
	CMPQ         R9, CX
	JB           row
	VZEROUPPER
	RET
