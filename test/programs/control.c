/* Switches, computed gotos, stack allocation and non-local jumps. */
#include <alloca.h>
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#define OPAQUE __attribute__((noinline))

OPAQUE int dense(int x) {
  switch (x) {
    case -2: return puts("minus two");
    case -1: case 0: return x * 5;
    case 1: x += 40; /* falls through */
    case 2: return x + 1;
    case 4: return putchar('\n');
    case 5 ... 9: return -x;
    default: return 99;
  }
}

OPAQUE int sparse(long long x) {
  switch (x) {
    case -5000000000LL: return 1;
    case 3: return 2;
    case 1000: return 3;
    case 1LL << 32: return 4;
    case (1LL << 32) + 3: return 5;
    default: return 0;
  }
}

OPAQUE int interpret(const char *program) {
  static void *const handlers[] = {&&increment, &&twice, &&stop};
  static const int distances[] = {&&increment - &&increment, &&twice - &&increment, &&stop - &&increment};
  int value = 0;
  goto *handlers[*program++ - '0'];
increment:
  value++;
  goto *(&&increment + distances[*program++ - '0']);
twice:
  value *= 2;
  goto *handlers[*program++ - '0'];
stop:
  return value;
}

OPAQUE int sum(const volatile int *values, int count, int a, int b, int c, int d) {
  int total = a + b + c + d;
  while (count--) total += values[count];
  return total;
}

OPAQUE int stack_shapes(int n) {
  _Alignas(64) int aligned[3] = {n, 2, 3};
  int *volatile address = aligned;
  int total = (long)address % 64;
  int *kept = alloca(n * sizeof(int));
  memset(kept, 1, n * sizeof(int));
  for (int i = 1; i < 2000; i++) {
    int scoped[n * 1000 + i]; /* would exhaust the stack if it were not freed each time */
    scoped[0] = i;
    total += sum(scoped, 1, 1, 2, 3, i);
  }
  return total + sum(kept, n, 0, 0, 0, 0) + sum(aligned, 3, 0, 0, 0, 0);
}

static jmp_buf recovery;
OPAQUE void descend(int depth) { depth ? descend(depth - 1) : longjmp(recovery, 7); }

OPAQUE int recover(int before, double scale) {
  volatile int attempts = 0;
  int code = setjmp(recovery);
  if (++attempts < 3) descend(10);
  return code * scale + attempts + before;
}

int main(void) {
  for (int i = -3; i < 11; i++) printf("%d ", dense(i));
  printf("\n%d %d %d %d %d\n", sparse(-5000000000LL), sparse(3), sparse(1LL << 32), sparse((1LL << 32) + 3), sparse((1LL << 32) + 1000));
  printf("%d %d %d\n", interpret("0011012"), stack_shapes(5), recover(100, 2.5));
  return 0;
}
