// Functions that need their frame on some paths only. Each path runs, and unwinds wherever it calls `deep`.
#include <alloca.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <unwind.h>

#define APART __attribute__((noinline))
#define RARELY(condition) __builtin_expect(condition, 0)

static jmp_buf landing;
static int frames, baseline;
volatile int sink;

static _Unwind_Reason_Code count(struct _Unwind_Context *context, void *unused) {
  frames++;
  return _URC_NO_REASON;
}

// Reports an unwinder that lost its way before `main`.
APART int deep(int value) {
  frames = 0;
  _Unwind_Backtrace(count, 0);
  if (frames < baseline) printf("lost at %d\n", value);
  return value * 3 + 1;
}

APART void fill(char *bytes, int size) {
  for (int i = 0; i < size; i++) bytes[i] = i;
}

APART __attribute__((noreturn)) void fail(int code) { longjmp(landing, deep(code)); }

APART int guarded(const int *p, int x) {
  if (!p) return 0;
  return deep(*p) + deep(x) + *p + x;
}

APART int rarely(int x, int y) {
  int z = x * y;
  if (RARELY(x > 2)) z += deep(y) + x;
  return z;
}

APART int mostly(int x) {
  if (RARELY(x == 1)) return sink;
  if (x == 2) return deep(x) ^ x;
  sink = deep(sink & 7);
  return deep(x) - x;
}

APART int checked(int x, int y) {
  if (x == 3) fail(y);
  sink = x;
  if (y == 4) fail(x + 20);
  return x + y;
}

APART int looping(int n) {
  int sum = n;
  for (int i = 0; i < n; i++)
    if (sink & 1 || i == 2) sum += deep(i);
  return sum;
}

APART int cases(int x, int y) {
  switch (x) {
    case 0: return y;
    case 1: return deep(y) + y;
    case 2: sink = y; return 7;
    case 3: return deep(y + 1) * x;
    case 4: return y * y;
    default: return -1;
  }
}

APART int onStack(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j) {
  if (j < 2) return e + i;
  return deep(a) + b + c + d + e + f + g + h + i + j;
}

APART double floating(double x, int n) {
  if (n < 2) return x;
  return x * deep(n) + x;
}

APART int tail(int x) {
  if (x < 2) return guarded(0, x);
  return rarely(deep(x) & 3, x);
}

APART int dynamic(int n) {
  if (n < 2) return n;
  char *bytes = alloca(n);
  fill(bytes, n);
  return deep(n) + bytes[n - 1];
}

APART int aligned(int n) {
  if (n < 2) return n;
  _Alignas(128) char bytes[8];
  fill(bytes, 8);
  return deep(n) + bytes[n] + (int)((unsigned long)bytes & 127);
}

APART int large(int n) {
  if (n < 2) return n;
  char bytes[70000];
  fill(bytes, sizeof bytes);
  return deep(n) + bytes[69990 + n];
}

APART int variadic(int n, ...) {
  if (n < 2) return n;
  va_list list;
  va_start(list, n);
  int sum = 0;
  while (n-- > 0) sum += deep(va_arg(list, int));
  va_end(list);
  return sum;
}

APART int caught(int x, int y) {
  if (x == 0) return y;
  int code = setjmp(landing);
  return code ? -code : checked(x, y);
}

int main(void) {
  deep(0);
  baseline = frames;
  printf("%d\n", baseline >= 2);
  for (int n = 0; n < 6; n++) {
    sink = n;
    printf("%d %d %d\n", guarded(n & 1 ? &n : 0, n), rarely(n, 5), cases(n, 9) + tail(n));
    printf("%d\n", mostly(n));
    printf("%d\n", looping(n));
    printf("%d %d %g\n", caught(n, n), onStack(1, 2, 3, 4, 5, 6, 7, 8, 9, n), floating(1.5, n));
    printf("%d %d %d %d\n", dynamic(n), aligned(n), large(n), variadic(n, 1, 2, 3, 4, 5));
  }
  return 0;
}
