#include "go_asm.h"
#include "textflag.h"

#define SPREAD(value, X, Y) MOVQ value, AX; VMOVQ AX, X; VPBROADCASTQ X, Y
#define UNSIGNED $0x7fffffffffffffff
#define UNORDERED $3
#define AT_LEAST $13

// SURVEY counts in Y0. Of a NaN and a number, VMAXPD gives its first operand.
#define SURVEY(at, largest) \
	VANDPD at(SI)(AX*8), Y15, Y5   \
	VCMPPD UNORDERED, Y5, Y5, Y6   \
	VPSUBQ Y6, Y0, Y0              \
	VMAXPD largest, Y5, largest

// func surveyAVX2(values []float64) (done, gaps int, largest float64)
TEXT ·surveyAVX2(SB), NOSPLIT, $0-48
	MOVQ  values_base+0(FP), SI
	MOVQ  values_len+8(FP), CX
	ANDQ  $-8, CX
	SPREAD(UNSIGNED, X15, Y15)
	VPXOR Y0, Y0, Y0
	VPXOR Y1, Y1, Y1
	VPXOR Y2, Y2, Y2
	XORL  AX, AX
	JMP   check

eight:
	SURVEY(0, Y1)
	SURVEY(32, Y2)
	ADDQ $8, AX

check:
	CMPQ         AX, CX
	JLT          eight
	VEXTRACTI128 $1, Y0, X3
	VPADDQ       X3, X0, X0
	VPSRLDQ      $8, X0, X3
	VPADDQ       X3, X0, X0
	VMAXPD       Y2, Y1, Y1
	VEXTRACTF128 $1, Y1, X3
	VMAXPD       X3, X1, X1
	VUNPCKHPD    X1, X1, X3
	VMAXSD       X3, X1, X1
	MOVQ         CX, done+24(FP)
	VMOVQ        X0, gaps+32(FP)
	VMOVSD       X1, largest+40(FP)
	VZEROUPPER
	RET

// MIX sets Y1 to (Y1 ^ Y1>>shift) × a constant, which is given whole and as its high half.
#define MIX(shift, whole, high) \
	VPSRLQ   $shift, Y1, Y2 \
	VPXOR    Y2, Y1, Y1     \
	VPSRLQ   $32, Y1, Y2    \
	VPMULUDQ whole, Y2, Y2  \
	VPMULUDQ high, Y1, Y3   \
	VPMULUDQ whole, Y1, Y1  \
	VPADDQ   Y3, Y2, Y2     \
	VPSLLQ   $32, Y2, Y2    \
	VPADDQ   Y2, Y1, Y1

// func hashAVX2(sums []uint64, values []float64, s Seed) (done int)
TEXT ·hashAVX2(SB), NOSPLIT, $0-64
	MOVQ   sums_base+0(FP), DI
	MOVQ   values_base+24(FP), SI
	MOVQ   values_len+32(FP), CX
	ANDQ   $-4, CX
	SPREAD(s+48(FP), X15, Y15)
	SPREAD($const_golden, X14, Y14)
	SPREAD($const_firstMixer, X12, Y12)
	SPREAD($const_secondMixer, X10, Y10)
	SPREAD(UNSIGNED, X7, Y7)
	SPREAD($0x4170000000000000, X6, Y6) // 2²⁴
	VPSRLQ $32, Y14, Y13
	VPSRLQ $32, Y12, Y11
	VPSRLQ $32, Y10, Y9
	VPADDQ Y14, Y15, Y8
	VPXOR  X5, X5, X5
	XORL   AX, AX
	JMP    check

four:
	VMOVUPD    (SI)(AX*8), Y0
	VANDPD     Y7, Y0, Y1
	VCMPPD     AT_LEAST, Y6, Y1, Y1
	VTESTPD    Y1, Y1
	JNZ        end
	VCVTPD2PSY Y0, X1
	VADDPS     X5, X1, X1
	VPMOVZXDQ  X1, Y1
	VPMULUDQ   Y13, Y1, Y2
	VPMULUDQ   Y14, Y1, Y1
	VPSLLQ     $32, Y2, Y2
	VPADDQ     Y8, Y1, Y1
	VPADDQ     Y2, Y1, Y1
	MIX(30, Y12, Y11)
	MIX(27, Y10, Y9)
	VPSRLQ     $31, Y1, Y2
	VPXOR      Y2, Y1, Y1
	VCMPPD     UNORDERED, Y0, Y0, Y0
	VBLENDVPD  Y0, Y15, Y1, Y1
	VPADDQ     (DI)(AX*8), Y1, Y1
	VMOVDQU    Y1, (DI)(AX*8)
	ADDQ       $4, AX

check:
	CMPQ AX, CX
	JLT  four

end:
	MOVQ AX, done+56(FP)
	VZEROUPPER
	RET

// func placeAVX2(r *Ruler, counts []int32, values []float64)
// A first loop leaves the buckets in counts. Few have two marks below a value, so one step ends most searches.
TEXT ·placeAVX2(SB), NOSPLIT, $0-56
	MOVQ         r+0(FP), BX
	MOVQ         counts_base+8(FP), DI
	MOVQ         values_base+32(FP), SI
	MOVQ         values_len+40(FP), CX
	MOVQ         Ruler_marks(BX), R8
	MOVQ         Ruler_starts(BX), R9
	MOVL         Ruler_gap(BX), R10
	VBROADCASTSD Ruler_low(BX), Y4
	VBROADCASTSD Ruler_scale(BX), Y5
	VBROADCASTSD Ruler_top(BX), Y6
	VPXOR        Y7, Y7, Y7
	LEAQ         -4(CX), DX
	XORL         AX, AX
	JMP          checkFour

#define BUCKET \
	VSUBPD      Y4, Y0, Y0 \
	VMULPD      Y5, Y0, Y0 \
	VMAXPD      Y7, Y0, Y0 \
	VMINPD      Y6, Y0, Y0 \
	VCVTTPD2DQY Y0, X0

four:
	VMOVUPD (SI)(AX*8), Y0
	BUCKET
	VMOVDQU X0, (DI)(AX*4)
	ADDQ    $4, AX

checkFour:
	CMPQ AX, DX
	JLE  four
	JMP  checkOne

one:
	VMOVSD (SI)(AX*8), X0
	BUCKET
	VMOVD  X0, (DI)(AX*4)
	INCQ   AX

checkOne:
	CMPQ AX, CX
	JLT  one
	VZEROUPPER
	XORL AX, AX
	JMP  check

search:
	MOVL     (DI)(AX*4), DX
	MOVL     (R9)(DX*4), DX
	VMOVSD   (SI)(AX*8), X0
	VMOVSD   (R8)(DX*8), X1
	VUCOMISD X0, X1
	ADCQ     $0, DX
	VUCOMISD (R8)(DX*8), X0
	JHI      crowded
	CMOVQPS  R10, DX

found:
	MOVL DX, (DI)(AX*4)
	INCQ AX

check:
	CMPQ AX, CX
	JLT  search
	RET

crowded:
	MOVQ Ruler_fullest(BX), R11

halve:
	MOVQ     R11, R12
	SHRQ     $1, R12
	JZ       found
	SUBQ     R12, R11
	ADDQ     DX, R12
	VUCOMISD -8(R8)(R12*8), X0
	CMOVQHI  R12, DX
	JMP      halve
