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
	VMOVUPD (DI), Y4
	TOTAL(Y0, Y1, Y2, Y3, (DI))
	VADDPD  Y1, Y4, Y4
	VMOVUPD Y4, (DI)
	VZEROUPPER
	RET

// WIDEN sets Y2 to four rounded numbers times another four.
#define WIDEN(at, by) VCVTPS2PD (at*4)(SI)(AX*4), Y2; VMULPD by, Y2, Y2

#define ADDROUNDED(at) WIDEN(at, Y1); VADDPD (at*8)(DI)(AX*8), Y2, Y2; VMOVUPD Y2, (at*8)(DI)(AX*8)

// func addRoundedAVX(sums *strip, x *roundedStrip, scale float64)
TEXT ·addRoundedAVX(SB), NOSPLIT, $0-24
	MOVQ         sums+0(FP), DI
	MOVQ         x+8(FP), SI
	VBROADCASTSD scale+16(FP), Y1
	XORL         AX, AX

sixteen:
	PREFETCHT0 4096(SI)(AX*4)
	ADDROUNDED(0)
	ADDROUNDED(4)
	ADDROUNDED(8)
	ADDROUNDED(12)
	ADDQ       $16, AX
	CMPQ       AX, $const_stripRows
	JLT        sixteen
	VZEROUPPER
	RET

#define DOTROUNDED(at, sum) WIDEN(at, (at*8)(DI)(AX*8)); VADDPD Y2, sum, sum

// func dotRoundedAVX(a *strip, b *roundedStrip) float64
TEXT ·dotRoundedAVX(SB), NOSPLIT, $0-24
	MOVQ   a+0(FP), DI
	MOVQ   b+8(FP), SI
	VXORPD Y0, Y0, Y0
	VXORPD Y1, Y1, Y1
	XORL   AX, AX

sixteen:
	DOTROUNDED(0, Y0)
	DOTROUNDED(4, Y1)
	DOTROUNDED(8, Y0)
	DOTROUNDED(12, Y1)
	ADDQ   $16, AX
	CMPQ   AX, $const_stripRows
	JLT    sixteen
	LANES
	VMOVSD X0, ret+16(FP)
	VZEROUPPER
	RET
