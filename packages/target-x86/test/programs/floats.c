/* Arithmetic, comparisons, selects, conversions and library functions in each format, on edge values. */
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define APART __attribute__((noinline))

typedef _Float16 half;
typedef long double extended;
typedef __float128 quad;

static const extended VALUES[] = {
    0, -0.0, 1, -1, 0.5, 2.5, -3.5, 1 / 3.0L, 65504, 6e-8, 1e-40, 4e-320, 1e-4940L, 2147483647.5, 4294967295.0,
    -0x1p63, 0x1p63, 0xffffffffffffffffp0L, 0x1.8p100, -1e300, 1e4000L, INFINITY, -INFINITY, NAN};
static const unsigned long long WORDS[] = {0, 1, -1, 0x7fffffff, 0x80000000, 16777217, 0x8000000000000000, 0x8000008000000001,
                                           0x8000000000000401, 0x7fffffffffffffff, 0xfedcba9876543211};
#define EACH(i, list) for (unsigned i = 0; i < sizeof list / sizeof *list; i++)

APART static void show(const void *p, int size) {
  putchar(' ');
  while (size--) printf("%02x", ((const unsigned char *)p)[size]);
}

#define SHOW(T, size) \
  APART static void show_##T(T x) { x == x ? show(&x, size) : (void)printf(" nan"); }
SHOW(half, 2) SHOW(float, 4) SHOW(double, 8) SHOW(extended, 10) SHOW(quad, 16)

APART static void show_integer(__int128 x) { show(&x, 16); }

#define RELATIONS(F) F(==) F(!=) F(<) F(<=) F(>) F(>=)
#define AS_VALUES(op) putchar('0' + (x op y)), putchar('0' + !(x op y)), putchar('0' + (x op 1));
#define AS_BRANCHES(op) if (x op y) putchar('y'); else printf("n%.0d", 0);
#define AS_SELECTS(op) out(x op y ? x : y), out(x op y ? y : x), out(x op 1 ? x : 1), out(x op 0 ? 0 : x), out(x op y ? 0 : 2);
#define TO_INTEGER(I, low, high) if (wide > low && wide < high) show_integer((I)x);

#define FORMAT(T)                                                                                           \
  APART static void pair_##T(T x, T y, int choice) {                                                        \
    void (*const out)(T) = show_##T;                                                                        \
    out(x + y), out(x - y), out(x * y), out(x / y), out(choice ? x : y), putchar(' ');                      \
    RELATIONS(AS_VALUES) RELATIONS(AS_BRANCHES) RELATIONS(AS_SELECTS)                                       \
    printf(" %d%d\n", __builtin_isunordered(x, y), __builtin_islessgreater(x, y));                          \
  }                                                                                                         \
  APART static void one_##T(T x) {                                                                          \
    quad wide = x;                                                                                          \
    show_##T(-x), show_half(x), show_float(x), show_double(x), show_extended(x), show_quad(x);              \
    TO_INTEGER(signed char, -129, 128) TO_INTEGER(unsigned short, -1, 65536)                                \
    TO_INTEGER(int, -0x1p31, 0x1p31) TO_INTEGER(unsigned, -1, 0x1p32)                                       \
    TO_INTEGER(long, -0x1.1p63, 0x1p63) TO_INTEGER(unsigned long, -1, 0x1p64)                               \
    TO_INTEGER(__int128, -0x1p127, 0x1p127) TO_INTEGER(unsigned __int128, -1, 0x1p128)                      \
    printf(" %d%d%d%d\n", !!__builtin_isnan(x), !!__builtin_isinf(x), __builtin_isfinite(x), !!__builtin_signbit(x)); \
  }                                                                                                         \
  APART static void from_##T(unsigned long long n) {                                                        \
    void (*const out)(T) = show_##T;                                                                        \
    out((signed char)n), out((unsigned short)n), out((int)n), out((unsigned)n), out((long)n), out(n);       \
    out((__int128)(long)n << 40 | 1), out((unsigned __int128)n << 64 | n), putchar('\n');                   \
  }                                                                                                         \
  static void test_##T(void) {                                                                              \
    EACH(i, VALUES) {                                                                                       \
      one_##T(VALUES[i]);                                                                                   \
      EACH(j, VALUES) pair_##T(VALUES[i], VALUES[j], j & 1);                                                \
    }                                                                                                       \
    EACH(i, WORDS) from_##T(WORDS[i]);                                                                      \
  }
FORMAT(half) FORMAT(float) FORMAT(double) FORMAT(extended) FORMAT(quad)

#define LIBRARY(T, f)                                                                                       \
  APART static void library_##T(T x, T y) {                                                                 \
    void (*const out)(T) = show_##T;                                                                        \
    T whole;                                                                                                \
    out(sqrt##f(x)), out(fabs##f(x)), out(-fabs##f(x)), out(copysign##f(y, x)), out(copysign##f(2, x));     \
    out(floor##f(x)), out(ceil##f(x)), out(trunc##f(x)), out(round##f(x)), out(rint##f(x)), out(nearbyint##f(x)); \
    out(fmod##f(x, y)), out(fmin##f(x, y)), out(fmax##f(x, y)), out(ldexp##f(x, 3));                        \
    out(fma##f(x, y, 1)), out(fma##f(-x, y, x)), out(fma##f(x, x, -y)), out(modf##f(x, &whole)), out(whole); \
    if (fabs##f(x) < 1e18) printf(" %ld %lld", lrint##f(x), llround##f(x));                                 \
    printf(" %d\n", fpclassify(x));                                                                         \
  }
LIBRARY(float, f) LIBRARY(double, ) LIBRARY(extended, l)

#define STRICT(T)                                                                                           \
  APART static void strict_##T(T value, unsigned long long word) {                                          \
    _Pragma("STDC FENV_ACCESS ON") volatile T x = value, result;                                            \
    volatile unsigned long long n = word;                                                                   \
    feclearexcept(FE_ALL_EXCEPT);                                                                           \
    result = x / 3;                                                                                         \
    printf(" %x", fetestexcept(FE_ALL_EXCEPT));                                                             \
    show_##T(result), show_##T(n), show_half(x), show_float(x);                                             \
    if (isgreater(x, 0) && isless(x, 1e19)) show_integer((unsigned long)x);                                 \
  }
STRICT(float) STRICT(double) STRICT(extended) STRICT(quad)

int main(void) {
  test_half(), test_float(), test_double(), test_extended(), test_quad();
  EACH(i, VALUES) library_float(VALUES[i], -0.7f), library_double(VALUES[i], 1.3), library_extended(VALUES[i], 0.1L);
  static const int MODES[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};
  EACH(mode, MODES) EACH(i, WORDS) {
    fesetround(MODES[mode]);
    volatile extended x = VALUES[2 * i + 1];
    strict_float(x, WORDS[i]), strict_double(x, WORDS[i]), strict_extended(x, WORDS[i]), strict_quad(x, WORDS[i]);
    putchar('\n');
  }
  return 0;
}
