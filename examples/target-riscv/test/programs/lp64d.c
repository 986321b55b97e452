/* The corners of lp64d. */
#include <stdarg.h>
#include <stdio.h>
#include "../../../../test/programs/halves.h"

typedef __int128 wide;
struct floats { float a; double b; };
struct mixed { char tag; float value; };
struct words { long a, b; };

FUNCTION(struct floats, in_float_registers, struct floats x, struct mixed y) { return (struct floats){x.b + y.tag, x.a * y.value}; }
FUNCTION(struct mixed, in_both_files, struct mixed x) { return (struct mixed){x.value, x.tag}; }

/* The struct finds one float register left, and goes in integer ones. So do the last floats, and then on the stack. */
FUNCTION(double, out_of_floats, double a, double b, double c, double d, double e, double f, double g, struct floats s,
         double h, float i, double j, long k, long l, long m, float n, float o, double p) {
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * s.a + 9 * s.b + 10 * h + 11 * i + 12 * j + k - l * m + n / o - p;
}

/* The first pair is split between a7 and the stack; the second is aligned there. */
FUNCTION(wide, split_pair, int a, int b, int c, int d, int e, int f, int g, wide x, wide y, short z) {
  return x * y + (x >> a) / (y % 1000 + b) + c + d + e + f + g + z;
}
FUNCTION(long, split_struct, wide a, wide b, wide c, long d, struct words s) { return a + b - c + d * s.a - s.b; }
FUNCTION(long double, quad, int a, long double x, long double y, float z) { return x < y ? x * y + a : -x / z; }

/* An unsigned int is extended with its sign, and the callee may rely on that. */
FUNCTION(unsigned, extended, unsigned a, unsigned b) { return a < b ? a + b : a >> 1; }

/* Unnamed pairs start at an even register. */
FUNCTION(long double, unnamed, int count, ...) {
  va_list args;
  va_start(args, count);
  long double sum = 0;
  while (count--) {
    sum = sum * 3 + va_arg(args, long double);
    sum += va_arg(args, int);
    sum += va_arg(args, wide);
    sum += va_arg(args, struct floats).b;
  }
  va_end(args);
  return sum;
}

/* Every part of the frame is out of an offset's reach, and the stack is realigned and moves as well. */
FUNCTION(long, large_frame, int n, long a, long b, long c, long d, long e, long f, long g, long on_stack) {
  volatile char near[3000], far[70000];
  _Alignas(128) volatile long aligned[300];
  volatile int sized[n];
  near[2999] = a, far[69999] = b, far[n] = c, aligned[299] = d, sized[n - 1] = e;
  long inner = n > 1 ? PEER(large_frame)(n - 1, b, c, d, e, f, g, on_stack, a) : 0;
  return inner * 7 + near[2999] + far[69999] * far[n] + aligned[299] + sized[n - 1] + on_stack + (long)aligned % 128;
}

FUNCTION(void, call_peer, void) {
  struct floats pair = PEER(in_float_registers)((struct floats){1.5f, -2.25}, (struct mixed){200, 0.1f});
  struct mixed both = PEER(in_both_files)((struct mixed){7, 99.5f});
  printf("%a %a %d %a\n", pair.a, pair.b, both.tag, both.value);
  printf("%a\n", PEER(out_of_floats)(1, 2, 3, 4, 5, 6, 7, pair, 8, 9.5f, 10, 11, 12, 13, 14.5f, 15.5f, 16));
  wide big = PEER(split_pair)(70, 2, 3, 4, 5, 6, 7, (wide)0x123456789abcdef << 50, -((wide)1 << 66) - 77, -9);
  printf("%lx %lx\n", (long)(big >> 64), (long)big);
  printf("%ld\n", PEER(split_struct)(1, 20, 300, 4, (struct words){5000, 60000}));
  printf("%La %La\n", PEER(quad)(-3, 0.1L, 1e400L, 2), PEER(quad)(1, 1 / 3.0L, -1, 7));
  printf("%x %d\n", PEER(extended)(0x7fffffff, 0x80000000), PEER(extended)(0x40000000, 0x40000001) == 0x80000001);
  printf("%La\n", PEER(unnamed)(2, 0.1L, -4, big, pair, 2.5L, 6, (wide)-1, pair));
  printf("%ld\n", PEER(large_frame)(4, 1, 2, 3, 4, 5, 6, 7, 8));
}
