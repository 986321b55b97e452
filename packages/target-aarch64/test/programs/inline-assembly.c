// Prints each check that fails.
int printf(const char *, ...);

#define APART __attribute__((noinline))
#define CHECK(condition) (checks++, (condition) || printf("line %d\n", __LINE__))
static int checks;
volatile int one = 1;
static long cell, row[4] = {10, 11, 12, 13};

APART static void barriers(int x) {
  char small = x + 4;
  double real = x * 2.5;
  float single = x * 1.5f;
  long double quad = x * 3;
  asm("" : "+r"(x), "+r"(small), "+w"(real), "+r"(single), "+w"(quad));
  asm volatile("" : "+w"(real), "+r"(x) : : "x0", "w1", "x16", "x19", "lr", "v0", "d8", "s9", "cc", "memory");
  CHECK(x == 1 && small == 5 && real == 2.5 && single == 1.5f && quad == 3);
}

APART static void registers(long x) {
  int low;
  long whole;
  asm("add %w0, %w2, %w2, lsl 3\n\tsub %1, %x3, %2" : "=&r"(low), "=r"(whole) : "r"(x), "rZ"(0L));
  CHECK(low == 9 && whole == -1);
  float single = x;
  double real;
  asm("fadd %s1, %s1, %s1; fcvt %d0, %s1" : "=w"(real), "+w"(single));
  CHECK(real == 2 && single == 2);
  register long number asm("x8") = 172, id asm("x0");
  asm volatile("svc #0" : "=r"(id) : "r"(number));
  CHECK(id > 0);
}

APART static void constants(long x) {
  asm("add %0, %0, %1; add %0, %0, %2; orr %0, %0, %3" : "+r"(x) : "I"(4096), "J"(-5), "L"(0xff0000L));
  CHECK(x == 0xff0ffc);
  long *address;
  asm("adrp %0, %1; add %0, %0, :lo12:%1" : "=r"(address) : "S"(&row[2]));
  CHECK(*address == 12);
}

APART static void memory(long x) {
  long old;
  int failed;
  asm volatile("1: ldaxr %0, %2; add %0, %0, %3; stlxr %w1, %0, %2; cbnz %w1, 1b" : "=&r"(old), "=&r"(failed), "+Q"(cell) : "r"(x));
  asm("ldr %0, %1" : "=r"(old) : "m"(row[x]));
  CHECK(cell == 1 && old == 11);
}

APART static void flags(int x) {
  int less, equal;
  asm("cmp %w2, #5" : "=@cclt"(less), "=@cceq"(equal) : "r"(x));
  CHECK(less && !equal);
}

register unsigned long stack asm("sp");

APART static void builtins(int x) {
  void *thread;
  asm("mrs %0, tpidr_el0" : "=r"(thread));
  CHECK(thread == __builtin_thread_pointer() && stack % 16 == 0 && (char *)&thread - (char *)stack < 256);
  __builtin_arm_dmb(11), __builtin_arm_isb(15), __builtin_arm_yield(), __builtin_prefetch(row, 1, 0);
  CHECK(__builtin_arm_crc32cb(0, x) == 0xf26b8303 && __builtin_arm_rbit(x) == 0x80000000);
  __builtin_arm_wsr64("fpcr", 1 << 22);
  CHECK(__builtin_flt_rounds() == 2 && __builtin_arm_rsr64("fpcr") == 1 << 22);
}

int main(void) {
  barriers(one), registers(one), constants(one), memory(one), flags(one), builtins(one);
  printf("%d checks\n", checks);
}
