// Works out the same addresses with the relocations that compilers seldom write. Its status is the first check to fail.
	.macro same a, b
	add w15, w15, #1
	cmp \a, \b
	b.ne finish
	.endm

	.globl main, value, local, finish, onward, further
main:
	mov w15, #0
	ldr x1, =value
	adr x0, value
	same x0, x1
	adrp x0, :pg_hi21_nc:value
	add x0, x0, :lo12:value
	same x0, x1
	ldr x0, :got:value
	same x0, x1
	movz x0, #:abs_g2:value
	movk x0, #:abs_g1_nc:value
	movk x0, #:abs_g0_nc:value
	same x0, x1
	adr x2, .
	movz x0, #:prel_g2:value + 4
	movk x0, #:prel_g1_nc:value + 8
	movk x0, #:prel_g0_nc:value + 12
	add x0, x0, x2
	same x0, x1
	adr x2, .
	movz x0, #:prel_g1:constant + 4
	movk x0, #:prel_g0_nc:constant + 8
	ldr x0, [x0, x2]
	same x0, x1

	ldr x1, value
	adrp x2, value
	ldr q0, [x2, :lo12:value]
	fmov x0, d0
	same x0, x1
	ldrh w0, [x2, :lo12:value + 2]
	same x0, #0x222
	ldrb w0, [x2, :lo12:value + 1]
	same x0, #1

	mrs x3, tpidr_el0
	movz x0, #:tprel_g2:local
	movk x0, #:tprel_g1_nc:local
	movk x0, #:tprel_g0_nc:local
	ldr x0, [x3, x0]
	same x0, #77
	add x0, x3, #:tprel_hi12:local
	ldr x0, [x0, #:tprel_lo12_nc:local]
	same x0, #77
	ldr x0, :gottprel:local
	ldr x0, [x3, x0]
	same x0, #77

	tbz x3, #0, onward
	b finish
	.section .text.onward, "ax"
onward:
	cbnz x3, further
	b finish
	.section .text.further, "ax"
further:
	mov w15, #0
finish:
	mov w0, w15
	ret

	.section .rodata
	.balign 8
constant:
	.quad value
	.data
	.balign 16
	.skip 48
value:
	.quad 0x4444033302220111, 0
	.section .tdata, "awT"
	.balign 8
	.skip 0x12340
local:
	.quad 77
