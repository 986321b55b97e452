// Division and conversion of 128-bit integers, and what gcc calls to count bits.
typedef unsigned long long u64;
typedef unsigned __int128 u128;
typedef __int128 i128;

// Requires that the quotient fit.
static u64 divide_by_word(u128 dividend, u64 divisor) {
  u64 low = dividend, high = dividend >> 64;
  __asm__("divq %2" : "+a"(low), "+d"(high) : "r"(divisor));
  return low;
}

static u128 quotient(u128 dividend, u128 divisor) {
  if (divisor >> 64 == 0) {
    u64 high = dividend >> 64, word = divisor;
    return (u128)(high / word) << 64 | divide_by_word((u128)(high % word) << 64 | (u64)dividend, word);
  }
  // The divisor's top 64 bits give an estimate that is right or one too high.
  int zeros = __builtin_clzll(divisor >> 64);
  u64 estimate = divide_by_word(dividend >> 1, divisor << zeros >> 64) >> (63 - zeros);
  estimate -= estimate != 0;
  return estimate + (u128)(dividend - estimate * divisor >= divisor);
}

static u128 negated_if(int condition, u128 x) { return condition ? -x : x; }
static u128 magnitude(i128 x) { return negated_if(x < 0, x); }

u128 __udivti3(u128 a, u128 b) { return quotient(a, b); }
u128 __umodti3(u128 a, u128 b) { return a - quotient(a, b) * b; }
i128 __divti3(i128 a, i128 b) { return negated_if((a < 0) != (b < 0), quotient(magnitude(a), magnitude(b))); }
i128 __modti3(i128 a, i128 b) { return a - (u128)__divti3(a, b) * b; }
u128 __udivmodti4(u128 a, u128 b, u128 *rest) {
  u128 result = quotient(a, b);
  if (rest) *rest = a - result * b;
  return result;
}
i128 __divmodti4(i128 a, i128 b, i128 *rest) {
  i128 result = __divti3(a, b);
  *rest = a - (u128)result * b;
  return result;
}

// The lowest bit that is kept stands for all that are dropped, so that the value is rounded only once.
#define CONVERSIONS(mode, type) \
  type __floatunti##mode(u128 x) { \
    if (x >> 64 == 0) return (u64)x; \
    int dropped = 64 - __builtin_clzll(x >> 64); \
    return (type)((u64)(x >> dropped) | (x << (128 - dropped) != 0)) * (type)(1ull << (dropped - 1)) * 2; \
  } \
  type __floatti##mode(i128 x) { return x < 0 ? -__floatunti##mode(-(u128)x) : __floatunti##mode(x); } \
  u128 __fixuns##mode##ti(type x) { \
    u64 high = x * (type)0x1p-64; \
    return (u128)high << 64 | (u64)(x - high * (type)0x1p64); \
  } \
  i128 __fix##mode##ti(type x) { return negated_if(x < 0, __fixuns##mode##ti(x < 0 ? -x : x)); }
CONVERSIONS(sf, float)
CONVERSIONS(df, double)

int __popcountdi2(u64 x) { return __builtin_popcountll(x); }
