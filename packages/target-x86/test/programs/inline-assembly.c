// Prints each check that fails.
int printf(const char *, ...);

#define APART __attribute__((noinline))
#define CHECK(condition) (checks++, (condition) || printf("line %d\n", __LINE__))
static int checks;
volatile int one = 1;
static int cell, row[4] = {10, 11, 12, 13};
typedef int Lanes __attribute__((vector_size(16)));

APART static void barriers(int x) {
  char small = x + 4;
  short half = x + 300;
  _Bool flag = x;
  unsigned __int128 wide = (unsigned __int128)x << 100 | 3;
  double real = x * 2.5;
  float single = x * 1.5f;
  Lanes lanes = {x, 2, 3, 4};
  asm("" : "+r"(x), "+q"(small), "+r"(half), "+r"(flag), "+A"(wide), "+x"(lanes));
  asm volatile("" : "+x"(real), "+r"(single) : "g"(x), "X"(7) : "memory", "cc");
  asm volatile("" : "+r"(real), "+x"(single) : : "rax", "rbx", "ecx", "dl", "si", "r12", "xmm0", "ymm9", "st", "mm1");
  CHECK(x == 1 && small == 5 && half == 301 && flag && wide == ((unsigned __int128)1 << 100 | 3));
  CHECK(real == 2.5 && single == 1.5f && lanes[0] + lanes[3] == 5);
}

APART static void registers(long x) {
  unsigned long low, high;
  asm("mulq %3" : "=a"(low), "=d"(high) : "0"(x << 63), "rm"(6L));
  CHECK(low == 0 && high == 3);
  unsigned __int128 product;
  asm("mulq %2" : "=A"(product) : "a"(x << 63), "r"(7L));
  CHECK(product == (unsigned __int128)7 << 63);
  unsigned a, b, c, d;
  asm("cpuid" : "=a"(a), "=b"(b), "=c"(c), "=d"(d) : "a"(1), "c"(0));
  CHECK(d >> 26 & 1);
  char from[] = "copied", to[7], *source = from, *target = to;
  long count = 6 + x;
  asm volatile("rep movsb" : "+S"(source), "+D"(target), "+c"(count) : : "memory");
  CHECK(to[5] == 'd' && count == 0 && target == to + 7);
  register long fourth asm("r10") = x + 8;
  asm("addq %%r10, %0" : "+R"(x) : "r"(fourth));
  CHECK(x == 10);
  long written;
  asm volatile("syscall" : "=a"(written) : "0"(1L), "D"(-1L), "S"(from), "d"(1L) : "rcx", "r11", "memory");
  CHECK(written == -9);
}

static int target(void) { return 33; }

APART static void modifiers(int x) {
  unsigned word = 0x1234 * x, other;
  asm("xchgb %b0, %h0" : "+Q"(word));
  CHECK(word == 0x3412);
  asm("movzbl %h1, %k0; movw %w0, %w0; movq %q0, %q0" : "=R"(other) : "Q"(word));
  CHECK(other == 0x34);
  asm("addl %1, %0; addl $%c1, %0; leal %n2(%q0), %0; addl %k1, %0" : "+r"(x) : "i"(100), "n"(1));
  CHECK(x == 300);
  asm("movl %a1, %0" : "=r"(x) : "r"(&row[2]) : "memory");
  CHECK(x == 12);
  asm("movl %P1(%%rip), %0" : "=r"(x) : "i"(&row[3]) : "memory");
  CHECK(x == 13);
  asm("movl %H1, %0" : "=r"(x) : "o"(row));
  CHECK(x == 12);
  asm volatile("call %P1" : "=a"(x) : "i"(target) : "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "memory");
  CHECK(x == 33);
}

APART static void constants(unsigned long x) {
  asm("shlq %1, %0; shlq %2, %0; addq %3, %0" : "+r"(x) : "I"(31), "J"(2), "K"(-128));
  CHECK(x == (1UL << 33) - 128);
  asm("andl %1, %k0; shlq %2, %0; addq %3, %0" : "+r"(x) : "L"(0xffff), "M"(3), "N"(200));
  CHECK(x == 0xff80 * 8 + 200);
  asm("movl %1, %k0; addq %2, %0; addq %3, %0" : "=&r"(x) : "Z"(0xffffffffu), "er"(-1L), "er"(1L << 40));
  CHECK(x == (1UL << 40) + 0xfffffffe);
}

APART static void memory(int x) {
  int local = x + 4, old = 3;
  asm("incl %0" : "+m"(local));
  asm volatile("lock; xaddl %0, %1" : "+r"(old), "+m"(cell) : : "memory");
  asm("movl %1, %0" : "=m"(row[x]) : "ir"(local));
  CHECK(local == 6 && old == 0 && cell == 3 && row[1] == 6);
  void *self;
  asm("movq %1, %0" : "=r"(self) : "m"(*(void *__seg_fs *)0));
  CHECK(self == __builtin_thread_pointer());
}

APART static int flags(unsigned x) {
  _Bool carry;
  int zero, sum = 0;
  long less;
  unsigned most = -x;
  asm("addl %3, %0" : "+r"(most), "=@ccc"(carry), "=@ccz"(zero) : "r"(x));
  asm("cmpl %2, %1 # a comment" : "=@ccnl"(less) : "r"(x), "i"(5));
  CHECK(carry && zero == 1 && less == 0 && most == 0);
  // The comparison's flags do not last across a statement.
  for (unsigned i = 0; i < 3; i++) {
    sum += i < x;
    asm volatile("xorl %%eax, %%eax" : : : "eax");
    sum += i < x ? 10 : 100;
  }
  return sum;
}

APART static void floats(double x) {
  double sum = x;
  asm("addsd %1, %0" : "+x"(sum) : "xm"(2.0));
  CHECK(sum == 3);
  Lanes lanes = {1, 2, 3, 4};
  asm("paddd %0, %0" : "+x"(lanes));
  CHECK(lanes[3] == 8);
  long double root = 16 * x;
  asm("fsqrt" : "+t"(root));
  CHECK(root == 4);
  double quotient, scaled;
  asm("fdiv %2, %0" : "=t"(quotient) : "0"(x), "u"(4.0f));
  asm("fmulp" : "=t"(scaled) : "0"(root), "u"(sum) : "st(1)");
  CHECK(quotient == 0.25 && scaled == 12);
  long rounded;
  for (int i = 0; i < 10; i++) asm volatile("fistpll %0" : "=m"(rounded) : "t"(root + 0.25) : "st");
  CHECK(rounded == 4);
}

APART static void spoil(void) { asm volatile("movq $-1, %%rbx; movq $-1, %%r14" : : : "rbx", "r14"); }

// Nothing is in the red zone, and the stack is aligned for a call.
APART static int pushes(int x) {
  volatile int local[4] = {x, x, x, x};
  long misalignment;
  asm volatile("pushq $0; pushq $0; pushq $0; addq $24, %%rsp; movq %%rsp, %0" : "=r"(misalignment));
  return local[0] + local[1] + local[2] + local[3] + misalignment % 16;
}

__attribute__((naked)) static long bare(long x) { asm("leaq 1(%rdi), %rax; ret"); }

int main(void) {
  barriers(one);
  registers(one);
  modifiers(one);
  constants(one);
  memory(one);
  CHECK(flags(one) == 211);
  floats(one);
  register long kept asm("rbx") = one;
  asm volatile("" : "+r"(kept));
  spoil();
  asm volatile("" : "+r"(kept));
  CHECK(kept == 1 && pushes(one) == 4 && bare(41) == 42);
  printf("%d checks\n", checks);
  return 0;
}
