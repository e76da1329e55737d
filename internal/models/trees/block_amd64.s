#include "textflag.h"

// PLACE writes the row in R8 to both ends of the free space, and keeps the flags. AX counts the rows that went left.
#define PLACE \
	MOVW R8, (DI)(AX*2); \
	MOVW R8, (DX)(AX*2); \
	LEAQ -2(DX), DX

// func partitionSSE2(out, rows []uint16, column []float64, threshold float64, missingLeft bool) (front int)
TEXT ·partitionSSE2(SB), NOSPLIT, $0-96
	MOVQ  out_base+0(FP), DI
	MOVQ  rows_base+24(FP), SI
	MOVQ  rows_len+32(FP), CX
	MOVQ  column_base+48(FP), BX
	MOVSD threshold+72(FP), X0
	LEAQ  -2(DI)(CX*2), DX
	LEAQ  (SI)(CX*2), SI
	XORL  AX, AX
	XORL  R9, R9
	NEGQ  CX
	JZ    done
	CMPB  missingLeft+80(FP), $0
	JNE   gapsLeft

gapsRight:
	MOVWLZX (SI)(CX*2), R8
	UCOMISD (BX)(R8*8), X0
	PLACE
	SBBQ    $-1, AX
	INCQ    CX
	JNZ     gapsRight
	JMP     done

gapsLeft:
	MOVWLZX (SI)(CX*2), R8
	MOVSD   (BX)(R8*8), X1
	UCOMISD X0, X1
	PLACE
	SETLS   R9
	ADDQ    R9, AX
	INCQ    CX
	JNZ     gapsLeft

done:
	MOVQ AX, front+88(FP)
	RET
