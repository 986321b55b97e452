int putchar(int);

static void print(const char *text) {
  while (*text) putchar(*text++);
}

static void print_number(unsigned n) {
  if (n >= 10) print_number(n / 10);
  putchar('0' + n % 10);
}

int main(void) {
  print("Hello from gisel\n");
  for (unsigned power = 7; power < 100000000; power *= 343) {
    print_number(power);
    print(" has ");
    print_number(__builtin_popcount(power));
    print(" bits set\n");
  }
  return 0;
}
