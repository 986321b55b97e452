// What MinGW's headers make of ordinary C.
#include <errno.h>
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static jmp_buf point;
__attribute__((noinline)) static void leap(void) { longjmp(point, 3); }

int main(int argc, char **argv) {
  char word[8];
  int number, count;
  if (scanf("%7s %d", word, &number) != 2) return 1;
  fprintf(stdout, "%s %lld %zu %g %.2f%n\n", word, number * 10000000000LL, sizeof word, 1e100, strtod("0.25", 0), &count);
  printf("%d %d %d %d\n", count, isnan(sqrt(-argc)) != 0, fpclassify(1e-310 * argc) == FP_SUBNORMAL, signbit(-0.0 * argc) != 0);
  printf("%.1f %.0f %d\n", ldexpf(argc, 3), cbrt(26 + argc), time(0) > 1600000000);
  printf("%d %d\n", close(99), (close(99), errno == EBADF));
#if __USE_MINGW_ANSI_STDIO
  long double scanned = 0, untouched = 7;
  sscanf("L] 9 1.25", "%[]L] %*d %Lf %Lf", word, &scanned, &untouched);
  printf("%*.*Lf %% %d %Lg %d\n", 6, 2, scanned, 5, untouched, argc + 0x1p-60L > 1);
#else
  puts("  1.25 % 5 7 1");
#endif
  if (setjmp(point) == 3) return puts("jumped") < 0;
  leap();
}
