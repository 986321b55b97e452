// What x86-64 does in its own way: thread-local models, frames that are walked, tail calls and indirect jumps.
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define APART __attribute__((noinline))
static volatile int one = 1;

__attribute__((tls_model("global-dynamic"))) __thread int general[3] = {1, 2, 3};
__attribute__((tls_model("local-dynamic"))) static __thread long local[3] = {4, 5, 6};
__attribute__((tls_model("initial-exec"))) __thread short initial[3] = {7, 8, 9};

static void *count(void *step) {
  for (int i = 0; i < 3; i++) general[2] += (long)step, local[one] += general[i], initial[i] += local[1];
  printf("%d %ld %d\n", general[2], local[1], initial[2]);
  return 0;
}

APART static int walks(void *returns, void *frame) {
  return (__builtin_return_address(2) == returns) + (__builtin_frame_address(2) == frame) + one;
}
APART static int between(void *returns, void *frame) { return walks(returns, frame) + !!__builtin_frame_address(0); }
APART static int outer(void) { return between(__builtin_return_address(0), __builtin_frame_address(0)) + one; }

static jmp_buf saved;
APART static void leave(int n) { longjmp(saved, n); }
APART static int returnsTwice(int x) {
  int kept = x * 7;
  volatile int turns = 0;
  if (setjmp(saved) < 3) leave(++turns);
  return kept + turns;
}

#ifdef __clang__
#define MUST __attribute__((musttail))
#else
#define MUST
#endif
typedef long Step(long, long, long, long, long, long, long, long);
static Step even, odd, *volatile other = odd;
APART static long even(long n, long a, long b, long c, long d, long e, long f, long g) {
  if (n == 0) return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g;
  MUST return other(n - 1, g, a, b, c, d, e, f);
}
APART static long odd(long n, long a, long b, long c, long d, long e, long f, long g) {
  MUST return even(n - 1, a, b, c, d, e, g + 1, f);
}

APART static int chooses(int n) {
  switch (n) {
    case 0: return one + 5;
    case 1: return one * 7;
    case 2: return one << 4;
    case 3: return one - 9;
    case 5: return ~one;
    default: return 0;
  }
}

APART static int interprets(const char *code) {
  static const void *const labels[] = {&&stop, &&add, &&twice};
  int value = 0;
  goto *labels[*code++];
add:
  value += 3;
  goto *labels[*code++];
twice:
  value *= 2;
  goto *labels[*code++];
stop:
  return value;
}

APART static double sums(int count, ...) {
  va_list first, second;
  va_start(first, count);
  va_copy(second, first);
  double sum = 0;
  for (int i = 0; i < count; i++) sum += va_arg(first, int), sum *= va_arg(first, double);
  sum += va_arg(second, int);
  va_end(first), va_end(second);
  return sum;
}

struct Large { _Alignas(64) long words[700]; };
APART long takesLarge(int x, struct Large large) { return large.words[699] + x + (long)&large % 64; }
APART static long moves(int n) {
  _Alignas(128) char aligned[8];
  char moving[5000 * n];
  struct Large large = {.words[699] = n};
  memset(moving, n, sizeof moving);
  char *volatile where = aligned;
  return takesLarge(moving[4999], large) + (long)where % 128;
}

int main(void) {
  pthread_t thread;
  count((void *)1);
  pthread_create(&thread, 0, count, (void *)10);
  pthread_join(thread, 0);
  count((void *)2);
  printf("%d %d %ld\n", outer(), returnsTwice(one), even(1000 * one, 1, 2, 3, 4, 5, 6, 7));
  for (int n = -1; n < 7; n++) printf("%d ", chooses(n));
  printf("%d %ld\n", interprets("\1\2\1\2"), moves(one + 1));
  printf("%g\n", sums(10, 1, .5, 2, 1.5, 3, 2., 4, .25, 5, 3., 6, .5, 7, 4., 8, .125, 9, 5., 10, 6.));
  return 0;
}
