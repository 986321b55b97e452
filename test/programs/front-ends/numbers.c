/* What -ffast-math changes, on values for which every order of evaluation gives the same digits. */
#include <complex.h>
#include <math.h>
#include <stdio.h>

#define OPAQUE __attribute__((noinline))

OPAQUE float dot(const float *a, const float *b, int count) {
  float sum = 0;
  for (int i = 0; i < count; i++) sum += a[i] * b[i];
  return sum;
}

OPAQUE double largest(const double *values, int count) {
  double best = values[0];
  for (int i = 1; i < count; i++) best = values[i] > best ? values[i] : best;
  return best;
}

OPAQUE void show(double x, float y, int n) {
  printf("%.4g %.4g %.4g %.4g\n", 1 / sqrt(fabs(x)), pow(x, 3), pow(y, n), powf(y, 0.5f));
  printf("%.4g %.4g %.4g %.4g\n", sin(x) + cos(x), tanf(y), exp(x) * exp(y), log2(y) + log10f(y));
  printf("%.4g %.4g %.4g %.4g\n", pow(10, x), exp2(n), atan2(x, y) + asin(x / 8), sinh(x) + tanhf(y));
  printf("%g %g %g %g %g\n", fmin(x, y), fmaxf(y, n), copysign(y, x), fmod(x, 2), fma(x, y, n));
  printf("%g %g %g %g %g %ld %lld\n", floor(x), ceilf(y), trunc(x), round(x), rint(x), lround(x), llrintf(y));
  double whole, part = modf(x, &whole);
  int exponent;
  float fraction = frexpf(y, &exponent);
  printf("%g %g %g %d %g %d\n", whole, part, fraction, exponent, ldexp(x, n), !!signbit(x));
  double complex z = (x + y * I) * (y - n * I) / (2 + x * I);
  printf("%.4g %.4g %.4g\n", creal(z), cimag(z), cabs(z));
}

int main(int argc, char **argv) {
  float ramp[40];
  double wave[40];
  for (int i = 0; i < 40; i++) ramp[i] = i * argc / 4.0f, wave[i] = i * 7 % 23 - argc;
  printf("%g %g\n", dot(ramp, ramp + argc, 38 + argc), largest(wave, 39 + argc));
  show(argc * 2.75, argc * 1.25f, argc + 2);
  show(argc * -3.25, argc * 6.5f, -argc);
  return 0;
}
