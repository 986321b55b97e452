// Runs constructors and destructors, from MinGW's lists and from Microsoft's.
#include "runtime.h"

#define BOUNDS(type, name, section) \
  extern type name##_start[] __asm__("__start_" section), name##_stop[] __asm__("__stop_" section)

// Each names a pointer to a variable of a DLL, and the slot with that variable's address.
typedef struct { unsigned place, slot; } PseudoRelocation;

extern char __ImageBase[];
BOUNDS(PseudoRelocation, pseudo, ".pseudo");
BOUNDS(Function, ctors, ".ctors");
BOUNDS(Function, dtors, ".dtors");
IN(".CRT$XIA") static const Function initializers_start[1];
IN(".CRT$XIZ") static const Function initializers_stop[1];
IN(".CRT$XCA") static const Function constructors_start[1];
IN(".CRT$XCZ") static const Function constructors_stop[1];
IN(".CRT$XPA") static const Function terminators_start[1];
IN(".CRT$XTZ") static const Function terminators_stop[1];

void _initterm(const Function *, const Function *);
int _initterm_e(const Function *, const Function *);

static void destruct(void) {
  _initterm(dtors_start, dtors_stop);
  _initterm(terminators_start, terminators_stop);
}

// MinGW's main calls this too.
void __main(void) {
  static int has_run;
  if (has_run) return;
  has_run = 1;
  for (PseudoRelocation *each = pseudo_start; each < pseudo_stop; each++)
    *(size_t *)(__ImageBase + each->place) += *(size_t *)(__ImageBase + each->slot);
  if (_initterm_e(initializers_start, initializers_stop)) exit(255);
  atexit(destruct);
  _initterm(constructors_start, constructors_stop);
  for (long long i = ctors_stop - ctors_start; i-- > 0;)
    if (ctors_start[i]) ctors_start[i]();
}
