# All that a program needs of Linux: a start, an exit, and a way to print.
	.globl _start, putchar
_start:
	call main
	li a7, 93 # exit
	ecall

putchar:
	addi sp, sp, -16
	sb a0, 0(sp)
	li a0, 1
	mv a1, sp
	li a2, 1
	li a7, 64 # write
	ecall
	lbu a0, 0(sp)
	addi sp, sp, 16
	ret
