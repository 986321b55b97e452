/* Functions that two compilers each define and call. NAME(x) is this side's version, PEER(x) the other's. */
#include <complex.h>
#include <stdarg.h>

struct tiny { char a; };
struct three { char a, b, c; };
struct six { short a, b, c; };
struct mixed { int a; double b; char c; };
struct pair { float x, y; };
struct large { int words[40]; char tail[3]; };

#define FUNCTIONS(X)                                                                         \
  double X(doubles_first)(double a, double b, double c, int d);                              \
  double X(doubles_after_ints)(int a, double b, int c, double d, float e);                   \
  float X(floats)(float a, float b, float c, float d, float e);                              \
  double X(float_then_double)(float a, double b, int c);                                     \
  long long X(pairs)(int a, long long b, int c, long long d);                                \
  long long X(pair_after_three)(int a, int b, int c, unsigned long long d);                  \
  signed char X(narrow)(signed char a, unsigned char b, short c, unsigned short d, signed char e, _Bool f); \
  int X(small_structs)(struct tiny a, struct three b, struct six c, struct three d);         \
  double X(aligned_struct)(int a, struct mixed b, struct pair c);                            \
  struct large X(large_struct)(int a, struct large b, int c);                                \
  struct three X(make_three)(double a);                                                      \
  double complex X(complex_product)(float complex a, double complex b);                      \
  double X(variadic)(const char *kinds, ...);                                                \
  double X(variadic_after_double)(double first, int a, int b, int c, ...);                   \
  double X(callback)(double (*f)(int, double, int, double, float), int rounds);

FUNCTIONS(NAME)
FUNCTIONS(PEER)
void NAME(call_peer)(void);
void PEER(call_peer)(void);
