// The entry point.
#include "runtime.h"

int main(int, char **, char **);
void __main(void);
void _set_app_type(int);
int _configure_narrow_argv(int);
int _initialize_narrow_environment(void);
char **_get_initial_narrow_environment(void);
int *__p___argc(void);
char ***__p___argv(void);
Function _set_invalid_parameter_handler(Function);
int _set_printf_count_output(int);

enum { CONSOLE_APP = 1, UNEXPANDED_ARGUMENTS = 1 };

static void carry_on(void) {}

void mainCRTStartup(void) {
  // Windows starts the x87 unit with the precision of a double.
  __asm__ volatile("fninit");
  _set_app_type(CONSOLE_APP);
  // As in standard C, a bad argument makes a function fail and not end the program, and printf has %n.
  _set_invalid_parameter_handler(carry_on);
  _set_printf_count_output(1);
  if (_configure_narrow_argv(UNEXPANDED_ARGUMENTS) || _initialize_narrow_environment()) abort();
  __main();
  exit(main(*__p___argc(), *__p___argv(), _get_initial_narrow_environment()));
}
