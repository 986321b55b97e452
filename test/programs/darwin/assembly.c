/* Inline and module-level assembly in Apple's dialect. */
#include <stdio.h>

int counter = 40, numbers[3] = {1, 2, 3};
__thread int own = 6;

/* The first function runs on into the second, which nothing else refers to. */
__asm__(".globl _plus_three\n .p2align 2\n"
        "_plus_three: add w0, w0, #1 ; a comment, and no separator: ret\n"
        "_plus_two: add w0, w0, #1 %% add w0, w0, #1\n ret\n"
        ".private_extern _greeting\n"
        "_greeting: .cfi_startproc\n stp x29, x30, [sp, #-16]!\n .cfi_def_cfa_offset 16\n .cfi_offset x29, -16\n .cfi_offset x30, -8\n"
        " adrp x0, Ltext@PAGE\n add x0, x0, Ltext@PAGEOFF\n bl _puts\n ldp x29, x30, [sp], #16\n ret\n .cfi_endproc\n"
        ".cstring\n .asciz \"unused\"\n Ltext: .asciz \"hello\"\n"
        ".section __TEXT,__const\n .p2align 2\n .globl _distances\n"
        "_distances: .long _plus_two - _plus_three, _plus_three - .\n"
        ".zerofill __DATA,__bss,_room,64,4\n .globl _room\n"
        ".data\n .globl _soft\n .weak_definition _soft\n .p2align 3\n _soft: .quad _numbers + 8\n");
int plus_three(int);
void greeting(void);
extern const int distances[2];
extern int room[16], *soft;

int main(void) {
  long a, b, c, n = 5;
  __asm__("adrp %0, _numbers@PAGE+4 %%%% ldr %w0, [%0, _numbers@PAGEOFF+4]" : "=&r"(a));
  __asm__("adrp %0, _counter@GOTPAGE\n ldr %0, [%0, _counter@GOTPAGEOFF] ; its address\n ldr %w0, [%0]" : "=&r"(b));
  __asm__("mov %0, #0\n Lagain%=: add %0, %0, %1\n subs %1, %1, #1\n b.ne Lagain%=" : "=&r"(c), "+r"(n) : : "cc");
  register int *address __asm__("x0");
  __asm__ volatile("adrp x0, _own@TLVPPAGE\n ldr x0, [x0, _own@TLVPPAGEOFF]\n ldr x8, [x0]\n blr x8"
                   : "=r"(address) : : "x8", "x17", "lr", "cc");
  room[15] = *address;
  greeting();
  printf("%ld %ld %ld %d %d %d\n", a, b, c, room[15], plus_three(1), *soft);
  printf("%d %d\n", distances[0], (char *)&distances[1] + distances[1] == (char *)plus_three);
}
