/* Integer, floating-point, vector and atomic operations, each over a set of awkward values. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static volatile const uint64_t integers[] = {0, 1, 31, 63, 0x80, 0xffff, 0x7fffffff, 0x80000000, 0xffffffff,
                                             0x100000000, 0x123456789abcdef1, 1ULL << 63, -1ULL, -77777777777ULL};
static volatile const double reals[] = {0.0, -0.0, 0.5, -1.5, 2.5, 1e-310, 3e9, -2147483648.0, 1e19, INFINITY, NAN};
#define COUNT(array) (sizeof array / sizeof *array)

static uint64_t digest;
static void mix(uint64_t value) { digest = (digest ^ value) * 0x100000001b3 + (digest >> 29); }
static void mix_real(double value) {
  uint64_t bits;
  memcpy(&bits, &value, 8);
  mix(value != value ? 1 : bits);
}

#define EACH(type, values, name, body)                 \
  for (unsigned i = 0; i < COUNT(values); i++)         \
    for (unsigned j = 0; j < COUNT(values); j++) {     \
      type a = values[i], b = values[j], r;            \
      body;                                            \
    }                                                  \
  printf("%s %s %016llx\n", #type, name, (unsigned long long)digest)

#define INTEGER(type)                                                                                           \
  EACH(type, integers, "compare", mix(a < b); mix(a >= b); mix(a == b); mix(a > b ? a : b));                   \
  EACH(type, integers, "divide", if (b && b != (type)-1) (mix(a / b), mix(a % b)); mix(a / 10));               \
  EACH(type, integers, "shift", r = b & (8 * sizeof a - 1); mix(a >> r); mix((type)((uint64_t)a << r)));       \
  EACH(type, integers, "overflow", mix(__builtin_add_overflow(a, b, &r)); mix(r);                              \
       mix(__builtin_sub_overflow(a, b, &r)); mix(r); mix(__builtin_mul_overflow(a, b, &r)); mix(r));          \
  EACH(type, integers, "convert", mix_real((double)a); mix_real((float)a));                                    \
  EACH(type, integers, "atomic", static type cells[3]; cells[1] = a; r = b;                                    \
       mix(__atomic_fetch_add(&cells[1], b, __ATOMIC_SEQ_CST)); mix(__atomic_nand_fetch(&cells[1], a, __ATOMIC_RELAXED)); \
       mix(__atomic_compare_exchange_n(&cells[1], &r, a, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)); mix(r);      \
       mix(__atomic_exchange_n(&cells[1], b, __ATOMIC_ACQUIRE)); mix(cells[0] | cells[2]))

#define REAL(type, suffix)                                                                                      \
  EACH(type, reals, "arithmetic", mix_real(a + b); mix_real(a - b); mix_real(a * b); mix_real(a / b); mix_real(-a)); \
  EACH(type, reals, "compare", mix(a < b); mix(!(a <= b)); mix(a == b); mix(isunordered(a, b)); mix(islessgreater(a, b)); \
       mix_real(a > b ? a : b); mix(!!isinf(a)); mix(!!isnormal(a)); mix(!!signbit(a)));                       \
  EACH(type, reals, "library", mix_real(fabs##suffix(a)); mix_real(copysign##suffix(a, b)); mix_real(floor##suffix(a)); \
       mix_real(round##suffix(a)); mix_real(sqrt##suffix(a)); mix_real(fmod##suffix(a, b)));                   \
  EACH(type, reals, "convert", if (fabs(a) < 2e9) mix((int32_t)a); if (a >= 0 && a < 4e9) mix((uint32_t)a);    \
       if (fabs(a) < 9e18) mix((int64_t)a); if (a >= 0 && a < 1.8e19) mix((uint64_t)a))

typedef int16_t shorts __attribute__((vector_size(16)));
typedef float floats __attribute__((vector_size(16)));
struct __attribute__((packed)) unaligned { char pad; uint64_t wide; uint16_t half; double real; int bits : 19; uint64_t more : 41; };

int main(void) {
  INTEGER(int8_t); INTEGER(uint16_t); INTEGER(int32_t); INTEGER(uint32_t); INTEGER(int64_t); INTEGER(uint64_t);
  REAL(float, f); REAL(double, );
  EACH(uint64_t, integers, "bits", mix(__builtin_popcountll(a)); mix(__builtin_clzll(a | 1)); mix(a ? __builtin_ctzll(a) : 64);
       mix(__builtin_bswap64(a)); mix(__builtin_bswap16(a)); mix(a << (b & 63) | a >> (-b & 63)));
  EACH(uint64_t, integers, "unaligned", static volatile struct unaligned u; u.wide = a; u.half = b; u.real = i; u.bits = a; u.more = b;
       mix(u.wide + u.half); mix_real(u.real); mix(u.bits); mix(u.more));
  EACH(int16_t, integers, "vectors", shorts v = {a}; v[j % 8] = b; v = (v * 3 >> 1) + (v > a); floats f = {a}; f = f * b + 1;
       for (int k = 0; k < 8; k++) mix(v[k]); mix_real(f[i % 4]));
  return 0;
}
