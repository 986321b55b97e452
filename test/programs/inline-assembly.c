// Inline assembly for MIPS and RISC-V. Prints each check that fails.
int printf(const char *, ...);

#define APART __attribute__((noinline))
#define CHECK(condition) (checks++, (condition) || printf("line %d\n", __LINE__))
static int checks;
volatile int one = 1;
int cell, row[4];

#ifdef __mips__
#define ADD "addu"
#define ADDI "addiu"
#define FADD "add.d"
#define FADDS "add.s"
#define NAMED "$9"
#define SAVED "$16"
#define SAVED_FLOAT "$f20"
#define SCRATCH "$2", "$3", "$4", "$5", "$6", "$7", "$8", "$9", "$10", "$11", "$12", "$13", "$14", "$15", "$24", "$25"
#else
#define ADD "addw"
#define ADDI "addiw"
#define FADD "fadd.d"
#define FADDS "fadd.s"
#define NAMED "t2"
#define SAVED "s2"
#define SAVED_FLOAT "fs2"
#define SCRATCH "a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "t0", "t1", "t2", "t3", "t4", "t5"
#endif

APART static void barriers(int x) {
  char small = x + 4;
  long long wide = (long long)x << 40 | 3;
  double real = x * 2.5;
  float single = x * 1.5f;
  int *pointer = &cell, twice = x + x, either = x + 6;
  struct { int a[5]; } whole = {{x, 2, 3, 4, 5}};
  asm("" : "+r"(x), "+r"(small), "+r"(wide), "+r"(pointer));
  asm volatile("" : "+f"(real), "+r"(single) : "g"(twice), "X"(7) : "memory");
  asm volatile("" : "+r"(real), "+m"(whole) : : "cc");
  asm volatile("" : "+r,m"(either), "+r,m"(whole));
  asm volatile("" : : : SCRATCH, SAVED, SAVED_FLOAT);
  CHECK(x == 1 && small == 5 && wide == (1LL << 40 | 3) && pointer == &cell && twice == 2);
  CHECK(real == 2.5 && single == 1.5f && whole.a[0] + whole.a[4] == 6 && either == 7);

  register int in asm(NAMED) = x + 40;
  register int out asm(NAMED);
  asm volatile("" : "=r"(out) : "r"(in));
  int seen = out;
  CHECK(seen == 41);
}

asm(".pushsection .data\n.p2align 2\n.globl outside\noutside: .word 77\n.popsection\n.data");
extern int outside;

static inline __attribute__((always_inline)) int triangle(int n) {
  int sum;
  asm("li %0, 0\n.Lagain%=: " ADD " %0, %0, %1\n" ADDI " %1, %1, -1\nbnez %1, .Lagain%=" : "=&r"(sum), "+r"(n));
  return sum;
}

APART static void operands(int x) {
  int a, b, same = x + 2;
  asm(ADD " %0, %1, %2" : "=r"(a) : "r"(x), "r"(41));
  CHECK(a == 42);
  asm(ADDI " %0, %2, %3\n" ADDI " %1, %2, %n3" : "=&r"(a), "=r"(b) : "r"(x), "I"(100));
  CHECK(a == 101 && b == -99);
  a = same;
  asm(ADD " %0, %0, %1\n" ADD " %0, %0, %1" : "+&r"(a) : "r"(same));
  CHECK(a == 9 && same == 3);
  asm(ADDI " %0, %0, 1\n" ADDI " %1, %1, 2" : "=r"(a), "=r"(b) : "0"(same), "1"(same));
  CHECK(a == 4 && b == 5 && same == 3);
  asm(ADD " %0, %z1, %z2" : "=r"(a) : "Jr"(0), "Jr"(same));
  CHECK(a == 3);
  asm("li %0, %c1" : "=r"(a) : "i"(0x12345678));
  CHECK(a == 0x12345678);
  CHECK(triangle(x + 3) + triangle(x + 9) == 65);

  double real = x * 1.25;
  float single;
  asm(FADD " %0, %0, %1" : "+f"(real) : "f"(2.0));
  asm(FADDS " %0, %1, %1" : "=f"(single) : "f"((float)real));
  CHECK(real == 3.25 && single == 6.5f);
}

APART static void memory(int x) {
  int local = x + 4, loaded;
  asm("lw %0, %1" : "=r"(loaded) : "m"(local));
  asm("sw %1, %0" : "=m"(row[x + 1]) : "r"(loaded));
  asm("lw %1, %0\n" ADDI " %1, %1, 1\nsw %1, %0" : "+m"(local), "=&r"(loaded));
  CHECK(row[2] == 5 && local == 6);
  cell = 1;
  asm volatile("sw %1, 0(%0)" : : "r"(&cell), "r"(9) : "memory");
  CHECK(cell == 9 && outside == 77);
}

APART static void spoil(void) { asm volatile("li " SAVED ", -1" : : : SAVED); }

APART static int clobbers(int x) {
  int sum = 0;
  for (int i = 0; i < 4 * x; i++) {
    asm volatile("li " NAMED ", -1\nli " SAVED ", -1" : : : SCRATCH, SAVED);
    sum += i * x;
  }
  register int named asm(NAMED) = sum;
  asm(ADDI " " NAMED ", " NAMED ", 10" : "+r"(named));
  sum = named;
  register int kept asm(SAVED) = x;
  asm volatile("" : "+r"(kept));
  spoil();
  asm volatile("" : "+r"(kept));
  return sum + kept;
}

// Branches cross more than they can reach.
APART static int far(int n) {
  int sum = 0;
  do {
    if (n == one) asm volatile(".rept 270000\nnop\n.endr");
    sum += n;
  } while (--n);
  return sum;
}

#ifdef __mips__
APART static void pairs(unsigned x) {
  unsigned long long product, stored = 0x100000002;
  unsigned high;
  asm("multu %1, %2\nmflo %L0\nmfhi %M0" : "=r"(product) : "r"(x << 31), "r"(7) : "hi", "lo");
  asm("lw %0, %M1\nori %0, %0, %x2" : "=r"(high) : "m"(stored), "i"(0x10100));
  CHECK(product == 7ULL << 31 && high == 0x101);
}
#endif

int main(void) {
  barriers(one);
  operands(one);
  memory(one);
  CHECK(clobbers(one) == 17);
  CHECK(far(one + 2) == 6);
#ifdef __mips__
  pairs(one);
#endif
  printf("%d checks\n", checks);
  return 0;
}
