#include "stdio.h"

int __stdio_common_vfscanf(size_t, File *, const char *, void *, va_list);
int __stdio_common_vsscanf(size_t, const char *, size_t, const char *, void *, va_list);

DEFINE(, fscanf, (File *file, const char *format), (file, format), __stdio_common_vfscanf(0, file, format, 0, arguments))
DEFINE(, scanf, (const char *format), (format), vfscanf(stdin, format, arguments))
DEFINE(, sscanf, (const char *text, const char *format), (text, format),
       __stdio_common_vsscanf(0, text, -1, format, 0, arguments))
