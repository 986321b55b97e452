// One half of a C++ program, with the little of the C++ runtime that it needs.
#include "shapes.h"

extern "C" {
void *malloc(size_t);
void free(void *);
void abort();
int __cxa_guard_acquire(char *guard) { return !*guard; }
void __cxa_guard_release(char *guard) { *guard = 1; }
void __cxa_pure_virtual() { abort(); }
}
void *operator new(size_t size) { return malloc(size); }
void operator delete(void *memory) noexcept { free(memory); }
void operator delete(void *memory, size_t) noexcept { free(memory); }

static Noisy early __attribute__((init_priority(200))) ("early");

Sized *makeSquare(int side) { return new Square(side); }
int (*addressOfNextId())() { return nextId; }

void describe(Sized &shape, double (Sized::*measure)(double, long long) const) {
  static Noisy once("once");
  printf("%s %d %g %s\n", shape.name(), shape.id, (shape.*measure)(0.25, 1LL << 33), Registry<int>::entry.name);
  printf("%d %g %d %d\n", apply(shape.id % 6, 9, 4), apply(3, 9.0, 4.0), sharedId, perThread++);
}
