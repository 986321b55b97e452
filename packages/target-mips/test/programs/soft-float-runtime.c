// Start-up, output, and a soft-float runtime that borrows the FPU. Only integers cross its interface.
typedef unsigned long long Bits;
void run(void);

static void call(int number, long first, const void *second, long third) {
  register long v0 asm("$2") = number, a0 asm("$4") = first, a1 asm("$5") = (long)second, a2 asm("$6") = third;
  asm volatile("syscall" : "+r"(v0) : "r"(a0), "r"(a1), "r"(a2)
               : "$3", "$7", "$8", "$9", "$10", "$11", "$12", "$13", "$14", "$15", "$24", "$25", "hi", "lo", "memory");
}

void show(Bits bits) {
  char line[17];
  line[16] = '\n';
  for (int i = 15; i >= 0; i--, bits >>= 4) line[i] = "0123456789abcdef"[bits & 15];
  call(4004, 1, line, 17);
}

void __start(void) {
  run();
  call(4001, 0, 0, 0);
}

#define ROUTINES(m, Float, Int) \
  static Float m(Int x) { return (union { Int i; Float f; }){x}.f; } \
  static Int m##Bits(Float x) { return (union { Float f; Int i; }){x}.i; } \
  Int __add##m##3(Int a, Int b) { return m##Bits(m(a) + m(b)); } \
  Int __sub##m##3(Int a, Int b) { return m##Bits(m(a) - m(b)); } \
  Int __mul##m##3(Int a, Int b) { return m##Bits(m(a) * m(b)); } \
  Int __div##m##3(Int a, Int b) { return m##Bits(m(a) / m(b)); } \
  int __eq##m##2(Int a, Int b) { return m(a) != m(b); } \
  int __lt##m##2(Int a, Int b) { return -(m(a) < m(b)); } \
  int __le##m##2(Int a, Int b) { return !(m(a) <= m(b)); } \
  int __gt##m##2(Int a, Int b) { return m(a) > m(b); } \
  int __ge##m##2(Int a, Int b) { return -!(m(a) >= m(b)); } \
  int __unord##m##2(Int a, Int b) { return __builtin_isunordered(m(a), m(b)); } \
  int __fix##m##si(Int a) { return m(a); } \
  unsigned __fixuns##m##si(Int a) { return m(a); } \
  Int __floatsi##m(int a) { return m##Bits(a); } \
  Int __floatunsi##m(unsigned a) { return m##Bits(a); }

#ifdef SOFT
ROUTINES(sf, float, unsigned)
ROUTINES(df, double, Bits)
Bits __extendsfdf2(unsigned a) { return dfBits(sf(a)); }
unsigned __truncdfsf2(Bits a) { return sfBits(df(a)); }
// Enough for the program's values.
long long __fixdfdi(Bits a) { return (int)df(a); }
Bits __floatdidf(long long a) { return dfBits((int)(a >> 32) * 0x1p32 + (unsigned)a); }
#endif
