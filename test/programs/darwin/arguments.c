/* The places where Apple's ABI differs from AAPCS64. */
#include <stdarg.h>
#include <stdio.h>
#include "../halves.h"

#define INTEGERS long a0, long a1, long a2, long a3, long a4, long a5, long a6
#define DOUBLES double d0, double d1, double d2, double d3, double d4, double d5, double d6
#define SEVEN 1, 2, 3, 4, 5, 6, 7

struct one { float x; };
struct three { float x, y, z; };
struct bytes { char a, b, c; };
typedef float lanes __attribute__((vector_size(16)));

FUNCTION(int, extended, signed char a, unsigned char b, short c, unsigned short d, _Bool e) { return a + 3 * b + 5 * c + 7 * d + e; }
FUNCTION(signed char, narrowed, int x) { return x; }

FUNCTION(void, packed, INTEGERS, long a7, signed char a, _Bool b, short c, unsigned char d, int e, struct bytes f, char g, long h) {
  printf("%ld %d %d %d %d %d %d %d %ld\n", a7, a, b, c, d, e, f.c, g, h);
}

FUNCTION(void, floats, DOUBLES, struct three a, _Float16 b, float c, struct one d, double e, lanes f) {
  printf("%g %g %g %g %g %g %g %g\n", d6, a.x, a.z, (double)b, c, d.x, e, f[3]);
}

FUNCTION(__int128, odd_pair, int a, __int128 b, long c, long d, long e, long f, __int128 g, char h, __int128 i) {
  return (b << a) + c + d + e + f + 3 * g + h * i;
}

static void print(const char *kinds, va_list list) {
  for (; *kinds; kinds++) switch (*kinds) {
    case 'i': printf("%d ", va_arg(list, int)); break;
    case 'w': printf("%ld ", (long)(va_arg(list, __int128) >> 60)); break;
    case 'd': printf("%g ", va_arg(list, double)); break;
    case 'h': printf("%g ", (double)va_arg(list, _Float16)); break;
    case '1': printf("%g ", va_arg(list, struct one).x); break;
    case '3': printf("%g ", va_arg(list, struct three).z); break;
    case 'v': printf("%g ", va_arg(list, lanes)[2]); break;
  }
  puts("");
}

FUNCTION(void, unnamed, INTEGERS, const char *kinds, char a, short b, int c, char d, int last, ...) {
  va_list list, copy;
  va_start(list, last);
  va_copy(copy, list);
  printf("%d %d %d %d %d ", a, b, c, d, last);
  print(kinds, list);
  print(kinds, copy);
}

FUNCTION(void, call_peer, void) {
  volatile int x = 0x1234f5f6;
  const __int128 big = (__int128)x << 64 | 77;
  const struct three three = {1.5, 2.5, 3.5};
  printf("%d %d\n", PEER(extended)(x, x, x, x, x), PEER(narrowed)(x));
  PEER(packed)(SEVEN, 8, x, x, x, x, x, (struct bytes){1, 2, 3}, -4, -5);
  PEER(floats)(SEVEN, three, 4.5, 5.5, (struct one){6.5}, 7.5, (lanes){1, 2, 3, 4});
  printf("%ld\n", (long)(PEER(odd_pair)(3, big, 1, 2, 3, 4, -big, 5, big + 1) >> 40));
  PEER(unnamed)(SEVEN, "iw3i1dhvi", 1, 2, 3, 4, 5, -6, big, three, 7, (struct one){8.5}, 9.5, (_Float16)10.5, (lanes){1, 2, 3, 4}, 11);
}
