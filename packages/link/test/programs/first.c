// With second.c, this uses most of what a C program can ask of a linker.
#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern char **environ;
extern int missing(void) __attribute__((weak));
extern __thread int counter;
extern __thread char zeros[100];
extern const int __start_numbers[], __stop_numbers[];
int bump(void);
int (*address_of_puts(void))(const char *);

int tentative[2];
__attribute__((weak)) int replaced(void) { return 1; }
__attribute__((section("numbers"), used)) static const int three = 3;
static __thread double own __attribute__((aligned(64))) = 2.5;
FILE **stream = &stdout;
size_t (*const length)(const char *) = strlen;

__attribute__((constructor(200))) static void later(void) { puts("constructor 200"); }
__attribute__((constructor)) static void last(int argc, char **argv) { printf("constructor with %d %d\n", argc, !argv[argc]); }
__attribute__((destructor)) static void destroy(void) { puts("destructor"); }
static void leave(void) { puts("atexit"); }
static void forked(void) {}

static void *work(void *unused) {
  own += bump() + zeros[99];
  errno = 7;
  printf("thread %d %.1f %d\n", counter, own, (int)((size_t)&own % 64));
  return unused;
}

int main(int argc, char **argv) {
  pthread_t thread;
  atexit(leave);
  at_quick_exit(leave);
  pthread_atfork(forked, forked, forked);
  counter += 100;
  errno = 0;
  pthread_create(&thread, 0, work, 0);
  pthread_join(thread, 0);
  printf("main %d %.1f %d\n", counter, own, errno);
  setenv("LINKED", "yes", 1);
  for (char **entry = environ; *entry; entry++) {
    if (!strncmp(*entry, "LINKED", 6)) fprintf(*stream, "%s\n", *entry);
  }
  int sum = 0;
  for (const int *number = __start_numbers; number < __stop_numbers; number++) sum += *number;
  printf("weak %d %d, common %d, section %d\n", !missing, replaced(), tentative[1], sum);
  printf("same %d, length %zu, cbrt %.0f\n", address_of_puts() == puts, length("four"), cbrt(26 + argc));
  __int128 wide = ((__int128)1 << 100) / (argc + 2);
  printf("wide %llx\n", (unsigned long long)(wide >> 64));
}
