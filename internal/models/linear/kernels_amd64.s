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
	CMPQ         AX, CX
	JLT          eight
	VADDPD       Y1, Y0, Y0
	VHADDPD      Y0, Y0, Y0
	VEXTRACTF128 $1, Y0, X1
	VADDSD       X1, X0, X0
	VMOVSD       X0, ret+56(FP)
	VZEROUPPER
	RET

// MULTIPLY adds the products of b's j-th strip with a's two.
#define MULTIPLY(j, first, second) \
	VMOVUPD (j*STRIP)(DI)(AX*8), Y10; \
	VMULPD  Y10, Y8, Y11;             \
	VMULPD  Y10, Y9, Y12;             \
	VADDPD  Y11, first, first;        \
	VADDPD  Y12, second, second

// TOTAL stores the sums across each of four vectors.
#define TOTAL(a, b, c, d, to) \
	VHADDPD    b, a, a;        \
	VHADDPD    d, c, c;        \
	VPERM2F128 $0x20, c, a, b; \
	VPERM2F128 $0x31, c, a, d; \
	VADDPD     d, b, b;        \
	VMOVUPD    b, to

// func dotTileAVX(products *[2][4]float64, a *[2]strip, b *[4]strip, n int)
TEXT ·dotTileAVX(SB), NOSPLIT, $0-32
	MOVQ   products+0(FP), BX
	MOVQ   a+8(FP), SI
	MOVQ   b+16(FP), DI
	MOVQ   n+24(FP), CX
	VXORPD Y0, Y0, Y0
	VXORPD Y1, Y1, Y1
	VXORPD Y2, Y2, Y2
	VXORPD Y3, Y3, Y3
	VXORPD Y4, Y4, Y4
	VXORPD Y5, Y5, Y5
	VXORPD Y6, Y6, Y6
	VXORPD Y7, Y7, Y7
	XORL   AX, AX
	JMP    check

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
	TOTAL(Y4, Y5, Y6, Y7, 32(BX))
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
