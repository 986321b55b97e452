	.globl	system_call
system_call:
	move	$2, $7
	syscall
	jr	$ra
