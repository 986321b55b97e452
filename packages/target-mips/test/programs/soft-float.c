// Prints the bits of results, with no C library. With -DPEER, only a function for the rest to call.
void show(unsigned long long bits);
double pick(float a, double b, int which, float c, double d);

#ifdef PEER
double pick(float a, double b, int which, float c, double d) { return which == 0 ? a : which == 1 ? b : which == 2 ? c : d; }
#else
static void showDouble(double x) { show(x != x ? 1 : (union { double d; unsigned long long u; }){x}.u); }
static void showFloat(float x) { show(x != x ? 1 : (union { float f; unsigned u; }){x}.u); }

volatile double doubles[] = {1.5, -2.25, 1e9, 0.1, -0.0, __builtin_nan("")};
volatile long long integers[] = {-7, 0x123456789a, 0xfffffff0};
volatile struct __attribute__((packed)) { char pad; double value; } askew;

__attribute__((noinline)) static double total(int count, ...) {
  __builtin_va_list list;
  __builtin_va_start(list, count);
  double sum = 0.5;
  while (count--) sum += __builtin_va_arg(list, double);
  __builtin_va_end(list);
  return sum;
}

void run(void) {
  for (int i = 0; i < 6; i++) {
    double a = doubles[i];
    for (int j = 0; j < 6; j++) {
      double b = doubles[j];
      float x = a, y = b;
      showDouble((a + b) * a - a / b);
      showFloat((x + y) * x - x / y);
      show((a < b) | (a <= b) << 1 | (a == b) << 2 | (a > b) << 3 | (x >= y) << 4 | (x != y) << 5 | !(x < y) << 6);
      showDouble(a > b ? -a : __builtin_fabs(b));
      showDouble(pick(x, b, j & 3, y, a));
      showDouble(total(2, x, b));
    }
    askew.value = a;
    showDouble(askew.value);
    if (a == a) show((int)a), show((long long)a), show((unsigned)__builtin_fabs(a)), show((int)(float)a);
  }
  for (int i = 0; i < 3; i++) {
    long long n = integers[i];
    showDouble((int)n), showDouble((unsigned)n), showDouble(n), showFloat((int)n);
    show(i & 1 ? n * 3 : n >> 5);
  }
}
#endif
