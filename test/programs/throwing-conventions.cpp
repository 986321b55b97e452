// Exceptions that leave functions of other conventions. The test turns `swiftcc` in clang's IR into `tailcc`.
#include <cstdio>

#define OWN __attribute__((noinline, visibility("hidden")))
#define TAIL __attribute__((swiftcall))

volatile long source = 3;

OWN __attribute__((preserve_most)) void check(long n) {
  if (n % 2) throw n;
}

OWN TAIL long wide(long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k, long l) {
  check(a);
  return a + b + c + d + e + f + g + h + i + j + k + l;
}

OWN TAIL long narrow(long n) { return wide(n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, source); }

int main() {
  long sum = 0;
  for (long n = 0; n < 100000; n += n < 9 ? 1 : 5001) {
    long a = source, b = source + 1, c = source + 2, d = source + 3, e = source + 4, f = source + 5, g = source + 6;
    try {
      check(n / 2);
      sum += narrow(n);
    } catch (long thrown) {
      printf("%.1f ", double(thrown + a * b + c * d + e * f * g));
    }
  }
  printf("%ld\n", sum);
}
