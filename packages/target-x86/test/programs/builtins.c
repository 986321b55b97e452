// The builtins that become intrinsics of x86-64's own, and those that need the target's help.
#include <stdio.h>

#define APART __attribute__((noinline))
#define SHOW(x) printf("%s = %llx\n", #x, (unsigned long long)(x))
typedef unsigned long long u64;
static volatile u64 x = 0xfedcba9876543210, y = 0xf00ff0ff00f0f0c;
static volatile int three = 3;

static void *place[5];
APART static void leave(char *scratch) {
  if (scratch[0]) __builtin_longjmp(place, 1);
}

// Its frame is found from the base pointer.
APART static long resumes(int length, long a, long b) {
  _Alignas(64) volatile long aligned = a * b;
  char scratch[length];
  long kept = a + 7 * b;
  scratch[0] = 1;
  if (__builtin_setjmp(place)) return aligned + kept;
  leave(scratch);
  return 0;
}

APART static int framed(void) {
  __builtin_unwind_init();
  return (char *)__builtin_dwarf_cfa() - (char *)__builtin_frame_address(0);
}

struct Big {
  long words[30];
};
#ifdef __clang__
#define MUST __attribute__((musttail))
#define SUBTRACT __builtin_ia32_subborrow_u64
#else
#define MUST
#define SUBTRACT __builtin_ia32_sbb_u64
#endif
APART static long swaps(int n, struct Big a, struct Big b) {
  if (n == 0) return a.words[29] - 2 * b.words[0];
  a.words[29] += n;
  static long (*volatile again)(int, struct Big, struct Big) = swaps;
  MUST return again(n - 1, b, a);
}

static __int128 wide = 5;

int main(void) {
  u64 sum, difference, random;
  unsigned low, processor;
  SHOW(__builtin_ia32_addcarryx_u64(three, x, x, &sum));
  SHOW(__builtin_ia32_addcarryx_u32(0, x, y, &low));
  SHOW(sum + low);
  SHOW(SUBTRACT(1, y, y, &difference));
  SHOW(difference);
  SHOW(__builtin_ia32_crc32qi(x, y) + __builtin_ia32_crc32hi(x, y));
  SHOW(__builtin_ia32_crc32si(x, y) + __builtin_ia32_crc32di(x, y));
  SHOW(__builtin_ia32_pdep_di(x, y) + __builtin_ia32_pext_si(x, y));
  SHOW(__builtin_ia32_bzhi_di(x, y) + __builtin_ia32_bextr_u32(x, y));
  u64 start = __builtin_ia32_rdtsc();
  SHOW(__builtin_ia32_rdtscp(&processor) - start < 1ull << 40);
  while (!__builtin_ia32_rdrand64_step(&random)) {}
  SHOW(random >> 16 != 0);
  SHOW(__builtin_ia32_xgetbv(0) & 3);
  SHOW(__builtin_ia32_rdfsbase64() == (u64)__builtin_thread_pointer());
  SHOW(__builtin_ia32_readeflags_u64() & 0x202);
  SHOW(resumes(three, x, y));
  SHOW(framed());
  SHOW(swaps(three, (struct Big){{1, [29] = 20}}, (struct Big){{300, [29] = 4000}}));
  __atomic_store_n(&wide, __atomic_load_n(&wide, __ATOMIC_ACQUIRE) << 70, __ATOMIC_RELEASE);
  SHOW(__atomic_add_fetch(&wide, -1, __ATOMIC_SEQ_CST) >> 60);
}
