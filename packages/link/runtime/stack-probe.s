# Touches each page of the rax bytes below the caller's stack pointer, from the top. It changes only the flags.
	.globl	__chkstk, ___chkstk_ms
__chkstk:
___chkstk_ms:
	.seh_proc __chkstk
	push	%rcx
	.seh_pushreg %rcx
	push	%rax
	.seh_stackalloc 8
	.seh_endprologue
	lea	24(%rsp), %rcx
	jmp	2f
1:	sub	$4096, %rcx
	test	%al, (%rcx)
2:	sub	$4096, %rax
	ja	1b
	sub	%rax, %rcx
	test	%al, -4096(%rcx)
	pop	%rax
	pop	%rcx
	ret
	.seh_endproc
