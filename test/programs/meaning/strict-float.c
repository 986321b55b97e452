// Each operation's result and exceptions, in each rounding mode. Sources are constants and results go unused, where an
// optimiser would like to fold, merge, hoist or drop them.
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#pragma STDC FENV_ACCESS ON

static const int modes[] = {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
static volatile double numbers[] = {0, -0.0, 0.1, 2.5, -3.5, 16777217, 2147483648.0, 4294967295.0, 1e300, INFINITY, 0};
static volatile unsigned long long integers[] = {0, 1, 16777217, 0x80000001, 0xffffffff, 0x7fffffffffffffff, -16777217};
#define EACH(i, list) for (unsigned i = 0; i < sizeof list / sizeof *list; i++)

__attribute__((noinline)) static void show(const char *name, const void *value, int size, int isNaN, int raised) {
  unsigned long long bits = 0;
  if (!isNaN) memcpy(&bits, value, size);
  printf("%s %llx %x\n", name, bits, raised);
}

#define TRY(type, expression) \
  do { \
    feclearexcept(FE_ALL_EXCEPT); \
    volatile type result = expression; \
    int raised = fetestexcept(FE_ALL_EXCEPT); \
    type copy = result; \
    show(#expression, &copy, sizeof copy, copy != copy, raised); \
  } while (0)

__attribute__((noinline)) static void binary(volatile double *p, volatile double *q) {
  TRY(double, *p + *q); TRY(double, *p - *q); TRY(double, *p * *q); TRY(double, *p / *q);
  TRY(float, (float)*p / (float)*q); TRY(double, __builtin_fma(*p, *q, 0.1)); TRY(double, __builtin_fmod(*p, *q));
  TRY(int, *p == *q); TRY(int, *p != *q); TRY(int, isunordered(*p, *q)); TRY(int, islessgreater(*p, *q));
  TRY(int, isless(*p, *q)); TRY(int, isgreaterequal(*p, *q)); TRY(int, *p < *q); TRY(int, *p >= *q);
}

__attribute__((noinline)) static void unary(volatile double *p) {
  TRY(float, *p); TRY(double, __builtin_sqrt(*p)); TRY(double, __builtin_rint(*p)); TRY(double, __builtin_nearbyint(*p));
  TRY(double, __builtin_exp(*p)); TRY(double, __builtin_pow(*p, 1.5)); TRY(float, (long double)*p / 3);
  if (!(fabs(*p) < 0x1p32)) return;
  TRY(long long, __builtin_llrint(*p));
  if (*p >= 0) TRY(unsigned, *p);
  if (*p < 0x1p31) TRY(int, *p);
}

int main(void) {
  // Compilers disagree on which NaN is quiet on MIPS, so the processor makes one.
  numbers[10] = numbers[0] / numbers[0];
  EACH(m, modes) {
    fesetround(modes[m]);
    EACH(i, numbers) {
      unary(&numbers[i]);
      EACH(j, numbers) binary(&numbers[i], &numbers[j]);
    }
    EACH(i, integers) {
      TRY(float, (int)integers[i]); TRY(float, (unsigned)integers[i]); TRY(double, (unsigned)integers[i]);
      TRY(double, (long long)integers[i]); TRY(float, integers[i]);
    }
  }

  // gcc moves and drops these, so the right answers are written here.
#ifdef __clang__
  double thirds[4], one = 1, three = 3, zero = 0;
  float odds[4];
  int odd = 16777217;
  EACH(m, modes) {
    fesetround(modes[m]);
    thirds[m] = one / three, odds[m] = odd;
    if (FLT_ROUNDS != "\1\3\2"[m]) puts("wrong mode");
  }
  if (!(thirds[1] < thirds[2] && odds[1] < odds[2])) puts("folded, merged or hoisted");
  feclearexcept(FE_ALL_EXCEPT);
  (void)(one / zero), (void)(float)odd;
  if (fetestexcept(FE_ALL_EXCEPT) != (FE_DIVBYZERO | FE_INEXACT)) puts("removed");
#endif
}
