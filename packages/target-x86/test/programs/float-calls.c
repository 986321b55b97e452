/* long double, _Float16 and __float128 as arguments, results and members, across calls in both directions. */
#include <stdarg.h>
#include <stdio.h>
#include "../../../../test/programs/halves.h"

typedef _Float16 half;
typedef long double extended;
typedef __float128 quad;
typedef struct { extended x; } wrapped;
typedef struct { extended x, y; } two;

FUNCTION(extended, mixed, int a, extended x, double b, long c, long d, long e, long f, long g, long h, extended y, half z) {
  return (a + c + d + e + f + g + h) * x - b / y + z;
}

FUNCTION(quad, quads, quad a, quad b, double c, quad d, quad e, quad f, quad g, quad h, double i, quad j) {
  return a / b + c * d - e * f + g / h + i * j;
}

FUNCTION(half, halves, half a, half b, half c, half d, half e, half f, half g, half h, half i, half j) {
  return (float)a - b + c - d + e - f + g - h + (float)i * j;
}

FUNCTION(_Complex long double, product, _Complex long double a, _Complex long double b) { return a * b; }
FUNCTION(wrapped, difference, two pair) { return (wrapped){pair.x - pair.y}; }
FUNCTION(two, both, wrapped a) { return (two){a.x, 1 / a.x}; }
FUNCTION(extended, third, void) { return 1 / 3.0L; }
FUNCTION(extended, forwarded, void) { return PEER(third)(); }
FUNCTION(void, ignored, void) { PEER(third)(); }

FUNCTION(extended, sum, int count, ...) {
  va_list list;
  va_start(list, count);
  extended sum = 0;
  while (count--) {
    sum = sum * 3 + va_arg(list, int);
    sum += va_arg(list, extended);
    sum += va_arg(list, double);
  }
  va_end(list);
  return sum;
}

void NAME(call_peer)(void) {
  /* The x87's stack has room for eight. */
  for (int i = 0; i < 9; i++) PEER(ignored)(), PEER(third)(), PEER(product)(1, 2);
  printf("%La\n", PEER(mixed)(1, 0.1L, 2.5, 2, 3, 4, 5, 6, 7, -7.7L, 0.25));
  printf("%La\n", (extended)PEER(quads)(1, 3, 2, 0.1Q, 5, 6, 7, 9, 8, 1e-3Q));
  printf("%a\n", (double)PEER(halves)(1, 2, 4, 8, 16, 32, 64, 128, 0.5, 3));
  _Complex long double z = PEER(product)(1.5L + 0.1Li, -3 + 7.25Li);
  printf("%La %La\n", __real__ z, __imag__ z);
  printf("%La %La\n", PEER(difference)(PEER(both)((wrapped){7})).x, PEER(forwarded)());
  printf("%La\n", PEER(sum)(7, 1, 0.1L, 2., 3, 0.2L, 4., 5, 0.3L, 6., 7, 0.4L, 8., 9, 0.5L, 1., 2, 0.6L, 3., 4, 0.7L, 5.));
}
