// What the C runtime has only as macros or inline functions, and what compilers call for floating point.
double sin(double), cos(double), frexp(double, int *), ldexp(double, int), remainder(double, double);

float fabsf(float x) { return __builtin_fabsf(x); }
float frexpf(float x, int *exponent) { return frexp(x, exponent); }
float ldexpf(float x, int exponent) { return ldexp(x, exponent); }
void sincos(double x, double *sine, double *cosine) { *sine = sin(x), *cosine = cos(x); }
void sincosf(float x, float *sine, float *cosine) { *sine = sin(x), *cosine = cos(x); }

double roundeven(double x) { return __builtin_isinf(x) ? x : __builtin_copysign(x - remainder(x, 1), x); }
float roundevenf(float x) { return roundeven(x); }

// The classes have MinGW's numbers.
#define CLASSIFY(suffix, type) \
  int __fpclassify##suffix(type x) { return __builtin_fpclassify(0x100, 0x500, 0x400, 0x4400, 0x4000, x); } \
  int __isnan##suffix(type x) { return x != x; } \
  int __signbit##suffix(type x) { return __builtin_signbit(x); }
CLASSIFY(f, float)
CLASSIFY(, double)
CLASSIFY(l, long double)

#define POWER(name, type) \
  type name(type base, int exponent) { \
    type result = 1; \
    for (unsigned rest = exponent < 0 ? -(unsigned)exponent : exponent; rest; rest >>= 1, base *= base) \
      if (rest & 1) result *= base; \
    return exponent < 0 ? 1 / result : result; \
  }
POWER(__powisf2, float)
POWER(__powidf2, double)
