// What MinGW's headers turn printf and scanf into. Its long double has 80 bits and is passed by address, and the C
// runtime's is a double, so the arguments are copied with each of those converted.
#include "stdio.h"

int vfprintf(File *, const char *, va_list);
int vsnprintf(char *, size_t, const char *, va_list);
int vfscanf(File *, const char *, va_list);
int vsscanf(const char *, const char *, va_list);
char *strchr(const char *, int);

typedef union { long double *extended; double value, *place; size_t bits; } Slot;

// A NaN that scanf does not give.
static const size_t UNASSIGNED = -2;

// Returns the number of arguments. With `copy`, it fills that; scanf's doubles go to `scanned`.
static int convert(const char *format, int is_scan, const Slot *given, Slot *copy, Slot *scanned) {
  int count = 0;
  while ((format = strchr(format, '%'))) {
    int is_long = 0, is_taken = 1;
    for (format++; *format && strchr("-+ #'.*0123456789hlLjztIw", *format); format++) {
      is_long |= *format == 'L';
      if (*format != '*') continue;
      if (is_scan) is_taken = 0;
      else if (count++, copy) copy[count - 1] = given[count - 1];
    }
    char conversion = *format;
    if (conversion == '[' && is_scan) {
      format += 1 + (format[1] == '^');
      format = *format ? strchr(format + 1, ']') : 0;
    }
    if (!format || !*format++) break;
    if (conversion == '%' || !is_taken) continue;
    if (copy) {
      copy[count] = given[count];
      scanned[count].bits = UNASSIGNED;
      if (is_long && strchr("aAeEfFgG", conversion))
        copy[count] = is_scan ? (Slot){.place = &scanned[count].value} : (Slot){.value = *given[count].extended};
    }
    count++;
  }
  return count;
}

// `call` uses `converted` in place of `arguments`.
#define CONVERTING(is_scan, call) ({ \
    const Slot *given = (Slot *)arguments; \
    int count = strchr(format, 'L') ? convert(format, is_scan, 0, 0, 0) : 0; \
    Slot copy[count + 1], scanned[count + 1]; \
    if (count) convert(format, is_scan, given, copy, scanned); \
    va_list converted = count ? (va_list)copy : arguments; \
    int result = call; \
    for (int i = 0; is_scan && i < count; i++) \
      if (scanned[i].bits != UNASSIGNED) *given[i].extended = scanned[i].value; \
    result; \
  })

DEFINE(__mingw_, fprintf, (File *file, const char *format), (file, format), CONVERTING(0, vfprintf(file, format, converted)))
DEFINE(__mingw_, printf, (const char *format), (format), __mingw_vfprintf(stdout, format, arguments))
DEFINE(__mingw_, snprintf, (char *text, size_t size, const char *format), (text, size, format),
       CONVERTING(0, vsnprintf(text, size, format, converted)))
DEFINE(__mingw_, sprintf, (char *text, const char *format), (text, format), __mingw_vsnprintf(text, -1, format, arguments))
DEFINE(__mingw_, fscanf, (File *file, const char *format), (file, format), CONVERTING(1, vfscanf(file, format, converted)))
DEFINE(__mingw_, scanf, (const char *format), (format), __mingw_vfscanf(stdin, format, arguments))
DEFINE(__mingw_, sscanf, (const char *text, const char *format), (text, format), CONVERTING(1, vsscanf(text, format, converted)))
