// Loops that the vectorisers take, and GCC's vector extensions. Each prints a digest of what it wrote and returned.
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 83 };
typedef union {
  int8_t b[8 * N]; uint8_t ub[8 * N]; int16_t h[4 * N]; uint16_t uh[4 * N]; int32_t w[2 * N]; uint32_t uw[2 * N];
  int64_t q[N]; uint64_t uq[N]; char *p[N];
} Integers;
typedef struct { float f[2 * N]; double d[N]; } Floats;
static Integers x, y, r;
static Floats u, v, s;

#define VECTOR(type, lanes) type __attribute__((vector_size(sizeof(type) * lanes), aligned(1), may_alias))
typedef VECTOR(int, 8) Ints;
typedef VECTOR(short, 4) Shorts;
typedef VECTOR(double, 4) Doubles;
typedef VECTOR(uint8_t, 16) Bytes;
typedef VECTOR(_Float16, 8) Halves;
#define AT(type, array) (*(type *)&array[i / 8])
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#define CASES \
  LOOP(sum, total += x.w[i]) LOOP(dot, sum += (uint32_t)(x.h[i] * y.h[i])) LOOP(distance, sum += abs(x.ub[i] - y.ub[i])) \
  LOOP(count, sum += x.ub[i] > 99) LOOP(largest, sum = MAX(sum, x.uw[i])) LOOP(least, total = MIN(total, x.q[i])) \
  LOOP(any, if (x.w[i] == y.w[i]) sum = 3) LOOP(last, if (x.h[i] < 0) sum = i) LOOP(product, sum = (sum | 1) * (x.uw[i] | 1)) \
  LOOP(clamp, r.ub[i] = MIN(MAX(x.h[i] >> 5, 0), 255)) LOOP(mean, r.ub[i] = (x.ub[i] + y.ub[i] + 1) >> 1) \
  LOOP(grey, r.ub[i] = (77 * x.ub[3 * i] + 150 * x.ub[3 * i + 1] + 29 * x.ub[3 * i + 2]) >> 8) \
  LOOP(spread, r.ub[4 * i] = x.ub[i]; r.ub[4 * i + 1] = y.ub[i]; r.ub[4 * i + 2] = i; r.ub[4 * i + 3] = 255) \
  LOOP(reverse, r.h[i] = x.h[n - i]) LOOP(previous, r.uw[i] = x.uw[i] - sum; sum = x.uw[i]) \
  LOOP(guarded, if (x.w[i] > 0) r.w[i] = y.w[i]) LOOP(gather, r.w[i] = x.w[y.ub[i] % 64]) \
  LOOP(divide, r.w[i] = x.w[i] / 10 + x.uh[i] % 7) LOOP(shift, r.uw[i] = x.uw[i] >> (y.uw[i] & 31) ^ x.uw[i] << n % 32) \
  LOOP(swap, r.uw[i] = __builtin_bswap32(x.uw[i]) + __builtin_popcount(y.uw[i])) LOOP(wide, r.q[i] = (int64_t)x.w[i] * y.w[i]) \
  LOOP(pointers, r.p[i] = x.w[i] > 0 ? (char *)4096 + y.ub[i] : 0) \
  LOOP(axpy, s.f[i] = 3 * u.f[i] + v.f[i]) LOOP(norm, s.d[i] = sqrt(fabs(u.d[i])) / v.f[i]) \
  LOOP(bound, s.f[i] = MAX(MIN(u.f[i], v.f[i]), -9.f)) LOOP(choose, s.d[i] = x.b[i] < 0 && u.f[i] > 1 ? u.d[i] : -v.d[i]) \
  LOOP(quantise, r.h[i] = u.f[i]; s.f[i] = x.uw[i]) LOOP(down, s.f[i] = floorf(u.f[i]) + fmaxf(u.f[i], v.f[i])) \
  LOOP(ints, Ints a = AT(Ints, x.w); a[i % 8] = i; AT(Ints, r.w) ^= (a > AT(Ints, y.w)) & a / ((a & 63) + 1); sum += a[n % 8]) \
  LOOP(shorts, AT(Doubles, s.d) += __builtin_convertvector(AT(Shorts, x.h) >> 3, Doubles)) \
  LOOP(bytes, Bytes a = AT(Bytes, x.ub); AT(Bytes, r.ub) += a * AT(Bytes, y.ub) >> (a & 7); total += a[i % 16]) \
  LOOP(halves, AT(Halves, r.h) = -__builtin_convertvector(AT(Ints, x.w) >> 24, Halves))

#define LOOP(name, body) \
  __attribute__((noinline)) static uint64_t name##_loop(int n) { \
    uint32_t sum = 0; \
    int64_t total = 0; \
    for (int i = 0; i < n; i++) { body; } \
    return sum + (uint64_t)total; \
  }
CASES
#undef LOOP

static uint64_t digest(uint64_t sofar, const void *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) sofar = sofar * 1099511628211 + ((const uint8_t *)bytes)[i];
  return sofar;
}

static void show(const char *name, uint64_t loop(int)) {
  uint64_t all = 0;
  for (int n = 0; n < N; n += 9) {
    memset(&r, 0, sizeof r);
    memset(&s, 0, sizeof s);
    all = digest(digest(all + loop(n), &r, sizeof r), &s, sizeof s);
  }
  printf("%s %016llx\n", name, (unsigned long long)all);
}

int main(void) {
  uint32_t state = 1;
  for (int i = 0; i < 8 * N; i++) x.ub[i] = (state = state * 1103515245 + 12345) >> 16, y.ub[i] = state >> 24;
  y.w[40] = x.w[40];
  for (int i = 0; i < N; i++) u.f[i] = x.h[i] / 7.f, v.f[i] = y.h[i] / 9.f + 0.01f, u.d[i] = x.w[i] / 3., v.d[i] = y.w[i];
#define LOOP(name, body) show(#name, name##_loop);
  CASES
}
