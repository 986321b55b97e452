// Sections by pragma, a relative table, and global register variables. It prints a 1 for each thing that is right.
#include <stdio.h>
#include <string.h>

#pragma clang section data = "own_data" bss = "own_bss" rodata = "own_rodata" relro = "own_relro" text = "own_text"
int counter = 3, zero;
const int limits[2] = {9, 8};
int *const pointer = &counter;
__attribute__((section("its_own"))) int named = 1;
int twice(int x) { return 2 * x; }
#pragma clang section data = "" bss = "" rodata = "" relro = "" text = ""

#define WEAK __attribute__((weak))
extern char __start_own_data[] WEAK, __start_own_bss[] WEAK, __start_own_rodata[] WEAK, __start_own_relro[] WEAK,
  __start_own_text[] WEAK, __start_its_own[] WEAK;
static void check(int holds) { putchar('0' + holds); }
static void same(const void *volatile a, const void *volatile b) { check(a == b); }

__attribute__((noinline)) const char *word(int n) {
  switch (n) {
    case 0: return "zero";
    case 1: return "one";
    case 2: return "two";
    case 3: return "three";
    default: return "many";
  }
}

register unsigned long stack __asm__("sp");
#ifdef __riscv
register long kept __asm__("s2");
#else
long kept;
#endif
__attribute__((noinline)) void step(void) { kept += 5; }

int main(int count, char **words) {
  same(&counter, __start_own_data), same(&zero, __start_own_bss), same(limits, __start_own_rodata);
  same(&pointer, __start_own_relro), same(twice, __start_own_text), same(&named, __start_its_own);
  check(strcmp(word(count + 1), "two") == 0);
  check((unsigned long)&count - stack < 256);
  long before = kept;
  kept = 1;
  for (int i = 0; i < 3 * count; i++) step();
  check(kept == 16);
  kept = before;
}
