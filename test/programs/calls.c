/* Arguments and results of every kind. */
#include <complex.h>
#include <stdarg.h>
#include <stdio.h>
#include "halves.h"

struct tiny { char a; };
struct three { char a, b, c; };
struct six { short a, b, c; };
struct mixed { int a; double b; char c; };
struct pair { float x, y; };
struct large { int words[40]; char tail[3]; };

FUNCTION(double, doubles_first, double a, double b, double c, int d) { return a - b * 2 + c * 3 - d; }
FUNCTION(double, doubles_after_ints, int a, double b, int c, double d, float e) { return a + b * 2 - c * 3 + d / 4 + e; }
FUNCTION(float, floats, float a, float b, float c, float d, float e) { return a + 2 * b + 4 * c + 8 * d + 16 * e; }
FUNCTION(double, float_then_double, float a, double b, int c) { return a * b - c; }
FUNCTION(long long, pairs, int a, long long b, int c, long long d) { return (b << a) - d / c; }
FUNCTION(long long, pair_after_three, int a, int b, int c, unsigned long long d) { return (d >> a) * b + c; }

FUNCTION(signed char, narrow, signed char a, unsigned char b, short c, unsigned short d, signed char e, _Bool f) {
  return (a < 0) + 2 * (b > 127) + 4 * (c < 0) + 8 * (d > 32767) + 16 * f + e;
}

FUNCTION(int, small_structs, struct tiny a, struct three b, struct six c, struct three d) {
  return a.a + 3 * b.a + 5 * b.b + 7 * b.c + 11 * c.a + 13 * c.b + 17 * c.c + 19 * d.a + 23 * d.c;
}

FUNCTION(double, aligned_struct, int a, struct mixed b, struct pair c) { return a + b.a * b.b - b.c + c.x / c.y; }

FUNCTION(struct large, large_struct, int a, struct large b, int c) {
  for (int i = 0; i < 40; i++) b.words[i] = b.words[i] * a + c;
  b.tail[2] += b.tail[0];
  return b;
}

FUNCTION(struct three, make_three, double a) { return (struct three){a, a * 2, a * 3}; }
FUNCTION(double complex, complex_product, float complex a, double complex b) { return a * b; }

FUNCTION(double, variadic, const char *kinds, ...) {
  va_list first, args;
  va_start(first, kinds);
  va_copy(args, first);
  double sum = 0;
  for (; *kinds; kinds++) {
    sum *= 3;
    if (*kinds == 'i') sum += va_arg(args, int);
    if (*kinds == 'd') sum += va_arg(args, double);
    if (*kinds == 'l') sum += va_arg(args, long long);
    if (*kinds == 's') sum += va_arg(args, struct six).c;
  }
  va_end(args);
  va_end(first);
  return sum;
}

FUNCTION(double, variadic_after_double, double first, int a, int b, int c, ...) {
  va_list args;
  va_start(args, c);
  double next = va_arg(args, double);
  va_end(args);
  return first * next + a - b * c;
}

/* The sums must survive each call in the registers that a callee preserves. */
FUNCTION(double, callback, double (*f)(int, double, int, double, float), int rounds) {
  double x = 1, y = 2, z = 3;
  for (int i = 0; i < rounds; i++) {
    x += f(i, y, rounds, z, 0.5f);
    y -= x / 8;
    z += y / 16;
  }
  return x + y + z;
}

FUNCTION(void, call_peer, void) {
  printf("%a\n", PEER(doubles_first)(1.5, -2.25, 1e10, 7));
  printf("%a\n", PEER(doubles_after_ints)(-3, 0.1, 9, 1e-3, 2.5f));
  printf("%a\n", PEER(floats)(1.5f, 2.5f, 3.5f, 4.5f, 5.5f));
  printf("%a\n", PEER(float_then_double)(1.25f, 0.3, 4));
  printf("%llx\n", PEER(pairs)(13, 0x123456789abLL, -7, -0x7654321012345LL));
  printf("%llx\n", PEER(pair_after_three)(9, 5, -1, 0xfedcba9876543210ULL));
  printf("%d\n", PEER(narrow)(-1, 200, -300, 60000, -100, 1));
  printf("%d\n", PEER(small_structs)((struct tiny){1}, (struct three){2, 3, 4}, (struct six){500, -600, 700}, (struct three){8, 9, 10}));
  printf("%a\n", PEER(aligned_struct)(1, (struct mixed){2, 3.5, 4}, (struct pair){5, 8}));

  struct large before = {.tail = {1, 2, 3}};
  for (int i = 0; i < 40; i++) before.words[i] = i * i;
  struct large after = PEER(large_struct)(3, before, -5);
  printf("%d %d %d %d %d\n", after.words[0], after.words[2], after.words[39], after.tail[2], before.words[39]);

  struct three three = PEER(make_three)(11.5);
  printf("%d %d %d\n", three.a, three.b, three.c);
  double complex product = PEER(complex_product)(1 + 2 * I, 0.5 - 3 * I);
  printf("%a %a\n", creal(product), cimag(product));
  printf("%a\n", PEER(variadic)("dilsid", 0.25, 5, 1LL << 40, (struct six){1, 2, 3}, -6, 7.125));
  printf("%a\n", PEER(variadic)("iiil", 1, 2, 3, -4LL));
  printf("%a\n", PEER(variadic_after_double)(1.5, 2, 3, 4, 0.125));
  printf("%a\n", PEER(callback)(NAME(doubles_after_ints), 5));
}
