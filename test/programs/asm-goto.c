// `asm goto`, with outputs that are read on every edge. Without ASSEMBLY, C does the same.
#include <stdio.h>

// Each sets `out` to `x + 1`, and jumps to `zero` if `x` is 0, or else to `equal` if `x` is `y`.
#if !ASSEMBLY
#define STEP(out, x, y, zero, equal) do { long v = x, w = y; out = v + 1; if (!v) goto zero; if (v == w) goto equal; } while (0)
#else
#if __x86_64__
#define CODE "lea 1(%1), %0; test %1, %1; jz %l3; cmp %1, %2; je %l4"
#elif __aarch64__
#define CODE "add %0, %1, #1\n cbz %1, %l3\n cmp %1, %2\n b.eq %l4"
#elif __mips__
#define CODE "addiu %0, %1, 1; beqz %1, %l3; beq %1, %2, %l4"
#else
#define CODE "addi %0, %1, 1; beqz %1, %l3; beq %1, %2, %l4"
#endif
#define STEP(out, x, y, zero, equal) asm goto(CODE : "=&r"(out) : "r"((long)(x)), "r"((long)(y)) : : zero, equal)
#endif

#define APART __attribute__((noinline))

APART long three_ways(long x, long y) {
  long out;
  STEP(out, x, y, zero, equal);
  return out * 10;
zero:
  return out - 100;
equal:
  return out + y;
}

APART long joined(long x) {
  long out;
  STEP(out, x, 2, next, same);
next:
same:
  return out;
}

APART long looping(long n) {
  long sum = 0, i = -5;
again:
  sum = sum * 3 + i;
  if (i > n) return sum;
  STEP(i, i, 3, again, twice);
  sum ^= 5;
  goto again;
twice:
  sum += i;
  goto again;
}

APART long number(long n) { return printf("%ld ", n) + n; }

// More values live across it than there are registers, some of them also across calls.
APART long crowded(volatile long *p, long x) {
#define EACH(F) F(0) F(1) F(2) F(3) F(4) F(5) F(6) F(7) F(8) F(9) F(10) F(11) F(12) F(13) F(14) F(15) F(16) F(17) F(18) F(19) F(20) F(21) F(22) F(23) F(24) F(25) F(26) F(27) F(28) F(29) F(30) F(31)
#define LOAD(n) long v##n = *p + n;
#define ADD(n) out = (out * 3 + v##n) % 1009;
  EACH(LOAD)
  long out;
  STEP(out, x, v0, zero, equal);
  EACH(ADD)
  return out;
zero:
  number(v7);
equal:
  number(out);
  EACH(ADD)
  return -out;
}

static inline long inlined(long x) {
  long out;
  STEP(out, x, 1, zero, one);
  return 7;
zero:
  return 8;
one:
  return 9;
}

int main(void) {
  volatile long two = 2;
  for (long x = 0; x < 4; x++)
    printf("%ld %ld %ld %ld %ld\n", three_ways(x, two), joined(x), looping(3 * x), crowded(&two, x), inlined(x) * inlined(x - 1));
}
