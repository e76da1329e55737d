//go:build amd64 || arm64

TEXT ·growStack(SB), 0, $100000000-0
	RET
