int puts(const char *);

__thread int counter = 5;
int tentative[64], elsewhere = 4;
__declspec(selectany) int either = 8;
__attribute__((section("list$b"))) const int middle = 2;

int replaced(void) { return 2; }
int bump(void) { return ++counter; }
int (*address_of_puts(void))(const char *) { return puts; }

int call_back(int (*function)(void)) {
  volatile int result = function();
  return result;
}

__attribute__((constructor(101))) static void first(void) {
  tentative[1] = tentative[63] = 9;
  puts("constructor 101");
}
