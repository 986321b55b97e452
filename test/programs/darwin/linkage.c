/* Every kind of global in Mach-O, shared between two halves. */
#include <pthread.h>
#include <stdio.h>
#include "../halves.h"

#ifdef FIRST
#define HALF 1
#else
#define HALF 2
#endif
#define NOINLINE __attribute__((noinline))

extern int absent __attribute__((weak_import));
extern void absent_function(void) __attribute__((weak_import));
__attribute__((common)) int tentative[4];
__attribute__((visibility("hidden"))) int NAME(hidden) = 9 * HALF;
extern __attribute__((visibility("hidden"))) int PEER(hidden);
static int table[70000] = {[0] = 1, [20000] = 2, [69999] = 3};
static char zeros[1 << 20];
int *NAME(far_entry) = &table[20000];
extern int *PEER(far_entry);
const char *const NAME(words)[] = {"alpha", "quote\" and \\ and \n", "\xc3\xa9" + 1, "in\0ner" + 3, ""};
extern const char *const PEER(words)[];
__attribute__((aligned(256))) short NAME(aligned) = 5;
extern short PEER(aligned);
static struct {} nothing, nothing_else;

/* The linker drops one copy of each. What lies after it must not go with it. */
__attribute__((weak)) int shared_zero;
__attribute__((weak)) const long shared_constant[2] = {1, 2};
__attribute__((weak)) int shared_switch(int x) {
  switch (x) {
  case 0: return puts("zero") > 0;
  case 1: return tentative[1];
  case 2: return shared_zero * 7;
  case 3: return x << shared_zero;
  case 4: return 99;
  case 5: return tentative[0] - 4;
  }
  return -1;
}
NOINLINE static double scaled(double x) { return x * (1.234567 * HALF); }

NOINLINE static int threaded(int x) {
  static void *const labels[] = {&&one, &&two, &&three};
  static const int distances[] = {&&one - &&one, &&two - &&one, &&three - &&one};
  goto *(x < 3 ? labels[x] : &&one + distances[x - 3]);
one: x += 10;
two: x *= 3;
three: return x;
}

__attribute__((section("__DATA,__entries"), used)) static int entry = 10 * HALF;
extern int entries_start[] __asm__("section$start$__DATA$__entries"), entries_end[] __asm__("section$end$__DATA$__entries");
__attribute__((section("__TEXT,__elsewhere,regular,pure_instructions"))) NOINLINE static int elsewhere(int x) { return x + PEER(hidden); }

__thread int NAME(counter) = 7 * HALF;
extern __thread int PEER(counter);
static __thread long long local_counter;
static __thread struct { char text[3]; _Alignas(16) int *address; } record = {"ab", &table[69999]};

/* Its arguments live across the calls of the descriptors. */
NOINLINE double NAME(count)(double a, long b, long c, double d, long e, long f, long g, long h, long i) {
  PEER(counter) += b;
  local_counter += c;
  return a * NAME(counter) + d * local_counter + PEER(counter) + *record.address + record.text[b & 1]++ + e * f - g * h + i;
}

static void *in_thread(void *number) {
  printf("%g\n", NAME(count)(1.5, (long)number, 3, 4.5, 5, 6, 7, 8, 9));
  return 0;
}

__attribute__((constructor)) static void late(void) { printf("late %d\n", HALF); }
__attribute__((constructor(200))) static void early(void) { printf("early %d\n", HALF); }
__attribute__((destructor)) static void last(void) { printf("last %d\n", HALF); }

FUNCTION(void, call_peer, void) {
  void *volatile addresses[] = {&nothing, &nothing_else, &PEER(aligned), zeros};
  ((char *)addresses[3])[sizeof zeros - 1] += 3;
  tentative[HALF - 1] += 5;
  shared_zero++;
  printf("%d %d %d %d\n", &absent != 0, absent_function != 0, addresses[0] != addresses[1], (int)((long)addresses[2] & 255));
  printf("%d %d %d %d %ld\n", *PEER(far_entry), table[69999], zeros[sizeof zeros - 1], elsewhere(1), shared_constant[HALF - 1]);
  for (int i = 0; i < 5; i++) printf("<%02x %s>", *PEER(words)[i] & 255, i == 2 ? "" : PEER(words)[i]);
  for (volatile int i = 0; i < 7; i++) printf("%d %d %g\n", shared_switch(i), threaded(i % 6), scaled(i));
  for (int *each = entries_start; each < entries_end; each++) printf("%d\n", *each);
  pthread_t thread;
  in_thread((void *)1);
  pthread_create(&thread, 0, in_thread, (void *)2);
  pthread_join(thread, 0);
  in_thread((void *)3);
}
