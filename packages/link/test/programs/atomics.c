// Each operation at each size, from several threads. The compiler calls a helper for every one.
#include <pthread.h>
#include <stdio.h>

#define CHECK(condition) if (!(condition)) printf("line %d\n", __LINE__)
#define ALONE(type, order) { \
    static struct { type before, value, after; } cell = {1, -6, 2}; \
    type *at = &cell.value, expected = 3; \
    CHECK(__atomic_fetch_add(at, 3, order) == (type)-6); \
    CHECK(__atomic_fetch_and(at, ~12, order) == (type)-3); \
    CHECK(__atomic_fetch_or(at, 5, order) == (type)-15); \
    CHECK(__atomic_fetch_xor(at, 6, order) == (type)-11); \
    CHECK(__atomic_exchange_n(at, -9, order) == (type)-13); \
    CHECK(!__atomic_compare_exchange_n(at, &expected, 4, 0, order, __ATOMIC_RELAXED) && expected == (type)-9); \
    CHECK(__atomic_compare_exchange_n(at, &expected, 4, 0, order, __ATOMIC_RELAXED)); \
    CHECK(__sync_fetch_and_add(at, 1) == 4 && cell.value == 5 && cell.before == 1 && cell.after == 2); \
  }
#define ORDERS(type) ALONE(type, __ATOMIC_RELAXED) ALONE(type, __ATOMIC_ACQUIRE) ALONE(type, __ATOMIC_RELEASE) ALONE(type, __ATOMIC_SEQ_CST)

static long total;
static unsigned __int128 wide;

static void *count(void *unused) {
  for (int i = 0; i < 5000; i++) {
    __atomic_fetch_add(&total, 1, __ATOMIC_RELAXED);
    unsigned __int128 seen = 0, old;
    do old = seen;
    while ((seen = __sync_val_compare_and_swap(&wide, old, old + ((unsigned __int128)2 << 64) + 1)) != old);
  }
  return unused;
}

int main(void) {
  ORDERS(signed char) ORDERS(short) ORDERS(int) ORDERS(long)
  pthread_t threads[4];
  for (int i = 0; i < 4; i++) pthread_create(&threads[i], 0, count, 0);
  for (int i = 0; i < 4; i++) pthread_join(threads[i], 0);
  printf("%ld %ld %ld\n", total, (long)wide, (long)(wide >> 64));
}
