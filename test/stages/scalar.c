// Much of what a back end keeps between passes, in few functions.
#include <stdarg.h>
int printf(const char *, ...);

#define APART __attribute__((noinline))

struct big { int words[9]; double real; };
_Thread_local int calls;
int counter = 5;
char flags[4] = {1, 2, 3, 4};
volatile int one = 1;

APART double sum(int count, ...) {
  va_list list;
  va_start(list, count);
  double total = 0;
  while (count--) total += va_arg(list, int) * va_arg(list, double);
  va_end(list);
  return total;
}

APART struct big grow(int by, struct big value, long long wide) {
  for (int i = 0; i < 9; i++) value.words[i] += by * i;
  value.real = -__builtin_fabs(value.real) + wide / by;
  return value;
}

APART double mixed(int a, double b, float c, long long d, short e) { return calls++, a + b * c - d + e; }

APART int choose(int n, int x) {
  switch (n) {
  case 0: return x + 3;
  case 1: return x * x;
  case 2: return x / n;
  case 3: return x << 4;
  case 4: return choose(x & 3, n);
  case 900: return -x;
  default: return x > 7 ? n : x;
  }
}

APART int shared(int x) {
  int expected = __atomic_fetch_add(&counter, x, __ATOMIC_SEQ_CST) + x;
  __atomic_thread_fence(__ATOMIC_ACQUIRE);
  __atomic_compare_exchange_n(&counter, &expected, 40, 0, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED);
  __asm__ volatile("nop" : "+r"(x) : : "memory");
  return x + counter + __atomic_exchange_n(&flags[x & 3], 9, __ATOMIC_RELAXED);
}

APART int frames(int n, int (*step)(int, int)) {
  if (n == 0) return 0;
  int varying[n];
  _Alignas(32) volatile char far[40000];
  far[39999] = n;
  for (int i = 0; i < n; i++) varying[i] = step(i, n);
  int a = 0, b = 1;
  for (int i = n; i--;) {
    int next = a + varying[i];
    a = b, b = next;
  }
  return a - b + far[39999];
}

int main(void) {
  struct big grown = grow(3 * one, (struct big){{1, 2, 3, 4, 5, 6, 7, 8, 9}, 2.5}, 1LL << 40);
  printf("%g %d %.1f\n", sum(3, 2, 1.5, 3, 2.5, one, 4.0), grown.words[8], grown.real);
  printf("%g ", mixed(one, 2.5, 4, 100, -7));
  printf("%d %d %d %d\n", calls, shared(2 * one), frames(7 * one, choose), choose(900 * one, 4));
}
