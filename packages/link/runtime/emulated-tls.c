// gcc for MinGW emulates thread-locals: it asks for the address of each, with a record that describes it.
#include "runtime.h"

typedef struct {
  size_t size, align;
  // One more than an index of fiber-local storage, whose entries the system frees when their thread ends.
  size_t index;
  const void *initial;
} Control;

unsigned FlsAlloc(void (*)(void *));
int FlsFree(unsigned);
void *FlsGetValue(unsigned);
int FlsSetValue(unsigned, void *);
unsigned GetLastError(void);
void SetLastError(unsigned);

static size_t allocate_index(Control *control) {
  size_t index = FlsAlloc(free) + 1u, other = 0;
  if (!index) abort();
  if (__atomic_compare_exchange_n(&control->index, &other, index, 0, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) return index;
  FlsFree(index - 1);
  return other;
}

void *__emutls_get_address(Control *control) {
  unsigned error = GetLastError();
  size_t index = __atomic_load_n(&control->index, __ATOMIC_ACQUIRE);
  if (!index) index = allocate_index(control);
  void *block = FlsGetValue(index - 1);
  int is_new = !block;
  if (is_new && !((block = calloc(1, control->size + control->align)) && FlsSetValue(index - 1, block))) abort();
  void *variable = __builtin_align_up(block, control->align);
  if (is_new && control->initial) memcpy(variable, control->initial, control->size);
  SetLastError(error);
  return variable;
}
