// Each half reaches the other's variable through a wrapper, and counts on it to preserve nearly every register.
extern "C" int printf(const char *, ...);
#include "../halves.h"

struct Noisy {
  long value;
  Noisy(long seed) : value(seed) { printf("made %ld %g %g %ld %ld\n", seed, 1.5, 2.5, 3L, 4L); }
  ~Noisy() { printf("unmade %ld\n", value); }
};

thread_local Noisy NAME(noisy)(11);
extern thread_local Noisy PEER(noisy);

__attribute__((noinline)) double NAME(mix)(long a, long b, long c, long d, long e, double x, double y, double z) {
  long value = PEER(noisy).value++;
  return (a ^ value) + (b ^ value) * (c ^ value) - (d ^ value) * (e ^ value) + (x + value) * (y + value) / (z + value);
}

FUNCTION(void, call_peer, void) {
  for (volatile int i = 0; i < 2; i = i + 1) printf("%g\n", NAME(mix)(1 + i, 2 + i, 3 + i, 4 + i, 5 + i, 6.5 + i, 7.5 + i, 8.5 + i));
}
