#include "stdio.h"

int __stdio_common_vfprintf(size_t, File *, const char *, void *, va_list);
int __stdio_common_vsprintf(size_t, char *, size_t, const char *, void *, va_list);

DEFINE(, fprintf, (File *file, const char *format), (file, format),
       __stdio_common_vfprintf(STANDARD_ROUNDING, file, format, 0, arguments))
DEFINE(, printf, (const char *format), (format), vfprintf(stdout, format, arguments))
DEFINE(, snprintf, (char *text, size_t size, const char *format), (text, size, format),
       __stdio_common_vsprintf(STANDARD_ROUNDING | STANDARD_SNPRINTF, text, size, format, 0, arguments))
DEFINE(, sprintf, (char *text, const char *format), (text, format), vsnprintf(text, -1, format, arguments))
DEFINE(_, snprintf, (char *text, size_t size, const char *format), (text, size, format),
       ({ int count = __stdio_common_vsprintf(STANDARD_ROUNDING | LEGACY_TERMINATION, text, size, format, 0, arguments);
          count < 0 ? -1 : count; }))
DEFINE(_, scprintf, (const char *format), (format), vsnprintf(0, 0, format, arguments))
