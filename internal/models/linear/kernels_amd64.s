#include "go_asm.h"
#include "textflag.h"

#define STRIP (8*const_stripRows)

// ADD does four numbers.
#define ADD(at) \
	VMOVUPD at(SI)(AX*8), Y0;     \
	VSUBPD  Y2, Y0, Y0;           \
	VMULPD  Y1, Y0, Y0;           \
	VADDPD  at(DI)(AX*8), Y0, Y0; \
	VMOVUPD Y0, at(DI)(AX*8)

// func addCentredAVX(sums, x []float64, centre, scale float64)
TEXT ·addCentredAVX(SB), NOSPLIT, $0-64
	MOVQ         sums_base+0(FP), DI
	MOVQ         x_base+24(FP), SI
	MOVQ         x_len+32(FP), CX
	VBROADCASTSD centre+48(FP), Y2
	VBROADCASTSD scale+56(FP), Y1
	MOVQ         CX, DX
	ANDQ         $-8, DX
	XORL         AX, AX
	JMP          checkEight

eight:
	ADD(0)
	ADD(32)
	ADDQ $8, AX

checkEight:
	CMPQ AX, DX
	JLT  eight
	JMP  checkOne

one:
	VMOVSD (SI)(AX*8), X0
	VSUBSD X2, X0, X0
	VMULSD X1, X0, X0
	VADDSD (DI)(AX*8), X0, X0
	VMOVSD X0, (DI)(AX*8)
	INCQ   AX

checkOne:
	CMPQ AX, CX
	JLT  one
	VZEROUPPER
	RET

// LANES sums the eight in Y0 and Y1 into X0.
#define LANES \
	VADDPD       Y1, Y0, Y0; \
	VHADDPD      Y0, Y0, Y0; \
	VEXTRACTF128 $1, Y0, X1; \
	VADDSD       X1, X0, X0

// func dotLanesAVX(a, b []float64, centre float64) float64
TEXT ·dotLanesAVX(SB), NOSPLIT, $0-64
	VBROADCASTSD centre+48(FP), Y4

	MOVQ   a_base+0(FP), SI
	MOVQ   a_len+8(FP), CX
	MOVQ   b_base+24(FP), DI
	VXORPD Y0, Y0, Y0
	VXORPD Y1, Y1, Y1
	XORL   AX, AX
	JMP    check

eight:
	VMOVUPD (DI)(AX*8), Y2
	VMOVUPD 32(DI)(AX*8), Y3
	VSUBPD  Y4, Y2, Y2
	VSUBPD  Y4, Y3, Y3
	VMULPD  (SI)(AX*8), Y2, Y2
	VMULPD  32(SI)(AX*8), Y3, Y3
	VADDPD  Y2, Y0, Y0
	VADDPD  Y3, Y1, Y1
	ADDQ    $8, AX

check:
	CMPQ   AX, CX
	JLT    eight
	LANES
	VMOVSD X0, ret+56(FP)
	VZEROUPPER
	RET

// MULTIPLY adds the products of b's j-th strip with a's two.
#define MULTIPLY(j, first, second) \
	VMOVUPD (j*STRIP)(DI)(AX*8), Y10; \
	VMULPD  Y10, Y8, Y11;             \
	VMULPD  Y10, Y9, Y12;             \
	VADDPD  Y11, first, first;        \
	VADDPD  Y12, second, second

// TOTAL adds the sums across each of four vectors to four numbers in memory.
#define TOTAL(a, b, c, d, to) \
	VHADDPD    b, a, a;        \
	VHADDPD    d, c, c;        \
	VPERM2F128 $0x20, c, a, b; \
	VPERM2F128 $0x31, c, a, d; \
	VADDPD     d, b, b;        \
	VADDPD     to, b, b;       \
	VMOVUPD    b, to

// func addTileAVX(sums []float64, stride int, a, b *[4]strip, n int)
TEXT ·addTileAVX(SB), NOSPLIT, $0-56
	MOVQ sums_base+0(FP), BX
	MOVQ stride+24(FP), DX
	MOVQ a+32(FP), SI
	MOVQ b+40(FP), DI
	MOVQ n+48(FP), CX
	SHLQ $3, DX
	MOVL $2, R8

half:
	VZEROALL
	XORL AX, AX
	JMP  check

four:
	VMOVUPD (SI)(AX*8), Y8
	VMOVUPD STRIP(SI)(AX*8), Y9
	MULTIPLY(0, Y0, Y4)
	MULTIPLY(1, Y1, Y5)
	MULTIPLY(2, Y2, Y6)
	MULTIPLY(3, Y3, Y7)
	ADDQ    $4, AX

check:
	CMPQ AX, CX
	JLT  four
	TOTAL(Y0, Y1, Y2, Y3, (BX))
	TOTAL(Y4, Y5, Y6, Y7, (BX)(DX*1))
	LEAQ (BX)(DX*2), BX
	ADDQ $(2*STRIP), SI
	DECL R8
	JNZ  half
	VZEROUPPER
	RET

// PAIR takes four numbers from b's j-th strip and from the next.
#define PAIR(j, low, both) \
	VMOVUPD      (j*STRIP)(DI)(AX*8), low; \
	VINSERTF64X4 $1, ((j+1)*STRIP)(DI)(AX*8), both, both

// LINE adds the products of a's i-th strip with both pairs.
#define LINE(i, first, second) \
	VBROADCASTF64X4 (i*STRIP)(SI)(AX*8), Z10; \
	VMULPD          Z8, Z10, Z11;             \
	VMULPD          Z9, Z10, Z12;             \
	VADDPD          Z11, first, first;        \
	VADDPD          Z12, second, second

// ENDLINE adds its sums to the line at BX, and goes to the next.
#define ENDLINE(first, firstLow, second, secondLow) \
	VEXTRACTF64X4 $1, first, Y8;              \
	VEXTRACTF64X4 $1, second, Y9;             \
	TOTAL(firstLow, Y8, secondLow, Y9, (BX)); \
	LEAQ          (BX)(DX*8), BX

// func addTileAVX512(sums []float64, stride int, a, b *[4]strip, n int)
TEXT ·addTileAVX512(SB), NOSPLIT, $0-56
	VZEROALL
	MOVQ sums_base+0(FP), BX
	MOVQ stride+24(FP), DX
	MOVQ a+32(FP), SI
	MOVQ b+40(FP), DI
	MOVQ n+48(FP), CX
	XORL AX, AX
	JMP  check

four:
	PAIR(0, Y8, Z8)
	PAIR(2, Y9, Z9)
	LINE(0, Z0, Z1)
	LINE(1, Z2, Z3)
	LINE(2, Z4, Z5)
	LINE(3, Z6, Z7)
	ADDQ $4, AX

check:
	CMPQ AX, CX
	JLT  four
	ENDLINE(Z0, Y0, Z1, Y1)
	ENDLINE(Z2, Y2, Z3, Y3)
	ENDLINE(Z4, Y4, Z5, Y5)
	ENDLINE(Z6, Y6, Z7, Y7)
	VZEROUPPER
	RET

// func multiplyAVX(products, a, b []float64)
TEXT ·multiplyAVX(SB), NOSPLIT, $0-72
	MOVQ products_base+0(FP), BX
	MOVQ a_base+24(FP), SI
	MOVQ a_len+32(FP), CX
	MOVQ b_base+48(FP), DI
	XORL AX, AX
	JMP  check

four:
	VMOVUPD (SI)(AX*8), Y0
	VMULPD  (DI)(AX*8), Y0, Y0
	VMOVUPD Y0, (BX)(AX*8)
	ADDQ    $4, AX

check:
	CMPQ AX, CX
	JLT  four
	VZEROUPPER
	RET

// QUARTET takes the strips of the quartet at BX into R8 to R11, and their centres into Y12 to Y15.
#define QUARTET \
	MOVQ         quartet_values+0(BX), R8;    \
	MOVQ         quartet_values+8(BX), R9;    \
	MOVQ         quartet_values+16(BX), R10;  \
	MOVQ         quartet_values+24(BX), R11;  \
	VBROADCASTSD quartet_centres+0(BX), Y12;  \
	VBROADCASTSD quartet_centres+8(BX), Y13;  \
	VBROADCASTSD quartet_centres+16(BX), Y14; \
	VBROADCASTSD quartet_centres+24(BX), Y15

// TERM adds (values − centre) × by to a sum, for four numbers.
#define TERM(at, values, centre, by, sum) \
	VMOVUPD at(values)(AX*8), Y10; \
	VSUBPD  centre, Y10, Y10;      \
	VMULPD  by, Y10, Y10;          \
	VADDPD  Y10, sum, sum

// func addFourAVX(sums *strip, q *quartet, scales *[4]float64)
TEXT ·addFourAVX(SB), NOSPLIT, $0-24
	MOVQ         sums+0(FP), DI
	MOVQ         q+8(FP), BX
	MOVQ         scales+16(FP), SI
	QUARTET
	VBROADCASTSD 0(SI), Y4
	VBROADCASTSD 8(SI), Y5
	VBROADCASTSD 16(SI), Y6
	VBROADCASTSD 24(SI), Y7
	XORL         AX, AX

four:
	VMOVUPD (DI)(AX*8), Y0
	TERM(0, R8, Y12, Y4, Y0)
	TERM(0, R9, Y13, Y5, Y0)
	TERM(0, R10, Y14, Y6, Y0)
	TERM(0, R11, Y15, Y7, Y0)
	VMOVUPD Y0, (DI)(AX*8)
	ADDQ    $4, AX
	CMPQ    AX, $const_stripRows
	JLT     four
	VZEROUPPER
	RET

#define EIGHT(values, centre, low, high) TERM(0, values, centre, Y8, low); TERM(32, values, centre, Y9, high)

// func dotFourAVX(sums *[4]float64, a *strip, q *quartet)
TEXT ·dotFourAVX(SB), NOSPLIT, $0-24
	VZEROALL
	MOVQ sums+0(FP), DI
	MOVQ a+8(FP), SI
	MOVQ q+16(FP), BX
	QUARTET
	XORL AX, AX

eight:
	VMOVUPD (SI)(AX*8), Y8
	VMOVUPD 32(SI)(AX*8), Y9
	EIGHT(R8, Y12, Y0, Y4)
	EIGHT(R9, Y13, Y1, Y5)
	EIGHT(R10, Y14, Y2, Y6)
	EIGHT(R11, Y15, Y3, Y7)
	ADDQ    $8, AX
	CMPQ    AX, $const_stripRows
	JLT     eight
	VADDPD  Y4, Y0, Y0
	VADDPD  Y5, Y1, Y1
	VADDPD  Y6, Y2, Y2
	VADDPD  Y7, Y3, Y3
	TOTAL(Y0, Y1, Y2, Y3, (DI))
	VZEROUPPER
	RET
