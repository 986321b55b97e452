// The Itanium C++ ABI's atexit, whose functions take an argument.
#include "runtime.h"

typedef struct Handler {
  struct Handler *earlier;
  void (*function)(void *);
  void *argument;
} Handler;

void *__dso_handle;
static Handler *latest;

static void run_latest(void) {
  Handler *handler = latest;
  latest = handler->earlier;
  handler->function(handler->argument);
}

int __cxa_atexit(void (*function)(void *), void *argument, void *module) {
  Handler *handler = malloc(sizeof *handler);
  if (!handler || atexit(run_latest)) return -1;
  *handler = (Handler){latest, function, argument};
  while (!__atomic_compare_exchange_n(&latest, &handler->earlier, handler, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {}
  return 0;
}
