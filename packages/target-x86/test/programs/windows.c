/* What a Windows program has beyond plain C. It prints the same whichever compiler builds it. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <windows.h>

#define APART __attribute__((noinline))
static volatile int one = 1;
APART static void touch(volatile char *bytes, int size) { bytes[0] = bytes[size - 1] = 7; }

/* Frames that are probed. */
#define DEEP(name, ...) static DWORD WINAPI name(void *_) { __VA_ARGS__; touch(bytes, sizeof bytes); return bytes[0] + sizeof bytes; }
DEEP(three_pages, char bytes[3 * 4096 + 100])
DEEP(many_pages, char bytes[700000])
DEEP(dynamic, char bytes[one * 300000])
DEEP(realigned, _Alignas(8192) char bytes[20000])

static _Thread_local int counter = 40;
static _Thread_local long long zeros[3];
static DWORD WINAPI count(void *_) { zeros[one] += 2; return counter += zeros[1]; }

static DWORD on_new_thread(LPTHREAD_START_ROUTINE routine) {
  DWORD result;
  HANDLE thread = CreateThread(0, 1 << 20, routine, 0, STACK_SIZE_PARAM_IS_A_RESERVATION, 0);
  WaitForSingleObject(thread, INFINITE);
  GetExitCodeThread(thread, &result);
  return result;
}

/* longjmp unwinds through these frames, one of which ends in its call. */
static jmp_buf place;
APART static _Noreturn void leave(int value) { longjmp(place, value); }
APART static double descend(int depth, double x) {
  char bytes[depth + 1];
  touch(bytes, depth + 1);
  if (depth == 0) leave(bytes[0]);
  return descend(depth - 1, x * 2) + x;
}
APART static int catch(void) {
  _Alignas(64) char bytes[500];
  touch(bytes, sizeof bytes);
  switch (setjmp(place)) {
    case 0: return descend(3, one);
    case 7: return bytes[0] + 100;
    default: return -1;
  }
}

/* Its callee may change registers that Microsoft's convention preserves. */
APART static __attribute__((sysv_abi)) long long system_v(int a, double b, long long c, int d, int e, int f, int g, int h) {
  __asm__ volatile("xorl %%esi, %%esi; xorl %%edi, %%edi; xorps %%xmm6, %%xmm6; xorps %%xmm7, %%xmm7" ::: "rsi", "rdi", "xmm6", "xmm7");
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h;
}
APART long long bridge(int a) { return system_v(a, a, 2, 3, 4, 5, 6, 7); }

APART static double sum(int count, ...) {
  va_list list, copy;
  va_start(list, count);
  va_copy(copy, list);
  double total = va_arg(copy, double);
  while (count--) total = 2 * total + va_arg(list, double);
  return total;
}

#ifdef __clang__
extern int absent __attribute__((weak));
#define ABSENT &absent
#else
#define ABSENT 0 /* gcc's object would not link. */
#endif
__attribute__((weak)) int overridable(void) { return 3; }
__attribute__((common, aligned(64))) int tentative[4];
__attribute__((selectany)) int chosen = 5;
__attribute__((constructor(200))) static void second(void) { puts("second"); }
__attribute__((constructor)) static void third(void) { puts("third"); }
__attribute__((constructor(101))) static void first(void) { puts("first"); }
__attribute__((destructor(101))) static void last(void) { puts("last"); }
__attribute__((destructor)) static void after(void) { puts("after"); }

int main(void) {
  LPTHREAD_START_ROUTINE routines[] = {three_pages, many_pages, dynamic, realigned, count, count};
  counter++;
  for (int i = 0; i < 6; i++) printf("%lu ", on_new_thread(routines[i]));
  printf("%d\n", counter);

  double kept = one * 1.5, other = one * 2.5;
  long long a = one * 11, b = one * 13;
  int caught = catch();
  long long crossed = bridge(one);
  printf("%d %lld %g %lld\n", caught, crossed, kept * other + crossed, a * caught + b * crossed);
  printf("%g\n", sum(5, 1.0, 2.0, 3.0, 4.0, kept));

  int *volatile where = tentative;
  printf("%d %d %d %d\n", ABSENT == 0, overridable(), (int)((size_t)where % 64), chosen);

  /* These call libgcc and the C library with values that fit no register. */
  __int128 wide = ((__int128)one << 100) / (one + 2);
  long double extended = __builtin_fmodl((long double)wide, one + 1e6L);
  __float128 quad = (__float128)wide * (one + 1) - extended;
  volatile _Float16 half = one;
  half = half / 4 + half;
  printf("%llx %.0f %llx %g\n", (long long)(wide % 1000003), (double)extended, (long long)((__int128)quad >> 50), (double)half);
}
