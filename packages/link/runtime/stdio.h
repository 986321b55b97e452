// The Universal C Runtime exports printf and its kin only as the few functions that its headers wrap.
#include "runtime.h"

typedef __builtin_va_list va_list;
typedef struct File File;

File *__acrt_iob_func(unsigned);
#define stdin __acrt_iob_func(0)
#define stdout __acrt_iob_func(1)

enum { LEGACY_TERMINATION = 1, STANDARD_SNPRINTF = 2, STANDARD_ROUNDING = 32 };

#define LIST(...) __VA_ARGS__

// Defines prefix##v##name, which takes `arguments` and returns `call`, and the variadic prefix##name.
#define DEFINE(prefix, name, parameters, values, call) \
  int prefix##v##name(LIST parameters, va_list arguments) { return call; } \
  int prefix##name(LIST parameters, ...) { \
    va_list arguments; \
    __builtin_va_start(arguments, format); \
    return prefix##v##name(LIST values, arguments); \
  }
