// Thread-local variables in every model, atomics of every size, large frames, and the builtins that see frames.
int printf(const char *, ...);

#define APART __attribute__((noinline))
#define MODEL(name) __attribute__((tls_model(name)))
volatile int one = 1;

__thread int general = 1;
static __thread long hidden[3] = {2, 3, 4};
MODEL("initial-exec") __thread short initial = 5;
static __thread char far[70000];

APART static long threads(long a, double b) {
  general += one;
  hidden[one] += general;
  far[69999] += initial++;
  return a + (long)(b * hidden[1]) + far[69999 * one] + initial;
}

#define ATOMICS(type, name)                                                                       \
  APART static void name(type seed) {                                                             \
    static type cell;                                                                             \
    type sum = 0, expected = seed;                                                                \
    __atomic_store_n(&cell, seed, __ATOMIC_RELEASE);                                              \
    sum += __atomic_compare_exchange_n(&cell, &expected, -seed, 0, __ATOMIC_SEQ_CST, __ATOMIC_ACQUIRE); \
    sum += __atomic_compare_exchange_n(&cell, &expected, 0, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED) + expected; \
    sum ^= __atomic_fetch_add(&cell, 77, __ATOMIC_ACQUIRE);                                       \
    sum += __atomic_sub_fetch(&cell, seed, __ATOMIC_RELEASE);                                     \
    sum ^= __atomic_fetch_and(&cell, ~9, __ATOMIC_ACQ_REL);                                       \
    sum += __atomic_fetch_or(&cell, 0x41, __ATOMIC_RELAXED);                                      \
    sum ^= __atomic_fetch_xor(&cell, seed, __ATOMIC_SEQ_CST);                                     \
    sum += __atomic_fetch_nand(&cell, 0x7c, __ATOMIC_SEQ_CST);                                    \
    sum ^= __atomic_exchange_n(&cell, -3, __ATOMIC_SEQ_CST);                                      \
    __atomic_thread_fence(__ATOMIC_SEQ_CST);                                                      \
    printf(#type " %lx %lx %ld\n", (long)sum, (long)(sum >> 4 * sizeof sum), (long)__atomic_load_n(&cell, __ATOMIC_ACQUIRE)); \
  }
ATOMICS(signed char, bytes)
ATOMICS(unsigned short, halfwords)
ATOMICS(int, words)
ATOMICS(long, doublewords)
ATOMICS(__int128, pairs)

APART static void keep(volatile void *p) { asm volatile("" : : "r"(p) : "memory"); }

#define FRAME(name, size, alignment)                              \
  APART static long name(long a, int count) {                     \
    volatile long first[3] = {a, a + 1, a + 2};                   \
    volatile char middle[size] __attribute__((aligned(alignment))); \
    volatile short last[2] = {3, 4};                              \
    volatile char *more = count ? __builtin_alloca(count) : middle; \
    middle[0] = 5, middle[size - 1] = 6, more[1] = 7;             \
    keep(first), keep(middle), keep(last);                        \
    return first[2] + middle[0] * middle[size - 1] + last[1] + more[1] + (long)middle % alignment; \
  }
FRAME(small, 300, 1)
FRAME(medium, 5001, 64)
FRAME(large, 300001, 2)

APART static int returnsIntoCaller(const char *caller) {
  return (unsigned long)((char *)__builtin_return_address(0) - caller) < 4096;
}

static int seven(void) { return 7; }
int (*volatile pointer)(void) = seven;
APART static int dispatch(int n) {
  static void *const labels[] = {&&a, &&b};
  switch (n) {
  case 0: n = printf("a"); break;
  case 1: n = pointer(); break;
  case 2: return pointer();
  case 3: n = one; break;
  case 4: n = threads(1, 2); break;
  }
  goto *labels[n & 1];
a:
  return n;
b:
  return -n;
}

static void calls(void) { printf("%d\n", returnsIntoCaller((const char *)calls)); }
void (*volatile outOfLine)(void) = calls;

int main(void) {
  printf("%ld ", threads(1, 2.5));
  printf("%ld\n", threads(2, 3.5));
  bytes(-100), halfwords(60000), words(-123456), doublewords(1L << 40), pairs((__int128)-5 << 70);
  printf("%ld %ld %ld\n", small(1, 0), medium(2, 5000 * one), large(3, one + 1));
  for (int n = 0; n < 6; n++) printf("%d ", dispatch(n * one));
  outOfLine();
}
