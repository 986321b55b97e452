// Prints digests of what the compiler's helpers give, to compare with those of Linux.
int printf(const char *, ...);
double __powidf2(double, int);
typedef unsigned long long u64;
typedef unsigned __int128 u128;

static u64 state = 1, digest;
static u64 next(void) { return state ^= state << 13, state ^= state >> 7, state ^= state << 17; }
// Runs of ones and zeros bring out carries and ties.
static u128 wide(void) {
  u128 random = (u128)next() << 64;
  random |= next();
  u128 runs = ~(u128)0 << next() % 128;
  runs ^= (u128)1 << next() % 128;
  u128 chosen = next() % 2 ? random : runs;
  return chosen >> next() % 128;
}
#define ADD(type, value) { union { type it; u64 words[2]; } both = {.words = {0}}; both.it = value; \
    digest = (digest * 31 + both.words[0]) * 31 + both.words[1]; digest ^= digest >> 29; }
#define EACH(name, body) digest = 0; for (int i = 0; i < 65536; i++) { body } printf("%s %llx\n", name, digest);

int main(void) {
  EACH("unsigned", u128 a = wide(); u128 b = wide() | 1; ADD(u128, a / b) ADD(u128, wide() % b))
  EACH("signed", __int128 a = wide() >> 1; __int128 b = wide() >> 1 | 1; a = i & 1 ? -a : a; b = i & 2 ? -b : b; ADD(u128, a / b) ADD(u128, (a ^ 5) % b))
  EACH("to float", u128 a = wide(); ADD(double, a) ADD(float, a) ADD(double, (__int128)-a) ADD(float, (__int128)-a))
  EACH("from float", double x = (wide() >> 2) * 1.3; ADD(u128, x) ADD(u128, (float)x) ADD(__int128, -x) ADD(__int128, (float)-x))
  EACH("extend", ADD(float, __builtin_bit_cast(_Float16, (unsigned short)i)))
  EACH("truncate", double x = (wide() >> 64) * (i & 1 ? 0x1p-30 : -0x1p-50); ADD(_Float16, x) volatile float y = x; ADD(_Float16, y))
  EACH("power", double x = next() % 100 / 7.0 + 0.5; ADD(double, __powidf2(x, i % 41 - 20)))
  EACH("round", ADD(double, __builtin_roundeven((i - 30000) / 4.0)))
}
