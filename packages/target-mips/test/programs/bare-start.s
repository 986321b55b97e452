# Runs `int run(int)` on 3 without a C library, and writes its result as four bytes. Exits with 1 if the call changes
# the stack pointer or a callee-saved register.
	.set	noreorder
	.globl	__start, memcpy
__start:
	.irp	n, 16, 17, 18, 19, 20, 21, 22, 23
	li	$\n, \n
	.endr
	addiu	$sp, $sp, -24
	move	$fp, $sp
	li	$4, 3
	lui	$25, %hi(run)
	addiu	$25, $25, %lo(run)
	jalr	$25
	nop
	bne	$fp, $sp, exit
	li	$4, 1
	.irp	n, 16, 17, 18, 19, 20, 21, 22, 23
	li	$8, \n
	bne	$\n, $8, exit
	nop
	.endr
	sw	$2, 16($sp)
	addiu	$5, $sp, 16
	li	$6, 4
	li	$2, 4004
	syscall
	li	$4, 0
exit:
	li	$2, 4001
	syscall

memcpy:
	move	$2, $4
1:	addiu	$6, $6, -1
	addu	$8, $5, $6
	lbu	$8, 0($8)
	addu	$9, $4, $6
	bnez	$6, 1b
	sb	$8, 0($9)
	jr	$ra
	nop
