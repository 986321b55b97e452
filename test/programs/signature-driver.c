// What the halves of test/support/signatures.ts call to make their values and to print them.
#include <stdio.h>
#include <string.h>

void run(void);
_Alignas(64) unsigned char cell[512];
static unsigned state = 1;

static unsigned char byte(void) { return (state = state * 1103515245 + 12345) >> 16; }

// Every floating-point type holds it exactly.
long long next(void) { return (signed char)byte() * 3; }

// No NaN comes of it, whose bits a move might change.
void fill(unsigned char *to, unsigned size) { while (size--) *to++ = byte() & 0xbf; }

// Padding that the next store leaves alone then reads as zeros.
void show(const unsigned char *from, unsigned size) {
  while (size--) printf("%02x", *from++);
  putchar(' ');
  memset(cell, 0, sizeof cell);
}

void number(long long value) { printf("%lld ", value); }
void end(int n) { printf("f%d\n", n); }
int main(void) { run(); }
