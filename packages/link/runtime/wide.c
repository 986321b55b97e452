#include "stdio.h"

int __stdio_common_vfwprintf(size_t, File *, const wchar_t *, void *, va_list);
int __stdio_common_vswprintf(size_t, wchar_t *, size_t, const wchar_t *, void *, va_list);
int __stdio_common_vfwscanf(size_t, File *, const wchar_t *, void *, va_list);
int __stdio_common_vswscanf(size_t, const wchar_t *, size_t, const wchar_t *, void *, va_list);

DEFINE(, fwprintf, (File *file, const wchar_t *format), (file, format),
       __stdio_common_vfwprintf(STANDARD_ROUNDING, file, format, 0, arguments))
DEFINE(, wprintf, (const wchar_t *format), (format), vfwprintf(stdout, format, arguments))
DEFINE(, swprintf, (wchar_t *text, size_t size, const wchar_t *format), (text, size, format),
       __stdio_common_vswprintf(STANDARD_ROUNDING, text, size, format, 0, arguments))
DEFINE(, fwscanf, (File *file, const wchar_t *format), (file, format),
       __stdio_common_vfwscanf(0, file, format, 0, arguments))
DEFINE(, wscanf, (const wchar_t *format), (format), vfwscanf(stdin, format, arguments))
DEFINE(, swscanf, (const wchar_t *text, const wchar_t *format), (text, format),
       __stdio_common_vswscanf(0, text, -1, format, 0, arguments))
