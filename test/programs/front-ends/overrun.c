/* Fills a buffer in each kind of frame that -fstack-protector-strong guards, and then writes past its end. */
#include <setjmp.h>
#include <stdio.h>

#define OPAQUE __attribute__((noinline))

static jmp_buf recovery;
void __stack_chk_fail(void) { longjmp(recovery, 1); }

OPAQUE int fill(void *start, int count) {
  for (int i = 0; i < count; i++) ((volatile char *)start)[i] = 'x';
  return count;
}

/* Far enough to pass any padding and the return address, and short of `main`'s frame. */
static volatile int excess;

OPAQUE int array(void) { char text[16]; return fill(text, sizeof text + excess); }
OPAQUE int member(void) { struct { int count; short items[2]; } list; return fill(&list, sizeof list + excess); }
OPAQUE int scalar(void) { long long value; return fill(&value, sizeof value + excess); }
OPAQUE int aligned(void) { _Alignas(32) char text[32]; return fill(text, sizeof text + excess); }
OPAQUE int byOneByte(void) {
  volatile int before = 1;
  char text[16];
  volatile int after = 2;
  return fill(text, sizeof text + (excess > 0)) + before + after;
}
OPAQUE int indexed(void) {
  volatile int words[4];
  for (int i = 0; i < 4 + excess / 4; i++) words[i] = i;
  return words[1];
}
OPAQUE int beforeTailCall(void) {
  { char text[8]; fill(text, sizeof text + excess); }
  return fill(0, 0);
}

OPAQUE void cushion(int (*victim)(void)) {
  char room[512];
  fill(room, sizeof room);
  victim();
  fill(room, 1);
}

int main(void) {
  static int (*const victims[])(void) = {array, member, scalar, aligned, byOneByte, indexed, beforeTailCall};
  for (volatile int i = 0; i < 14; i++) {
    excess = i < 7 ? 0 : 128;
    if (setjmp(recovery)) putchar('!');
    else cushion(victims[i % 7]), putchar('.');
  }
  return 0;
}
