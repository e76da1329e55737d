#include "go_asm.h"
#include "textflag.h"

#define STRIP (4*const_stripRows)

// func roundAVX(rounded *roundedStrip, x []float64, centre float64)
TEXT ·roundAVX(SB), NOSPLIT, $0-40
	MOVQ         rounded+0(FP), DI
	MOVQ         x_base+8(FP), SI
	MOVQ         x_len+16(FP), CX
	VBROADCASTSD centre+32(FP), Y1
	MOVQ         CX, DX
	ANDQ         $-4, DX
	XORL         AX, AX
	JMP          checkFour

four:
	VMOVUPD    (SI)(AX*8), Y0
	VSUBPD     Y1, Y0, Y0
	VCVTPD2PSY Y0, X0
	VMOVUPS    X0, (DI)(AX*4)
	ADDQ       $4, AX

checkFour:
	CMPQ AX, DX
	JLT  four
	JMP  checkOne

one:
	VMOVSD    (SI)(AX*8), X0
	VSUBSD    X1, X0, X0
	VCVTSD2SS X0, X0, X0
	VMOVSS    X0, (DI)(AX*4)
	INCQ      AX

checkOne:
	CMPQ AX, CX
	JLT  one
	VZEROUPPER
	RET

// TERM adds eight numbers of the i-th strip at SI, times eight others, to their sums.
#define TERM(i, by, sums) VMULPS (i*STRIP)(SI)(AX*4), by, Y8; VADDPS Y8, sums, sums

// func combineAVX(sums *roundedStrip, strips []roundedStrip, scales []float32)
TEXT ·combineAVX(SB), NOSPLIT, $0-56
	MOVQ   sums+0(FP), DI
	MOVQ   strips_base+8(FP), SI
	MOVQ   strips_len+16(FP), CX
	MOVQ   scales_base+32(FP), BX
	VXORPS Y0, Y0, Y0
	XORL   AX, AX

clear:
	VMOVUPS Y0, (DI)(AX*4)
	ADDQ    $8, AX
	CMPQ    AX, $const_stripRows
	JLT     clear

strips:
	VBROADCASTSS 0(BX), Y4
	VBROADCASTSS 4(BX), Y5
	VBROADCASTSS 8(BX), Y6
	VBROADCASTSS 12(BX), Y7
	LEAQ         (8*STRIP)(SI), DX
	XORL         AX, AX

eight:
	PREFETCHT0 (DX)
	PREFETCHT0 64(DX)
	VMOVUPS    (DI)(AX*4), Y0
	TERM(0, Y4, Y0)
	TERM(1, Y5, Y0)
	TERM(2, Y6, Y0)
	TERM(3, Y7, Y0)
	VMOVUPS    Y0, (DI)(AX*4)
	ADDQ       $128, DX
	ADDQ       $8, AX
	CMPQ       AX, $const_stripRows
	JLT        eight
	ADDQ       $(4*STRIP), SI
	ADDQ       $16, BX
	SUBQ       $4, CX
	JGT        strips
	VZEROUPPER
	RET

// func projectAVX(products []float32, strips []roundedStrip, a *roundedStrip)
TEXT ·projectAVX(SB), NOSPLIT, $0-56
	MOVQ products_base+0(FP), BX
	MOVQ strips_base+24(FP), SI
	MOVQ strips_len+32(FP), CX
	MOVQ a+48(FP), DI

strips:
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	VXORPS Y2, Y2, Y2
	VXORPS Y3, Y3, Y3
	XORL   AX, AX

eight:
	VMOVUPS      (DI)(AX*4), Y4
	TERM(0, Y4, Y0)
	TERM(1, Y4, Y1)
	TERM(2, Y4, Y2)
	TERM(3, Y4, Y3)
	ADDQ         $8, AX
	CMPQ         AX, $const_stripRows
	JLT          eight
	VHADDPS      Y1, Y0, Y0
	VHADDPS      Y3, Y2, Y2
	VHADDPS      Y2, Y0, Y0
	VEXTRACTF128 $1, Y0, X1
	VADDPS       X1, X0, X0
	VMOVUPS      X0, (BX)
	ADDQ         $(4*STRIP), SI
	ADDQ         $16, BX
	SUBQ         $4, CX
	JGT          strips
	VZEROUPPER
	RET
