/* Checks, in two threads, that our code finds the addresses that gcc's does. */
#include <assert.h>
#include <pthread.h>
#include <stdio.h>

extern __thread int variable0[2], variable1[2], variable2[2], variable3[2];
int *address0(void), *address1(void), *address2(void), *address3(void);
char *thread_pointer(void), *frame_address(void), *return_address(void);

static void *check(void *unused) {
  assert(address0() == &variable0[1] && variable0[1] == 10);
  assert(address1() == &variable1[1] && variable1[1] == 11);
  assert(address2() == &variable2[1] && variable2[1] == 12);
  assert(address3() == &variable3[1] && variable3[1] == 13);
  assert(thread_pointer() == __builtin_thread_pointer());

  char *frame = __builtin_frame_address(0);
  assert(frame_address() < frame && frame_address() >= frame - 64);
before:;
  char *returned = return_address();
after:
  assert(returned > (char *)&&before && returned <= (char *)&&after);
  return unused;
}

int main(void) {
  pthread_t other;
  check(0);
  assert(pthread_create(&other, 0, check, 0) == 0 && pthread_join(other, 0) == 0);
  puts("done");
}
