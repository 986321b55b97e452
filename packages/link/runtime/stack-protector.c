// The guard values of -fstack-protector and /GS.
#include "runtime.h"

int rand_s(unsigned *);

size_t __stack_chk_guard, __security_cookie;

static int choose_guard(void) {
  unsigned low, high;
  if (rand_s(&low) || rand_s(&high)) return 1;
  __security_cookie = __stack_chk_guard = (size_t)high << 32 | low;
  return 0;
}
IN(".CRT$XIB") static int (*const initializer)(void) = choose_guard;

// A fast fail, with the code for a stack cookie.
__attribute__((naked)) void __stack_chk_fail(void) { __asm__("mov $2, %ecx; int $0x29"); }

// Its caller has its result in a register already.
__attribute__((naked)) void __security_check_cookie(size_t cookie) {
  __asm__("cmp __security_cookie(%rip), %rcx; jne 1f; ret; 1: jmp __stack_chk_fail");
}
