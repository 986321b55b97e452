# For code that did not get setjmp from a header. With no frame to unwind to, longjmp only restores the registers.
	.globl	setjmp
setjmp:
	xor	%edx, %edx
	jmp	__intrinsic_setjmp
